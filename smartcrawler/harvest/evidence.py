"""What may be said of a table: whether it is complete, and one sentence on how we know."""

from dataclasses import dataclass, replace

from smartcrawler.harvest.completeness import Completeness
from smartcrawler.harvest.state import Gap, State
from smartcrawler.records.table import Table


@dataclass(frozen=True, slots=True)
class Verdict:
    completeness: Completeness
    evidence: str
    total: int | None = None
    """Only what the site has stated, or what is proved. We make no estimates."""
    is_rounded: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """What the reading of the pages adds to the evidence."""

    unread_rows: int = 0
    unread_sample: str = ""
    merges_rows: bool = False
    """A user's key may make one record of several that the site counts."""
    own: int | None = None
    """The records in its table. One that another form of the site showed first is in that one's."""
    fixed_filters: tuple[str, ...] = ()


def reading_of(table: Table, round_: int) -> Reading:
    learnt = table.learnt
    unread = learnt.unread_rows.get(round_, 0)
    return Reading(unread, learnt.unread_sample, bool(learnt.evidence.given), table.count)


def verdict(state: State, reading: Reading) -> Verdict:
    said = _verdict(state, reading)
    if reading.own is None or reading.own >= state.known:
        return said
    count = state.known - reading.own
    verb = "is" if count == 1 else "are"
    shared = f"{count:,} of its records {verb} listed under another form of the site"
    return replace(said, evidence=f"{said.evidence}; {shared}")


def _verdict(state: State, reading: Reading) -> Verdict:
    plan, known = state.plan, state.known
    stated = (
        plan.stated if plan.stated and plan.stated >= known and not reading.merges_rows else None
    )
    owed = 0 if reading.merges_rows else max(0, plan.most - known, (stated or 0) - known)
    total, is_rounded = stated or plan.rough, not stated and bool(plan.rough)
    if not state.is_finished:
        of = f" of the {'about ' * is_rounded}{total:,} that the site states" if total else ""
        return Verdict(
            Completeness.PARTIAL, f"Not finished: {known:,}{of} so far", total, is_rounded
        )
    gaps = [
        gap
        for gap in plan.gaps
        if not (stated == known and state.plan.is_stated_true and not gap.unlifted)
    ]
    gaps += [
        Gap(f"the page's filter “{label}” could not be changed", [], is_certain=False)
        for label in reading.fixed_filters
    ]
    if reading.unread_rows and stated != known:
        rows = _counted(reading.unread_rows, "row")
        gaps.append(Gap(f"{rows} could not be read, such as “{reading.unread_sample[:80]}”", []))
    if owed or any(gap.is_certain for gap in gaps):
        return Verdict(Completeness.PARTIAL, _what_is_missing(gaps, owed, known), total, is_rounded)
    if not known:
        asked = _counted(state.queries - state.first_query, "search")
        return Verdict(Completeness.UNKNOWN, f"No records in the answers to {asked}")
    if not (gaps or plan.parts or stated == known):
        gaps.append(Gap("no search was answered in full", []))
    if gaps:
        return Verdict(
            Completeness.UNKNOWN, f"There may be more: {_listed(gaps)}", total, is_rounded
        )
    return Verdict(Completeness.COMPLETE, _how_we_know(state, is_stated=stated == known), known)


def _what_is_missing(gaps: list[Gap], owed: int, known: int) -> str:
    gaps = sorted(gaps, key=lambda gap: (not gap.is_certain, -gap.missing))
    # Another search may have found what one did not show, so only the site's own count is sure.
    if not owed:
        return f"Some may be missing: {_listed(gaps)}"
    why = _listed(gaps) or f"the site counts {known + owed:,}, and no search showed the others"
    return f"At least {owed:,} {'is' if owed == 1 else 'are'} missing: {why}"


def _listed(gaps: list[Gap]) -> str:
    texts = list(dict.fromkeys(gap.text for gap in gaps))
    if len(texts) <= 2:
        return ", and ".join(texts)
    kind = "gaps" if sum(gap.is_certain for gap in gaps) > 1 else "reasons for doubt"
    return f"{texts[0]}, and there are {len(texts) - 1:,} more {kind}"


def _how_we_know(state: State, *, is_stated: bool) -> str:
    plan = state.plan
    which = f"All {state.known:,}{' that were asked for' * state.is_narrowed}"
    if is_stated:
        how, checks = "the site states that total", plan.checks + plan.parts * (plan.parts > 1)
    elif plan.parts > 1:
        how, checks = f"each of {plan.parts:,} searches was answered in full", plan.checks
    else:
        how, checks = "the list was read to its end", plan.checks
    if not checks:
        return f"{which}: {how}"
    kind = "narrower" if is_stated or plan.parts <= 1 else "more"
    return f"{which}: {how}, and {_counted(checks, f'{kind} search')} found no others"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{('es' if noun.endswith('ch') else 's') * (number != 1)}"
