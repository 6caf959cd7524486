"""Says why a page may not be the page that the user thinks it is."""

import re

from smartcrawler_extractors.tape import Span, Tape

_BLOCKED = re.compile(
    r"captcha|access (?:is )?denied|forbidden|unusual traffic|too many requests|just a moment"
    r"|(?:are you|you are|you're|not) (?:a )?(?:human|robot)|been blocked|request (?:was )?blocked"
    r"|checking your browser|attention required|rate limit",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = re.compile(r"(?:enable|requires?|turn on) javascript", re.IGNORECASE)
# A page with more text than this has content of its own, whatever phrases are in it.
_MAX_NOTICE_CHARACTERS = 2000


def describe_page(tape: Tape) -> str | None:
    text = tape.text(Span(0, len(tape.data)))
    if len(text) > _MAX_NOTICE_CHARACTERS:
        return None
    if phrase := _BLOCKED.search(text):
        return f"it looks like a block page (it says {phrase[0]!r})"
    if not text or _NEEDS_SCRIPTS.search(text):
        return "it is empty or filled in by scripts, so save it from a browser once it has loaded"
    return None
