"""Installs the last commit as a user would, and uses it outside the checkout.

    python benchmarks/release.py [--only wheel|git]

A wheel and a git URL each go into a new environment, with the newest dependencies that pip finds.
It needs only Python, git and a package index, and crawls only the demo web on 127.0.0.1.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parents[1]
LOOPBACK = ["--scope", "127.0.0.1", "--allow-net", "127.0.0.1", "--delay", "0"]
VIOLATIONS = 120
"""The records of the demo site that is crawled."""
SHIPPED = {
    "smartcrawler": "smartcrawler/",
    "extractors": "",
    "models": "smartcrawler/models/",
    "seeds": "smartcrawler/seeds/",
}
"""Where each folder of the checkout lands in the wheel."""
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("PYTHON", "SMARTCRAWLER_", "VIRTUAL_ENV"))
}


def run(*command: object, cwd: Path, code: int = 0) -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    expect(done.returncode == code, f"{words} ended with {done.returncode}:\n{done.stderr}")
    return done


@contextmanager
def running(*command: object, cwd: Path) -> Iterator[subprocess.Popen[str]]:
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def expect(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {problem}")


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    print(f"ok  {time.monotonic() - started:4.0f} s  {name}", flush=True)


def new_environment(folder: Path, requirement: object) -> Path:
    run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    run(folder / "bin/pip", "install", requirement, cwd=folder.parent)
    return folder / "bin"


def contents(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build(source: Path, scratch: Path) -> Path:
    python = new_environment(scratch / "builder", "build") / "python"
    run(python, "-m", "build", "--wheel", "-o", "direct", source, cwd=scratch)
    run(python, "-m", "build", "-o", "via-sdist", source, cwd=scratch)
    wheel = next((scratch / "direct").glob("*.whl"))
    files = contents(wheel)
    expect(files == contents(scratch / "via-sdist" / wheel.name), "the sdist builds another wheel")
    wanted = {"smartcrawler/py.typed", "smartcrawler_extractors/py.typed"}
    for folder, place in SHIPPED.items():
        wanted |= {place + n for n in run("git", "ls-files", cwd=source / folder).stdout.split()}
    expect(wanted <= files.keys(), f"the wheel lacks {sorted(wanted - files.keys())}")
    expect(any(name.endswith("/LICENSE") for name in files), "the wheel lacks the licence")
    return wheel


def check_demo(programs: Path, home: Path) -> None:
    shown = run(programs / "smartcrawler", "demo", cwd=home).stdout
    expect("SP-4100" in shown, f"the demo showed no spills:\n{shown}")


def check_crawl(programs: Path, home: Path) -> None:
    program = programs / "smartcrawler"
    with running(program, "demo", "--serve", 0, cwd=home) as web:
        site = next(line.split()[0] for line in web.stdout if "violations" in line)
        run(program, "crawl", site, "--seeds-only", "--topic", "books", *LOOPBACK, cwd=home)
        run(program, "crawl", site, "--seeds-only", "--dir", "one", *LOOPBACK, cwd=home)
    rows = run(program, "records", "--dir", "one", "-f", "jsonl", cwd=home).stdout.splitlines()
    expect(len(rows) == VIOLATIONS, f"the crawl got {len(rows)} records of {VIOLATIONS}")
    run(program, "report", "--dir", "one", cwd=home)
    script = "import smartcrawler; print(len(list(smartcrawler.open_crawl('one').records())))"
    counted = run(programs / "python", "-c", script, cwd=home).stdout
    expect(int(counted) == VIOLATIONS, f"Python read {counted} records")


def check_console(programs: Path, home: Path) -> None:
    with running(
        programs / "smartcrawler", "serve", "--dir", "one", "--port", 0, cwd=home
    ) as serve:
        url = json.loads(next(line for line in serve.stdout if "listening" in line))["url"]

        def get(path: str) -> str:
            return build_opener(ProxyHandler({})).open(urljoin(url, path)).read().decode()

        parts = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', get("/"))
        expect(parts and all(map(get, parts)), "the console has no script or style")
        expect("Nitrate" in get("/api/crawls/default/records"), "the API shows no record")


def check_missing_extra(programs: Path, home: Path) -> None:
    export = [programs / "smartcrawler", "records", "--dir", "one", "-o", "records.parquet"]
    advice = run(*export, cwd=home, code=1).stderr
    run("sh", "-c", advice.partition("extra: run ")[2], cwd=home)
    run(*export, cwd=home)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["wheel", "git"])
    only = parser.parse_args().only
    with TemporaryDirectory(prefix="smartcrawler-release-") as name:
        scratch = Path(name)
        source = scratch / "source"
        run("git", "clone", CHECKOUT, source, cwd=scratch)
        print("commit", run("git", "rev-parse", "--short", "HEAD", cwd=source).stdout.strip())
        with step("the wheel has every file, and the sdist builds the same one"):
            wheel = build(source, scratch)
        for kind, requirement in {"wheel": wheel, "git": f"git+{source.as_uri()}"}.items():
            if only in (None, kind):
                home = scratch / kind
                home.mkdir()
                with step(f"{kind}: install"):
                    programs = new_environment(home / "environment", requirement)
                for check in (check_demo, check_crawl, check_console, check_missing_extra):
                    with step(f"{kind}: {check.__name__.removeprefix('check_').replace('_', ' ')}"):
                        check(programs, home)


if __name__ == "__main__":
    main()
