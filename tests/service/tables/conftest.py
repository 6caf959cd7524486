"""These tests have a daemon and sites of their own."""

from contextlib import ExitStack
from functools import partial

import pytest

from tests.service.daemon import serving
from tests.service.tables.sites import Crawled
from tests.support.command import in_background
from tests.support.server import serve

_SITES = 10


@pytest.fixture(scope="package")
def crawled(tmp_path_factory):
    """Crawls a register to its end."""
    with ExitStack() as stack:
        spare = [stack.enter_context(in_background(serve())) for _ in range(_SITES)]

        def new_site(routes):
            site = spare.pop()
            site.routes = routes
            return site

        with serving(tmp_path_factory.mktemp("tables"), [site.url() for site in spare]) as daemon:
            yield partial(Crawled, daemon, new_site)
            assert [line for line in daemon.log if line["level"] == "error"] == []
