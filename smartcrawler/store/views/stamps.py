"""Telling cheaply whether a form's table may have changed."""

from typing import NamedTuple

from sqlalchemy import Text, cast, func, select

from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.schema import forms, result_pages, sites, wrappers
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import is_form_of
from smartcrawler.store.views.forms import printed_id


class Stamp(NamedTuple):
    harvest: int
    """A harvest changes records only with a new page, wrapper or key, or with their number."""
    looks: int
    """What the user has chosen and taught."""


def table_stamps(snapshot: Snapshot, form_id: int | None) -> dict[int, Stamp]:
    """Of one form, or of all that have records, in an order that a running crawl keeps."""
    last_page = select(func.max(result_pages.c.sequence)).where(
        result_pages.c.form_id == forms.c.id
    )
    last_wrapper = select(func.max(wrappers.c.version)).where(wrappers.c.form_id == forms.c.id)
    learnt, views, lessons = (cast(forms.c[n], Text) for n in ("record_key", "views", "lessons"))
    harvest = (last_page.scalar_subquery(), last_wrapper.scalar_subquery(), learnt, forms.c.records)
    rows = snapshot.connection.execute(
        select(forms.c.id, *harvest, views, lessons, forms.c.source_file)
        .join_from(forms, sites, sites.c.id == forms.c.site_id)
        .where(is_form_of(snapshot.crawl.id))
        .where(forms.c.records > 0 if form_id is None else forms.c.id == form_id)
        .order_by(sites.c.name, forms.c.found_at, forms.c.id)
    ).all()
    if form_id is not None and not rows:
        raise NotFoundError(f"this crawl has no form {printed_id(form_id)}")
    parted = len(harvest) + 1
    return {row[0]: Stamp(hash(row[1:parted]), hash(row[parted:])) for row in rows}
