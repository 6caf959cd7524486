"""The daemon's memory while crawls start and end.

    python -m benchmarks.service_memory [--minutes N]

In each cycle two crawls harvest small sites at once. They are read, exported, taught and refreshed,
and then deleted. The figures come from the daemon's own /metrics, at the end of each cycle.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack

import numpy

from tests.service.daemon import serving
from tests.support.command import in_background
from tests.support.register import Register, permits
from tests.support.server import serve

RECORDS = 45
PARTS = 6


def cycle(daemon, sites, number):
    for at, site in enumerate(sites):
        site.routes, site.log = Register(permits(RECORDS, seed=2 * number + at)).routes, []
    names = [daemon.start(site.url(), name=f"c{number}-{at}") for at, site in enumerate(sites)]
    for name in names:
        daemon.send("GET", f"{name}/events")
        assert daemon.finished(name)["totals"]["records"] == RECORDS
        first = daemon.all(f"{name}/records")[0]
        for path in ("sites", "forms", "export/records", f"pages/{first['page']}/html"):
            assert daemon.send("GET", f"{name}/{path}").status == 200
    lesson = {"examples": [{"Year": first["fields"]["issued"][:4]}]}
    assert daemon.send("POST", f"{name}/pages/{first['page']}/teach", lesson).status == 200
    daemon.send("POST", f"{name}/refresh")
    daemon.send("GET", f"{name}/events")
    for name in names:
        assert daemon.send("DELETE", name).status == 204


def usage(daemon):
    found = daemon.metrics()
    return found["process_resident_memory_bytes"] / 1e6, found["process_open_fds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rest", type=float, default=1, help="seconds between cycles")
    given, samples = parser.parse_args(), []
    with ExitStack() as stack:
        sites = [stack.enter_context(in_background(serve())) for _ in range(2)]
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        daemon = stack.enter_context(serving(folder, [site.url() for site in sites]))
        started = time.monotonic()
        while (minute := (time.monotonic() - started) / 60) < given.minutes:
            cycle(daemon, sites, len(samples))
            time.sleep(given.rest)
            samples.append((minute, *usage(daemon)))
            print("{:.1f} min {:.1f} MB {:.0f} files".format(*samples[-1]), file=sys.stderr)
    print(f"{2 * len(samples)} crawls in {given.minutes:g} minutes")
    print(f"{'minutes':<10}{'median MB':>10}{'open files':>12}")
    for part in numpy.array_split(numpy.array(samples), min(PARTS, len(samples))):
        minutes, megabytes, files = part.T
        span = f"{minutes[0]:.0f} to {minutes[-1]:.0f}"
        print(f"{span:<10}{numpy.median(megabytes):>10.1f}{numpy.median(files):>12.0f}")


if __name__ == "__main__":
    main()
