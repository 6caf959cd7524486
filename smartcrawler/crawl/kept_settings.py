"""What a crawl keeps from run to run: every setting and instruction, until the user changes it.

A new field of `Settings` or `Instructions` is kept with no code here, unless a set below names it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from pydantic import SecretStr, TypeAdapter

from smartcrawler.crawl.instructions import Instructions
from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.learn.words import squashed
from smartcrawler.settings import Settings
from smartcrawler.store.last_run import VERSION, LostSettingsError, read_last_run
from smartcrawler_extractors import ExtractionError

FOR_ONE_RUN = {"dry_run", "harvest", "refresh", "accept_terms"}
"""These say what a run is to do, and not what the crawl may do."""
OF_THE_MACHINE = {"dir", "db", "chromium", "host", "port", "token", "webhook"}

SECRETS = {
    name
    for name, setting in Settings.model_fields.items()
    if setting.annotation == SecretStr | None and name not in OF_THE_MACHINE
}
_NEVER_STORED = OF_THE_MACHINE | SECRETS
DEFAULTS = Settings.model_construct().model_dump(mode="json", exclude=_NEVER_STORED)
_INSTRUCTIONS = TypeAdapter(Instructions)
_MOST_SHOWN = 5


@dataclass(frozen=True, slots=True)
class RunSettings:
    """All that one run was told, as JSON."""

    settings: Json = field(default_factory=dict)
    """Only those that were set."""
    instructions: Json = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    """The names of those that were in use."""
    standing: dict[str, str] = field(default_factory=dict)
    """What the variables and the settings file said, so that a change in them can be told."""

    @classmethod
    def of(cls, settings: Settings, told: Instructions) -> Self:
        return cls(
            settings.model_dump(mode="json", exclude_unset=True, exclude=_NEVER_STORED),
            _given_in(told),
            sorted(name for name in SECRETS if getattr(settings, name)),
            {k: v for k, v in settings.origins.standing.items() if k not in _NEVER_STORED},
        )

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        if stored["version"] == 1:  # it has defaults among its settings, and no `instructions`
            settings = {k: v for k, v in stored["settings"].items() if v != DEFAULTS.get(k)}
            told = {
                k: stored[k] for k in ("refresh", "values", "keys", "wrappers") if stored.get(k)
            }
            return cls(settings, told, stored.get("secrets", []))
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__})

    def to_json(self) -> Json:
        return {"version": VERSION, **asdict(self)}

    @classmethod
    def kept_in(cls, place: Settings) -> Self:
        """What the next run of the crawl in that folder or database starts from."""
        try:
            last = cls.from_json(stored) if (stored := read_last_run(place)) else cls()
            Settings(**last.settings), last.told()
        except (ValueError, LookupError, TypeError, AttributeError, ExtractionError):
            raise LostSettingsError("the crawl's kept settings are damaged") from None
        return last._without(FOR_ONE_RUN)

    def told(self) -> Instructions:
        return _INSTRUCTIONS.validate_python(self.instructions)

    def settings_under(self, now: Settings) -> Settings:
        """A flag overrules what is kept. A variable or a line of the file does once it changes."""
        if "proxy" in self.secrets and not now.proxy:
            raise InputError(
                "this crawl uses a proxy, which is never stored: set SMARTCRAWLER_PROXY again, "
                "or go without it after `smartcrawler settings --clear proxy`"
            )
        flags, standing = now.origins
        as_before = {name for name in standing if standing[name] == self.standing.get(name)}
        given = now.model_dump(exclude_unset=True, exclude=(as_before & set(self.settings)) - flags)
        return Settings(**self.settings | given).traced_to(flags, self.standing | standing)

    def with_instructions(self, now: Instructions) -> Self:
        merged = dict(self.instructions)
        for name, value in _given_in(now).items():
            if isinstance(value, dict):  # the new entries go last, where they overrule
                value = {k: v for k, v in merged.get(name, {}).items() if k not in value} | value
            merged[name] = value
        return replace(self, instructions=merged)

    def entries(self) -> Iterator[tuple[str, Any]]:
        """Each thing that is kept, under the name that clears it."""
        yield from self.settings.items()
        yield from ((name, "in use, and never stored") for name in self.secrets if name == "proxy")
        for name, value in self.instructions.items():
            if isinstance(value, dict):
                yield from ((f"{name}.{key or '*'}", entry) for key, entry in value.items())
            else:
                yield name, value

    def cleared(self, typed: str) -> Self:
        """Without one setting, one entry such as `values.Last name`, or all of `values`."""
        said, _, entry = typed.partition(".")
        said = {"from": "since", "to": "until"}.get(squashed(said), said)
        names = [name for name, _ in self.entries()]
        for name in {name.partition(".")[0] for name in names}:
            # The flags are --key and --wrapper.
            if squashed(said) not in (squashed(name), squashed(name).removesuffix("s")):
                continue
            if not entry:
                return self._without({name})
            entries = self.instructions.get(name)
            if isinstance(entries, dict):
                wanted = {entry} & set(entries) or {
                    key for key in entries if squashed(key) == squashed(entry)
                }
                if wanted:
                    return self.without_entries(name, wanted)
        kept = f"only {', '.join(names)}" if names else "nor any other setting"
        raise InputError(f"the crawl keeps no {typed!r}, {kept}")

    def without_entries(self, name: str, keys: Iterable[str]) -> Self:
        left = {k: v for k, v in self.instructions.get(name, {}).items() if k not in set(keys)}
        if not left:
            return self._without({name})
        return replace(self, instructions=self.instructions | {name: left})

    def _without(self, names: set[str]) -> Self:
        return replace(
            self,
            settings={k: v for k, v in self.settings.items() if k not in names},
            instructions={k: v for k, v in self.instructions.items() if k not in names},
            secrets=[name for name in self.secrets if name not in names],
        )


def _given_in(told: Instructions) -> Json:
    given, unset = (_INSTRUCTIONS.dump_python(one, mode="json") for one in (told, Instructions()))
    return {name: value for name, value in given.items() if value != unset[name]}


def in_brief(value: object) -> str:
    """A kept value, for one line."""
    if isinstance(value, list):
        more = f" and {len(value) - _MOST_SHOWN:,} more" if value[_MOST_SHOWN:] else ""
        return ", ".join(map(in_brief, value[:_MOST_SHOWN])) + more if value else "none"
    if isinstance(value, dict) and value.keys() <= {"from", "to"}:
        return " ".join(f"{end} {day}" for end, day in value.items())
    if isinstance(value, dict) or "\n" in str(value):
        return "a copy of your file"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if isinstance(value, bool | None) else str(value)
