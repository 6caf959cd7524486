"""What a user's flags and source file ask of one form, and whether the form can do it."""

from datetime import date

from smartcrawler.crawl.instructions import Instructions
from smartcrawler.harvest.wanted import Wanted
from smartcrawler.inputs.values import ValueCheck, field_named, values_for
from smartcrawler.sources.making import make_source
from smartcrawler.sources.source_file import SourceFile, parsed
from smartcrawler.store.tables.forms import StoredForm


def file_of(form: StoredForm, told: Instructions) -> SourceFile:
    """The user's own, or else what was found. A call that was learnt is added to the user's."""
    found = SourceFile.model_validate(form.source or {"page": form.page})
    if form.source_file:
        names = (name for name, text in told.sources.items() if text == form.source_file)
        own = parsed(form.source_file, next(names, "the source file"))
        is_learnt = found.api and not own.api
        return own.model_copy(update={"kind": "api", "api": found.api}) if is_learnt else own
    return found


def wanted_of(form: StoredForm, told: Instructions) -> Wanted:
    """A flag overrules the file."""
    file, (since, until) = file_of(form, told), told.dates_for(form.id)
    return Wanted(
        values_for(form, file.values) | values_for(form, told.values),
        since or file.since,
        until or file.until,
        field_named(form, file.sweep) if file.sweep else "",
        file.cap,
        str(file.pager or ""),
    )


def takes_dates(form: StoredForm, told: Instructions) -> bool:
    inputs = make_source(file_of(form, told), form.panel, date.today()).inputs
    return any(bounds.is_time for bounds in inputs.ranges)


def why_not_possible(form: StoredForm, told: Instructions) -> str:
    """A wish that cannot be met must not turn into a harvest of everything."""
    if not (form.source_file or any(told.dates_for(form.id))):
        return ""
    file, wanted = file_of(form, told), wanted_of(form, told)
    inputs = make_source(file, form.panel, date.today()).inputs
    for key, values in file.values.items():
        if problem := ValueCheck({key: values}, [form]).problem:
            return f"{file.place_of('values', key)}: {problem}"
    if file.sweep and wanted.sweep not in inputs.names:
        known = f"only {', '.join(inputs.names)}" if inputs.names else "nor any other"
        return f"{file.place_of('sweep')}: the form has no field {file.sweep!r} to sweep, {known}"
    if wanted.has_dates and not takes_dates(form, told):
        if any(told.dates_for(form.id)):
            return "it has no range of dates for --from and --to"
        return f"{file.place_of('from' if file.since else 'to')}: the form has no range of dates"
    return ""
