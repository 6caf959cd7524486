"""The settings that a crawl keeps from run to run, so that resuming never widens its scope."""

import json

from smartcrawler.errors import StorageError
from smartcrawler.settings import Settings

KEPT = (
    *("scope", "allow_net", "seeds_only", "delay", "contact", "concurrency", "timeout"),
    *("max_requests_per_site", "max_requests_per_domain", "max_depth", "classifier"),
    *("mediawiki_url", "searxng_url", "render", "details", "files"),
)
_VERSION = 1
_NAME = "last-run.json"


def remember(settings: Settings) -> None:
    kept = settings.model_dump(mode="json", include=set(KEPT), exclude_defaults=True)
    draft = settings.dir / f"{_NAME}.part"
    try:
        settings.dir.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"version": _VERSION, "settings": kept}), "utf-8")
        draft.replace(settings.dir / _NAME)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"cannot use {settings.dir} as a crawl directory: {cause}") from None


def as_last_run(settings: Settings) -> Settings:
    """What is not set now is as it was."""
    file = settings.dir / _NAME
    try:
        stored = json.loads(file.read_text("utf-8"))
        if stored["version"] > _VERSION:
            raise StorageError(f"{file} is from a newer SmartCrawler: upgrade to open it")
        kept = {name: stored["settings"][name] for name in KEPT if name in stored["settings"]}
        return Settings(**kept | settings.model_dump(exclude_unset=True))
    except FileNotFoundError:
        return settings
    except (OSError, ValueError, LookupError, TypeError):
        raise StorageError(f"{file} is damaged: give the seeds and the options again") from None
