"""Writes the files in `formats/`, which every later version must open.

    python -m tests.trust.make_formats FOLDER

Once a format is released its files are never written again: a new format gets a new folder.
"""

import asyncio
import sys
from pathlib import Path

from smartcrawler.learn.nbsvm import train
from smartcrawler_extractors import learn
from tests.support.command import smartcrawler
from tests.support.example_pages import BOOKS, book_page
from tests.support.harvesting import harvest
from tests.support.register import Register, permits
from tests.support.server import serve


async def half_a_crawl(folder):
    async with serve(Register(permits(60)).routes) as site:
        await harvest(site.url(), folder, max_pages=5)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    asyncio.run(half_a_crawl(folder / "crawl"))
    (folder / "crawl" / "crawl.lock").unlink()
    (folder / "learnt.json").write_text(smartcrawler("learnt", "--dir", folder / "crawl").out)
    (folder / "page.html").write_text(book_page(BOOKS), "utf-8")
    learn([(book_page(BOOKS), BOOKS)]).save(folder / "wrapper.json")
    train([{"search"}, {"find"}, {"password"}, {"email"}], [True, True, False, False]).save(
        folder / "model.npz"
    )
