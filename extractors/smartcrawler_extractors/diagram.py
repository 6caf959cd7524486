"""Transducers as an indented state diagram, with the common patterns given short names."""

from collections.abc import Iterable, Iterator

from smartcrawler_extractors import patterns
from smartcrawler_extractors.transducer import FINAL, INITIAL, Transducer

# Longer patterns come first, because they contain shorter ones.
_SHORT_NAMES = (
    (patterns.ANY_TEXT, "⟨text⟩"),
    (patterns.GAP, "⟨gap⟩"),
    (patterns.ATTRIBUTES, ""),
    (patterns.IN_TEXT, "⟨in text⟩"),
    (patterns.TEXT_START, "⟨text start⟩"),
    (patterns.LINE_BREAK, "⟨line break⟩"),
    (patterns.OWN_END, "⟨own end tag⟩"),
    (patterns.LETTER, "⟨letter⟩"),
    (" [^>]*>", ">"),
    ("[^>]*/", "/…/"),
    ("[^/>]*", ""),
    ("\\.", "."),
)


def draw(transducers: Iterable[Transducer]) -> str:
    lines = ["(from) --[ value ends ¦ then  ⇒  before ¦ next value starts ]--> (to)"]
    for transducer in transducers:
        lines += ["", *_lines(transducer)]
    return "\n".join(lines)


def _lines(transducer: Transducer) -> Iterator[str]:
    labels = [state.label for state in transducer.states]
    names = {INITIAL: "initial", FINAL: "final"}
    for index, label in enumerate(labels):
        names[index] = f"{label} {index + 1}" if labels.count(label) > 1 else label
    for transition in transducer.transitions:
        condition = transition.condition
        leave, enter = _pair(condition.l1, condition.r1), _pair(condition.l2, condition.r2)
        source, target = names[transition.source], names[transition.target]
        yield f"({source}) --[ {leave}  ⇒  {enter} ]--> ({target})"
    for index, state in enumerate(transducer.states):
        if state.nested:
            choice = ", the first of these that finds anything" * state.alternatives
            yield f"inside ({names[index]}){choice}:"
        for number, nested in enumerate(state.nested):
            yield from [""] * bool(number)
            yield from (f"    {line}".rstrip() for line in _lines(nested))


def _pair(left: str, right: str) -> str:
    text = f"{left} ¦ {right}".strip()
    for pattern, name in _SHORT_NAMES:
        text = text.replace(pattern, name)
    return text
