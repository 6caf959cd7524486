"""Training the Site Classifier, from no example to thousands.

Each piece of evidence is scored on examples that it was not fitted to. The two classes' scores
are read as two bell curves, which gives log odds: evidence that separates them well counts for
much, and evidence that does not counts for nothing.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

from smartcrawler.learn import nbsvm
from smartcrawler.learn.aboutness import ON_TOPIC, Digest
from smartcrawler.learn.topic import Topic
from smartcrawler.locate.site_classifier import (
    KEYWORDS_ALONE,
    Centroid,
    Gauge,
    SiteClassifier,
    keyword_score,
    model_score,
)

_FOLDS = 5
# Counted in examples of the smaller class.
_MODEL_STARTS_AFTER = 5
_MODEL_HAS_HALF_AT = 25
_HALF_TRUSTED_AT = 10
# What is assumed about keywords weighs as much as this many examples of each class.
_PRIOR_EXAMPLES = 2
_SUREST = 8.0

Counts = dict[str, int]
Scorer = Callable[[Counts], float]


class Example(NamedTuple):
    page: Digest
    relevant: bool
    by_user: bool


def label_by_keywords(page: Digest) -> bool | None:
    """The label that a crawl gives its own examples, where the keywords leave no doubt.

    It never rests on a trained part, so the classifier cannot drift by learning its own verdicts.
    """
    if page.strength >= 2 * ON_TOPIC:
        return True
    return False if page.strength <= ON_TOPIC / 10 else None


def train(topic: Topic, examples: Sequence[Example], kind: nbsvm.Kind = "nbsvm") -> SiteClassifier:
    keywords = _keyword_gauge([example for example in examples if example.by_user])
    classifier = SiteClassifier(keywords if topic else KEYWORDS_ALONE._replace(slope=0.0))
    # The keywords are evidence of their own, and would otherwise be counted twice.
    pages = [
        {term: count for term, count in example.page.counts.items() if term not in topic.terms}
        for example in examples
    ]
    labels = [example.relevant for example in examples]
    fewest = min(labels.count(True), labels.count(False))
    if not fewest:
        return classifier
    limit = _SUREST * fewest / (fewest + _HALF_TRUSTED_AT)
    gauge = _gauge(pages, labels, lambda *fold: _fit_centroid(*fold).score, limit)
    classifier = replace(classifier, centroid=(_fit_centroid(pages, labels), gauge))
    if (extra := fewest - _MODEL_STARTS_AFTER) <= 0:
        return classifier
    fit = partial(nbsvm.train, kind=kind, balanced=True, min_count=2)
    gauge = _gauge(pages, labels, lambda *fold: partial(model_score, fit(*fold)), limit)
    share = extra / (extra + _MODEL_HAS_HALF_AT - _MODEL_STARTS_AFTER)
    return replace(classifier, model=(fit(pages, labels), gauge), model_share=share)


def _keyword_gauge(examples: Sequence[Example]) -> Gauge:
    """A user's examples move the line between a mention of the topic and a page about it."""
    middle, slope, limit = KEYWORDS_ALONE
    means, variance = {}, 0.0
    for label, assumed in ((True, middle + slope / 2), (False, middle - slope / 2)):
        scores = [keyword_score(e.page.strength) for e in examples if e.relevant is label]
        means[label] = fmean(scores + [assumed] * _PRIOR_EXAMPLES)
        squares = sum((score - means[label]) ** 2 for score in scores) + _PRIOR_EXAMPLES
        variance += squares / (len(scores) + _PRIOR_EXAMPLES) / 2  # the classes weigh the same
    gap = max(0.0, means[True] - means[False])
    return Gauge((means[True] + means[False]) / 2, gap / variance, limit)


def _fit_centroid(pages: list[Counts], labels: list[bool]) -> Centroid:
    seen = Counter(term for page in pages for term in page)
    # Among many pages, a term that only one of them has is noise, and most of the size.
    least = 2 if len(pages) > 50 else 1
    idf = {t: math.log((len(pages) + 1) / n) for t, n in seen.items() if n >= least}
    centroid = Centroid(idf, dict.fromkeys(idf, 0.0))
    sizes = Counter(labels)
    for page, label in zip(pages, labels, strict=True):
        pull = (1 if label else -1) / sizes[label]
        for term, weight in centroid.vector(page).items():
            centroid.direction[term] += pull * weight
    return centroid


def _gauge(
    pages: list[Counts],
    labels: list[bool],
    fit: Callable[[list[Counts], list[bool]], Scorer],
    limit: float,
) -> Gauge:
    folds = min(_FOLDS, labels.count(True), labels.count(False))
    if folds < 2:
        return Gauge(0.0, 1.0, limit)  # nothing can be held out, so the sign has to do
    fold_of = [labels[:index].count(label) % folds for index, label in enumerate(labels)]
    scores: dict[bool, list[float]] = {True: [], False: []}
    for fold in range(folds):
        kept = [index for index, other in enumerate(fold_of) if other != fold]
        score = fit([pages[index] for index in kept], [labels[index] for index in kept])
        for page, label, other in zip(pages, labels, fold_of, strict=True):
            if other == fold:
                scores[label].append(score(page))
    high, low = fmean(scores[True]), fmean(scores[False])
    if high <= low:
        return Gauge(0.0, 1.0, limit / 10)
    variance = fmean(
        fmean((score - mean) ** 2 for score in scores[label])
        for label, mean in ((True, high), (False, low))
    )
    # A few examples can lie close together by chance.
    variance = max(variance, ((high - low) / 4) ** 2)
    return Gauge((high + low) / 2, (high - low) / variance, limit)
