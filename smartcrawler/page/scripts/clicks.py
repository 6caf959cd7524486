"""What a click's script does, if it only sets fields and submits a form, or opens an address.

The frameworks' calls are known by name. A page's own functions are read from its inline scripts.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartcrawler.page.scripts.frameworks import FRAMEWORK_CALL, Submission, framework_call
from smartcrawler.page.scripts.literals import (
    STRING,
    Value,
    inside,
    split,
    value_of,
    without_comments,
)
from smartcrawler_extractors.caching import cached_property

_MAX_SCRIPT = 4_000
_MAX_CALLS = 12
_MAX_READ = 300_000
"""Characters of functions for one page, since each of 10,000 links may call a long one."""
_FUNCTION = re.compile(
    r"\bfunction\s+([\w$]+)\s*\(([\w$,\s]*)\)\s*\{|\b([\w$]{1,60})\s*=\s*function\s*\(([\w$,\s]*)\)\s*\{"
)
_FIELD = rf"(?:\.(?P<member>[\w$]+)|[\[(]\s*(?P<key>{STRING})\s*[\])](?:\[0\])?)"
_STEP = re.compile(
    rf"(?P<framework>{FRAMEWORK_CALL})\s*\("
    rf"|{_FIELD}\.(?:value\s*=(?!=)|val\((?!\)))"
    r"|(?P<action>\.action\s*=(?!=))"
    r"|(?P<location>\blocation(?:(?:\.href)?\s*=(?!=)|\.(?:assign|replace)\())"
    r"|(?P<submit>\.(?:submit|requestSubmit)\(\s*\))"
    r"|\b(?:var|let|const)\s+(?P<variable>\w+)\s*=(?!=)"
    r"|(?<![\w$.])(?P<call>(?!jQuery)\w[\w$]*)\s*\("
    rf"|{STRING}"
)
_FIELD_READ = re.compile(rf"(?<![\w$.])[\w$.]{{1,80}}?{_FIELD}\.(?:value\b|val\(\))")
_OF_THE_WINDOW = re.compile(r"scroll|[xy]pos|focus", re.I)
_FORM = re.compile(
    r"""(?:forms\s*[\[(]\s*['"]|forms\.|document\.(?!forms|getE|query)|ById\(['"]|\(['"]#)"""
    r"""([\w:$-]+)['"\])\s]*\.(?:submit|requestSubmit)\("""
)
_SELECTED = re.compile(r"""name\s*=\s*['"]?([^'"\]]+)|#([\w:-]+)$""")


@dataclass(slots=True)
class Click:
    sets: dict[str, str] = field(default_factory=dict)
    """Values for the form's own fields, each by its name or id."""
    submission: Submission | None = None
    address: str | None = None
    is_understood: bool = True
    """False if it sets a field to something that we cannot work out."""


def script_of(node: LexborNode) -> str:
    attributes = node.attrs
    href, script = (attributes.get("href") or "").strip(), attributes.get("onclick") or ""
    if href[:11].lower() == "javascript:":
        script = f"{script};{unquote(href[11:])}"
    return script[:_MAX_SCRIPT]


class Scripts:
    """Reads the clicks of one page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._left_to_read = _MAX_READ

    @cached_property
    def _functions(self) -> dict[str, tuple[str, str]]:
        """Each one's parameters, and the code from its opening brace on."""
        return {
            found[1] or found[3]: (
                found[2] or found[4] or "",
                code[found.end() - 1 : found.end() + _MAX_SCRIPT],
            )
            for code in (node.text() for node in self._tree.tags("script"))
            for found in _FUNCTION.finditer(code, 0, 200_000)
        }

    def click(self, node: LexborNode) -> Click:
        click, action = Click(), None
        # A handler is often a string within a call, as in `setTimeout('__doPostBack(\'a\')')`.
        code = script_of(node)
        if re.search(r"setTimeout|\.chain\(|PrimeFaces\.bcn", code):
            code = re.sub(STRING, lambda text: f";{value_of(text[0], {})};", code)
        for step, known in self._steps(code, {}, [_MAX_CALLS]):
            rest = step.string[step.end() :]
            value = value_of(_FIELD_READ.sub(self._held, next(split(rest, ";,\n"))), known)
            if step["framework"]:
                arguments = list(split(rest, ","))
                click.submission = framework_call(step["framework"], arguments, known, node)
            elif step["submit"]:
                form = _FORM.search(step.string)
                click.submission = click.submission or Submission(form[1] if form else "")
            elif step["location"]:
                click.address = None if value is None else str(value)
            elif value is None:
                click.is_understood &= bool(_OF_THE_WINDOW.search(step[0]))
            elif step["action"]:
                click.is_understood &= action in (None, value)
                action = str(value)
            else:
                # Two values for one field stand in the branches of a condition.
                held = click.sets.setdefault(_field_name(step), str(value))
                click.is_understood &= held == str(value)
        if click.submission and action:
            click.submission = click.submission._replace(action=action)
        return click

    def _held(self, reading: re.Match[str]) -> str:
        """A field's value as a literal, for `page.value = parseInt(page.value) + 1`."""
        name = _field_name(reading)
        fields = (n for n in self._tree.tags("input") if name in (n.attrs.get("name"), n.id))
        return next((json.dumps(node.attrs.get("value") or "") for node in fields), reading[0])

    def _steps(
        self, code: str, known: dict[str, Value], calls_left: list[int]
    ) -> Iterator[tuple[re.Match[str], Mapping[str, Value]]]:
        for step in _STEP.finditer(code):
            rest = code[step.end() :]
            if step["variable"]:
                if (value := value_of(next(split(rest, ";,\n")), known)) is not None:
                    known[step["variable"]] = value
            elif step["call"]:
                if (
                    calls_left[0]
                    and self._left_to_read > 0
                    and (function := self._functions.get(step["call"]))
                ):
                    calls_left[0] -= 1
                    self._left_to_read -= len(function[1])
                    given = (value_of(argument, known) for argument in split(rest, ","))
                    bound = zip(split(function[0], ","), given, strict=False)
                    body = inside(without_comments(function[1]), 0)
                    yield from self._steps(
                        body, {k: v for k, v in bound if v is not None}, calls_left
                    )
            elif step.lastgroup:
                yield step, known


def _field_name(step: re.Match[str]) -> str:
    name = step["member"] or str(value_of(step["key"], {}))
    selected = _SELECTED.search(name)
    return (selected[1] or selected[2]) if selected else name
