"""A site's search form: which inputs it has, what they are called, and what a request asks."""

from tests.support.generated.dates import PARTS, Dates
from tests.support.generated.inputs import InvalidError, Menu, Name, Tick, labelled, select

PLAIN_NAMES = {
    "name": ["surname", "lastName", "name", "q"],
    "kind": ["type", "category", "cat_id"],
    "town": ["town", "city", "area"],
    "sort": ["sort", "orderBy", "o"],
    "size": ["per_page", "pageSize", "limit", "rows"],
    "page": ["page", "p", "pageNo"],
    "offset": ["start", "offset"],
    "token": ["_token", "csrfmiddlewaretoken", "__RequestVerificationToken"],
}
SORTS = ("date", "oldest", "name")


class Form:
    def __init__(self, habits, words, records, first_day, today, rng):
        self.habits, self.words = habits, words
        self.names = {role: rng.choice(names) for role, names in PLAIN_NAMES.items()}
        self._opaque = rng.sample(range(1, 90), 30)
        self.inputs = [self._menu(column, records, rng) for column in habits.menus]
        if habits.dates:
            ends = rng.choice([("from", "to"), ("date_from", "date_to"), ("begin", "end")])
            names = [[self._name(end), *(self._name(end, f"-{p}") for p in PARTS)] for end in ends]
            self.inputs.append(Dates(names, habits, words, first_day, today))
        if habits.name:
            self.inputs.append(Name(self._name("name"), habits, words, records))
        self.criteria = len(self.inputs)
        """How many of the inputs count as "at least one criterion": not the status."""
        self.inputs += self._status(rng)
        self.sort, self.size, self.go, self.clear = map(
            self._name, ("sort", "size", "search", "clear")
        )
        self.sizes = [habits.page_size * times for times in (1, 2, 5)]
        self.largest_size = {"honoured": self.sizes[2], "cut": self.sizes[1] + 5}.get(
            habits.size_menu, habits.page_size
        )

    def _name(self, role, part=""):
        if self.habits.naming == "opaque":
            return f"f{self._opaque.pop()}"
        name = self.names.get(role, role) + part
        if self.habits.naming == "webforms":
            return "ctl00$Main$" + name.title().replace("_", "").replace("-", "")
        return f"form:{name}" if self.habits.naming == "faces" else name

    def _menu(self, column, records, rng):
        choices = sorted({getattr(r, column) for r in records} - {""}, reverse=column == "year")
        if column != "year" and rng.random() < 0.3:  # a choice that nothing is filed under
            spare = [c for c in getattr(self.words, column + "s").split("|") if c not in choices]
            choices = sorted(choices + spare[:1])
        required = self.habits.required == "menu" and column == self.habits.menus[0]
        return Menu(self._name(column), column, choices, self.words, rng, required)

    def _status(self, rng):
        kind, words = self.habits.default_filter, self.words
        if kind in ("ticked", "unticked"):
            return [
                Tick(self._name("active" if kind == "ticked" else "hist"), words, kind == "ticked")
            ]
        if kind in ("preselected", "either_status"):
            name, required = self._name("status"), kind == "either_status"
            return [Menu(name, "status", words.statuses, words, rng, required, words.statuses[0])]
        return []

    def controls(self, sent):
        """As the visitor left them, or as they start if `sent` is None."""
        words, chosen = self.words, sent or {}
        shown = sorted(self.inputs, key=lambda each: not isinstance(each, Name))
        parts = [each.html(sent) for each in shown]
        if self.habits.sort_control == "menu":
            menu = select(self.sort, zip(SORTS, words.sorts, strict=True), chosen.get(self.sort))
            parts.append(labelled(self.sort, words.sort, menu))
        if self.habits.size_menu:
            menu = select(self.size, [(str(s), str(s)) for s in self.sizes], chosen.get(self.size))
            parts.append(labelled(self.size, words.per_page, menu))
        if self.habits.clear_button:
            parts.append(f'<input type="submit" name="{self.clear}" value="{words.clear}">')
        parts.append(f'<input type="submit" name="{self.go}" value="{words.search}">')
        return "".join(parts)

    def read(self, sent):
        query = tuple(each.read(sent) for each in self.inputs)
        if not self.accepts(query):
            raise InvalidError(self.words.needs_any)
        return query

    def accepts(self, query):
        if self.habits.required == "any" and not any(query[: self.criteria]):
            return False
        pairs = zip(self.inputs, query, strict=True)
        return not any(value is None and getattr(each, "required", False) for each, value in pairs)

    def fields(self, query):
        pairs = zip(self.inputs, query, strict=True)
        return {name: text for each, value in pairs for name, text in each.fields(value).items()}

    def order(self, sent):
        asked = sent.get(self.sort) if self.habits.sort_control else None
        return asked if asked in SORTS else self.habits.order

    @property
    def orders(self):
        """Those that a person can get."""
        control = self.habits.sort_control
        return {"menu": SORTS, "headers": (*SORTS, self.habits.order)}.get(
            control, (self.habits.order,)
        )

    def page_size(self, sent):
        asked = sent.get(self.size, "") if self.habits.size_menu else ""
        return min(max(1, int(asked)), self.largest_size) if asked.isdecimal() else self.sizes[0]
