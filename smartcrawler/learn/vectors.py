"""Sparse term vectors."""

import math
from collections.abc import Mapping

Vector = dict[str, float]


def unit(vector: Mapping[str, float]) -> Vector:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()} if length else {}


def dot(short: Mapping[str, float], long: Mapping[str, float]) -> float:
    """The cosine, if both are unit vectors."""
    return sum(weight * long[term] for term, weight in short.items() if term in long)


def term_vector(terms: list[str]) -> Vector:
    """A unit vector with the weight 1 + log tf."""
    distinct = dict.fromkeys(terms)
    if len(distinct) == len(terms):
        return dict.fromkeys(terms, len(terms) ** -0.5) if terms else {}
    return unit({term: 1 + math.log(terms.count(term)) for term in distinct})
