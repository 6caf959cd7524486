"""Stop-early: the limits that end the exploring of a depth, or of a site."""

from collections import Counter

from smartcrawler.settings import Settings


class StopEarly:
    """A page is formless if it has no searchable form that is new to its site."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pages: Counter[int] = Counter()
        self._forms: Counter[int] = Counter()
        self._formless: Counter[int] = Counter()

    def visited(self, depth: int, forms: int, *, fruitful: bool) -> None:
        self._pages[depth] += 1
        self._forms[depth] += forms
        self._formless[depth] += not fruitful

    @property
    def formless_pages(self) -> int:
        return self._formless.total()

    def site_limit(self) -> str | None:
        """The limit that ends the whole site, if it has been reached."""
        return self._reached("max_formless_pages", self.formless_pages)

    def depth_limit(self, depth: int) -> str | None:
        """The limit that closes this depth, if one has been reached."""
        return (
            self._reached("max_depth", depth - 1)
            or self._reached("max_pages_per_depth", self._pages[depth])
            or self._reached("max_forms_per_depth", self._forms[depth])
            or self._reached("max_formless_pages_per_depth", self._formless[depth])
        )

    def _reached(self, setting: str, count: int) -> str | None:
        limit = getattr(self._settings, setting)
        return f"{setting.replace('_', '-')} {limit}" if count >= limit else None
