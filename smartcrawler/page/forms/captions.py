"""The words that a person reads on and around a form's controls."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartcrawler_extractors.caching import cached_property

MAX_CAPTION = 120

_CONTROLS = frozenset({"input", "select", "textarea", "button"})
_UNREAD = _CONTROLS | {"script", "style", "svg", "datalist", "template"}
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption"})
_BLOCKS = _HEADINGS | {"div", "p", "td", "th", "tr", "li", "dt", "dd", "br", "label", "table", "ul"}
_MAX_STEPS = 60
"""How far from a control its caption is looked for, in nodes."""
_MAX_GROUP_DEPTH = 8
_MAX_PROSE_STEPS = 80
_MAX_SENTENCE = 500
_MAX_SENTENCES = 6
_TITLES = _HEADINGS - {"legend", "caption"}
_OTHER_SECTIONS = frozenset({"nav", "footer", "aside", "head", "body", "main"})
_BUTTONS = frozenset({"submit", "reset", "button", "image"})
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_UNSPACED_SENTENCE = 14


def tidy(text: str | None, limit: int = MAX_CAPTION) -> str:
    return " ".join(text[: limit * 20].split())[:limit] if text else ""


def text_of(root: LexborNode, limit: int = MAX_CAPTION) -> str:
    """The start of an element's text, leaving out what its controls and scripts hold."""
    parts: list[str] = []
    length = 0
    waiting = [root.first_child]
    for _ in range(limit * 3):
        if not waiting or length >= limit:
            break
        if (node := waiting.pop()) is None:
            continue
        waiting.append(node.next)
        if node.is_text_node:
            if text := tidy(node.text_content, limit):
                parts.append(text)
                length += len(text)
        elif node.tag not in _UNREAD:
            waiting.append(node.first_child)
    return " ".join(parts)[:limit]


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def face_of(button: LexborNode) -> str:
    """What a button shows, or failing that what it tells a screen reader."""
    attributes = button.attributes
    if button.tag != "input":
        shown: str | None = text_of(button)
        if not shown and (picture := button.css_first("img[alt]")):
            shown = picture.attributes["alt"]
    else:
        is_picture = (attributes.get("type") or "").lower() == "image"
        shown = (is_picture and attributes.get("alt")) or attributes.get("value")
    return tidy(shown) or tidy(attributes.get("aria-label") or attributes.get("title"))


def heading_before(field: LexborNode, *, legends: bool = True) -> str:
    """The heading or legend that a run of fields stands under, inside its form or just above."""
    for node in islice(_neighbours(field, forwards=False), _MAX_STEPS):
        if node.tag in (_HEADINGS if legends else _TITLES) and (text := text_of(node)):
            return text
        if node.tag == "nav" or _is_visible_control(node):
            break
    return ""


def prose_beside(control: LexborNode, *, forwards: bool) -> list[str]:
    """The sentences on one side of a control, as far as the next control or section."""
    lines: list[list[str]] = [[]]
    for node in islice(_neighbours(control, forwards=forwards), _MAX_PROSE_STEPS):
        if node.is_text_node:
            lines[-1] += filter(None, [tidy(node.text_content, _MAX_SENTENCE)])
        elif node.tag in _OTHER_SECTIONS or _is_other_control(node, forwards=forwards):
            break
        elif node.tag in _BLOCKS or node.tag == "form":
            # A form's own parts have headings too, with its explanation above them.
            if node.tag in _TITLES and (forwards or any(map(_is_sentence, lines))):
                break
            lines.append([])
    ordered = (line if forwards else line[::-1] for line in lines if _is_sentence(line))
    return [" ".join(line)[:_MAX_SENTENCE] for line in ordered][:_MAX_SENTENCES]


def _is_other_control(node: LexborNode, *, forwards: bool) -> bool:
    """What follows a row of buttons is said of them all."""
    if not _is_visible_control(node):
        return False
    return not (forwards and (node.tag == "button" or node.attrs.get("type") in _BUTTONS))


def _is_sentence(parts: list[str]) -> bool:
    text = " ".join(parts)
    if len(text) >= _UNSPACED_SENTENCE and _UNSPACED.search(text):
        return True
    return text.count(" ") >= (2 if text.endswith((".", "!", "?")) else 5)


class Captions:
    """Finds the captions of one page's fields."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree

    @cached_property
    def _labels(self) -> dict[str | None, LexborNode]:
        return {label.attrs["for"]: label for label in reversed(self._tree.css("label[for]"))}

    @cached_property
    def by_id(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in reversed(self._tree.css("[id]"))}

    def of(self, field: LexborNode, *, ticked: bool) -> str:
        """A box that is ticked has its caption after it, and any other field before it."""
        attributes = field.attributes
        caption = (
            self._declared(field)
            or (ticked and _text_beside(field, forwards=True))
            or _text_in_table(field)
            or _text_beside(field, forwards=False)
            or tidy(attributes.get("placeholder") or attributes.get("title"))
        )
        return caption.strip(" :：*")

    def legend_of(self, field: LexborNode) -> str:
        for group in islice(ancestors(field), _MAX_GROUP_DEPTH):
            if group.tag == "form":
                break
            if group.tag == "fieldset":
                legends = (child for child in islice(group.iter(), 3) if child.tag == "legend")
                if legend := next((text_of(child) for child in legends), ""):
                    return legend.strip(" :：*")
            elif group.attrs.get("role") in ("group", "radiogroup") and (
                name := self._named(group)
            ):
                return name.strip(" :：*")
        return ""

    def _declared(self, field: LexborNode) -> str:
        label = self._labels.get(field.id) if field.id else None
        label = label or _enclosing(field, "label")
        if label and (text := text_of(label)):
            return text
        return self._named(field)

    def _named(self, node: LexborNode) -> str:
        attributes = node.attributes
        names = (attributes.get("aria-labelledby") or "").split()[:3]
        named = " ".join(text_of(self.by_id[name]) for name in names if name in self.by_id)
        return named or tidy(attributes.get("aria-label"))


def _enclosing(node: LexborNode, *tags: str) -> LexborNode | None:
    for parent in islice(ancestors(node), 3):
        if parent.tag == "form":
            break
        if parent.tag in tags:
            return parent
    return None


def _is_visible_control(node: LexborNode) -> bool:
    return node.tag in _CONTROLS and (node.attrs.get("type") or "").lower() != "hidden"


def _neighbours(node: LexborNode, *, forwards: bool) -> Iterator[LexborNode]:
    """The nodes passed in reading on or back from a node, without entering links or controls."""
    while True:
        sibling = node.next if forwards else node.prev
        if sibling is None:
            if (parent := node.parent) is None:
                return
            yield (node := parent)
            continue
        yield (node := sibling)
        while node.tag not in _UNREAD and node.tag != "a":
            if (child := node.first_child if forwards else node.last_child) is None:
                break
            yield (node := child)


def _text_beside(field: LexborNode, *, forwards: bool, within: LexborNode | None = None) -> str:
    """The nearest line of text on one side, unless another control comes first."""
    parts: list[str] = []
    for node in islice(_neighbours(field, forwards=forwards), _MAX_STEPS):
        if within is not None and node.mem_id == within.mem_id:
            break
        if node.is_text_node:
            parts.append(tidy(node.text_content))
            continue
        ends_line = node.tag in _BLOCKS and any(map(str.isalnum, "".join(parts)))
        if ends_line or node.tag == "form" or _is_visible_control(node):
            break
    line = " ".join(filter(None, parts if forwards else reversed(parts)))
    return line[:MAX_CAPTION] if forwards else line[-MAX_CAPTION:]


def _text_in_table(field: LexborNode) -> str:
    """The cells of text to the left, passing over cells of controls, or else the cell above."""
    cell = _enclosing(field, "td", "th")
    row = cell.parent if cell else None
    if cell is None or row is None:
        return ""
    if own := _text_beside(field, forwards=False, within=cell):
        return own
    cells = [child.mem_id for child in islice(row.iter(), 20)]
    if cell.mem_id not in cells:
        return ""
    column = cells.index(cell.mem_id)
    parts: list[str] = []
    for left in reversed(list(islice(row.iter(), column))):
        if not _holds_control(left):
            parts.append(text_of(left))
        elif any(parts):
            break
    return tidy(" ".join(reversed(parts))) or _text_above(row, column)


def _text_above(row: LexborNode, column: int) -> str:
    above = row.prev
    while above is not None and not above.is_element_node:
        above = above.prev
    cell = next(islice(above.iter(), column, None), None) if above else None
    return text_of(cell) if cell and not _holds_control(cell) else ""


def _holds_control(cell: LexborNode) -> bool:
    return any(map(_is_visible_control, islice(cell.traverse(), _MAX_STEPS)))
