"""The server itself: its health, metrics and limits, and signing in."""

from importlib.util import find_spec

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import Field

from smartcrawler.domain import Json
from smartcrawler.inputs.topics import read_topic, ready_topics
from smartcrawler.report.output import Format
from smartcrawler.service.options import Given, ceilings, fixed_switches
from smartcrawler.service.web import schemas
from smartcrawler.service.web.access import COOKIE
from smartcrawler.service.web.dependencies import Work
from smartcrawler.service.web.downloads import MEDIA_TYPES
from smartcrawler.version import __version__

router = APIRouter(tags=["Server"])
open_router = APIRouter(tags=["Server"])

_NEEDS = {Format.PARQUET: "pyarrow"}


class SignIn(Given):
    token: str = Field(max_length=1000)


@open_router.get("/healthz")
async def check_health() -> schemas.Health:
    """A server that can no longer store anything exits, so one that answers is well."""
    return schemas.Health()


@open_router.post("/api/session", status_code=204)
async def sign_in(work: Work, given: SignIn, request: Request, response: Response) -> None:
    """Trade the token for a cookie, which lasts until the browser closes."""
    if not work.access.is_token(given.token):
        raise HTTPException(401, "that is not the server's token", {"WWW-Authenticate": "Bearer"})
    is_secure = request.headers.get("origin", "").startswith("https:")
    session = work.access.session
    response.set_cookie(COOKIE, session, httponly=True, samesite="strict", secure=is_secure)


@open_router.delete("/api/session", status_code=204)
async def sign_out(response: Response) -> None:
    """Take the cookie from this browser."""
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(work: Work) -> Response:
    """For Prometheus."""
    return Response(work.metrics.text(), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/server", response_model=schemas.Server)
def get_server(work: Work) -> Json:
    """The operator's bounds, the export formats and the ready topics."""
    settings = work.settings
    topics = {name: read_topic(name, may_name_file=False) for name in ready_topics()}
    return {
        "version": __version__,
        **settings.model_dump(include={"scope", "delay", "max_requests_per_site"}),
        "ceilings": ceilings(settings),
        "fixed": fixed_switches(settings),
        "needs_token": work.access.needs_token,
        "can_search": settings.can_search,
        "formats": [kind for kind in MEDIA_TYPES if kind not in _NEEDS or find_spec(_NEEDS[kind])],
        "topics": [
            {"name": name, "keywords": topic.keywords, "seeds": topic.seeds}
            for name, topic in topics.items()
        ],
    }
