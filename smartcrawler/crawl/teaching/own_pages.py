"""Reading records' own pages again from the archive, after a lesson has come or gone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from smartcrawler.domain import Fields, Location, Response
from smartcrawler.page.document import Document
from smartcrawler.records.details import detail_fields
from smartcrawler.records.stored import PageKind, StoredPage, StoredRecord
from smartcrawler.records.teaching.lessons import Lesson
from smartcrawler_extractors import Wrapper


def own_pages(
    pages: Iterable[StoredPage], records: Iterable[StoredRecord]
) -> dict[int, StoredPage]:
    """The latest of each record that has one."""
    by_link = {page.url: page for page in pages if page.kind == PageKind.DETAILS}
    return {record.id: by_link[record.link] for record in records if record.link in by_link}


def reread_details(
    wrapper: Wrapper | None,
    lessons: Sequence[Lesson],
    names: Collection[str],
    read: Callable[[Location], Response],
    pages: Mapping[int, StoredPage],
    records: Iterable[StoredRecord],
) -> dict[int, Fields]:
    """Only the fields that are named can differ, unless a record has no details yet."""
    changed = {}
    for record in (r for r in records if r.id in pages and (names or r.details is None)):
        page = Document.from_response(read(pages[record.id].location))
        found = detail_fields(wrapper, page, record.fields, lessons)
        if record.details is not None:
            kept = {n: v for n, v in record.details.items() if n not in names or n in found}
            found = kept | {name: values for name, values in found.items() if name in names}
        if found != record.details:
            changed[record.id] = found
    return changed
