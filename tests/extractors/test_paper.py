"""The model and the learners of Sleiman et al., on the paper's example of two books."""

import pytest

from smartcrawler_extractors import Wrapper, evaluate, from_inline_tags, learn
from smartcrawler_extractors.paper.skeleton import build_skeletons
from smartcrawler_extractors.runtime import run
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import (
    FINAL,
    INITIAL,
    Condition,
    Disambiguation,
    State,
    Transducer,
    Transition,
)

PAPER_LEARNERS = ("nlr", "sm", "ft")
MARKUP = {"title": "<b>{}</b>", "author": "<i>{}</i>", "price": "<u>${}</u>"}
TWO_BOOKS = [
    [("title", "Dune"), ("author", "Frank Herbert"), ("price", "9")],
    [("title", "Good Omens"), ("author", "Terry Pratchett"), ("author", "Neil Gaiman")],
]
NEW_BOOKS = [
    [("title", "Relativity"), ("author", "Albert Einstein"), ("price", "9")],
    [("title", "The Talisman"), ("author", "Stephen King"), ("author", "Peter Straub")],
    [("title", "Emma"), ("author", "Jane Austen"), ("price", "9")],
]


def shop(books, marked=False):
    def mark(name, text):
        return f"<mark:{name}>{text}</mark:{name}>" if marked else text

    items = (
        mark("Book", f"<li>{''.join(MARKUP[k].format(mark(k, v)) for k, v in book)}</li>")
        for book in books
    )
    return f"<h1>Results</h1><ul>{''.join(items)}</ul><p>End</p>"


def records(books):
    return [{k: [v for key, v in book if key == k] for k, _ in book} for book in books]


def arrows(skeleton):
    names = dict(enumerate(skeleton.labels)) | {INITIAL: "i", FINAL: "f"}
    return {(names[a], names[b]): len(texts) for (a, b), texts in skeleton.separators.items()}


def test_the_skeletons_are_those_of_the_worked_example():
    books, attributes = build_skeletons([from_inline_tags(shop(TWO_BOOKS, marked=True))])
    assert [len(fragments) for fragments in books.values.values()] == [2]
    assert arrows(books) == {("i", "record"): 1, ("record", "record"): 1, ("record", "f"): 1}
    assert arrows(attributes) == {
        ("i", "title"): 2,
        ("title", "author"): 2,
        ("author", "author"): 1,
        ("author", "price"): 1,
        ("author", "f"): 1,
        ("price", "f"): 1,
    }


@pytest.mark.parametrize("learner", [*PAPER_LEARNERS, "default"])
def test_each_learner_reproduces_the_worked_example(learner):
    wrapper = learn([from_inline_tags(shop(TWO_BOOKS, marked=True))], learner)
    assert wrapper.extract(shop(TWO_BOOKS)) == records(TWO_BOOKS)
    assert Wrapper.from_json(wrapper.to_json()) == wrapper


@pytest.mark.parametrize("learner", PAPER_LEARNERS)
def test_optional_repeated_and_reordered_attributes_are_more_transitions(learner):
    seen = [
        *TWO_BOOKS,
        [("price", "14"), ("title", "Kim"), ("author", "Kipling")],
        [("title", "Les Chouans"), ("author", "Balzac"), ("author", "Ann Poe"), ("price", "30")],
        [("price", "5"), ("title", "On War"), ("author", "Carl Clausewitz")],
    ]
    unseen = [
        NEW_BOOKS[1],
        [("price", "77"), ("title", "Ada"), ("author", "Nabokov")],
        NEW_BOOKS[0],
    ]
    wrapper = learn([(shop(books), records(books)) for books in (seen, seen[::-1])], learner)
    assert wrapper.extract(shop(unseen)) == records(unseen)


def slots(text, transitions, heuristic=Disambiguation.EARLIEST):
    tape = Tape(text)
    start = tape.data.index(text.encode())
    states = (State("a"), State("b"), State("c"))
    found = run(Transducer(states, transitions, heuristic), tape, Span(start, start + len(text)))
    return [(slot.state.label, tape.text(slot.span)) for slot in found]


def test_all_four_parts_of_a_condition_must_hold():
    transitions = (
        Transition(INITIAL, Condition("^", "", "=", "[0-9]"), 0),
        Transition(0, Condition("0", ";", "@", "[A-Z]"), 1),
        Transition(1, Condition("", "!", "", "$"), FINAL),
    )
    assert slots("x=y n=1;20,30; @no @Yes! rest", transitions) == [("a", "1;20,30"), ("b", "Yes")]


@pytest.mark.parametrize(
    ("heuristic", "first_value"),
    [("first", "1.2,3"), ("most-used", "1.2"), ("earliest", "1")],
)
def test_the_three_heuristics_choose_differently(heuristic, first_value):
    transitions = (
        Transition(INITIAL, Condition("^"), 0),
        Transition(0, Condition("", ";", ";"), 1, weight=1),
        Transition(0, Condition("", ",", ","), 1, weight=9),
        Transition(0, Condition("", r"\.", r"\."), 1, weight=2),
    )
    assert slots("1.2,3;4", transitions, Disambiguation(heuristic)) == [("a", first_value)]


def test_at_a_tie_the_final_state_comes_last():
    transitions = (
        Transition(INITIAL, Condition("^"), 0),
        Transition(0, Condition("", ";", "", "$"), FINAL),
        Transition(0, Condition("", ";", ";", "[0-9]"), 0),
    )
    assert slots("1;2;", transitions) == [("a", "1"), ("a", "2")]


def test_cross_validation_scores_only_pages_that_were_held_out():
    cheap = [[("title", "Kim"), ("author", "Kipling")], [("title", "Ada"), ("author", "Nabokov")]]
    pages = [(shop(books), records(books)) for books in (cheap, cheap[::-1], NEW_BOOKS)]
    (result,) = evaluate(pages, ["default"], folds=3)
    assert result.fields["title"].f1 == 1
    # Only the last page has prices, so no wrapper that is tested on it has seen one.
    assert (result.fields["price"].true, result.fields["price"].found) == (2, 0)
    assert result.seconds > 0
