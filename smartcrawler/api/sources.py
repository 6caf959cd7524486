"""A database's source file, and the files that a user gives."""

from collections.abc import Iterable
from datetime import date
from os import PathLike
from pathlib import Path

from smartcrawler.errors import InputError
from smartcrawler.harvest.state import State
from smartcrawler.sources.html_form.choosing import which_form
from smartcrawler.sources.making import PANEL, make_source
from smartcrawler.sources.source_file import LARGEST, SourceFile, parsed
from smartcrawler.sources.source_text import source_text
from smartcrawler.store.tables.forms import StoredForm
from smartcrawler.store.views.tables import column_views
from smartcrawler.text_files import read_text


def source_of(form: StoredForm) -> str:
    if form.source_file:
        return form.source_file
    if form.source:
        file = SourceFile.model_validate(form.source)
    elif form.panel:
        file = SourceFile(page=form.page, form=which_form(PANEL.validate_python(form.panel)))
    else:
        raise InputError(f"the form at {form.page} is no search: {form.status_reason}")
    file = file.model_copy(update={"columns": column_views(form.views, "")})
    inputs = make_source(file, form.panel, date.today()).inputs
    key = (form.record_key or {}).get("key") or {}
    return source_text(
        file, inputs, key.get("fields", []), State.from_json(form.harvest).beliefs.cap
    )


def read_sources(files: Iterable[str | PathLike[str]]) -> dict[str, str]:
    """The text of each, by its name. Any mistake that shows without the site is refused here."""
    paths = [Path(file).expanduser() for file in files]
    texts = {str(path): read_text(path, LARGEST) for path in paths}
    for name, text in texts.items():
        parsed(text, name)
    return texts
