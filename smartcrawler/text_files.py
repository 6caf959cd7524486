"""Reading a text file that a person saved."""

from pathlib import Path

from w3lib.encoding import html_to_unicode

from smartcrawler.errors import InputError


def read_text(file: Path, limit: int) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{file} is larger than the limit of {limit // 1_000_000} MB")
    _, text = html_to_unicode("text/plain; charset=utf-8", data)  # a byte-order mark overrules it
    if "\0" in text or "\ufffd" in text:
        raise InputError(f"{file} is not UTF-8 text: save it as plain text or as CSV in UTF-8")
    return text
