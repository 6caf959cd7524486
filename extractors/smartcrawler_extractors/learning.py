"""Learning a wrapper from examples."""

import warnings
from collections.abc import Iterable, Sequence

from smartcrawler_extractors.annotation.model import Annotation, field_names
from smartcrawler_extractors.annotation.values import ExampleRecord, from_values
from smartcrawler_extractors.default.learner import PageKind, learn_default
from smartcrawler_extractors.errors import ExampleError, ExampleWarning, LearningError
from smartcrawler_extractors.paper.conditions import ft, nlr, sm
from smartcrawler_extractors.paper.skeleton import learn_from_skeletons
from smartcrawler_extractors.scoring import cells, pair_records
from smartcrawler_extractors.transducer import Disambiguation
from smartcrawler_extractors.wrapper import Wrapper

Example = Annotation | tuple[str, Sequence[ExampleRecord]]

MAX_FIELDS = 100
_CONDITION_LEARNERS = {"nlr": nlr, "sm": sm, "ft": ft}
LEARNERS = ("default", *_CONDITION_LEARNERS)


def learn(
    examples: Iterable[Example],
    learner: str = "default",
    *,
    kind: PageKind | None = None,
    disambiguation: str = Disambiguation.EARLIEST,
) -> Wrapper:
    """Learn a wrapper from pages and some or all of the records on them.

    An example is `(html, [{field: value or [values]}])`, or an annotated page. `kind` tells the
    default learner whether a page holds a list or one record, where one example leaves that open.
    `disambiguation` is for the paper's learners. If the wrapper does not give back every example,
    an `ExampleWarning` says which.
    """
    annotations = annotate(examples)
    wrapper = fit(annotations, learner, kind, disambiguation)
    for annotation in annotations:
        for message in _differences(wrapper, annotation):
            warnings.warn(message, ExampleWarning, stacklevel=2)
    return wrapper


def annotate(examples: Iterable[Example]) -> list[Annotation]:
    annotations = []
    for number, example in enumerate(examples, 1):
        match example:
            case Annotation():
                annotations.append(example)
            case [str(html), records]:
                annotations.append(from_values(html, records, f"page {number}"))
            case _:
                raise ExampleError(f"example {number} must be a pair: (html text, records)")
    return annotations


def fit(
    annotations: list[Annotation],
    learner: str,
    kind: PageKind | None = None,
    disambiguation: str = Disambiguation.EARLIEST,
) -> Wrapper:
    require_one_of("learner", learner, LEARNERS)
    require_one_of("kind", kind or "list", ("list", "detail"))
    require_one_of("disambiguation", disambiguation, tuple(Disambiguation))
    annotations = [annotation for annotation in annotations if annotation.records]
    fields = field_names(annotations)
    if not fields:
        raise ExampleError("the examples hold no values: give at least one record to extract")
    if len(fields) > MAX_FIELDS:
        raise ExampleError(f"the examples have {len(fields):,} fields; the limit is {MAX_FIELDS}")
    if learner == "default":
        return learn_default(annotations, kind)
    heuristic = Disambiguation(disambiguation)
    return learn_from_skeletons(annotations, _CONDITION_LEARNERS[learner], heuristic)


def require_one_of(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise LearningError(f"there is no {name} {value!r}; choose from {', '.join(choices)}")


def _differences(wrapper: Wrapper, annotation: Annotation) -> list[str]:
    """One message for each field whose examples the wrapper does not give back."""
    wrong: dict[str, list[str]] = {}
    for wanted, found in pair_records(annotation.values(), wrapper.extract(annotation.page.tape)):
        for field in dict.fromkeys([*wanted, *found] if wanted else []):
            want, got = wanted.get(field, []), found.get(field, [])
            if cells({field: want}) != cells({field: got}):
                wrong.setdefault(field, []).append(f"{_show(got)} in place of {_show(want)}")
    return [
        f"{annotation.name}: {field!r} is wrong in {len(cases)} of {len(annotation.records)} "
        f"example records; the wrapper gives {cases[0]}"
        for field, cases in wrong.items()
    ]


def _show(values: list[str]) -> str:
    return f"{', '.join(map(repr, values)):.160}" or "nothing"
