"""The `embeddings` extra."""

import sys
from importlib.util import find_spec

import pytest

from smartcrawler import InputError
from smartcrawler.errors import MissingExtraError
from tests.support.small_web import DATABASE, link, page

needs_extra = pytest.mark.skipif(
    not (find_spec("tokenizers") and find_spec("safetensors")),
    reason="needs the embeddings extra, and downloads its model of 470 MB",
)


@needs_extra
async def test_an_english_topic_finds_a_german_site(web):
    german = await web.site(page("Heimische Vögel: ihre Nester, Eier und Brutplätze", DATABASE))
    other = await web.site(page("Gebrauchtwagen, Reifen und Motoren günstig kaufen", DATABASE))
    await web.crawl(await web.site(page("Links", link(german), link(other))), embeddings=True)
    assert (web.row(german)["deep"], web.row(other)["relevant"]) == (True, False)


@needs_extra
async def test_a_folder_without_a_model_is_named(web, tmp_path):
    with pytest.raises(InputError, match=r"config\.json"):
        await web.crawl(await web.site(), embeddings=True, embeddings_model=str(tmp_path))


async def test_without_the_extra_it_says_how_to_install_it(web, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    seed = await web.site()
    with pytest.raises(MissingExtraError, match="pip install"):
        await web.crawl(seed, embeddings=True)
    assert seed.paths == []
