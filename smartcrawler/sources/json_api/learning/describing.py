"""From the calls that were seen to the description of an API."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from smartcrawler.sources.inputs import Values
from smartcrawler.sources.json_api.answers import Answer
from smartcrawler.sources.json_api.calls import Tree, leaves
from smartcrawler.sources.json_api.description import Api, Input, Paging, gaps_of
from smartcrawler.sources.json_api.judging import stated_total
from smartcrawler.sources.json_api.learning.filters import narrowing_parameters, preset_dates
from smartcrawler.sources.json_api.learning.lists import Grid, Listing, column_names
from smartcrawler.sources.json_api.learning.paging import likely_pagings, more_flag, usual_pagings
from smartcrawler.sources.json_api.learning.tokens import with_tokens
from smartcrawler.sources.json_api.learning.totals import total_of

_AGAINST_CACHES = "/query/_"
_COUNTERS = ("/query/draw", "/body/draw", "/query/sEcho", "/body/sEcho", _AGAINST_CACHES)
_MOST_PAGINGS = 5


@dataclass(slots=True)
class Lesson:
    pages: list[Listing]
    """One page of a query, or two that follow each other."""
    paging: Paging | None = None
    is_first_page: bool = True
    typed: Values = field(default_factory=dict)
    """What had to be typed to get them."""
    inputs: list[Input] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    narrowed: list[Listing] = field(default_factory=list)
    """The first pages of other queries."""
    grids: list[Grid] = field(default_factory=list)
    earlier: list[Answer] = field(default_factory=list)
    """What came before the first call, beginning with its page."""
    follows_a_search: bool = False
    needs_page: bool = False
    """What is searched for is not in the call: the server has it from some other request."""


def unsteady(lesson: Lesson) -> set[str]:
    """The pointers that change with no control being touched."""
    ends = (lesson.pages[0], lesson.pages[-1])
    first, last = (dict(leaves(Tree(page.answer.call).root)) for page in ends)
    changed = {pointer for pointer in first | last if first.get(pointer) != last.get(pointer)}
    return changed | set(lesson.paging.set if lesson.paging else ()) | set(_COUNTERS)


def descriptions(lesson: Lesson, cookies: Mapping[str, str]) -> Iterator[Api]:
    """They differ in their pagers, which have to be tried in this order. The last has none."""
    first = lesson.pages[0]
    api = _without_a_pager(lesson, cookies)
    total = stated_total(api.total, first.answer)[0] if api.total else None
    pagings = [*filter(None, [lesson.paging]), *likely_pagings(first)]
    if first.count % 5 == 0 if total is None else total > first.count:
        pagings += usual_pagings(first)
    distinct = {paging.model_dump_json(): paging for paging in pagings}
    for paging in list(distinct.values())[:_MOST_PAGINGS]:
        yield api.model_copy(update={"paging": _with_its_quirks(paging, api)})
    yield api


def _with_its_quirks(paging: Paging, api: Api) -> Paging:
    """DataTables' protocol has a length of -1 for all rows."""
    is_data_tables = api.total is not None and api.total.at == "/recordsFiltered"
    return paging.model_copy(update={"everything": -1}) if is_data_tables else paging


def _without_a_pager(lesson: Lesson, cookies: Mapping[str, str]) -> Api:
    first = lesson.pages[0]
    tree = Tree(first.answer.call)
    tree.remove(_AGAINST_CACHES)
    for one in lesson.inputs:
        if one.name in lesson.typed:
            tree.patch(one.set, {"value": ""})
    for pointer, template in lesson.paging.set.items() if lesson.paging else ():
        if not lesson.is_first_page and "cursor" in gaps_of({pointer: template}):
            tree.remove(pointer)
    unlearnt = lesson.typed.keys() - {one.name for one in lesson.inputs}
    sent = [value for _, value in leaves(tree.root)]
    fixed = [*lesson.fixed, *(name for name in unlearnt if lesson.typed[name] in sent)]
    inputs = [*lesson.inputs, *preset_dates(tree, lesson.inputs)]
    return Api(
        **dict(with_tokens(tree.call(), lesson.earlier, cookies)),
        format=first.format,
        rows=first.pointer,
        columns=column_names(first, lesson.grids),
        total=total_of(lesson.pages, lesson.narrowed),
        paging=Paging(size=max(1, first.count), more=more_flag(first)),
        inputs=inputs,
        fixed=[*fixed, *narrowing_parameters(tree, inputs, first.rows)],
    )
