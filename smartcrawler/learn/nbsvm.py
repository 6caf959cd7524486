"""Naive Bayes and NBSVM (Wang and Manning 2012) on sets of string features.

Both end as a `LinearModel`, which is plain weights. Scoring needs neither NumPy nor scikit-learn,
whose imports double the size of the process, so they are imported only where they are used.
"""

import math
import warnings
import zipfile
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from smartcrawler.domain import Json
from smartcrawler.errors import InputError

Kind = Literal["nb", "nbsvm"]

_NPY_PREFIX = 10
_TYPE_CODES = {b"|u1": "B", b"<i8": "q", b"<f4": "f", b"<f8": "d"}
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class LinearModel:
    weights: dict[str, float]
    bias: float = 0.0

    def score(self, features: Iterable[str]) -> float:
        """Above zero means the positive class. A feature counts once, however often it is given."""
        weights = self.weights
        return self.bias + sum(weights[feature] for feature in weights.keys() & features)

    def to_json(self) -> Json:
        return {"version": FORMAT_VERSION, "bias": self.bias, "weights": self.weights}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        _check_version(data["version"])
        weights = {feature: float(weight) for feature, weight in data["weights"].items()}
        return cls(weights, float(data["bias"]))

    def save(self, path: Path) -> None:
        import numpy as np

        names = [name.encode(errors="replace") for name in self.weights]
        with path.open("wb") as file:
            # One run of bytes, because an array of strings pads every name to the longest.
            np.savez_compressed(
                file,
                version=FORMAT_VERSION,
                bias=self.bias,
                names=np.frombuffer(b"".join(names), dtype=np.uint8),
                ends=np.cumsum([len(name) for name in names], dtype=np.int64),
                weights=np.array(list(self.weights.values()), dtype=np.float32),
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as file:
                _check_version(int(_array(file, "version")[0]))
                text, ends = _array(file, "names").tobytes(), _array(file, "ends")
                names = (text[a:b].decode() for a, b in zip([0, *ends], ends, strict=False))
                weights = dict(zip(names, _array(file, "weights"), strict=True))
                return cls(weights, float(_array(file, "bias")[0]))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(f"{path} is not a SmartCrawler model") from None


def _array(file: zipfile.ZipFile, name: str) -> "array[Any]":
    """As `save` writes it. Importing numpy for this would cost each crawl 0.2 s and 15 MB."""
    header, _, data = file.read(f"{name}.npy")[_NPY_PREFIX:].partition(b"\n")
    return array(_TYPE_CODES[header.split(b"'")[3]], data)


def _check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"the model has format {version}, which needs a newer SmartCrawler")


def train(
    examples: Sequence[Collection[str]],
    labels: Sequence[bool],
    kind: Kind = "nbsvm",
    *,
    balanced: bool = False,
    beta: float = 0.25,
    c: float = 0.1,
    min_count: int = 1,
) -> LinearModel:
    """Fit a model. With `balanced`, the two classes weigh the same whatever their sizes.

    `beta` is the share of the SVM's weights against their mean magnitude, and `c` its penalty.
    A feature seen in fewer than `min_count` examples is left out.
    """
    positives = sum(labels)
    negatives = len(labels) - positives
    if not (positives and negatives):
        raise InputError("training needs at least one example of each class")
    ratios = _log_count_ratios(examples, labels, balanced, min_count)
    if kind == "nb" or not ratios:
        return LinearModel(ratios, 0.0 if balanced else math.log(positives / negatives))
    return _fit_svm(examples, labels, ratios, balanced, beta, c)


def _log_count_ratios(
    examples: Sequence[Collection[str]], labels: Sequence[bool], balanced: bool, min_count: int
) -> dict[str, float]:
    yes: Counter[str] = Counter()
    no: Counter[str] = Counter()
    for features, label in zip(examples, labels, strict=True):
        (yes if label else no).update(set(features))
    kept = sorted(feature for feature, count in (yes + no).items() if count >= min_count)
    yes_total = sum(yes[feature] for feature in kept)
    no_total = sum(no[feature] for feature in kept)
    # Adding one to every count flattens the smaller class more, so that each rare word of the
    # larger class would speak for the smaller. Balanced, each is smoothed in step with its size.
    yes_prior = no_prior = 1.0
    if balanced and yes_total and no_total:
        smaller = min(yes_total, no_total)
        yes_prior, no_prior = yes_total / smaller, no_total / smaller
    yes_mass, no_mass = yes_total + yes_prior * len(kept), no_total + no_prior * len(kept)
    return {
        feature: math.log((yes[feature] + yes_prior) / yes_mass)
        - math.log((no[feature] + no_prior) / no_mass)
        for feature in kept
    }


def _fit_svm(
    examples: Sequence[Collection[str]],
    labels: Sequence[bool],
    ratios: dict[str, float],
    balanced: bool,
    beta: float,
    c: float,
) -> LinearModel:
    import numpy as np
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    column = {feature: index for index, feature in enumerate(ratios)}
    ratio = np.array(list(ratios.values()))
    rows = [sorted(column[feature] for feature in column.keys() & row) for row in examples]
    indices = np.array([index for row in rows for index in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_matrix((ratio[indices], indices, starts), shape=(len(rows), len(column)))
    svm = LinearSVC(C=c, class_weight="balanced" if balanced else None, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm.fit(matrix, labels)
    fitted = svm.coef_[0]
    mixed = (1 - beta) * np.abs(fitted).mean() + beta * fitted
    weights = dict(zip(ratios, (mixed * ratio).tolist(), strict=True))
    return LinearModel(weights, beta * float(svm.intercept_[0]))
