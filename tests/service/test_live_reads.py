"""The small parts behind live reads."""

import threading

from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.service import timeline
from smartcrawler.service.web import cache
from smartcrawler.store.tables.jobs import Totals


@given(st.lists(st.floats(0, 1000), min_size=1, max_size=20), st.integers(1, 60))
def test_a_timeline_stays_small_and_keeps_both_ends(steps, repeats):
    line = timeline.extended([], 0, Totals(0, 0, 0, 0))
    for count, seconds in enumerate(steps * repeats, 1):
        line = timeline.extended(line, seconds, Totals(count, 0, 0, 0))
    assert len(line) <= timeline.MOST_POINTS
    assert line == sorted(line)
    assert (line[0], timeline.latest(line).requests) == ([0] * 5, len(steps) * repeats)


def test_only_a_costly_answer_is_reused_and_it_is_renewed_behind_the_readers_back():
    now, calls, cost = 0.0, 0, 0.0
    answers = cache.StaleCache(lambda: now)

    def work():
        nonlocal now, calls
        now, calls = now + cost, calls + 1
        return calls, threading.current_thread() is threading.main_thread()

    def get(is_changing=True):
        return answers.get("key", work, is_changing=is_changing)

    assert [get(), get(), get(is_changing=False)] == [(1, True), (2, True), (2, True)]
    cost = 1.0
    assert [get(), get()] == [(3, True), (3, True)]
    now += 15
    assert get() == (3, True)
    answers._renewing.submit(int).result()
    assert get() == (4, False)
    now += cache.OLDEST + 1
    assert get() == (5, True)
