"""The safety rule for a POST that a page's script makes, which has no captions to go by."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl, unquote, unquote_plus

from smartcrawler.domain import Request
from smartcrawler.page import words
from smartcrawler.page.forms.names import SEARCHING, commands_among, own_name, words_of
from smartcrawler.page.forms.safety.writing import WRITING_COMMAND
from smartcrawler.urls import path_of

UNEXPLAINED = "it posts, and nothing about it says that it searches"

_MAX_PARAMETERS = 2_000
_MAX_TOKENS = 50_000
_PART = re.compile(r'name="([^"]*)"[^\r]*\r\n(?:[^\r]+\r\n)*\r\n([^\r]*)')
_IDENTIFIER = re.compile(r"v?\d+|(?=.*\d)[0-9a-f-]{8,}", re.I)
_WRITES = words.pattern("destroying", "changing", "writing_call")

Parameters = list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Search:
    """A form that the rule has passed, and that is being used in the browser."""

    action: str
    names: frozenset[str]
    values: Mapping[str, str]


def veto_request(request: Request, search: Search | None = None) -> str | None:
    """Why the request must not be sent, or None if it may be."""
    parameters = _parameters(request)
    if request.method == "GET":
        operations = _graphql_operations(request, parameters)
        return "it is a GraphQL mutation" if "mutation" in operations else None
    if any(value and words.find("secret_field", words_of(name)) for name, value in parameters):
        return "it carries a password or a card"
    if operations := _graphql_operations(request, parameters):
        return None if operations == {"query"} else "it is a GraphQL mutation"
    command = commands_among(parameters)
    if word := WRITING_COMMAND.search(command):
        return f"it tells the server to “{word[0]}”"
    is_filled_in = search is not None and _belongs_to(search, request, parameters)
    if search and is_filled_in and request.url == search.action:
        return None
    called = [words_of(value) for name, value in parameters if name == "operationName"]
    steps = [*_path_words(request.url), *filter(None, [command, *called])]
    if words.find("any_call", " ".join(steps[-2:])):
        named = [(value, "") for name, value in parameters if name in ("property", "method")]
        steps, parameters = [words_of(name) for name, _ in named], parameters + named
    if _asks_for_a_token(steps, parameters):
        return None
    if verb := _writing_verb(steps):
        return f"its address or command says “{verb}”"
    if is_filled_in or _is_named_for_reading(steps) or _asks_for_a_list(parameters):
        return None
    return UNEXPLAINED


def veto_replay(request: Request) -> str | None:
    """For a call that a search was seen to make, or that a user's source file describes."""
    names = frozenset(name for name, _ in _parameters(request))
    reason = veto_request(request, Search(request.url, names, {}))
    return None if reason == UNEXPLAINED else reason


def _asks_for_a_token(steps: list[str], parameters: Parameters) -> bool:
    """As a visitor with no name. To give one would be to log in."""
    is_personal = any(
        value and words.pattern("user_field", "email_field").search(words_of(name))
        for name, value in parameters
    )
    if not steps or is_personal or not words.find("token_call", steps[-1]):
        return False
    return not _writing_verb([step.replace("auth", "") for step in steps[-2:]])


def _parameters(request: Request) -> Parameters:
    text = request.body.decode(errors="replace")
    found = parse_qsl(request.url.partition("?")[2], keep_blank_values=True)
    if "multipart" in request.content_type:
        return found + _PART.findall(text)[:_MAX_PARAMETERS]
    try:
        return found + list(islice(_leaves("", json.loads(text)), _MAX_PARAMETERS))
    except (ValueError, RecursionError):
        with suppress(ValueError, RecursionError):  # one value on each line
            lines = [json.loads(line) for line in text.splitlines()]
            return found + list(islice(_leaves("", lines), _MAX_PARAMETERS))
        return found + parse_qsl(text, keep_blank_values=True)[:_MAX_PARAMETERS]


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        yield name, ""
        for key, inner in value.items():
            yield from _leaves(key, inner)
    elif isinstance(value, list):
        yield name, ""
        for inner in value:
            yield from _leaves(name, inner)
    else:
        yield name, "" if value is None else str(value)


def _graphql_operations(request: Request, parameters: Parameters) -> set[str]:
    texts = [value for name, value in parameters if name == "query" and "{" in value]
    if "graphql" in request.content_type:
        texts.append(request.body.decode(errors="replace"))
    operations = set()
    for text in texts:
        from graphql import GraphQLError, OperationDefinitionNode, parse  # few crawls need it

        try:
            definitions = parse(text, max_tokens=_MAX_TOKENS).definitions
        except (GraphQLError, RecursionError):
            if "mutation" in text:  # in a dialect that we cannot read
                operations.add("mutation")
        else:
            operations |= {
                d.operation.value for d in definitions if isinstance(d, OperationDefinitionNode)
            }
    return operations


def _belongs_to(search: Search, request: Request, parameters: Parameters) -> bool:
    if any(name in search.names for name, _ in parameters):
        return True
    sent = {value for _, value in parameters}
    text = unquote_plus(request.body.decode(errors="replace"))
    typed = filter(None, search.values.values())
    return any(value in sent or (len(value) > 2 and value in text) for value in typed)


def _path_words(url: str) -> list[str]:
    segments = (unquote(segment) for segment in path_of(url).split("/") if segment)
    named = (re.sub(r"\.[a-z]{2,4}$", "", s) for s in segments if not _IDENTIFIER.fullmatch(s))
    return [words_of(segment) for segment in named]


def _writing_verb(steps: list[str]) -> str:
    """The last step names the act: `/orders/search` reads, and `/search/save` writes."""
    if not steps:
        return ""
    if word := words.find("destroying", " , ".join(steps)):
        return word
    last = steps[-1]
    if words.pattern("reading_call").match(last) and not WRITING_COMMAND.search(last):
        return ""
    if SEARCHING.search(last):
        found = _WRITES.search(last)
    else:
        found = _WRITES.search(" , ".join(steps[-2:])) or words.pattern("acting").match(last)
    return found[0] if found else ""


def _is_named_for_reading(steps: list[str]) -> bool:
    return any(map(SEARCHING.search, steps)) or any(
        words.find("reading_call", s) for s in steps[-1:]
    )


def _asks_for_a_list(parameters: Parameters) -> bool:
    # A visitor counter is told the "page" too, as an address.
    names = (words_of(own_name(name)) for name, value in parameters if "/" not in value)
    return any(words.pattern("reading_parameter").fullmatch(n) or SEARCHING.match(n) for n in names)
