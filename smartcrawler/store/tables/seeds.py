"""Entering seeds. Giving a seed again changes nothing, so the same command resumes a crawl."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, case, exists, null, or_, update

from smartcrawler.explore.link_frontier import AT_ONCE
from smartcrawler.store.batch import Batch
from smartcrawler.store.schema import home_pages, links, sites
from smartcrawler.store.tables.candidates import Lead, site_row
from smartcrawler.store.tables.sites import Queue
from smartcrawler.urls import link_key

_has_entry = exists().where(links.c.site_id == bindparam("site"), links.c.key == bindparam("entry"))
# A site that was passed over is judged afresh, now by the page that the user names.
_was_passed_over = and_(~sites.c.seed, sites.c.relevant.is_not(True))
_is_marked_off_topic = exists().where(
    home_pages.c.site_id == bindparam("site"), home_pages.c.by_user, ~home_pages.c.label
)
_OPEN_AS_SEED = (
    update(sites)
    .where(sites.c.id == bindparam("site"), or_(~sites.c.seed, ~_has_entry))
    .where(~_is_marked_off_topic)
    .values(
        url=case((_was_passed_over, bindparam("address")), else_=sites.c.url),
        relevant=case((_was_passed_over, null()), else_=sites.c.relevant),
        seed=True,
        queue=Queue.SEED,
        stop="",
        stop_reason="",
    )
)


def add_seeds(batch: Batch, crawl_id: int, leads: Sequence[Lead]) -> None:
    """Each address is an entry point of its site, and one site may have several.

    A site that the user marked as off the topic stays shut until they mark it as relevant.
    """
    rows = [site_row(crawl_id, lead) for lead in leads]
    entries = [
        {"site": row["id"], "entry": link_key(row["url"]), "address": row["url"]} for row in rows
    ]
    batch.add(sites, [row | {"priority": -order} for order, row in enumerate(rows)])
    batch.run(_OPEN_AS_SEED, entries)
    batch.add(
        links,
        [
            {"site_id": entry["site"], "key": entry["entry"], "url": entry["address"]}
            | {"score": AT_ONCE}
            for entry in entries
        ],
    )
