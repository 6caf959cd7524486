"""Errors that a user can act on. The command line prints them as one line."""


class SmartCrawlerError(Exception):
    """Its message names the cause and, where there is one, the fix."""


class InputError(SmartCrawlerError, ValueError):
    """A URL, setting or file that cannot be used."""


class StorageError(SmartCrawlerError):
    """The crawl directory cannot be opened or written."""


class WriteError(StorageError):
    def __init__(self, place: object, cause: object) -> None:
        super().__init__(
            f"cannot write to {place}: {cause}. What was stored is safe: "
            "check that the disk has room and can be written, and run the same command again"
        )


class MissingExtraError(SmartCrawlerError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: in SmartCrawler's checkout, "
            f"run pip install '.[{extra}]'"
        )
