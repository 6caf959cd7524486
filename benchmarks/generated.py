"""Harvests generated sites in memory, and holds what is said of each table against the truth.

python -m benchmarks.generated [--first 0] [--sites 5000]     the figures
python -m benchmarks.generated --served --sites 200           the same, of whole crawls over sockets
python -m benchmarks.generated --show SEED                    one site's queries
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.support.generated import generate
from tests.support.generated_trials import figures, served_trial, trial
from tests.support.simulation import simulate


def show(seed: int) -> None:
    site = generate(seed)
    memory = simulate(site, stops=0.02, seed=seed)
    print(site.habits, f"\n{len(site.records)} records, {site.fewest_requests} requests at fewest")
    for run in memory.runs.values():
        answer, values = run.answer, {name: v for name, v in run.query.values.items() if v}
        counts = f"{answer.pages}p {answer.rows}r {answer.new}n of {answer.total}"
        print(answer.number, run.query.purpose, values, counts, answer.ending, answer.message[:70])
    score = site.score(memory.rows)
    print(
        memory.verdict,
        f"\n{site.requests} requests",
        score.missing_records[:2],
        score.junk_rows[:2],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--sites", type=int, default=5000)
    parser.add_argument("--processes", type=int)
    parser.add_argument("--served", action="store_true")
    parser.add_argument("--show", type=int)
    options = parser.parse_args()
    if options.show is not None:
        return show(options.show)
    with ProcessPoolExecutor(options.processes) as pool:
        seeds = range(options.first, options.first + options.sites)
        trials = list(pool.map(served_trial if options.served else trial, seeds, chunksize=5))
    for one in trials:
        if one.faults:
            print(one.seed, ", ".join(one.faults), f"| {one.summary}")
    print(json.dumps(figures(trials) | {"faults": Counter(f for t in trials for f in t.faults)}))
    return None


if __name__ == "__main__":
    main()
