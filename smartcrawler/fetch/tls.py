"""TLS that reaches the servers a browser reaches. Certificates are always verified.

An intermediate certificate that a server leaves out is not fetched, as a browser would: the user
supplies it in `certificates`.
"""

import ssl
from functools import cache
from pathlib import Path

from smartcrawler.errors import InputError

# Python's own list, and after it what Chromium adds for old servers: RSA key exchange and CBC.
_CIPHERS = (
    "@SECLEVEL=2:ECDH+AESGCM:ECDH+CHACHA20:ECDH+AES:DHE+AES:kRSA+AESGCM:kRSA+AES"
    ":!aNULL:!eNULL:!aDSS:!AESCCM"
)
_LEGACY_SERVER_CONNECT = 0x4  # for servers older than RFC 5746; `ssl` names it from Python 3.12
_UNKNOWN_ISSUER = (2, 20, 21)  # OpenSSL's codes for a chain that ends too soon


@cache
def tls_context(certificates: Path | None) -> ssl.SSLContext:
    """`certificates` are trusted beside the system's."""
    context = ssl.create_default_context()
    context.set_ciphers(_CIPHERS)
    context.set_alpn_protocols(["http/1.1"])
    context.options |= _LEGACY_SERVER_CONNECT
    if certificates:
        try:
            data = certificates.read_bytes()
            is_pem = b"-----BEGIN" in data
            context.load_verify_locations(cadata=data.decode("ascii", "ignore") if is_pem else data)
        except (OSError, ValueError) as error:
            is_unread = isinstance(error, OSError) and not isinstance(error, ssl.SSLError)
            cause = getattr(error, "strerror", "") if is_unread else "it holds no certificate"
            raise InputError(f"certificates: cannot read {certificates}: {cause}") from None
    return context


def certificate_problem(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code not in _UNKNOWN_ISSUER:
        return f"bad certificate: {error.verify_message}"
    return (
        "bad certificate: the server leaves out an intermediate certificate, or its authority is "
        "unknown here. If your browser opens the site without a warning, export the certificate "
        "chain there (padlock, certificate, PEM chain) and run again with "
        "SMARTCRAWLER_CERTIFICATES=THAT_FILE"
    )
