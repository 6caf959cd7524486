"""The Site Classifier: is a home page on the topic?

It adds up three pieces of evidence, each as log odds:

    keywords   their share of the page. It needs no example.
    centroid   the TF-IDF cosine to the relevant examples, less that to the irrelevant ones.
    model      a class-balanced NBSVM, or NB. It is poor on a few examples, so it takes over
               from the centroid only as they gather.

`site_training` sets how much each one counts. Scoring here needs only the weights.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from smartcrawler.domain import Json
from smartcrawler.learn.aboutness import ON_TOPIC, Digest
from smartcrawler.learn.nbsvm import LinearModel
from smartcrawler.learn.vectors import Vector, dot, unit

# What a page with no keyword scores, so that the logarithm has a floor.
_CHANCE_STRENGTH = ON_TOPIC / 10


class Gauge(NamedTuple):
    """Turns a score into log odds, up to a limit on how sure it may be."""

    middle: float
    slope: float
    limit: float

    def log_odds(self, score: float) -> float:
        return self.limit * math.tanh(self.slope * (score - self.middle) / self.limit)


def keyword_score(strength: float) -> float:
    return math.log(strength + _CHANCE_STRENGTH)


KEYWORDS_ALONE = Gauge(keyword_score(ON_TOPIC), slope=2.5, limit=4.0)


class Centroid(NamedTuple):
    idf: Vector
    direction: Vector
    """From the centre of the irrelevant examples to that of the relevant ones."""

    def vector(self, counts: Mapping[str, int]) -> Vector:
        idf = self.idf
        return unit({t: (1 + math.log(n)) * idf[t] for t, n in counts.items() if t in idf})

    def score(self, counts: Mapping[str, int]) -> float:
        return dot(self.vector(counts), self.direction)


def model_score(model: LinearModel, counts: Mapping[str, int]) -> float:
    """Scaled by length, because a home page has ten terms or hundreds."""
    return (model.score(counts) - model.bias) / math.sqrt(len(counts) + 1)


@dataclass(frozen=True, slots=True)
class SiteClassifier:
    keywords: Gauge = KEYWORDS_ALONE
    centroid: tuple[Centroid, Gauge] | None = None
    model: tuple[LinearModel, Gauge] | None = None
    model_share: float = 0.0

    def relevance(self, page: Digest) -> float:
        """From 0 to 1. A page is relevant from a half."""
        odds = self.keywords.log_odds(keyword_score(page.strength))
        if self.centroid:
            centroid, gauge = self.centroid
            odds += (1 - self.model_share) * gauge.log_odds(centroid.score(page.counts))
        if self.model:
            model, gauge = self.model
            odds += self.model_share * gauge.log_odds(model_score(model, page.counts))
        return 1 / (1 + math.exp(-odds))

    def to_json(self) -> Json:
        data: Json = {"keywords": list(self.keywords), "model_share": self.model_share}
        if self.centroid:
            data["centroid"] = {**self.centroid[0]._asdict(), "gauge": list(self.centroid[1])}
        if self.model:
            data["model"] = {**self.model[0].to_json(), "gauge": list(self.model[1])}
        return data

    @classmethod
    def from_json(cls, data: Json) -> Self:
        read = cls(_read_gauge(data["keywords"]), model_share=float(data["model_share"]))
        if not 0 <= read.model_share <= 1:
            raise ValueError("a share lies between 0 and 1")
        if part := data.get("centroid"):
            idf, direction = (
                {term: float(weight) for term, weight in part[name].items()}
                for name in Centroid._fields
            )
            read = replace(read, centroid=(Centroid(idf, direction), _read_gauge(part["gauge"])))
        if part := data.get("model"):
            read = replace(read, model=(LinearModel.from_json(part), _read_gauge(part["gauge"])))
        return read


def _read_gauge(numbers: list[float]) -> Gauge:
    gauge = Gauge(*map(float, numbers))
    if not 0 < gauge.limit < 100:
        raise ValueError("a gauge's limit is out of range")
    return gauge
