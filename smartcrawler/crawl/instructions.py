"""What a user tells the harvester, beyond the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from smartcrawler_extractors import Wrapper


@dataclass(frozen=True, slots=True)
class Instructions:
    refresh: bool = False
    """Ask the finished forms again, and note what is new, changed or gone."""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What to try in a form's field, by the field's name or label."""
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The fields that identify a record, by site. The site "" stands for all the others."""
    wrappers: Mapping[str, Wrapper] = field(default_factory=dict)
    """Taught wrappers, by site."""
    approve_first: bool = False
    """A form that is found waits for the user's approval."""

    def key_for(self, site: str) -> Sequence[str]:
        return self.keys.get(site) or self.keys.get("", ())
