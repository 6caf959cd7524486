"""Chooses among the readings of a sample: a headed table, another list, or one record a page."""

from collections.abc import Sequence

from smartcrawler_extractors.discovery.assembly import assemble
from smartcrawler_extractors.discovery.details import detail_columns, evidence
from smartcrawler_extractors.discovery.fields import Cut
from smartcrawler_extractors.discovery.lists import list_wrapper
from smartcrawler_extractors.discovery.nodes import Node, read_page, spread
from smartcrawler_extractors.discovery.ranking import Template, best_regions
from smartcrawler_extractors.discovery.regions import candidate_regions
from smartcrawler_extractors.discovery.tables import headed_tables
from smartcrawler_extractors.errors import ExtractionError
from smartcrawler_extractors.patterns import EVERYTHING
from smartcrawler_extractors.wrapper import Wrapper

MAX_PAGES = 12
_ATTEMPTS = 3
_FEWEST_LABELS = 2
_LABELS_THAT_BEAT_A_LIST = 5


class NoRecordsError(ExtractionError):
    """The pages hold nothing that reads as records."""


def discover(
    pages: Sequence[str], *, without: Sequence[str] = (), lists_only: bool = False
) -> Wrapper:
    """A wrapper for the records on pages of one template. One page is enough.

    `without` are pages of the same site that probably hold none of these records. With
    `lists_only`, a page is never read as one record of labels and values.
    """
    if isinstance(pages, str) or isinstance(without, str):
        raise ExtractionError("discover takes lists of pages: write discover([html])")
    if not pages:
        raise NoRecordsError("no records found: no page was given")
    roots = [read_page(page) for page in spread(list(dict.fromkeys(pages)), MAX_PAGES)]
    if not any(root.size for root in roots):
        raise NoRecordsError("no records found: the page has no text, so scripts may draw it")
    template = Template(roots, [read_page(page) for page in spread(without, MAX_PAGES)])
    columns = [] if lists_only else detail_columns(roots)
    labels = evidence(columns)
    if labels < _LABELS_THAT_BEAT_A_LIST and (wrapper := _best_list(roots, template)):
        return wrapper
    if labels >= _FEWEST_LABELS:
        return assemble((Cut(EVERYTHING),), columns)
    raise NoRecordsError(
        "no records found: there is no table with headers and rows, "
        + ("and " if lists_only else "no set of labelled values, and ")
        + "nothing that repeats but menus, forms or prose"
    )


def _best_list(pages: Sequence[Node], template: Template) -> Wrapper | None:
    tables = {table: table.score(template) for table in headed_tables(pages)}
    table = max(tables, key=tables.__getitem__, default=None)
    for verdict in best_regions(candidate_regions(pages), template)[:_ATTEMPTS]:
        if table and tables[table] >= verdict.score:
            break
        if wrapper := list_wrapper(verdict):
            return wrapper
    if table and tables[table] and (columns := list(table.columns())):
        return assemble((table.cut,), columns, demand=table.demand, refusal=table.refusal)
    return None
