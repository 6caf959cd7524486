"""A blog on the demo's topic. Its search box finds only pages that links lead to as well."""

from aiohttp import web

from smartcrawler.demo.site import Site, matching, record_at

POSTS = [
    {
        "slug": "reading-a-notice",
        "title": "How to read a drinking water notice",
        "text": "Start with the contaminant and the level, then look for the date. A notice often "
        "reaches households months after the sample was taken.",
        "source": "violations",
    },
    {
        "slug": "after-the-storm",
        "title": "Why the beach closes after a storm",
        "text": "Heavy rain sends sewage over the weirs and into the river. Water quality at the "
        "shore takes about three days to recover.",
        "source": "beaches",
    },
    {
        "slug": "who-pays",
        "title": "Who pays for a spill?",
        "text": "We walked the creek below the fuel depot. The pollution was plain to see, and the "
        "fine came to less than the diesel was worth.",
        "source": "spills",
    },
]


def blog(site: Site) -> list[web.RouteDef]:
    async def posts(request: web.Request) -> web.Response:
        query = request.query.get("s", "")
        return site.render("blog", query=query, posts=matching(POSTS, query))

    async def post(request: web.Request) -> web.Response:
        return site.render("blog", query="", posts=[record_at(request, POSTS, "slug")])

    return [web.get("/", posts), web.get("/posts/{key}", post)]
