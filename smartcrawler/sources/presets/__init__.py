"""Systems that can be recognised. Each has a file here, with the `[api]` of a source file in it.

`address` is what an address of that system looks like, and its named groups fill the `{{gaps}}`.
`answers` are pointers of which a JSON answer from there has one. `page` is like `address`, for a
page's script that sets up a grid. Parameters that the address has are kept, unless `keeps_query`
is false, so a filter in it still applies.
"""

import html
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from smartcrawler.sources.json_api.answers import Answer
from smartcrawler.sources.json_api.calls import Tree, below
from smartcrawler.sources.json_api.description import Api, Call, Patch
from smartcrawler.sources.part import Part
from smartcrawler.urls import resolve

_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>", re.S | re.I)
_ADDRESS = re.compile(r"""(?:https?://|/(?<=["'`]/))[^\s"'`<>\\]{8,2000}""")
_HEADER = re.compile(r"<th\b[^>]*>(.*?)</th>", re.S | re.I)
_MOST_ADDRESSES = 2000


class Preset(Part):
    address: re.Pattern[str] | None = None
    page: re.Pattern[str] | None = None
    answers: list[str] = []
    sign: str = ""
    """Text that each of its addresses has. Without one, it is known only by an answer."""
    unless: re.Pattern[str] | None = None
    defaults: Patch = {}
    """For parameters that the address does not have."""
    keeps_query: bool = True
    api: dict[str, Any]

    def filled(self, found: re.Match[str], base: str, query: str = "") -> Api | None:
        gaps = {name: value or "" for name, value in found.groupdict().items()}
        described = _filled(self.api, gaps)
        url = resolve(described["url"], base)
        try:
            api = Api.model_validate(
                described | {"url": url, "method": described.get("method") or "GET"}
            )
        except ValidationError:
            return None
        tree = Tree(api)
        given = Tree(Call(url=f"{api.url.partition('?')[0]}?{query * self.keeps_query}")).root[
            "query"
        ]
        for name, value in given.items():
            if tree.get(below("/query", name)) is None:
                tree.set(below("/query", name), value)
        tree.patch({p: v for p, v in self.defaults.items() if tree.get(p) is None}, {})
        call = tree.call()
        return api.model_copy(update={"url": call.url, "body": call.body})


def _filled(value: Any, gaps: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _filled(inner, gaps) for name, inner in value.items()}
    if isinstance(value, str):
        return re.sub(r"\{\{(\w+)\}\}", lambda gap: gaps.get(gap[1], gap[0]), value)
    return value


@cache
def _presets() -> list[Preset]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return [Preset.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in files]


@cache
def _any_address() -> re.Pattern[str]:
    """To pass over most addresses quickly."""
    return re.compile(
        "|".join(re.escape(preset.sign) for preset in _presets() if preset.sign), re.I
    )


def _at(url: str, answer: Answer | None) -> Iterator[Api]:
    for preset in _presets():
        found = preset.address.match(url) if preset.address else None
        if found is None or (preset.unless and preset.unless.search(url)):
            continue
        is_its_own = answer is not None and any(map(answer.find, preset.answers))
        if (is_its_own or (preset.sign and not (answer and preset.answers))) and (
            api := preset.filled(found, url, url.partition("?")[2])
        ):
            yield api


def presets_for(answer: Answer) -> list[Api]:
    """For a call that was answered in JSON."""
    is_json = answer.own_json is not None or answer.call.url.count("f=pbf")
    return list(_at(answer.call.url, answer if answer.own_json else None)) if is_json else []


def named_in(url: str, page: str, *, in_links: bool, with_grids: bool = True) -> list[Api]:
    """For the page's own address, and those in its scripts, or with `in_links` anywhere in it."""
    scripts = "\n".join(_SCRIPT.findall(page))
    text = html.unescape(page.replace("&#x2F;", "/")) if in_links else scripts
    named = _ADDRESS.findall(text.replace("\\/", "/"))[:_MOST_ADDRESSES]
    likely = (one for one in dict.fromkeys([url, *named]) if _any_address().search(one))
    urls = filter(None, (resolve(one, url) for one in likely))
    found = [api for one in urls for api in _at(one, None)]
    for preset in _presets():
        set_up = preset.page.search(scripts) if preset.page and with_grids else None
        if set_up and (api := preset.filled(set_up, url)):
            headers = _HEADER.findall(page.partition("</thead>")[0].rpartition("<thead")[2])
            names = [" ".join(html.unescape(re.sub("<[^>]*>", "", one)).split()) for one in headers]
            found.append(api.model_copy(update={"columns": names}))
    return list({api.url.partition("?")[0] + api.body: api for api in reversed(found)}.values())[
        ::-1
    ]
