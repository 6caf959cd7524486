"""The docs' links, the files that they name and the commands that they give all exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from benchmarks import manual
from smartcrawler.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[a-z]*/README.md")]
EXTRACTORS = ROOT / "extractors/smartcrawler_extractors"
BASES = (ROOT, ROOT / "smartcrawler", EXTRACTORS)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def sections(page):
    """The text under each heading and its subheadings, by the heading's anchor on GitHub."""
    text = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    found = re.finditer(r"^(#+) (.+)\n(?=((?:(?!\1 ).*\n)*))", text, re.M)
    return {re.sub(r"[^\w -]", "", one[2].lower()).replace(" ", "-"): one[3] for one in found}


def links(page):
    """Each link within the repository: its text, its file and its anchor."""
    found = re.findall(r"\[([^\]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [(text, page.parent / path if path else page, anchor) for text, path, anchor in found]


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for text, target, anchor in links(page):
        assert target.exists(), text
        assert not anchor or anchor in sections(target), text


def test_the_readme_leads_to_every_page():
    linked = {target for _, target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - linked == set()


def test_the_readmes_figures_are_those_of_the_pages_that_it_links_to():
    for text, target, anchor in links(ROOT / "README.md"):
        for figure in re.findall(r"(?<!\w)[\d.,]*\d%?", text):
            assert figure in (sections(target)[anchor] if anchor else target.read_text()), text


@every_page
def test_every_source_file_and_benchmark_that_is_named_exists(page):
    text = page.read_text()
    quoted = re.findall(r"`(\w[\w/-]*(?:\.py|/))`", text)
    bare = re.findall(r"\b(?:tests|benchmarks|docs)/[\w/.-]*\w", text)
    modules = [name.replace(".", "/") for name in re.findall(r"-m (benchmarks[\w.]+)", text)]
    named = {name for name in (*quoted, *bare, *modules) if "files/" not in name}  # downloads
    places = [(name, base / name) for name in named for base in BASES]
    found = {name for name, path in places if path.exists() or path.with_suffix(".py").exists()}
    assert named - found == set()


@every_page
def test_every_command_that_is_given_exists_and_has_its_flags(page):
    text = page.read_text().replace("\\\n", "")
    for line in re.findall(r"(?:^ *(?:\w+=\S+ )*|`)smartcrawler ([a-z][^`|\n]*)", text, re.M):
        words, command = shlex.split(line, comments=True), typer.main.get_command(app)
        while hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        flags = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= {*flags, "--help"}, line


def test_every_example_is_on_a_page_that_is_run():
    pages = [page for page in ROOT.glob("docs/*.md") if "```sh" in page.read_text()]
    assert {page.stem for page in pages} <= set(manual.PAGES)
