"""The forms that were found, with the verdict on each and how far its harvest has come."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, delete, false, select

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import AnyRow, Database
from smartcrawler.store.schema import forms, sites


class FormStatus(StrEnum):
    SKIPPED = "skipped"
    """Not a search, not safe, or off the topic."""
    UNAPPROVED = "awaiting approval"
    DECLINED = "declined"
    NEEDS_VALUES = "needs other values"
    WAITING = "waiting"
    HARVESTING = "harvesting"
    DONE = "done"
    FORBIDDEN = "forbidden"
    """By robots.txt."""
    OUT_OF_SCOPE = "out of scope"
    NEEDS_RENDER = "needs --render"
    NEEDS_YOU = "needs you"
    STOPPED = "stopped"
    """For good: its answer confirmed an action, so it is no search."""
    FAILED = "failed"


class FormKind(StrEnum):
    DATABASE = "database"
    SITE_SEARCH = "site search"


@dataclass(slots=True)
class StoredForm:
    """Change it through `update_form`, which keeps the row in step."""

    id: int
    site_id: int
    page: str
    action: str
    method: str
    kind: str
    likeness: float
    panel: Json | None
    status: str
    status_reason: str = ""
    harvest: Json | None = None
    record_key: Json | None = None
    requests: int = 0
    records: int = 0
    approved: bool = False
    completeness: str = ""
    same_as: int | None = None
    source: Json | None = None
    source_file: str = ""
    views: Json | None = None
    lessons: list[Json] | None = None


_FIELDS = tuple(field.name for field in fields(StoredForm))
_OF_SITE = (
    select(*(forms.c[name] for name in _FIELDS))
    .where(forms.c.site_id == bindparam("site"))
    .order_by(forms.c.found_at)
)


def is_form_of(crawl_id: int) -> ColumnElement[bool]:
    """Written so that a query starts from the forms, which are far fewer than the sites."""
    site = sites.alias()
    return select(site.c.crawl_id).where(site.c.id == forms.c.site_id).scalar_subquery() == crawl_id


def sites_with_forms(crawl_id: int) -> Select[int]:
    return select(forms.c.site_id).where(is_form_of(crawl_id)).correlate(None)


async def forms_of_site(database: Database, site_id: int) -> list[StoredForm]:
    return [StoredForm(*row) for row in await database.rows(_OF_SITE, site=site_id)]


def search_forms_query(crawl_id: int) -> Select[*tuple[Any, ...]]:
    """Its rows are the arguments of `StoredForm`."""
    return _forms_of(crawl_id).where(forms.c.searchable, forms.c.relevant)


def _forms_of(crawl_id: int) -> Select[*tuple[Any, ...]]:
    return select(*(forms.c[name] for name in _FIELDS)).where(is_form_of(crawl_id))


async def search_forms(
    database: Database, crawl_id: int, statuses: Sequence[FormStatus] = ()
) -> list[StoredForm]:
    """Those on the topic."""
    query = search_forms_query(crawl_id)
    query = query.where(forms.c.status.in_(statuses)) if statuses else query
    return [StoredForm(*row) for row in await database.rows(query)]


async def form_with_prefix(database: Database, crawl_id: int, typed: str) -> StoredForm:
    return only_form(await database.rows(forms_with_prefix(crawl_id, typed)), typed)


def forms_with_prefix(crawl_id: int, typed: str) -> Select[*tuple[Any, ...]]:
    """By its printed id, or the first four digits or more."""
    text = typed.strip().lower()
    if not re.fullmatch("[0-7][0-9a-f]{3,15}", text):
        return _forms_of(crawl_id).where(false())
    first, last = (int(text.ljust(16, digit), 16) for digit in "0f")
    return _forms_of(crawl_id).where(forms.c.id.between(first, last))


def only_form(rows: Sequence[AnyRow], typed: str) -> StoredForm:
    if len(rows) != 1:
        cause = f"{len(rows)} forms' ids begin with" if rows else "there is no form with the id"
        raise InputError(f"{cause} {typed!r}: `smartcrawler forms` lists the ids")
    return StoredForm(*rows[0])


def add_form(batch: Batch, form: StoredForm, **verdict: Any) -> None:
    batch.add(forms, [{name: getattr(form, name) for name in _FIELDS} | verdict])


def remove_form(batch: Batch, form_id: int) -> None:
    """One that was never harvested."""
    batch.run(delete(forms).where(forms.c.id == form_id))


def update_form(batch: Batch, form: StoredForm, **values: Any) -> None:
    for name, value in values.items():
        if name in _FIELDS:
            setattr(form, name, value)
    batch.update(forms, [{"id": form.id, **values}])
