"""Typed settings, from flags, then `SMARTCRAWLER_*` variables, then a TOML file."""

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from smartcrawler.errors import InputError
from smartcrawler.urls import Scope, network, typed_url

DEFAULT_FILE = Path("smartcrawler.toml")


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_listed)]


class Settings(BaseSettings):
    """`docs/settings.md` describes each one."""

    model_config = SettingsConfigDict(env_prefix="SMARTCRAWLER_", frozen=True, allow_inf_nan=False)

    # Where things are kept
    dir: Path = Path("smartcrawler-run")
    db: str | None = None

    # Being a good guest
    delay: float = Field(1.0, ge=0)
    contact: str = Field("", pattern=r"^[ -~]*$", max_length=200)
    retries: int = Field(2, ge=0)
    proxy: SecretStr | None = None

    # Where the crawl may go
    scope: Words = ()
    allow_net: Words = ()
    seeds_only: bool = False

    # How much it may do
    max_pages: int | None = Field(None, ge=1)
    max_requests_per_site: int = Field(5_000, ge=1)
    max_requests_per_domain: int | None = Field(None, ge=1)
    concurrency: int = Field(32, ge=1, le=10_000)
    timeout: float = Field(30.0, gt=0)
    max_page_bytes: int = Field(10_000_000, ge=1)
    max_file_bytes: int = Field(100_000_000, ge=1)

    # Locating
    classifier: Literal["nb", "nbsvm"] = "nbsvm"
    mediawiki_url: str | None = None
    searxng_url: str | None = None
    brave_key: SecretStr | None = None

    # Exploring: the stop-early limits
    max_depth: int = Field(5, ge=0)
    max_pages_per_depth: int = Field(50, ge=1)
    max_forms_per_depth: int = Field(20, ge=1)
    max_formless_pages_per_depth: int = Field(25, ge=1)
    max_formless_pages: int = Field(60, ge=1)

    # Harvesting
    harvest: bool = True
    dry_run: bool = False
    render: bool = False
    chromium: str | None = None
    details: bool = False
    files: bool = False

    @property
    def submits(self) -> bool:
        return self.harvest and not self.dry_run

    @field_validator("scope")
    @classmethod
    def _scope_parses(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        Scope(patterns)
        return patterns

    @field_validator("allow_net")
    @classmethod
    def _ranges_parse(cls, ranges: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(network(text)) for text in ranges)

    @field_validator("mediawiki_url", "searxng_url")
    @classmethod
    def _endpoint_parses(cls, url: str | None) -> str | None:
        return typed_url(url) if url else None


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """A flag that is None was not given."""
    if file is None and DEFAULT_FILE.is_file():
        file = DEFAULT_FILE
    given = {name: value for name, value in flags.items() if value is not None}
    values = (_read_file(file) if file else {}) | EnvSettingsSource(Settings)() | given
    for name in values.keys() - Settings.model_fields.keys():
        close = difflib.get_close_matches(name, Settings.model_fields, n=1)
        hint = f" (did you mean {close[0]!r}?)" if close else ""
        raise InputError(f"there is no setting {name!r}{hint}")
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{str(first['loc'][0]).replace('_', '-')}: {cause}") from None


def _read_file(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{file} is not valid TOML: {error}") from None
    return {name.lower().replace("-", "_"): value for name, value in table.items()}
