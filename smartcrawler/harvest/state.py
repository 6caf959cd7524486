"""Where a harvest stands. It is stored with each page, and does not grow with the table."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, with_config

from smartcrawler.domain import Json
from smartcrawler.harvest.query import Answer, Ending, Query
from smartcrawler.sources.inputs import Values
from smartcrawler.sources.source import Cursor

VERSION = 2


@dataclass(slots=True)
class Run:
    """A query that is being asked."""

    query: Query
    answer: Answer
    cursor: Cursor | None = field(default_factory=Cursor)
    """None once its last page has come."""
    detour: Literal["", "second look", "export", "hole"] = ""
    onward: Cursor | None = None
    """Where to go on after the detour."""
    holes: list[Cursor] = field(default_factory=list)
    """Pages that failed and were stepped over."""
    failures: int = 0
    """Of the page at the cursor."""
    missed: list[Cursor] = field(default_factory=list)
    """The holes that a retry has yet to ask for."""
    postponed: Ending | None = None
    """How it is to end after the detour."""
    is_retry: bool = False
    is_tested: bool = False
    """Its answer has been compared with that of a query that cannot match."""
    is_foreign: bool = False
    was_divided: bool = False


@dataclass(slots=True)
class Split:
    """One way to divide one query."""

    kind: Literal[
        "given", "choice", "menu", "range", "windows", "prefix", "terms", "words", "again"
    ]
    input: str
    parts: list[str] = field(default_factory=list)
    """Those still to be asked, the next one first."""
    shares: list[float] = field(default_factory=list)
    """For prefixes, the share of the records that is expected in each."""
    done: list[str] = field(default_factory=list)
    is_check: bool = False
    covers: bool = True
    """Its parts leave out no record that has a value for its input."""
    may_miss: bool = False
    """But for the names with a letter that it has not asked for."""
    asked: int = 0
    answered: int = 0
    turned_away: int = 0
    counted: int = 0
    """The records that its parts have accounted for."""
    alike: int = 0
    """Its parts that were answered just as the first was."""
    alike_part: str = ""
    first: tuple[int, int] | None = None
    """The beginning and the size of the first answer beneath it."""
    quiet: int = 0
    """Its latest parts in a row that brought nothing."""
    ranked_at: int = 0
    share_taken: float = 1.0
    arms: dict[str, tuple[float, float]] = field(default_factory=dict)
    alone: list[str] = field(default_factory=list)
    """Terms, once for each time that they were part of a query that went wrong."""
    crowded: list[str] = field(default_factory=list)
    """Stems whose hits were not all shown."""
    going_rate: float = 0.0


@dataclass(slots=True)
class Node:
    """A query that is answered by dividing it."""

    id: int
    parent: int
    query: Query
    reason: Literal["needs", "cut", "unstable", "turned away", "doubted", "lifted"]
    """It lacks an input that the site needs, or was not answered in full, or is being checked:
    because its length may be a cap, or for a filter that applies unless it is lifted."""
    answer: Answer | None = None
    split: Split | None = None
    tried: list[str] = field(default_factory=list)
    found: int = 0
    """The records that an earlier split accounted for, and the new ones since."""
    new: int = 0
    unproven: str = ""
    """The input of a split that may have left records out."""
    share: float = 1.0
    """Of all records, if it is a prefix that is too short to be asked."""
    needs_vouching: bool = False
    """That split proves nothing unless another input confirms it."""
    prefers: str = ""
    checks: int = 0
    spent: int = 0
    """The requests that its checks have taken, probes included."""
    is_hindered: bool = False
    """A check of it failed."""


@dataclass(slots=True)
class Gap:
    """Something that is, or may be, missing."""

    text: str
    path: list[int]
    """The nodes above it. It is closed if one of them turns out to be whole."""
    is_certain: bool = True
    missing: int = 0
    """At least."""
    run: Run | None = None
    """To be asked again."""
    unlifted: str = ""
    """The input that could not be set, to see whether it hides records while it is blank."""
    awaits: int = 0
    """The node that is being divided in another way, which may go round it."""


@dataclass(slots=True)
class Tally:
    """Where in the rows of its answers a box's text has turned up."""

    rows: int = 0
    within_a_word: int = 0
    """Rows that hold it only as a piece of a longer word."""
    starts: dict[str, int] = field(default_factory=dict)
    word_starts: dict[str, int] = field(default_factory=dict)
    insides: dict[str, int] = field(default_factory=dict)
    """Each by column, and under "" for any column."""


@dataclass(slots=True)
class BoxBelief:
    min_length: int = 1
    too_short: list[str] = field(default_factory=list)
    shortest_answered: int | None = None
    stems: Tally = field(default_factory=Tally)
    matches_words: bool = False
    wildcard: str = ""
    joiner: str | None = None
    folds_accents: bool = False
    is_in_capitals: bool = False
    columns: list[str] = field(default_factory=list)
    """Those in which its words have turned up."""
    probed: list[str] = field(default_factory=list)


@dataclass(slots=True)
class RangeBelief:
    format: str | None = None
    is_confirmed: bool = False
    is_doubted: bool = False
    """The format that the form states was not taken."""
    longest: int | None = None
    """The widest span that it takes, in days."""
    refuses_future: bool = False
    takes_its_end: bool | None = None
    """Many sites take the last day to mean its first moment, and so leave that day out."""
    end_probes: int = 0
    column: str = ""
    probed: dict[str, str] = field(default_factory=dict)
    """How each attempt was answered."""


@dataclass(slots=True)
class Beliefs:
    """What the answers have shown of the site. Each may be revised by later ones."""

    good: Query | None = None
    """A query that gave rows."""
    empty: list[str] | None = None
    """The lines of the site's answer to a query that cannot match."""
    impossible_tries: int = 0
    refusals: dict[str, Literal["lasting", "too many", "final"]] = field(default_factory=dict)
    """By message: it comes again if asked again; dividing helps; dividing does not."""
    page_size: int = 10
    largest_page: int | None = None
    longest: int = 0
    """The most rows that any query gave. No shorter answer can have been cut by a cap."""
    longest_sample: int = 0
    cap: int | None = None
    announces_cap: bool = False
    counts_beyond_cap: bool = False
    has_looked_twice: bool = False
    ends_with_its_pager: bool = False
    cannot_export: bool = False
    boxes: dict[str, BoxBelief] = field(default_factory=dict)
    ranges: dict[str, RangeBelief] = field(default_factory=dict)
    needs: list[str] | None = None
    """The inputs that every query has to set. None until the site has answered one."""
    widening: Values = field(default_factory=dict)
    insufficient: list[str] = field(default_factory=list)
    """Menus that the site does not take alone."""
    explains_refusals: bool = False
    words_its_empty_answer: bool = False
    """The server itself says that it found nothing, so no script is at work."""
    idle: list[str] = field(default_factory=list)
    """Inputs that make no difference."""
    leaky: list[str] = field(default_factory=list)
    """Inputs by which some records cannot be found."""


@dataclass(slots=True)
class Plan:
    """Of one pass through the database."""

    openings: dict[str, str] = field(default_factory=dict)
    """How each was answered."""
    nodes: dict[int, Node] = field(default_factory=dict)
    last_node: int = 0
    is_begun: bool = False
    is_repeated: bool = False
    """An earlier pass of this round has made many rows known."""
    gaps: list[Gap] = field(default_factory=list)
    suspects: list[tuple[Query, Answer]] = field(default_factory=list)
    """Answers that seemed whole, and are as long as any."""
    witnesses: list[tuple[Query, Answer]] = field(default_factory=list)
    """The largest of the whole answers."""
    lifts: list[tuple[str, int]] | None = None
    """The inputs still to be tried for a filter, each on one of the witnesses."""
    vouched: dict[str, int] = field(default_factory=dict)
    """For each input that has divided a query, the records that another input has confirmed."""
    repeats: list[Query] = field(default_factory=list)
    """Samples that were of use in the round before."""
    probes: list[Query] = field(default_factory=list)
    """To be asked before anything else."""
    spent: list[str] = field(default_factory=list)
    """The words that an earlier pass of this round has asked for."""
    lifted: list[str] = field(default_factory=list)
    doubted: int = 0
    stated: int | None = None
    """The site's total for everything."""
    is_stated_true: bool = False
    """It is more than the site shows at once, so it is not just the cap."""
    was_hindered: bool = False
    """A check failed, and may work in another run."""
    most: int = 0
    """The largest total of any query."""
    rough: int | None = None
    """The site's rounded total for everything."""
    parts: int = 0
    checks: int = 0


@with_config(
    ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", arbitrary_types_allowed=True)
)
@dataclass(slots=True)
class State:
    version: int = VERSION
    round: int = 0
    wanted: str = ""
    """A fingerprint of what the user asked for."""
    is_narrowed: bool = False
    is_finished: bool = False
    queries: int = 0
    first_query: int = 0
    known: int = 0
    """The records that were seen in this round."""
    runs: list[Run] = field(default_factory=list)
    """The last one is in hand. Those before it wait for what it will show."""
    setbacks: int = 0
    """Queries in a row that failed."""
    pauses: int = 0
    was_down: bool = False
    beliefs: Beliefs = field(default_factory=Beliefs)
    plan: Plan = field(default_factory=Plan)
    session: Json = field(default_factory=dict)

    @property
    def is_worth_another_run(self) -> bool:
        """Something failed, and the site may be well by then."""
        return self.plan.was_hindered or any(gap.run for gap in self.plan.gaps)

    def to_json(self) -> Json:
        stored: Json = _STATE.dump_python(self, mode="json", exclude_defaults=True)
        return stored | {"version": self.version}

    @staticmethod
    def from_json(stored: Json | None) -> "State":
        return _STATE.validate_python(stored or {})


_STATE = TypeAdapter(State)
