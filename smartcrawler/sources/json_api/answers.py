"""An API's answer: its rows, and the values that stand beside them."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from smartcrawler.domain import Response
from smartcrawler.page import words
from smartcrawler.page.document import decode
from smartcrawler.page.forms.names import words_of
from smartcrawler.sources.json_api.calls import below, leaves, steps_of
from smartcrawler.sources.json_api.description import Api, Call
from smartcrawler.sources.json_api.embedded import embedded_json
from smartcrawler_extractors import PageLimitError
from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.json_records import members_of, parse_json, unwrapped

LINK_HEADER = "header link"
_NEXT_LINK = re.compile(r"<([^>]*)>[^,<]*rel=\"?next\b", re.I)
_VALUE_IN_TEXT = re.compile(r"[^\s\"'`<>;]+")
_BUTTON = re.compile(r"<button\b.{0,2000}?</button>", re.I | re.S)
_ALL_IS_WELL = re.compile(r"0*|200|ok|success|none|null|false", re.I)
_LONGEST_MESSAGE = 200
_MAX_DEPTH = 8
_OF_THE_QUERY = re.compile(
    r"_(?:highlightResult|snippetResult|rankingInfo|distinctSeqID|formatted|matchesPosition|score"
    r"|rankingScore\w*|_typename|_position|_queryID)|DT_Row(?:Index|Class|Attr)|@search\.\w+"
)
"""What search servers add to a row, and which differs from one query to the next."""
_ENVELOPES = {"node": (), "_source": ("_id",), "document": ()}
_IN_AN_ENVELOPE = re.compile(r"cursor|sort|highlights?|text_match\w*|geo_distance\w*|_\w+")
_HOLDERS = {"tr": "table", "tbody": "table", "li": "ul"}


class Answer:
    def __init__(self, call: Call, response: Response, *, is_called: bool = True) -> None:
        self.call = call
        self.response = response
        self.is_called = is_called
        """A script asked for it. It is no page, and no script itself."""

    @cached_property
    def text(self) -> str:
        return decode(self.response.body, self.response.content_type)[1]

    @cached_property
    def own_json(self) -> Any:
        """None unless the whole answer is JSON."""
        try:
            return parse_json(self.text)
        except PageLimitError:
            return None

    @cached_property
    def json(self) -> Any:
        """For a page or a script, the JSON within it, by name."""
        return embedded_json(self.text) if self.own_json is None else self.own_json

    def find(self, pointer: str) -> list[Any]:
        found = [self.json]
        for step in steps_of(pointer):
            found = [inner for one in found for inner in _members(unwrapped(one), step)]
        return found

    def rows(self, pointer: str) -> list[Any] | None:
        """None if it has no such list."""
        if not pointer and self.own_json is None:
            return None
        found = [unwrapped(one) for one in self.find(pointer)]
        lists = [one for one in found if isinstance(one, list) or _is_keyed(one)]
        return [unwrapped(row) for one in lists for row in members_of(one)] if lists else None

    def at(self, place: str) -> Any:
        """None if it is not there."""
        kind, _, name = place.partition(" ")
        if place.lower() == LINK_HEADER:
            link = _NEXT_LINK.search(self.response.headers.get("link", ""))
            return link and link[1]
        if kind == "header":
            return self.response.headers.get(name.lower())
        if kind == "after":
            start = self.text.find(name)
            value = _VALUE_IN_TEXT.match(self.text, start + len(name)) if start >= 0 else None
            return value and html.unescape(value[0]).replace("\\/", "/")
        return next(iter(self.find(place)), None) if place else None

    def beside(self, rows: str) -> dict[str, Any]:
        """The values outside the rows, by pointer. Those nearest to the rows come first."""

        def shared(pointer: str) -> int:
            pairs = zip(steps_of(pointer), steps_of(rows), strict=False)
            return next((at for at, (a, b) in enumerate(pairs) if a != b), 0)

        found = _outside(self.json, "", rows.partition("/*")[0])
        return dict(sorted(found, key=lambda pair: (-shared(pair[0]), pair[0].count("/"))))

    @property
    def complaint(self) -> str:
        """What it says has gone wrong, which it may do with status 200."""
        if not isinstance(self.own_json, dict):
            return ""
        failed = self.own_json.get("success") is False or not self.response.ok
        said = [
            str(text)
            for name, value in self.own_json.items()
            if failed or words.find("api_error", words_of(name))
            for _, text in leaves(value)
            if isinstance(text, str) and (failed or not _ALL_IS_WELL.fullmatch(text))
        ]
        sentences = [text for text in said if " " in text] or said
        return " ".join(dict.fromkeys(sentences))[:_LONGEST_MESSAGE]


def _is_keyed(value: object) -> bool:
    """Whether it has rows under their ids, which an error in place of a list has not."""
    return isinstance(value, dict) and all(
        isinstance(row, dict) and not words.find("api_error", words_of(name))
        for name, row in value.items()
    )


def _members(holder: object, step: str) -> list[Any]:
    if step == "*":
        return members_of(holder)
    if isinstance(holder, list) and "=" in step:
        name, _, value = step.partition("=")
        return [one for one in holder if isinstance(one, dict) and one.get(name) == value]
    if isinstance(holder, list):
        is_index = step.removeprefix("-").isdecimal() and -len(holder) <= int(step) < len(holder)
        return [holder[int(step)]] if is_index else []
    return [holder[step]] if isinstance(holder, dict) and step in holder else []


def _outside(value: object, pointer: str, rows: str) -> Iterator[tuple[str, Any]]:
    if pointer == rows or pointer.count("/") > _MAX_DEPTH:
        return
    value = unwrapped(value)
    if not isinstance(value, dict | list):
        yield pointer, value
    elif isinstance(value, dict) or len(value) < 10:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _outside(inner, below(pointer, step), rows)


def fragment(answer: Answer, pointer: str, headers: Sequence[str] = ()) -> str:
    """The HTML of an answer, within the element that its rows need around them."""
    texts = answer.find(pointer) if pointer else [answer.text]
    text = "".join(str(one) for found in texts for _, one in leaves(found) if one)
    first = re.match(r"\s*(?:<!--.*?-->\s*)*<(\w+)", text, re.S)
    holder = _HOLDERS.get(first[1].lower(), "div") if first else "div"
    if holder == "table" and headers:
        cells = "".join(f"<th>{html.escape(header)}</th>" for header in headers)
        text = f"<thead><tr>{cells}</tr></thead>{text}"
    is_page = first is not None and first[1].lower() == "html"
    return text if is_page else f"<html><body><{holder}>{text}</{holder}></body></html>"


def rows_alone(api: Api, page_url: str, response: Response) -> Response:
    """What the wrappers are given in place of the answer: HTML, or a JSON list of the rows."""
    answer = Answer(api, response)
    if api.format == "html":
        text, kind = fragment(answer, api.rows, api.columns), "text/html"
    else:
        text, kind = rows_text(api, answer.rows(api.rows) or []), "application/json"
    headers = {"content-type": f"{kind}; charset=utf-8"}
    return replace(response, url=page_url, headers=headers, body=text.encode(errors="replace"))


def rows_text(api: Api, rows: list[Any]) -> str:
    return json.dumps([_record(row, api.columns) for row in rows], ensure_ascii=False)


def holder_of_cells(row: dict[str, Any]) -> str:
    """Some grids have a row as an id beside a bare array."""
    lists = [name for name, value in row.items() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 and len(row) <= 2 else ""


def _record(row: Any, columns: list[str]) -> Any:
    if isinstance(row, dict) and row and all(map(str.isdecimal, (n for n in row if "_" not in n))):
        row = [value for name, value in row.items() if name.isdecimal()] or row
    if isinstance(row, dict) and columns and (name := holder_of_cells(row)):
        row = {own: row[own] for own in row if own != name} | _record(row[name], columns)
    if isinstance(row, list):
        names = [*columns, *[""] * len(row)]
        row = {names[at] or f"column {at + 1}": value for at, value in enumerate(row)}
    if not isinstance(row, dict):
        return {"value": row}
    if row.get("type") == "Feature" or row.keys() == {"attributes", "geometry"}:
        values = row.get("properties") or row.get("attributes")
        own = {"id": row["id"]} if "id" in row else {}
        row = own | (values if isinstance(values, dict) else {}) | _shape(row.get("geometry"))
    for name, kept in _ENVELOPES.items():
        others = row.keys() - {name}
        if isinstance(row.get(name), dict) and all(map(_IN_AN_ENVELOPE.fullmatch, others)):
            row = {own: row[own] for own in kept if own in row} | row[name]
    return _cleaned(row)


def _shape(geometry: Any) -> dict[str, Any]:
    """Of GeoJSON or ArcGIS. A point is two values, and any other shape is one text."""
    if not isinstance(geometry, dict):
        return {}
    point = geometry.get("coordinates") if geometry.get("type") == "Point" else None
    if isinstance(point, list) or "x" in geometry:
        numbers = point if isinstance(point, list) else [geometry["x"], geometry.get("y")]
        return {"geometry": dict(zip("xyz", numbers, strict=False))}
    kind = geometry.get("type") or next(iter(geometry), "")
    shape = geometry.get("coordinates") or geometry.get(str(kind)) or geometry
    return {"geometry": f"{kind} {json.dumps(shape, separators=(',', ':'))}".replace('"', "")}


def _cleaned(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return _BUTTON.sub("", value) if "<" in value else value
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        lasting = (name for name in value if not _OF_THE_QUERY.fullmatch(name))
        return {name: _cleaned(value[name], depth + 1) for name in lasting}
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return [_cleaned(inner, depth + 1) for inner in value]
    return value
