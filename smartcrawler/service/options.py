"""What a request may choose for a crawl, and how the operator's settings bound it."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from smartcrawler.settings import Settings
from smartcrawler.urls import Scope

MOST = 2**31 - 1
YEAR = 366 * 86_400

Short = Annotated[str, StringConstraints(min_length=1, max_length=300)]


class Given(BaseModel):
    """The base of every request body: a misspelt or unknown member is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Options(Given):
    """A null leaves the say to the server's settings."""

    scope: list[Short] = Field(
        default=[],
        max_length=1000,
        description="Hosts, `*.gov` or ranges. The server's own also holds.",
    )
    seeds_only: bool = False
    delay: float | None = Field(
        default=None, ge=0, le=3600, description="Seconds. Never less than the server's."
    )
    max_pages: int | None = Field(default=None, ge=1, le=MOST)
    max_requests_per_site: int | None = Field(default=None, ge=1, le=MOST)
    harvest: bool = True
    approve_first: bool = Field(
        default=False, description="Submit a form only once it is approved."
    )
    details: bool = False
    render: bool = False
    refresh_every: int | None = Field(
        default=None,
        ge=1,
        le=YEAR,
        description="Seconds from the end of a run to the next refresh.",
    )
    values: dict[Short, Annotated[list[Short], Field(max_length=100_000)]] = Field(
        default={}, max_length=100, description="What to try in a field, by its name or label."
    )

    @field_validator("scope")
    @classmethod
    def _scope_parses(cls, patterns: list[str]) -> list[str]:
        Scope(patterns)
        return patterns

    @classmethod
    def like(cls, settings: Settings) -> Self:
        """For a crawl that a batch run made with these settings."""
        shared = settings.model_dump(mode="json", include=set(cls.model_fields))
        return cls.model_construct(**shared)

    def within(self, operator: Settings) -> Settings:
        """A limit that the operator set is a ceiling, and a default is only a default."""
        limits = {}
        for name in ("max_pages", "max_requests_per_site"):
            wanted, ceiling = getattr(self, name), getattr(operator, name)
            is_ceiling = ceiling and name in operator.model_fields_set
            limits[name] = min(wanted, ceiling) if wanted and is_ceiling else wanted or ceiling
        switches = ("seeds_only", "details", "render")
        return operator.model_copy(
            update={
                "delay": max(self.delay or 0, operator.delay),
                "harvest": self.harvest and operator.harvest,
                **limits,
                **{name: getattr(self, name) or getattr(operator, name) for name in switches},
            }
        )


class NarrowedScope(Scope):
    """Allows only what the operator's scope and the crawl's both allow."""

    def __init__(self, operator: Iterable[str], own: Iterable[str]) -> None:
        super().__init__(own)
        self._outer = Scope(operator)

    def allows(self, url: str) -> bool:
        return self._outer.allows(url) and super().allows(url)
