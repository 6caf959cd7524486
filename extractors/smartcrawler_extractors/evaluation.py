"""k-fold cross-validation over annotated pages, as in the paper's experiments."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from smartcrawler_extractors.annotation.model import Annotation, field_names
from smartcrawler_extractors.errors import ExampleError, LearningError
from smartcrawler_extractors.learning import LEARNERS, Example, annotate, fit, require_one_of
from smartcrawler_extractors.scoring import Score, score_fields


@dataclass
class Evaluation:
    """`seconds` is the mean time to learn a wrapper. `failures` are why folds gave none."""

    learner: str
    fields: dict[str, Score]
    seconds: float = 0.0
    failures: list[str] = field(default_factory=list)

    @property
    def overall(self) -> Score:
        return sum(self.fields.values(), Score())


def evaluate(
    examples: Iterable[Example], learners: Sequence[str] = LEARNERS, folds: int = 10
) -> list[Evaluation]:
    """Every page must list all its records, because any other record counts as wrong."""
    for learner in learners:
        require_one_of("learner", learner, LEARNERS)
    annotations = annotate(examples)
    if folds < 2:
        raise ExampleError(f"cross-validation needs at least 2 folds, not {folds}")
    if sum(bool(annotation.records) for annotation in annotations) < 2:
        raise ExampleError("cross-validation needs examples from at least 2 pages")
    return [_validate(annotations, learner, min(folds, len(annotations))) for learner in learners]


def _validate(annotations: list[Annotation], learner: str, folds: int) -> Evaluation:
    result = Evaluation(learner, dict.fromkeys(field_names(annotations), Score()))
    for fold in range(folds):
        training = [one for number, one in enumerate(annotations) if number % folds != fold]
        started = time.perf_counter()
        try:
            wrapper = fit(training, learner)
        except (LearningError, ExampleError) as error:
            wrapper = None
            result.failures.append(f"fold {fold + 1}: {error}")
        result.seconds += (time.perf_counter() - started) / folds
        for annotation in annotations[fold::folds]:
            found = wrapper.extract(annotation.page.tape) if wrapper else []
            for name, score in score_fields(annotation.values(), found).items():
                result.fields[name] += score
    return result
