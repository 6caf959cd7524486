"""Reading the page that a record has to itself."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from smartcrawler.domain import Fields
from smartcrawler.page.document import Document
from smartcrawler.records.teaching.joining import visible
from smartcrawler.records.teaching.lessons import Layout, Lesson, taught_fields
from smartcrawler_extractors import ExtractionError, Tape, Wrapper, discover_details

_ALIKE_NAMES = 0.6


def detail_wrapper(pages: Sequence[tuple[Document, Fields]]) -> Wrapper | None:
    """From some records' pages, each with the record's fields in the list.

    A field that repeats a column of the list gets that column's name, so that the two are one.
    """
    tapes = [Tape(page.html) for page, _ in pages]
    try:
        wrapper = discover_details(tapes)
    except ExtractionError:
        return None
    pairs = [
        (_joined(wrapper.extract(tape, page.url)), visible(listed))
        for tape, (page, listed) in zip(tapes, pages, strict=True)
    ]
    return wrapper.renamed(_repeated_columns(pairs, wrapper.fields))


def detail_fields(
    wrapper: Wrapper | None, page: Document, listed: Fields, lessons: Sequence[Lesson] = ()
) -> Fields:
    """A table on the page, such as a licence's history, gives a value for each of its rows."""
    tape = Tape(page.html)
    fields = _joined(wrapper.extract(tape, page.url)) if wrapper else {}
    others = [values for name, values in fields.items() if name != "title"]
    if fields.get("title") in (*listed.values(), *others):
        del fields["title"]
    [taught] = taught_fields(
        lessons, Layout.OWN_PAGE, [fields], lambda w: w.extract(tape, page.url)
    )
    return fields | taught


def _joined(rows: list[Fields]) -> Fields:
    fields: Fields = {}
    for row in rows:
        for name, values in row.items():
            fields.setdefault(name, []).extend(values)
    return fields


def _repeated_columns(pairs: list[tuple[Fields, Fields]], own: Sequence[str]) -> dict[str, str]:
    """Values that never change may agree by chance, so then the names must be alike too."""
    columns = dict.fromkeys(column for _, listed in pairs for column in listed)
    names: dict[str, str] = {}
    for column in (one for one in columns if one not in own):
        varies = len({tuple(listed.get(column, ())) for _, listed in pairs}) > 1
        likeness = {
            name: SequenceMatcher(None, name, column).ratio()
            for name in own
            if name not in (*columns, *names, "title")
            if all(details.get(name) == listed.get(column) for details, listed in pairs)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and (varies or likeness[best] > _ALIKE_NAMES):
            names[best] = column
    return names
