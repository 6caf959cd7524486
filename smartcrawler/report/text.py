"""Words and numbers for people to read, and crawled text made safe to print."""

import json
import re
import textwrap

from smartcrawler.domain import Json

# Control characters, and the marks that reorder the text around them.
_ACTIVE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff"
_CONTROL = re.compile(f"[{_ACTIVE}]")
_CONTROL_OR_BREAK = re.compile(f"[\t\n{_ACTIVE}]")
_SUBTITLE = re.compile(r"(?::| [-–—|·\[(]).*")
_ADDRESS = re.compile(r"[\d.:]+|\[.*")


def inert(text: str) -> str:
    """Nothing in it acts on a terminal. Tabs and line breaks stay."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def one_line(text: str) -> str:
    return text if text.isprintable() else _CONTROL_OR_BREAK.sub(" ", text)


def json_line(value: object) -> str:
    """Readable in any script, with control characters escaped and so kept."""
    line = json.dumps(value, ensure_ascii=False)
    return line if line.isprintable() else _CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", line)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(map(cell_text, value))
    if value is None or value == {}:
        return ""
    return json_line(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def form_state(form: Json) -> str:
    status, reason = form["status"], form["status_reason"]
    status = "paused" if form["paused_by"] else status
    return str(reason if reason == status else ": ".join(filter(None, (status, reason))))


def site_note(site: Json) -> str:
    """Why it ranks where it does. For a site that was never read, that is why it was not."""
    return str(site["stop_reason"] if site["relevant"] is None and site["stop"] else site["why"])


def site_label(site: Json) -> str:
    """A bare address says nothing of whose site it is, so its title is added."""
    title = _SUBTITLE.sub("", site["title"]) if _ADDRESS.fullmatch(site["site"]) else ""
    return f"{site['site']} {textwrap.shorten(title, 28, placeholder='…')}".strip()


def coverage_text(row: Json) -> str:
    """For a site or a form. It names a total only if that is more: the evidence says the rest."""
    records, total = row["records"], row["total"]
    if not total or total <= records:
        return f"{records:,}" if records else ""
    return f"{records:,} of {'about ' * row['total_is_estimate']}{total:,}"


def form_verdict(form: Json) -> str:
    """How complete its table is and how we know, or else why it has none."""
    if not form["is_harvested"]:
        return form_state(form)
    return f"{form['completeness']}. {form['evidence']}"


def unchecked_text(gap: Json) -> str:
    return f"Not checked in full: {gap['name']} at {gap['site']}. {gap['reason']}"
