"""Pages that are one form, as WebForms and the JSF libraries draw them.

The search and the page that is shown travel in the view state.
"""

import re
from html import escape

from tests.support.generated.pagers import GRID, Pager, hidden, sealed, unsealed

POSTBACK = (
    '<input type="hidden" name="__EVENTTARGET" id="__EVENTTARGET" value="">'
    '<input type="hidden" name="__EVENTARGUMENT" id="__EVENTARGUMENT" value="">'
    "<script>var theForm = document.forms['aspnetForm'];"
    "function __doPostBack(eventTarget, eventArgument) {"
    "theForm.__EVENTTARGET.value = eventTarget; theForm.__EVENTARGUMENT.value = eventArgument;"
    "theForm.submit(); }</script>"
)
FACES_STATE = "javax.faces.ViewState"


class WebForms(Pager):
    """A GridView, whose links name the page that they want."""

    path, form_id, state_field = "/Search.aspx", "aspnetForm", "__VIEWSTATE"

    def read(self, method, sent):
        if (turn := self._turn(sent)) is None:
            return super().read(method, sent)
        search, page = unsealed(sent.get(self.state_field, ""))
        return search, max(1, turn(page))

    def _turn(self, sent):
        """From the page that was shown to the one that is asked for. None if this is a search."""
        if sent.get("__EVENTTARGET") != GRID:
            return None
        number = sent.get("__EVENTARGUMENT", "").removeprefix("Page$")
        return lambda _: int(number) if number.isdecimal() else 1

    def state(self, search, page):
        return hidden({self.state_field: sealed([search or {}, page])}) + POSTBACK


class Telerik(WebForms):
    """Controls are named by their place. "..." leads to the next ten, and a dead Next stays."""

    STRIP = f"{GRID}$ctl00$ctl03$ctl01$ctl"
    PREVIOUS, EARLIER, LATER, NEXT = 3, 5, 26, 28

    def _turn(self, sent):
        pressed = (sent.get("__EVENTTARGET", ""), *sent)
        name = next((name for name in pressed if name.startswith(self.STRIP)), None)
        if name is None:
            return None
        at = int(name.removeprefix(self.STRIP))
        step = {self.PREVIOUS: -1, self.NEXT: 1}.get(at)
        place = {self.EARLIER: 0, self.LATER: 11}.get(at, (at - self.EARLIER) // 2)
        return lambda page: page + step if step else (page - 1) // 10 * 10 + place

    def html(self, search, page, pages, token):
        if pages < 2:
            return ""
        before = (page - 1) // 10 * 10
        links = [self._link(self.EARLIER, "...", 'title="Previous Pages"')] * bool(before)
        for number in range(before + 1, min(pages, before + 10) + 1):
            marked = 'class="rgCurrentPage" onclick="return false;"' * (number == page)
            links.append(self._link(self.EARLIER + 2 * (number - before), number, marked))
        links += [self._link(self.LATER, "...", 'title="Next Pages"')] * (pages > before + 10)
        return (
            f'<div class="rgPager">{self._arrow(self.PREVIOUS, "Prev", page == 1)}'
            f'<div class="rgWrap rgNumPart">{"".join(links)}</div>'
            f"{self._arrow(self.NEXT, 'Next', page >= pages)}</div>"
        )

    def _link(self, at, text, attributes):
        call = f"javascript:__doPostBack(&#39;{self.STRIP}{at:02}&#39;,&#39;&#39;)"
        return f'<a {attributes} href="{call}"><span>{text}</span></a>'

    def _arrow(self, at, way, is_dead):
        title, dead = "Next" if way == "Next" else "Previous", ' onclick="return false;"' * is_dead
        return (
            f'<div class="rgWrap"><input type="submit" name="{self.STRIP}{at:02}" value=" "{dead} '
            f'title="{title} Page" class="rgPage{way}"></div>'
        )


class Faces(WebForms):
    """Mojarra's command links: Next is the same request on every page."""

    path, form_id, state_field = "/search.xhtml", "form", FACES_STATE

    def _turn(self, sent):
        steps = (step for name, step in (("form:next", 1), ("form:back", -1)) if name in sent)
        return (lambda page: page + step) if (step := next(steps, 0)) else None

    def state(self, search, page):
        return hidden({"form": "form", FACES_STATE: sealed([search or {}, page])})

    def html(self, search, page, pages, token):
        links = [("form:back", self.words.previous)] * (page > 1)
        links += [("form:next", self.words.next)] * (page < pages)
        return " ".join(
            f'<a href="#" onclick="mojarra.jsfcljs(document.getElementById(\'form\'),'
            f"{{'{name}':'{name}'}},'');return false\">{escape(text)}</a>"
            for name, text in links
        )


class PrimeFaces(Faces):
    """The pager's links say nothing, and a turn is answered with the rows alone."""

    TABLE = "form:results"

    def _turn(self, sent):
        first, size = (sent.get(f"{self.TABLE}_{key}", "") for key in ("first", "rows"))
        is_turn = sent.get(f"{self.TABLE}_pagination") and first.isdecimal() and size.isdecimal()
        return (lambda _: 1 + int(first) // int(size)) if is_turn else None

    def html(self, search, page, pages, token):
        return ""

    def listing(self, table, start, size, listed):
        head, _, rows = table.partition("<tbody>")
        numbers = iter(range(start, start + size))
        rows = re.sub("<tr", lambda _: f'<tr data-ri="{next(numbers)}"', rows)
        pages, dead = -(-listed // size), " ui-state-disabled" * (start + size >= listed)
        links = "".join(
            f'<a class="ui-paginator-page" href="#">{n}</a>' for n in range(1, min(pages, 10) + 1)
        )
        return (
            f'<div id="{self.TABLE}" class="ui-datatable ui-widget">{head}'
            f'<tbody id="{self.TABLE}_data">{rows}<div id="{self.TABLE}_paginator_bottom" '
            f'class="ui-paginator"><span class="ui-paginator-pages">{links}</span>'
            f'<a href="#" class="ui-paginator-next{dead}" aria-label="Next Page">'
            '<span class="ui-icon ui-icon-seek-next">N</span></a></div></div>'
            f'<script>PrimeFaces.cw("DataTable","widget_results",{{id:"{self.TABLE}",paginator:'
            f"{{id:['{self.TABLE}_paginator_bottom'],rows:{size},rowCount:{listed},"
            f"page:{start // size}}}}});</script>"
        )

    def answer(self, sent, html):
        rows = re.search(rf'<tbody id="{self.TABLE}_data">(.*?)(</tbody>|$)', html, re.S)
        if not (rows and self._turn(sent)):
            return html
        start = (
            '<?xml version="1.0" encoding="UTF-8"?><partial-response><changes>'
            f'<update id="{self.TABLE}"><![CDATA[{rows[1]}'
        )
        state = re.search(rf'name="{FACES_STATE}" value="([^"]*)"', html)[1]
        end = (
            f']]></update><update id="j_id1:{FACES_STATE}:0"><![CDATA[{state}]]></update>'
            "</changes></partial-response>"
        )
        return start + end * bool(rows[2])


FRAMEWORKS = {"": WebForms, "telerik": Telerik, "faces": Faces, "primefaces": PrimeFaces}
