"""A mistyped URL, flag or file gets one clear line and a non-zero exit, and changes nothing."""

import shlex
from pathlib import Path

import pytest

from tests.support.command import LOOPBACK, smartcrawler
from tests.support.stored import StoredCrawl

SEED = "http://127.0.0.1:1/"
MISTAKES = {
    "crwal": "Did you mean 'crawl'",
    "crawl": "give a URL or --seeds FILE",
    "crawl htp://example.org": "must start with http:// or https://",
    "crawl http://": "is not a web address",
    "crawl seeds.csv": "use --seeds seeds.csv",
    "crawl --seeds absent.txt": "cannot read absent.txt: No such file",
    "crawl --seeds junk/crawl.sqlite": "has no web address",
    "crawl http://127.0.0.2/": "no seed is inside --scope 127.0.0.1",
    f"crawl {SEED} --max-page 3": "--max-pages",
    f"crawl {SEED} --max-pages 0": "max-pages: it should be greater than or equal to 1",
    f"crawl {SEED} --timeout soon": "--timeout",
    f"crawl {SEED} --allow-net 10.0.0.0/99": "is not an address range",
    f"crawl {SEED} --topic water quality": "put quotes around the words of --topic",
    f"crawl {SEED} --topic words.txt": "there is no file words.txt",
    f"crawl {SEED} --topic cakes --dir run": "has the topic 'books': use another --dir",
    f"crawl {SEED} --values Smith": "expected FIELD=a,b,c",
    f"crawl {SEED} --wrapper a.example=absent.json": "cannot read absent.json",
    f"crawl {SEED} --config absent.toml": "cannot read absent.toml",
    f"crawl {SEED} --db postgres": "db: ",
    f"crawl {SEED} --dir junk/crawl.sqlite": "it is a file",
    "status": "there is no crawl in smartcrawler-run",
    "status --dir junk": "file is not a database",
    "records run": "name a folder with --dir",
    "records --dir run -f cvs": "'cvs' is not one of",
    "records --dir run -f xlsx": "name a file with -o",
    "records --dir run -o out.pdf": "cannot tell the format",
    "records --dir run -o absent/out.csv": "cannot write absent/out.csv",
    "records --dir run --site b.example": "b.example is not among this crawl's sites",
    "records --dir run --search ' '": "give at least one word",
    "records --dir run --changes": "has not been refreshed",
    "report --dir run -o out.pdf": "name it out.html",
    "demo --dir run": "holds a crawl already",
    "reextract --dir absent": "there is no crawl in absent",
    "inspect": "Missing argument",
    "inspect absent.html": "cannot read absent.html",
    "inspect run/crawl.sqlite": "not a web page",
    f"inspect {SEED}": "--allow-net 127.0.0.1",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mistakes")
    StoredCrawl(folder / "run", ["books"]).site("a.example")
    (folder / "junk").mkdir()
    (folder / "junk" / "crawl.sqlite").write_text("no database at all\n" * 20)
    return folder


@pytest.mark.parametrize("typed", MISTAKES)
def test_a_mistake_gets_one_line_that_names_it(folder, monkeypatch, typed):
    monkeypatch.chdir(folder)
    arguments = shlex.split(typed)
    outcome = smartcrawler(*arguments, *(LOOPBACK if arguments[0] == "crawl" else ()))
    assert outcome.code in (1, 2)
    assert outcome.out == ""
    (line,) = outcome.err.splitlines()
    assert line.startswith("error: ")
    assert MISTAKES[typed] in line
    assert sorted(map(str, Path().iterdir())) == ["junk", "run"]
