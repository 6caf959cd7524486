"""The help and the manual cover every command, flag and setting, and name no other."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from smartcrawler import __version__
from smartcrawler.cli.main import app
from smartcrawler.report.output import Format
from smartcrawler.settings import Settings
from tests.support.command import smartcrawler

DOCS = Path(__file__).parents[2] / "docs"


def commands_of(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(commands_of(typer.main.get_command(app)))
MANUAL = (DOCS / "commands.md").read_text()
TABLE, _, SHARED = MANUAL.partition("| Exit code")[0].rpartition("|\n")
ROWS = {
    name: own
    for names, own in re.findall(r"^\| (`.*?) \|.*\|(.*)$", TABLE.replace("|\n", "\n"), re.M)
    for name in re.findall(r"`(.*?)`", names)
}
"""The cell that has each command's own flags."""
SETTING_FLAGS = {
    f"--{no}{name.replace('_', '-')}" for name in Settings.model_fields for no in ("", "no-")
}


def flags_of(command):
    names = (name for option in command.params for name in (*option.opts, *option.secondary_opts))
    return {name for name in names if name.startswith("--")}


def flags_in(text):
    return set(re.findall(r"`(--[a-z-]+)", text))


def test_the_manual_has_a_row_for_each_command_and_for_no_other():
    assert set(ROWS) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_in_the_manual_and_every_flag_there_exists(name):
    flags, own = flags_of(COMMANDS[name]), flags_in(ROWS[name])
    assert flags - own - flags_in(SHARED) - SETTING_FLAGS == set()
    assert own - flags == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_for_itself_and_for_each_flag(name):
    assert smartcrawler(*name.split(), "--help").out.startswith(f"Usage: smartcrawler {name}")
    assert COMMANDS[name].help
    assert [option.name for option in COMMANDS[name].params if not option.help] == []


def test_every_setting_is_in_the_manual_with_its_default():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", (DOCS / "settings.md").read_text(), re.M))
    assert set(rows) == set(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        default = field.default
        if isinstance(default, bool):
            assert rows[name] == str(default).lower(), name
        elif isinstance(default, int | float):
            assert float(rows[name].replace(",", "")) == default, name
        else:
            assert rows[name] == str(default or "none"), name


def test_the_defaults_in_the_help_are_the_real_ones():
    stated = {o.name: re.search(r"\[default: ([\w-]+)\]", o.help) for o in COMMANDS["crawl"].params}
    stated = {name: found[1] for name, found in stated.items() if found}
    assert "delay" in stated
    for name, text in stated.items():
        default = Settings.model_fields["dir" if name == "directory" else name].default
        assert type(default)(text) == default, name


def test_every_format_is_in_the_manual():
    manual = (DOCS / "exports.md").read_text()
    assert [kind for kind in Format if f"`{kind}`" not in manual] == []


def test_no_arguments_give_the_help_and_no_summary_in_it_is_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    listed = smartcrawler().out.partition("Commands:")[2]
    assert "demo" in listed
    assert "..." not in listed
    assert smartcrawler("--version").out == f"smartcrawler {__version__}\n"


def test_help_loads_nothing_heavy():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from smartcrawler.cli.main import run; run()"
    )
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True)
    assert "Usage:" in done.stdout
    heavy = {"aiohttp", "asyncio", "numpy", "pydantic", "rich", "selectolax", "sqlalchemy"}
    assert heavy & set(done.stderr.split()) == set()
