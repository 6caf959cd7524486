"""A proposed field: how to cut its values out of a record, as nested transducers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from smartcrawler_extractors.discovery.nodes import Block
from smartcrawler_extractors.patterns import OWN_END, Selector, attribute, start_tag
from smartcrawler_extractors.runtime import run
from smartcrawler_extractors.tape import ANCESTORS, Span
from smartcrawler_extractors.transducer import Delimiters, State, Transducer, single_state
from smartcrawler_extractors.tree import Step

LINE_END = (
    r"<(?:/\d+ )?(?:br|hr|p|div|li|ul|ol|dl|dt|dd|table|tr|td|th|h\d|section|article|header|footer"
    r"|address|blockquote|pre|form|figure|center|select|button|textarea)[ >]"
)


class Kind(Enum):
    TEXT = auto()
    LINK = auto()
    IMAGE = auto()


class Cut(NamedTuple):
    """Narrows a slot to the first stretch with these delimiters, or to every one."""

    delimiters: Delimiters
    repeated: bool = False


def nest(state: State, cuts: Sequence[Cut]) -> Transducer:
    """One transducer a cut, each inside the one before. The last emits slots of `state`."""
    for cut in reversed(cuts):
        transducer = single_state(state, cut.delimiters, repeated=cut.repeated)
        state = State(state.label, (transducer,))
    return transducer


@dataclass(eq=False)
class Field:
    """`label` is what the page calls it; `hint` is what its markup does, and `context` what the
    markup around it does.

    A `heading` stands in markup that is made for titles.
    Fields of one `role` that never meet in a record are one field in two layouts.
    A link's `owner` is the field that holds its text.
    """

    cuts: tuple[Cut, ...]
    kind: Kind = Kind.TEXT
    label: str = ""
    hint: str = ""
    context: str = ""
    role: str = ""
    heading: bool = False
    owner: "Field | None" = None

    def transducer(self, name: str) -> Transducer:
        return nest(State(name), self.cuts)

    def spans(self, record: Block) -> list[Span]:
        """The slots that the runtime gives for this field."""
        spans = [record.span]
        for cut in self.cuts:
            transducer = single_state(State(""), cut.delimiters, repeated=cut.repeated)
            spans = [
                slot.span for one in spans for slot in run(transducer, record.parent.tape, one)
            ]
        return spans

    def links(self, number: int = 0) -> "Field":
        """The addresses of the links inside this field, or of the one with this number."""
        link = Selector((Step("a"),))
        cut = Cut(attribute(link, "href"), repeated=True)
        if number:
            before = f"^(?:.*?{start_tag(link)}){{{number}}}<@href>"
            cut = Cut(Delimiters(before, "<@>"))
        return Field((*self.cuts, cut), Kind.LINK, owner=self)

    def images(self) -> "Field":
        cut = Cut(attribute(Selector((Step("img"),)), "src"), repeated=True)
        return Field((*self.cuts, cut), Kind.IMAGE, owner=self)


@dataclass(frozen=True)
class Path:
    """The way from a record to one of its elements.

    `steps` run from the element upwards. While `pending`, the element is still to be found in the
    slot that `cuts` give. In a run of siblings a place means nothing, so elements are `counted`.
    """

    steps: tuple[Step, ...]
    depth: int | None
    cuts: tuple[Cut, ...] = ()
    pending: bool = False
    repeated: bool = False
    counted: bool = False

    @property
    def tag(self) -> str:
        return start_tag(Selector(self.steps[: ANCESTORS + 1], depth=self.depth))

    @property
    def content(self) -> tuple[Cut, ...]:
        """The cuts that give all that is inside the element."""
        if self.pending:
            return (*self.cuts, Cut(Delimiters(self.tag, OWN_END), self.repeated))
        return self.cuts or (Cut(Delimiters("", "$")),)

    def child(self, step: Step, *, repeated: bool = False) -> "Path":
        depth = None if self.depth is None else self.depth + 1
        return Path((step, *self.steps), depth, self.cuts, True, self.repeated or repeated)

    def nth_child(self, step: Step, number: int) -> "Path":
        child = self.child(step)
        cut = Cut(Delimiters(f"^(?:.*?{child.tag}){{{number}}}", OWN_END))
        above = self.content if self.pending else self.cuts
        return replace(child, cuts=(*above, cut), pending=False, repeated=False)

    def attribute(self, name: str) -> tuple[Cut, ...]:
        if self.pending:
            selector = Selector(self.steps[: ANCESTORS + 1], depth=self.depth)
            return (*self.cuts, Cut(attribute(selector, name), self.repeated))
        return (*self.cuts, Cut(attribute(None, name)))
