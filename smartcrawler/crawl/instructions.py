"""What a user tells the harvester, beyond the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from smartcrawler.sources.source_file import parsed
from smartcrawler_extractors import Wrapper

_Wrapper = Annotated[Wrapper, PlainValidator(Wrapper.from_json), PlainSerializer(Wrapper.to_json)]


@dataclass(frozen=True, slots=True)
class Instructions:
    """A crawl keeps each of these, and hands it to its workers, in the JSON that pydantic gives.

    So each has a default that means "not given". A mapping is kept entry by entry.
    """

    refresh: bool = False
    """Ask the finished forms again, and note what is new, changed or gone."""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What to try in forms' fields. `inputs.values.values_for` gives one form's share."""
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The fields that identify a record, by site. The site "" stands for all the others."""
    wrappers: Mapping[str, _Wrapper] = field(default_factory=dict)
    """Taught wrappers, by site."""
    since: date | None = None
    until: date | None = None
    dates: Mapping[str, Mapping[str, date]] = field(default_factory=dict)
    """One form's own `from` and `to`, by its id. They take the place of `since` and `until`."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of each source file, by its name."""
    accept_terms: Sequence[str] = ()
    """The sites whose terms the user accepts now. What is kept is each text, and not this."""

    def sources_of(self, site: str) -> dict[str, str]:
        return {
            name: text for name, text in self.sources.items() if parsed(text, name).site == site
        }

    def dates_for(self, form_id: int) -> tuple[date | None, date | None]:
        own = self.dates.get(f"{form_id:016x}")
        return (own.get("from"), own.get("to")) if own else (self.since, self.until)

    def key_for(self, site: str) -> Sequence[str]:
        return self.keys.get(site) or self.keys.get("", ())
