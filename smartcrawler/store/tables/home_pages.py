"""What is kept of home pages, so that the Site Classifier can learn and think again."""

from sqlalchemy import delete, exists, false, func, select, update

from smartcrawler.errors import InputError
from smartcrawler.learn.aboutness import Digest
from smartcrawler.locate.site_training import Example
from smartcrawler.store.batch import Batch, Upsert
from smartcrawler.store.database import Database
from smartcrawler.store.schema import forms, home_pages, links, sites
from smartcrawler.store.tables.sites import Queue, Stop, site_id
from smartcrawler.urls import site_of, typed_url

MOST_EXAMPLES_OF_A_KIND = 500
_MOST_REJECTED = 1000

_KEEP_PAGE = Upsert(home_pages, ("strength", "counts"))


def keep_home_page(
    batch: Batch, crawl_id: int, site: int, page: Digest, label: bool | None
) -> None:
    """A label that is there already stays, for it may be the user's."""
    row = {"site_id": site, "crawl_id": crawl_id, "label": label, **page.to_json()}
    batch.run(_KEEP_PAGE, [row])


async def examples(database: Database, crawl_id: int) -> list[Example]:
    found = []
    for by_user, label in ((True, True), (True, False), (False, True), (False, False)):
        rows = await database.rows(
            select(home_pages.c.strength, home_pages.c.counts)
            .where(home_pages.c.crawl_id == crawl_id, home_pages.c.counts.is_not(None))
            .where(home_pages.c.by_user == by_user, home_pages.c.label == label)
            .limit(MOST_EXAMPLES_OF_A_KIND)
        )
        found += [Example(Digest(*row), label, by_user) for row in rows]
    return found


async def count_examples(database: Database, crawl_id: int, *, label: bool) -> int:
    """Those labelled by keywords, up to as many as training reads."""
    some = (
        select(home_pages.c.site_id)
        .where(home_pages.c.crawl_id == crawl_id, home_pages.c.by_user == false())
        .where(home_pages.c.label == label)
        .limit(MOST_EXAMPLES_OF_A_KIND)
    )
    return int(await database.scalar(select(func.count()).select_from(some.subquery())))


async def corrections(database: Database, crawl_id: int) -> dict[int, bool]:
    rows = await database.rows(
        select(home_pages.c.site_id, home_pages.c.label).where(
            home_pages.c.crawl_id == crawl_id, home_pages.c.by_user.is_(True)
        )
    )
    return {row.site_id: row.label for row in rows}


async def rejected(database: Database, crawl_id: int) -> dict[int, Digest]:
    """The sites judged off the topic that had the best leads."""
    rows = await database.rows(
        select(sites.c.id, home_pages.c.strength, home_pages.c.counts)
        .join(home_pages, home_pages.c.site_id == sites.c.id)
        .where(sites.c.crawl_id == crawl_id, sites.c.stop == Stop.OFF_TOPIC)
        .where(~home_pages.c.by_user, home_pages.c.counts.is_not(None))
        .order_by(sites.c.queue.desc(), sites.c.priority.desc())
        .limit(_MOST_REJECTED)
    )
    return {row.id: Digest(row.strength, row.counts) for row in rows}


def judge_again(batch: Batch, site_ids: list[int]) -> None:
    """The links of a rejected site were not kept, so its home page is fetched again."""
    again = {"relevant": None, "stop": "", "stop_reason": "", "queue": Queue.LOW}
    batch.update(sites, [{"id": site, **again} for site in site_ids])


async def correct_site(database: Database, crawl_id: int, site: str, *, relevant: bool) -> None:
    """Overrule the verdict on a site, named by its host or by any address on it.

    The next run of the crawl obeys the correction and learns from it.
    """
    name = site_of(typed_url(site))
    key = site_id(crawl_id, name)
    has_search = exists().where(forms.c.site_id == key, forms.c.searchable)
    all_turned_down = (~sites.c.deep & has_search).label("all_turned_down")
    known = await database.row(select(sites.c.relevant, all_turned_down).where(sites.c.id == key))
    if known is None:
        raise InputError(f"{name} is not among this crawl's sites: to add it, give it as a seed")
    batch = Batch()
    label = {"site_id": key, "crawl_id": crawl_id, "label": relevant, "by_user": True}
    batch.put(home_pages, [label])
    if not relevant:
        verdict = {"relevant": False, "relevance": 0.0, "deep": False}
        stop = {"stop": Stop.OFF_TOPIC, "stop_reason": "you marked it as off the topic"}
        batch.update(sites, [{"id": key, **verdict, **stop}])
    elif not known.relevant or known.all_turned_down:
        judge_again(batch, [key])
        _explore_again(batch, key)
    await database.commit(batch)


def _explore_again(batch: Batch, site: int) -> None:
    """It may have been explored, and its forms turned down as off the topic."""
    searches = (forms.c.site_id == site, forms.c.searchable)
    batch.run(delete(forms).where(*searches, ~forms.c.relevant))
    batch.run(update(sites).where(sites.c.id == site).values(deep=exists().where(*searches)))
    batch.run(delete(links).where(links.c.site_id == site, links.c.parent_key.is_not(None)))
    batch.run(update(links).where(links.c.site_id == site).values(outcome="", forms=0))
