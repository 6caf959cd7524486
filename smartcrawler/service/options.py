"""What a request may choose for a crawl, and how the operator's settings bound it."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
)

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.settings import Settings
from smartcrawler.urls import Scope

MOST = 2**31 - 1
YEAR = 366 * 86_400
_LIMITS = ("max_pages", "max_requests_per_site")
_SWITCHES = ("seeds_only", "approve_first", "details")
_UNLESS_TURNED_OFF = ("harvest", "render")

Short = Annotated[str, StringConstraints(min_length=1, max_length=300)]
ID_PATTERN = r"^[0-7][0-9a-f]{15}$"


def _in_order(days: dict[str, str]) -> dict[str, str]:
    first, last = (date.fromisoformat(days[end]) if end in days else None for end in ("from", "to"))
    if first and last and first > last:
        raise ValueError(f"the first day, {first}, is after the last, {last}")
    return days


Day = Annotated[str, Field(pattern=r"^[12][0-9]{3}-[0-9]{2}-[0-9]{2}$", examples=["2024-01-31"])]
Days = Annotated[dict[Literal["from", "to"], Day], AfterValidator(_in_order)]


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
    render: bool = True
    refresh_every: int | None = Field(
        default=None,
        ge=1,
        le=YEAR,
        description="Seconds from the end of a run to the next refresh.",
    )
    values: dict[Short, Annotated[list[Short], Field(max_length=100_000)]] = Field(
        default={},
        max_length=100,
        description="What to try in a field, by its name or label. `ID:FIELD` names one form's.",
    )
    dates: dict[Annotated[str, Field(pattern=ID_PATTERN)], Days] = Field(
        default={}, max_length=1000, description="The days to ask a form for, by its id."
    )

    @field_validator("scope")
    @classmethod
    def _scope_parses(cls, patterns: list[str]) -> list[str]:
        Scope(patterns)
        return patterns

    def changed_by(self, changes: Self) -> Self:
        """Only by the members that were sent. An empty entry takes values or dates away."""
        merged = {
            name: _merged(getattr(self, name), getattr(changes, name))
            for name in ("values", "dates")
        }
        return self.model_copy(update=changes.model_dump(exclude_unset=True) | merged)

    def refuse_beyond(self, operator: Settings, before: "Options") -> None:
        """What the server would not obey must not look accepted."""
        for name, ceiling in ceilings(operator).items():
            if (wanted := getattr(self, name)) != getattr(before, name) and (wanted or 0) > ceiling:
                raise InputError(f"{name}: this server allows at most {ceiling:,} requests")
        if self.delay not in (None, before.delay) and (self.delay or 0) < operator.delay:
            raise InputError(f"delay: this server waits at least {operator.delay:g} seconds")

    def within(self, operator: Settings) -> Settings:
        """A limit that the operator set is a ceiling, and a default is only a default."""
        limits = {name: getattr(self, name) or getattr(operator, name) for name in _LIMITS}
        limits |= {name: min(limits[name], most) for name, most in ceilings(operator).items()}
        return operator.model_copy(
            update={
                "delay": max(self.delay or 0, operator.delay),
                **{n: getattr(self, n) and getattr(operator, n) for n in _UNLESS_TURNED_OFF},
                **limits,
                **{name: getattr(self, name) or getattr(operator, name) for name in _SWITCHES},
            }
        )


def _merged(old: Json, new: Json) -> Json:
    others = {key: given for key, given in old.items() if key not in new}
    return others | {key: given for key, given in new.items() if given}


def ceilings(operator: Settings) -> dict[str, int]:
    chosen = operator.model_dump(include=set(_LIMITS), exclude_unset=True)
    return {name: most for name, most in chosen.items() if most}


def fixed_switches(operator: Settings) -> dict[str, bool]:
    """Those that the operator has set for every crawl."""
    fixed = {name: True for name in _SWITCHES if getattr(operator, name)}
    return fixed | {name: False for name in _UNLESS_TURNED_OFF if not getattr(operator, name)}
