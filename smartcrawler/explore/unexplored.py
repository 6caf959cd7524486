"""Why a site may have a search that exploring did not reach."""

from collections.abc import Iterable

from smartcrawler.explore.link_frontier import Outcome, SiteLink

HINDRANCES: dict[str, str] = {
    Outcome.LOGIN: "{url} wants a login",
    Outcome.LEFT_OUT: "it links to {url}, which --scope or --seeds-only leaves out",
    Outcome.FORBIDDEN: "robots.txt forbids {url}",
    Outcome.NOFOLLOW: "{url} says nofollow, so its links were not followed",
}


def hindrances(links: Iterable[SiteLink]) -> list[str]:
    """One of each kind, named by its most promising link."""
    best_last = sorted(
        (link for link in links if link.outcome in HINDRANCES), key=lambda x: x.score
    )
    urls = {link.outcome: link.url for link in best_last}
    return [reason.format(url=urls[kind]) for kind, reason in HINDRANCES.items() if kind in urls]
