"""Reading the archived result pages again, with no network."""

from collections.abc import Sequence
from dataclasses import replace

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.harvest.storage import FormStorage
from smartcrawler.crawl.harvest.world import store_state
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.progress import Progress
from smartcrawler.errors import InputError
from smartcrawler.fetch.fetcher import Fetcher
from smartcrawler.harvest.completeness import Completeness
from smartcrawler.harvest.evidence import reading_of, verdict
from smartcrawler.harvest.state import State
from smartcrawler.records.table import Table
from smartcrawler.settings import Settings
from smartcrawler.store.batch import Batch
from smartcrawler.store.directory import open_archive, open_store, place_of
from smartcrawler.store.tables.changes import checks_of
from smartcrawler.store.tables.crawls import find_crawl
from smartcrawler.store.tables.forms import FormStatus, StoredForm, forms_of_site
from smartcrawler.store.tables.hosts import StoredHosts
from smartcrawler.store.tables.pages import archived_sites
from smartcrawler.store.tables.queries import count_seen
from smartcrawler_extractors import Wrapper


async def reextract(settings: Settings, instructions: Instructions) -> int:
    """Of the sites that the instructions name, or else of all. Returns their number of records."""
    async with (
        open_store(settings, write=True) as database,
        open_archive(settings, database) as archive,
        Fetcher(settings, StoredHosts(database)) as fetcher,
    ):
        crawl = await find_crawl(database)
        sites = await archived_sites(database, crawl.id) if crawl else {}
        if crawl is None or not sites:
            raise InputError(f"there are no archived result pages in {place_of(settings)}")
        named = {*instructions.wrappers, *instructions.keys}
        if unknown := named - {"", *sites.values()}:
            raise InputError(
                f"no page is archived for {min(unknown)}, only for {', '.join(sites.values())}"
            )
        context = Context(settings, crawl, database, archive, fetcher, Progress())
        counts = [
            await _reextract_site(
                context, site_id, name, instructions.wrappers.get(name), instructions.key_for(name)
            )
            for site_id, name in sites.items()
            if not named or named & {"", name}
        ]
        return sum(counts)


async def _reextract_site(
    context: Context, site_id: int, name: str, wrapper: Wrapper | None, key: Sequence[str]
) -> int:
    """Without a wrapper, one is learnt again."""
    forms = await forms_of_site(context.database, site_id)
    tables = [(f, await FormStorage(context, f).table(name)) for f in forms if f.requests]
    fitting = [
        (form, table)
        for form, table in tables
        if table.archive.results and (not wrapper or await table.is_read_by(wrapper))
    ]
    if wrapper and not fitting:
        raise InputError(f"the wrapper finds no record in the archived pages of {name}")
    for form, table in fitting:
        await table.obey(wrapper, key, anew=True)
        await restate(batch := Batch(), context, form, table)
        await context.database.commit(batch)
    return sum(form.records for form in forms)


async def restate(batch: Batch, context: Context, form: StoredForm, table: Table) -> None:
    """Say how complete a table is, now that its archive has been read anew."""
    if form.same_as:
        return
    state = State.from_json(form.harvest)
    state.known = table.recount.known if table.recount else 0
    if state.round != context.crawl.round:
        state.known = await count_seen(context.database, form.id, state.round)
    said = verdict(state, reading_of(table, state.round))
    # Records that are held back, or a site that could not be asked, are not in the archive.
    for check in (await checks_of(context.database, form.id))[-1:]:
        is_outside = check.is_complete or form.status != FormStatus.DONE
        if check.gap and is_outside and said.completeness is Completeness.COMPLETE:
            said = replace(said, completeness=Completeness.UNKNOWN, evidence=check.gap)
    store_state(batch, form, state, said)
