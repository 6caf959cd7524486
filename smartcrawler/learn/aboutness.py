"""How far a page is about a topic, judged by the keywords alone."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from smartcrawler.domain import Json
from smartcrawler.learn.topic import Topic
from smartcrawler.learn.words import terms

ON_TOPIC = 0.01
"""The strength from which a page is about the topic: about one term in a hundred."""

_LONGEST_TEXT = 30_000
_TERMS_KEPT = 250
# Added to each length, so that one chance mention on a page of few words decides nothing.
_BODY_PADDING = 100
_HEADING_PADDING = 10
# Set so that a keyword in a title of a few words is enough, however long the page.
_HEADING_WEIGHT = 0.2


@dataclass(frozen=True, slots=True)
class Digest:
    """What a classifier needs of a page. It is small enough to store for every site."""

    strength: float
    """The keywords' share of the page, with extra weight on its heading."""
    counts: dict[str, int]
    """Its commonest terms."""

    @classmethod
    def of(cls, topic: Topic, heading: str, text: str) -> Self:
        head, body = Counter(terms(heading[:1000])), Counter(terms(text[:_LONGEST_TEXT]))
        in_heading = topic.mentions(head) / (head.total() + _HEADING_PADDING)
        in_body = topic.mentions(body) / (body.total() + _BODY_PADDING)
        counts = dict((head + head + body).most_common(_TERMS_KEPT))
        return cls(_HEADING_WEIGHT * in_heading + in_body, counts)

    def to_json(self) -> Json:
        return {"strength": self.strength, "counts": self.counts}
