"""Puts a region and its columns together as a wrapper."""

from collections.abc import Sequence

from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Cut, Kind, nest
from smartcrawler_extractors.discovery.naming import name_columns
from smartcrawler_extractors.transducer import (
    FINAL,
    INITIAL,
    Condition,
    Disambiguation,
    State,
    Transducer,
    Transition,
)
from smartcrawler_extractors.wrapper import Wrapper

_GROUP = "group"


def assemble(
    cuts: Sequence[Cut],
    columns: Sequence[Column],
    *,
    required: Sequence[Column] = (),
    demand: str = "",
    refusal: str = "",
    not_a_heading: str = "",
) -> Wrapper:
    """A record must match `demand`, must not match `refusal`, and must have what is `required`.

    Given `not_a_heading`, a slot that does not match it is the `group` of the records below.
    """
    name_columns(columns)
    fields = tuple(field.transducer(one.name) for one in columns for field in one.fields)
    if demand or refusal:
        fields = (_gate(State("row", fields), demand, refusal),)
    transducers = [nest(State("record", fields, record=True), cuts)]
    names = [column.name for column in columns]
    if not_a_heading and _GROUP not in names:
        transducers.append(nest(State("row", (_gate(State(_GROUP), "", not_a_heading),)), cuts))
        names.append(_GROUP)
    return Wrapper(
        tuple(transducers),
        fields=tuple(names),
        link_fields=tuple(one.name for one in columns if one.field.kind is not Kind.TEXT),
        required=tuple(column.name for column in required),
    )


def _gate(state: State, demand: str, refusal: str) -> Transducer:
    transitions = [
        Transition(INITIAL, Condition("^", "", "", f"^.*?{demand}"), 0),
        Transition(0, Condition("", "$", "", "$"), FINAL),
    ]
    if refusal:
        transitions.insert(0, Transition(INITIAL, Condition("^", "", refusal, ""), FINAL))
    return Transducer((state,), tuple(transitions), Disambiguation.FIRST)
