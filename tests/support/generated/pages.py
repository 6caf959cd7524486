"""How a site draws its pages, rows and totals."""

from html import escape


def rounded(count):
    """A total as "about" gives it, and the least that it can stand for."""
    step = 1 if count < 20 else 10 if count < 1000 else 100
    about = (count + step // 2) // step * step
    return about, about - step // 2


class Pages:
    def __init__(self, habits, words, records, rng):
        self.habits, self.words, self.rng = habits, words, rng
        self.labels = {column: getattr(words, column) for column in records[0].cells}
        self.striped, self.headed_by_th = rng.random() < 0.4, rng.random() < 0.85
        self.link_in_own_cell = rng.random() < 0.3
        self.message_class = rng.choice(["error", "alert alert-warning", "msg", "c12"])
        self.empty_in_table = habits.layout == "table" and rng.random() < 0.3
        self.newest = records[:-6:-1]
        self._rows = {}
        links = "".join(f'<a href="/info/{at}">{text}</a> ' for at, text in enumerate(words.menu))
        self._top = (
            f'<!DOCTYPE html><html lang="{habits.language.replace("us", "en-US")}"><head>'
            f'<meta charset="utf-8"><title>{words.title}</title></head>'
            f"<body><nav>{links}</nav><main><h1>{words.title}</h1>"
        )

    def page(self, content):
        return f"{self._top}{content}</main><footer>{self.words.footer}</footer></body></html>"

    def message(self, text):
        return f'<p class="{self.message_class}">{text}</p>'

    def recent(self, beside_results):
        heading = f"<h2>{self.words.recent}</h2>"
        if self.habits.recent == "sidebar":
            items = "".join(
                f'<li><a href="/entry/{r.entry}">{escape(r.cells["holder"])}</a> '
                f"<span>{r.cells['day']}</span></li>"
                for r in self.newest
            )
            return f'<div class="side">{heading}<ul>{items}</ul></div>'
        if self.habits.recent == "same_layout" and not beside_results:
            return heading + self.rows(self.newest)
        return ""

    def nothing_found(self):
        text = self.words.empty if self.habits.says_empty else ""
        if self.empty_in_table:
            row = f'<tr><td colspan="{len(self.labels)}">{text}</td></tr>' if text else ""
            return self._table(row, {})
        return f"<p>{text}</p>" if text else ""

    def total(self, matches, first, last, pages):
        kind, cap, words = self.habits.totals, self.habits.cap or matches, self.words
        if kind == "none" or (first > 1 and self.habits.total_on_first_page_only):
            return ""
        template, count = words.total, min(matches, cap) if kind != "true" else matches
        if kind == "rounded":
            template, count = words.about, rounded(matches)[0]
        elif kind == "more_than" and matches > cap:
            template = words.more_than
        number = f"{count:,}".replace(",", words.thousands)
        return f'<p class="summary">{template.format(n=number, a=first, b=last, pages=pages)}</p>'

    def rows(self, records, sort_links=None):
        rows = [self._row(record) for record in records]
        if self.habits.links == "changing":
            rows = [row.replace("{key}", f"{self.rng.getrandbits(64):016x}") for row in rows]
        if self.habits.layout == "list":
            return f'<ul class="results">{"".join(rows)}</ul>'
        if self.habits.layout == "cards":
            return f'<div class="results">{"".join(rows)}</div>'
        starts = ('<tr class="odd">', '<tr class="even">') if self.striped else ("<tr>", "<tr>")
        body = "".join(starts[at % 2] + row for at, row in enumerate(rows))
        return self._table(body, sort_links or {})

    def _table(self, body, sort_links):
        titles = [
            f'<a href="{sort_links[column]}">{label}</a>' if column in sort_links else label
            for column, label in self.labels.items()
        ] + [""] * (self.link_in_own_cell and self.habits.links != "none")
        if self.headed_by_th:
            head = "".join(f"<th>{title}</th>" for title in titles)
            return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        head = "".join(f"<td><b>{title}</b></td>" for title in titles)
        if self.habits.framework == "primefaces":
            return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f'<table><tr class="head">{head}</tr>{body}</table>'

    def _row(self, record):
        if record not in self._rows:
            self._rows[record] = self._draw(record)
        return self._rows[record]

    def _draw(self, record):
        cells, more = {column: escape(text) for column, text in record.cells.items()}, ""
        if self.habits.links != "none":
            href = "/entry?k={key}" if self.habits.links == "changing" else f"/entry/{record.entry}"
            if self.link_in_own_cell:
                more = f'<a href="{href}">{self.words.details}</a>'
            else:
                cells["holder"] = f'<a href="{href}">{cells["holder"]}</a>'
        if self.habits.layout == "table":
            texts = [*cells.values(), more] if more else cells.values()
            return "".join(f"<td>{text}</td>" for text in texts) + "</tr>"
        holder = cells.pop("holder")
        if self.habits.layout == "list":
            rest = " · ".join(
                f'<span class="{c}">{text}</span>' for c, text in cells.items() if text
            )
            return f"<li><strong>{holder}</strong><br>{rest} {more}</li>"
        return f'<div class="card"><h3>{holder}</h3>{self._terms(cells)}{more}</div>'

    def _terms(self, cells):
        pairs = (f"<dt>{self.labels[c]}</dt><dd>{text}</dd>" for c, text in cells.items() if text)
        return f"<dl>{''.join(pairs)}</dl>"

    def entry(self, record):
        cells = {column: escape(text) for column, text in record.cells.items()}
        return self.page(f"<h2>{cells['holder']}</h2>{self._terms(cells)}")
