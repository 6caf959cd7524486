"""One daemon and a few small sites serve most of these tests, each with a crawl of its own."""

from contextlib import ExitStack

import pytest

from tests.service.daemon import serving
from tests.support.command import in_background
from tests.support.register import Register, permits
from tests.support.server import serve

_SITES = 80


@pytest.fixture(scope="package")
def spare_sites():
    with ExitStack() as stack:
        yield [stack.enter_context(in_background(serve())) for _ in range(_SITES)]


@pytest.fixture(scope="package")
def daemon(tmp_path_factory, spare_sites):
    with serving(tmp_path_factory.mktemp("served"), [s.url() for s in spare_sites]) as running:
        yield running
        errors = [line["message"] for line in running.log if line["level"] == "error"]
        assert [error for error in errors if "because of its values" not in error] == []


@pytest.fixture(scope="package")
def new_site(daemon, spare_sites):
    """Gives a server inside the daemon's scope that nothing has asked yet."""

    def take(routes=None):
        site = spare_sites.pop()
        site.routes = routes or Register(permits(45)).routes
        return site

    return take


@pytest.fixture(scope="package")
def harvested(daemon, new_site):
    """The name of a finished crawl of `permits(45)`, which tests only read."""
    return daemon.finished(daemon.start(new_site().url(), name="harvested"))["name"]


@pytest.fixture(scope="module")
def browser():
    from tests.service.browser import chromium  # which skips the test if there is no Playwright

    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    from tests.service.browser import tab

    with tab(browser) as opened:
        yield opened
        assert opened.faults == []
