"""Finding the form that each of a user's source files names."""

from collections.abc import Sequence

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.form_finding import FormFinder
from smartcrawler.crawl.page_fetching import PAGE_FAILURES, fetch_page
from smartcrawler.crawl.turn import Turn
from smartcrawler.errors import SmartCrawlerError
from smartcrawler.page.forms.panels import panels
from smartcrawler.page.forms.safety import veto
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.sources.html_form.choosing import named_by
from smartcrawler.sources.making import PANEL
from smartcrawler.sources.source_file import SourceFile, parsed
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.forms import FormStatus, StoredForm, search_forms, update_form
from smartcrawler.store.tables.sites import reopen_site, site_id, update_site
from smartcrawler.store.views.tables import column_views

_ASKED_AGAIN = (FormStatus.DONE, FormStatus.NEEDS_VALUES, FormStatus.HARVESTING)


async def match_sources(context: Context, batch: Batch) -> None:
    """Before a run's first turn: give each stored form its file, and take away those cleared."""
    forms, texts = await search_forms(context.database, context.crawl.id), {}
    for name, text in context.instructions.sources.items():
        file = parsed(text, name)
        if form := _stored_form(file, forms):
            texts[form.id] = text
        else:
            reopen_site(batch, site_id(context.crawl.id, file.site))
    for form in forms:
        if (text := texts.get(form.id, "")) != form.source_file:
            status = FormStatus.WAITING if form.status in _ASKED_AGAIN else form.status
            # Columns that were chosen in the console give way only to a later choice.
            is_chosen = column_views(None, text) not in (
                column_views(None, form.source_file),
                ColumnViews(),
            )
            views = None if is_chosen else form.views
            update_form(batch, form, source_file=text, status=status, views=views)


def _stored_form(file: SourceFile, forms: Sequence[StoredForm]) -> StoredForm | None:
    here = [form for form in forms if form.page == file.page]
    if file.kind != "form":
        return next((one for one in here if one.source and one.source["kind"] == file.kind), None)
    by_panel = {PANEL.validate_python(form.panel): form for form in here if form.panel}
    return next((by_panel[panel] for panel in named_by(file.form, by_panel)), None)


async def take_sources(turn: Turn, finder: FormFinder) -> None:
    """Fetch the page of each of the site's files that has no form yet."""
    for name, text in turn.context.instructions.sources_of(turn.site.name).items():
        file, batch = parsed(text, name), Batch()
        if any(form.source_file == text for form in finder.forms) or _stored_form(
            file, finder.forms
        ):
            continue
        try:
            page = await fetch_page(turn, file.page, headers=file.private_headers())
        except PAGE_FAILURES as error:
            raise SmartCrawlerError(f"{file.place_of('page')}: {error}") from None
        if file.kind == "form":
            safe = (p for form in page.forms for p in panels(form) if not veto(p, approved=True))
            if not (found := named_by(file.form, safe)):
                hint = 'for a list with no form, write kind = "list"'
                raise SmartCrawlerError(
                    f"{file.place_of('form')}: {page.url} has no such search; {hint}"
                )
            await finder.add_given(found[0], text, batch)
        else:
            finder.add_source(file, batch, text)
        update_site(batch, turn.site, title=page.title, relevant=True, relevance=1.0, deep=True)
        await turn.commit(batch, pages=turn.site.pages + 1)
