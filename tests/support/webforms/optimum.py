"""The fewest requests in which a crawler that knew the register could harvest it."""

import math
from collections import defaultdict

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import lil_array

CAP = 100  # low enough that the commonest prefixes have to be split
PAGE_SIZE = 25
SHORTEST_PREFIX = 2
OPENING_REQUESTS = 2  # robots.txt and the form page


def fewest_requests(records, cap=CAP, coverage=0.95):
    return OPENING_REQUESTS + len(best_pages(records, cap, coverage))


def best_pages(records, cap=CAP, coverage=0.95):
    """The smallest set of (last-name prefix, page number) that shows this share of the records.

    It is a partial set cover, solved exactly. A later page needs its query's first page, and
    the optional fields stay empty.
    """
    pages = _result_pages(records, cap)
    column = {page: index for index, page in enumerate(pages)}
    shown_on = defaultdict(list)
    for page, rows in pages.items():
        for row in rows:
            shown_on[row].append(column[page])
    # Records that stand on the same pages share one variable, which follows those of the pages.
    groups = defaultdict(int)
    for columns in shown_on.values():
        groups[tuple(columns)] += 1

    at_most_zero = lil_array((len(column) + len(groups),) * 2)
    for (prefix, number), index in column.items():
        if number > 1:
            at_most_zero[index, [index, column[prefix, 1]]] = [1, -1]
    for index, columns in enumerate(groups, len(column)):
        at_most_zero[index, [index, *columns]] = [1] + [-1] * len(columns)
    is_page = np.array([1] * len(column) + [0] * len(groups))
    gain = [0] * len(column) + list(groups.values())
    solution = milp(
        is_page,
        integrality=is_page,
        bounds=(0, 1),
        constraints=[
            LinearConstraint(at_most_zero, ub=0),
            LinearConstraint(gain, lb=math.ceil(coverage * len(records))),
        ],
    )
    if not solution.success:
        raise ValueError(f"last names alone cannot reach {coverage:.0%} under a cap of {cap}")
    return [page for page, index in column.items() if solution.x[index] > 0.5]


def _result_pages(records, cap):
    matches = defaultdict(list)
    for row, record in enumerate(records):
        name = record.last_name.lower()
        for length in range(SHORTEST_PREFIX, len(name) + 1):
            matches[name[:length]].append(row)
    return {
        (prefix, start // PAGE_SIZE + 1): rows[start : min(start + PAGE_SIZE, cap)]
        for prefix, rows in matches.items()
        # A longer prefix can only help where the shortest one is capped.
        if len(prefix) == SHORTEST_PREFIX or len(matches[prefix[:SHORTEST_PREFIX]]) > cap
        for start in range(0, min(len(rows), cap), PAGE_SIZE)
    }
