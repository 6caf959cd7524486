"""From what a user asks for to one run of a crawl: a new one, or the directory's, carried on."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from os import PathLike
from pathlib import Path

from smartcrawler.api.sources import read_sources
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.kept_settings import RunSettings, in_brief
from smartcrawler.crawl.learn.learnt import Learnt, import_learnt
from smartcrawler.crawl.progress import Progress, log
from smartcrawler.crawl.start import run_crawl
from smartcrawler.errors import InputError, SmartCrawlerError
from smartcrawler.inputs.days import read_day
from smartcrawler.inputs.seeds import read_seeds
from smartcrawler.inputs.topics import read_topic
from smartcrawler.inputs.values import Given, ValueCheck
from smartcrawler.settings import Settings
from smartcrawler.sources.source_file import parsed
from smartcrawler.store.directory import place_of
from smartcrawler.store.last_run import LostSettingsError
from smartcrawler.store.snapshot import NoCrawlError, Snapshot, open_snapshot
from smartcrawler.store.views.advice import why_no_records
from smartcrawler.store.views.status import (
    mistake_in_sources,
    search_forms_if_all_found,
    why_nothing_was_reached,
)
from smartcrawler.store.views.terms import has_site
from smartcrawler.urls import Scope, site_of, typed_url
from smartcrawler_extractors import ExtractionError, Wrapper

_SEED_FILE_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".json", ".html")


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    seeds: list[str]
    keywords: list[str]
    instructions: Instructions
    learnt: Learnt | None = None

    async def run(self, progress: Progress | None = None) -> str:
        return await run_crawl(
            self.settings, self.seeds, self.keywords, progress, self.instructions, self.learnt
        )

    def check_outcome(self) -> None:
        with open_snapshot(self.settings) as snapshot:
            if cause := not self.instructions.sources and why_nothing_was_reached(snapshot):
                advice = why_no_records(snapshot)[0]["advice"]
                raise SmartCrawlerError(f"no seed could be crawled: {cause}. {advice}")
            if problem := _mistake_in(self.instructions.values, snapshot).problem:
                raise InputError(f"nothing was submitted, because of --values: {problem}")
            names = tuple(self.instructions.sources)
            if mistake := names and mistake_in_sources(snapshot, names):
                raise InputError(mistake)


def plan_crawl(
    settings: Settings,
    urls: Sequence[str],
    seed_file: Path | None,
    topic_text: str | None,
    instructions: Instructions,
    start_from: Path | None = None,
) -> Plan:
    """Everything that can be refused without the network is refused here, before any write."""
    for url in urls:
        _refuse_what_is_misplaced(url, has_topic=topic_text is not None)
    given, topic = read_seeds(urls, seed_file), read_topic(topic_text)
    for problem in given.problems:
        log.warning("%s", problem)
    pages = [parsed(text, name).page for name, text in instructions.sources.items()]
    seeds, known, place = [*given.urls, *pages], _stored_keywords(settings), place_of(settings)
    if known is None:
        seeds = seeds or topic.seeds
        if not seeds and not (topic.keywords and settings.can_search):
            raise InputError(
                f"there is no crawl in {place} to resume: give a URL or --seeds FILE, "
                "or a --topic with a search service such as --searxng-url"
            )
    elif topic.keywords and set(topic.keywords) != set(known):
        was = f"the topic {', '.join(known)!r}" if known else "no topic"
        flag = "--db" if settings.is_shared else "--dir"
        raise InputError(f"the crawl in {place} has {was}: use another {flag} for a new one")
    else:
        about = f", whose topic is {', '.join(known)}" if known and not topic.keywords else ""
        log.info("carrying on with the crawl in %s%s", place, about)
        settings, instructions = _with_what_is_kept(settings, instructions, has_seeds=bool(seeds))
    if instructions.since and instructions.until and instructions.since > instructions.until:
        raise InputError(f"--from {instructions.since} is after --to {instructions.until}")
    for name, text in instructions.sources.items():
        parsed(text, name).private_headers()
    if seeds and not any(map(Scope(settings.scope).allows, seeds)):
        hint = "" if known is None else ": to change the crawl's scope, give all of the new one"
        raise InputError(f"no seed is inside --scope {', '.join(settings.scope)}{hint}")
    _refuse_unknown_sites(instructions.accept_terms, seeds, settings, is_new=known is None)
    keywords = topic.keywords if known is None else known
    learnt = import_learnt(start_from, keywords) if start_from else None
    return Plan(settings, seeds, keywords, instructions, learnt)


def _with_what_is_kept(
    given: Settings, told: Instructions, *, has_seeds: bool
) -> tuple[Settings, Instructions]:
    try:
        kept = RunSettings.kept_in(given)
    except LostSettingsError:
        if not has_seeds:
            raise
        log.warning("the crawl's earlier settings are lost, so it has only those given now")
        kept = RunSettings()
    if told.values:
        with open_snapshot(given) as snapshot:
            if not has_seeds and (problem := _mistake_in(told.values, snapshot).problem):
                raise InputError(f"--values: {problem}")
            # New values take the place of those that were refused.
            refused = _mistake_in(kept.told().values, snapshot).unplaced
        for key in refused.keys() - told.values.keys():
            log.warning("the values for %r were refused, and are no longer kept", key)
        kept = kept.without_entries("values", refused)
    settings, run = kept.settings_under(given), kept.with_instructions(told)
    now = dict(RunSettings.of(settings, run.told()).entries())
    if still := [f"{k} = {in_brief(v)}" for k, v in kept.entries() if now.get(k) == v]:
        log.info("it keeps %s", "; ".join(still))
    return settings, run.told()


def _mistake_in(values: Given, snapshot: Snapshot) -> ValueCheck:
    """Nothing is a mistake while a form that takes the values may still be found."""
    forms = search_forms_if_all_found(snapshot) if values else []
    return ValueCheck(values if forms else {}, forms)


def _refuse_unknown_sites(
    names: Sequence[str], seeds: Sequence[str], settings: Settings, *, is_new: bool
) -> None:
    """Consent is for a site that the user knows, and a misspelt name would pass unnoticed."""
    for name in names:
        if any(name in (site_of(url), site_of(url).rpartition(":")[0]) for url in seeds):
            continue
        if not is_new:
            with open_snapshot(settings) as snapshot:
                if has_site(snapshot, name):
                    continue
        raise InputError(f"--accept-terms: {name} is neither a seed nor a site of this crawl")


def _refuse_what_is_misplaced(typed: str, *, has_topic: bool) -> None:
    """`seeds.txt` has the form of a domain, and must not be looked up as one."""
    if "://" in typed:
        return
    is_file_name = "/" not in typed and typed.lower().endswith(_SEED_FILE_SUFFIXES)
    if is_file_name or os.path.isfile(typed):  # noqa: PTH113 (the method raises for a long name)
        raise InputError(f"{typed} is not a web address: for a file of them, use --seeds {typed}")
    if has_topic and typed.rstrip(",").isalpha() and typed != "localhost":
        raise InputError(f"{typed!r} is not a web address: put quotes around the words of --topic")


def instructions_from(
    values: Mapping[str, Iterable[object]],
    keys: Mapping[str, Iterable[str]] | Iterable[str],
    wrappers: Mapping[str, Wrapper | str | PathLike[str]],
    *,
    refresh: bool = False,
    accept_terms: Iterable[str] = (),
    since: date | str | None = None,
    until: date | str | None = None,
    sources: Iterable[str | PathLike[str]] = (),
) -> Instructions:
    """A site is named by its host or by any address on it. Keys with no site are for all."""
    keys = keys if isinstance(keys, Mapping) else {"": keys}
    given = {field: _texts(texts) for field, texts in values.items()}
    if empty := [field for field, texts in given.items() if not texts]:
        raise InputError(f"values: there is no value for {empty[0]!r}")
    return Instructions(
        refresh=refresh,
        accept_terms=tuple(map(_site, _texts(accept_terms))),
        values=given,
        since=None if since is None else read_day(since, "--from"),
        until=None if until is None else read_day(until, "--to", is_end=True),
        sources=read_sources(sources),
        keys={site and _site(site): _texts(fields) for site, fields in keys.items() if fields},
        wrappers={_site(site): _loaded(wrapper) for site, wrapper in wrappers.items()},
    )


def _texts(given: Iterable[object]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(map(str, given)))


def _site(text: str) -> str:
    return site_of(typed_url(text))


def _loaded(wrapper: Wrapper | str | PathLike[str]) -> Wrapper:
    try:
        return wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(Path(wrapper).expanduser())
    except ExtractionError as error:
        raise InputError(str(error)) from None


def _stored_keywords(settings: Settings) -> list[str] | None:
    try:
        with open_snapshot(settings) as snapshot:
            return snapshot.crawl.keywords or []
    except NoCrawlError:
        return None
