"""A crawl that finds nothing says why, the same everywhere, and its button leads on."""

import re
from dataclasses import dataclass, field

import pytest

from tests.service.browser import expect
from tests.support.chromium import needs_chromium
from tests.support.command import smartcrawler
from tests.support.register import Register, permits
from tests.support.server import reply

pytestmark = needs_chromium

LOGIN = (
    "<form method=post><input name=user><input type=password name=p><button>Log in</button></form>"
)
SHELL = '<div id=app></div><noscript>Enable JavaScript</noscript><script src="/app.js"></script>'
ESSAY = " ".join(f"{a}{b}ton" for a in ("ba", "ke", "mi", "ro", "su") for b in "bcdfgklmnprstvz")


def register():
    return Register(permits(9)).routes


def shut(_):
    return register() | {
        "/robots.txt": reply("User-agent: *\nDisallow: /", content_type="text/plain")
    }


def about_gardens(_):
    """The site is on the topic, and its form's page says a good deal about something else."""
    form = f"<title>Search</title><p>{ESSAY}</p>{Register().form()}"
    home = '<title>Gardens</title><h1>Gardens</h1><p>All on gardens. <a href="/search">Search</a>'
    return register() | {"/": home, "/search": form}


def linking(words):
    return lambda new_site: {"/": f'<p>Welcome. <a href="{new_site(register()).url()}">{words}</a>'}


@dataclass
class Case:
    routes: object
    said: str
    button: str
    options: dict = field(default_factory=dict)
    mends: bool = True
    """The button alone, or with the dialog that it opens, brings the records."""


CASES = {
    "no form": Case(
        lambda _: {"/": "<h1>The town</h1><p>We are open on Mondays."},
        "has no search form on the one page that was read",
        "Add a page",
        mends=False,
    ),
    "behind a login": Case(lambda _: {"/": LOGIN}, "wants a login", "Add a page", mends=False),
    "only a login": Case(
        lambda _: {"/": '<p>Welcome. <a href="/members">Members</a>', "/members": LOGIN},
        "has no search, only a login at",
        "Add a page",
        mends=False,
    ),
    "off the topic": Case(
        lambda _: register(),
        "seems to be off the topic",
        "Mark relevant",
        {"topic": "volcanoes"},
    ),
    "form off the topic": Case(
        about_gardens, "seems to be off the topic", "Mark relevant", {"topic": "gardens"}
    ),
    "scripts": Case(
        lambda _: {"/": SHELL},
        "its records come by JavaScript",
        "Run JavaScript",
        {"render": False},
        mends=False,
    ),
    "search elsewhere": Case(
        linking("Search the permit database"),
        "it links to http",
        "Add that site",
        {"seeds_only": True},
    ),
    "sites left out": Case(
        linking("Our neighbours"),
        "1 linked site was left out",
        "Follow links to other sites",
        {"seeds_only": True},
    ),
    "robots": Case(shut, "robots.txt", "Add another site", mends=False),
    "harvesting off": Case(
        lambda _: register(), "harvesting is off", "Harvest records", {"harvest": False}
    ),
    "approval": Case(lambda _: register(), "awaiting approval", "Approve", {"approve_first": True}),
    "limit": Case(
        lambda _: register(), "the crawl stopped: reached", "Raise the limit", {"max_pages": 2}
    ),
    "limit of a site": Case(
        lambda _: register(),
        "gave no records (reached",
        "Raise the limit",
        {"max_requests_per_site": 2},
    ),
    "failed": Case(
        lambda _: {"*": reply("", status=404)}, "could not be read", "Try again", mends=False
    ),
}
STATES = {
    "limit": "Stopped at a limit",
    "needs you": "Waiting for you",
    "no records": "Found no records",
}


@pytest.fixture(scope="module")
def crawls(daemon, new_site):
    """All run at once."""
    return {
        kind: daemon.start(new_site(case.routes(new_site)).url(), **case.options)
        for kind, case in CASES.items()
    }


@pytest.mark.parametrize("kind", CASES)
def test_the_cause_is_given_with_its_next_step(page, daemon, crawls, kind):
    case, name = CASES[kind], crawls[kind]
    crawl = daemon.finished(name)
    causes = crawl["status"]["why_no_records"]
    assert any(case.said in cause["text"] for cause in causes), causes
    assert crawl["ending"] == (
        "limit"
        if "limit" in kind
        else "needs you"
        if kind in ("approval", "scripts")
        else "no records"
    )
    printed = smartcrawler("status", "--dir", daemon.dir, "--crawl", name).out
    assert all(cause["text"] in printed and cause["advice"] in printed for cause in causes)

    page.goto(f"{daemon.url}#/crawls/{name}")
    expect(page.locator("main [role=status]")).to_have_text(STATES[crawl["ending"]])
    why = page.locator(".notice", has_text="Why there are no records")
    expect(why).to_contain_text(case.said)
    assert not re.search(
        r"--\w|\bseeds?\b|Harvesting$", page.locator("main").inner_text(), re.MULTILINE
    )
    button = why.get_by_role("button", name=case.button)
    expect(button).to_be_visible()
    if case.mends:
        button.click()
        if "limit" in kind:
            page.get_by_role("button", name="Carry on").click()
        expect(page.locator("[data-total=records]")).to_have_text("9")
        expect(page.locator("main [role=status]")).to_have_text("Finished")
        expect(why).to_have_count(0)


def test_a_site_that_was_down_is_tried_again(page, daemon, new_site):
    site = new_site({"*": reply("", status=404)})
    name = daemon.finished(daemon.start(site.url()))["name"]
    site.routes = register()
    page.goto(f"{daemon.url}#/crawls/{name}")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-total=records]")).to_have_text("9")
