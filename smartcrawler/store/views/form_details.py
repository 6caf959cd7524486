"""One form's queries and archived pages, and each form's table of records."""

from sqlalchemy import Select, func, select

from smartcrawler.domain import Json, Location
from smartcrawler.records.stored import PageKind
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.schema import (
    forms,
    home_pages,
    queries,
    records,
    result_pages,
    sites,
)
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import is_form_of
from smartcrawler.store.views.forms import listed_forms, printed_id
from smartcrawler.store.views.names import form_names


def form_with_id(snapshot: Snapshot, form_id: int) -> Json:
    site_url = snapshot.connection.scalar(
        select(sites.c.url)
        .join(forms, forms.c.site_id == sites.c.id)
        .where(sites.c.crawl_id == snapshot.crawl.id, forms.c.id == form_id)
    )
    wanted = printed_id(form_id)
    for form in list(listed_forms(snapshot, [site_url])) if site_url else ():
        if form["id"] == wanted:
            return form
    raise NotFoundError(f"this crawl has no form {wanted}")


def queries_of_form(snapshot: Snapshot, form_id: int, skip: int, most: int) -> list[Json]:
    run, page = snapshot.connection.execute, result_pages.c
    query = select(queries).where(queries.c.form_id == form_id)
    rows = run(query.order_by(queries.c.round, queries.c.number).offset(skip).limit(most)).all()
    answers = select(page.query_id, page.id).where(
        page.form_id == form_id,
        page.kind.not_in((PageKind.DETAILS, PageKind.EXPORT)),
        page.query_id.in_([row.id for row in rows]),
    )
    last = {one.query_id: printed_id(one.id) for one in run(answers.order_by(page.sequence))}
    return [
        row._asdict()
        | {"values": row._mapping["values"] or {}, "page": last.get(row.id)}
        | {"purpose": (row.plan or {}).get("purpose", "part")}
        for row in rows
    ]


def pages_of_form(snapshot: Snapshot, form_id: int, skip: int, most: int) -> list[Json]:
    query = _pages(snapshot).where(
        result_pages.c.form_id == form_id, result_pages.c.kind == PageKind.RESULTS
    )
    rows = snapshot.connection.execute(query.offset(skip).limit(most))
    return [_described(row._asdict()) for row in rows]


def page_with_id(snapshot: Snapshot, page_id: int) -> tuple[Json, Location]:
    row = snapshot.connection.execute(_pages(snapshot).where(result_pages.c.id == page_id)).first()
    if row is None:
        raise NotFoundError(f"this crawl has no archived page {printed_id(page_id)}")
    return _described(row._asdict()), Location(row.archive, row.archive_offset, row.archive_end)


def _pages(snapshot: Snapshot) -> Select[*tuple[object, ...]]:
    return (
        select(result_pages, sites.c.name.label("site"), queries.c["values"].label("query"))
        .select_from(result_pages)
        .join(forms, forms.c.id == result_pages.c.form_id)
        .join(sites, sites.c.id == forms.c.site_id)
        .outerjoin(queries, queries.c.id == result_pages.c.query_id)
        .where(sites.c.crawl_id == snapshot.crawl.id)
        .order_by(result_pages.c.sequence)
    )


def _described(page: Json) -> Json:
    return {
        "id": printed_id(page["id"]),
        "form": printed_id(page["form_id"]),
        "query": page["query"] or {},
        **{name: page[name] for name in ("site", "url", "number", "fetched_at")},
    }


def record_tables(snapshot: Snapshot) -> list[Json]:
    """Each form that has records, the largest first."""
    held = (
        select(func.count())
        .where(records.c.site_id == sites.c.id, records.c.form_id == forms.c.id)
        .where(records.c.gone_at.is_(None))
    )
    rows = snapshot.connection.execute(
        select(forms.c.id, forms.c.page, sites.c.name, sites.c.title, held.scalar_subquery())
        .join_from(forms, sites, sites.c.id == forms.c.site_id)
        .where(is_form_of(snapshot.crawl.id), forms.c.searchable)
    )
    names = form_names(snapshot)
    tables = [
        {"form": printed_id(form), "name": names[form], "records": count}
        | {"page": page, "site": site, "title": title}
        for form, page, site, title, count in rows
        if count
    ]
    return sorted(tables, key=lambda table: (-table["records"], table["site"], table["form"]))


def marks(snapshot: Snapshot) -> dict[str, bool]:
    """Whether each site that the user marked is relevant, by its name."""
    rows = snapshot.connection.execute(
        select(sites.c.name, home_pages.c.label)
        .join(sites, sites.c.id == home_pages.c.site_id)
        .where(home_pages.c.crawl_id == snapshot.crawl.id, home_pages.c.by_user.is_(True))
    )
    return {row.name: row.label for row in rows}
