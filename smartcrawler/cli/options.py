"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from smartcrawler.report.output import Format

Dir = Annotated[
    Path | None, typer.Option("--dir", help="The crawl's folder.", show_default="smartcrawler-run")
]
CrawlName = Annotated[
    str | None,
    typer.Option("--crawl", metavar="NAME", help="Which crawl, if `serve` made several in --dir."),
]
Db = Annotated[
    str | None,
    typer.Option("--db", metavar="URL", help="The database, as sqlite:///PATH, if not in --dir."),
]
Config = Annotated[
    Path | None,
    typer.Option("--config", help="A TOML file of settings.", show_default="smartcrawler.toml"),
]
OutputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        "-f",
        case_sensitive=False,
        metavar="FORMAT",
        help=f"One of {', '.join(Format)}.",
        show_default="by the suffix of -o, or table",
    ),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
AllowNet = Annotated[
    list[str] | None,
    typer.Option(
        "--allow-net",
        metavar="CIDR",
        help="Allow a range of addresses that are not public. Repeatable.",
    ),
]


def joined(repeated: list[str] | None) -> str | None:
    """A repeated flag as one setting. Each use may itself be a list with commas."""
    return ",".join(repeated) if repeated else None
