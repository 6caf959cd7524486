"""From the values that a user points at on an archived page to a lesson."""

import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from smartcrawler.domain import Fields, Json
from smartcrawler.errors import InputError
from smartcrawler.records.teaching.learning import learn_rule, missed
from smartcrawler.records.teaching.lessons import Layout, Lesson, taught_fields
from smartcrawler.service.options import Given, Short
from smartcrawler.store.views.archived_pages import ArchivedPage
from smartcrawler_extractors import ExampleWarning, Wrapper, learn

_ONE_AT_A_TIME = threading.Lock()
"""The filters that catch warnings belong to the whole process."""

Value = Annotated[str, StringConstraints(max_length=10_000)]
Example = Annotated[
    dict[Short, Value | Annotated[list[Value], Field(max_length=100)]], Field(max_length=100)
]


class Pointed(Given):
    examples: list[Example] = Field(
        min_length=1, max_length=20, description="The fields to teach, in some of the records."
    )
    records: list[Short | None] = Field(
        default=[],
        max_length=20,
        description="The id of each example's record. Without it, the first that has its values.",
    )
    correct: list[Short] = Field(
        default=[], max_length=100, description="The names that are meant to be existing columns'."
    )
    replace: bool = Field(
        default=False,
        description="The examples are whole records, and the list is to be read by them. "
        "This holds by itself on a page where no record was found.",
    )


@dataclass(frozen=True, slots=True)
class Learnt:
    lesson: Lesson
    wrapper: Wrapper | None
    """If it reads the whole list."""
    rows: list[Fields]
    """The page's records, as they would be."""
    warnings: list[str]


def learn_lesson(pointed: Pointed, page: ArchivedPage, html: str, columns: list[Json]) -> Learnt:
    examples = [_cleaned(example) for example in pointed.examples]
    if not any(examples):
        raise InputError("examples: give at least one value")
    with _noted_warnings() as doubts:
        if page.layout is not Layout.OWN_PAGE and (pointed.replace or not page.records):
            wrapper = learn([(html, pointed.examples)])
        elif page.records:
            return _of_fields(pointed, examples, page, html, columns)
        else:
            raise InputError("no record of the table links to this page")
    if not (rows := wrapper.extract(html, page.url)):
        raise InputError("examples: the wrapper that they give finds no record on this page")
    return Learnt(Lesson(time.time(), Layout.LIST, list(wrapper.fields)), wrapper, rows, doubts)


def _cleaned(example: Example) -> Fields:
    listed = {n.strip(): [v] if isinstance(v, str) else v for n, v in example.items()}
    if not all(name and name.isprintable() for name in listed):
        raise InputError("examples: a field's name must be plain text, and not empty")
    return {
        name: some for name, values in listed.items() if (some := [v for v in values if v.strip()])
    }


@contextmanager
def _noted_warnings() -> Iterator[list[str]]:
    doubts: list[str] = []
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ExampleWarning)
        yield doubts
    said = (str(one.message) for one in caught if one.category is ExampleWarning)
    doubts += (doubt.removeprefix("page 1: ") for doubt in said)


def _of_fields(
    pointed: Pointed, examples: list[Fields], page: ArchivedPage, html: str, columns: list[Json]
) -> Learnt:
    by_field: dict[str, dict[int, list[str]]] = {}
    places: list[int] = []
    for example, key in zip(examples, [*pointed.records, *[None] * len(examples)], strict=False):
        places.append(at := _place(example, key, page, places))
        for name, values in example.items():
            field = _field(name, pointed.correct, columns, page)
            by_field.setdefault(field, {})[at] = values
    is_own = page.layout is Layout.OWN_PAGE
    rows = [one.details if is_own else one.listed | one.taught for one in page.records]
    rules = [
        learn_rule(n, given, (html, page.url), rows, page.layout, page.sample)
        for n, given in by_field.items()
    ]
    lesson = Lesson(time.time(), page.layout, list(by_field), rules)
    taught = taught_fields([lesson], page.layout, rows, lambda w: w.extract(html, page.url))
    doubts = [
        f"{name}: it reads {'; '.join(taught[at].get(name, ['nothing']))!r:.200} "
        f"where you pointed at {'; '.join(given[at])!r:.200}"
        for name, given in by_field.items()
        for at in missed(given, dict(enumerate(row.get(name, []) for row in taught)))
    ]
    shown = [record.shown | more for record, more in zip(page.records, taught, strict=True)]
    return Learnt(lesson, None, shown, doubts)


def _place(example: Fields, key: str | None, page: ArchivedPage, taken: Sequence[int]) -> int:
    ids = [record.described["id"] for record in page.records]
    if key is not None and key not in ids:
        raise InputError(f"records: this page has no record {key}")
    if key is not None or not ids[1:]:
        return ids.index(key) if key else 0

    def held(at: int) -> int:
        text = " ".join(value for values in page.records[at].listed.values() for value in values)
        return sum(value in text for values in example.values() for value in values)

    return max(range(len(ids)), key=lambda at: (held(at), at not in taken))


def _field(name: str, correct: Sequence[str], columns: list[Json], page: ArchivedPage) -> str:
    """A name that a column already has must be meant to correct that column."""
    column = _column_named(name, columns)
    if column is None:
        return name
    if name not in correct:
        hidden = "hidden " * column["hidden"]
        raise InputError(
            f"there is already a {hidden}column {name!r}: choose another name, "
            "or say that you are correcting it"
        )
    field: str = column["field"]
    if page.layout is Layout.OWN_PAGE and page.is_listed(field):
        raise InputError(f"{name!r} is a column of the list of results: correct it there")
    return field.removesuffix(" (details)") if page.layout is Layout.OWN_PAGE else field


def _column_named(name: str, columns: list[Json]) -> Json | None:
    for part in ("field", "name", "heading"):
        if found := [one for one in columns if one[part].casefold() == name.casefold()]:
            return found[0]
    return None
