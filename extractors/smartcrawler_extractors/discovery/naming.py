"""Names for fields, in lower snake case: from headers and labels, else markup, else the values.

A link's address is `url` for the title, and otherwise its field's name with `_url`. What has no
better name is called after its place in the record: `column_3`.
"""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from smartcrawler_extractors.discovery.columns import Draft, owner_of
from smartcrawler_extractors.discovery.kinds import kind_of
from smartcrawler_extractors.layout.columns import POSITION, Column, Columns, divided
from smartcrawler_extractors.layout.grids import Grid, cells_of
from smartcrawler_extractors.layout.nodes import HEADINGS, TEXT, Node
from smartcrawler_extractors.layout.words import MARKUP, snake_case, speak_of, words_of

_TAG_NAMES = {"time": "date", "address": "address", "cite": "source"}
_FIELD_WORDS = re.compile("|".join(sorted(MARKUP["field"])))
_CONTROL_ID = re.compile(r"(?:^|_)(?:lbl|lit|txt|lnk|hyp|hl)([A-Z][A-Za-z]+)(?:_\d+)?$")
_DESCRIPTION = 60
_MAX_CAPTIONS = 10


def named_columns(drafts: Sequence[Draft], title: Draft | None = None) -> Columns:
    """What names a record is its `title`, unless the page labels it, and its link is `url`."""
    data = [draft for draft in drafts if draft.is_data]
    texts = [draft for draft in data if draft.is_text]
    owners = {link: owner_of(link, drafts) for link in data if not link.is_text and link.values}
    taken = {draft.name for draft in texts} - {""}
    for draft in texts:
        if snake_case(draft.label):
            draft.name = _unused([snake_case(draft.label)], taken)
    if not (title or any(one.key[0] == "^" for one in texts)):
        title = _title(texts, owners)
    if title and not title.name:
        title.name = _unused(["name" if hint_for(title) == "name" else "title"], taken)
    # The fullest columns choose first, so that they get the plainest names.
    for draft in sorted(texts, key=lambda one: -len(one.values)):
        if not draft.name:
            names = _own_names(draft, draft.trimmed, hint_for(draft), texts.index(draft) + 1)
            draft.name = _unused(names, taken if not draft.separator else set(taken))
        if draft.separator:
            _name_parts(draft, texts.index(draft) + 1, taken)
        if draft.tags or draft.notes:
            draft.asides = tuple(
                _unused([f"{draft.name}_{one}"], taken) for one in ("type", "note")
            )
    for link in sorted(owners, key=lambda one: owners[one] is not title or title is None):
        link.name = _unused(_link_names(link, owners[link], title), taken)
    return Columns(tuple(map(_column, drafts)))


def name_parts_by_headers(drafts: Sequence[Draft], grid: Grid) -> None:
    """`Filed / Court`, or a header of two lines, names the two values in each of its cells."""
    used = {snake_case(draft.label) for draft in drafts}
    for column, cell in cells_of(grid.heads[-1]).items():
        lines = "/".join(cell.page.chunks[cell.start : cell.end])
        names = [name for one in re.split(r"[/&,]| and ", lines) if (name := snake_case(one))]
        key = f"^{grid.names.get(column)}/"
        parts = [one for one in drafts if one.key.startswith(key) and one.is_data]
        is_plain = not any(part.separator for part in parts) and used.isdisjoint(names)
        if len(parts) == len(names) == len(set(names)) > 1 and is_plain:
            used.update(names)
            for part, name in zip(parts, names, strict=True):
                part.name = name


def hint_for(draft: Draft) -> str:
    """A name from the markup that holds this value and no other, or little more."""
    holders = [_holders(node) for node in draft.nodes[:6]]
    if not holders:
        return ""
    shared = set.intersection(*({one for node in own for one in node.features} for own in holders))
    names = []
    for node in holders[0]:
        for feature in sorted(node.features, key=lambda one: one[0] != "@"):
            if feature not in shared or feature.startswith("@role"):
                continue
            words = [w for w in words_of(feature) if w not in MARKUP["styling"] and len(w) > 2]
            name = "_".join(list(dict.fromkeys(words))[-2:])
            if name and (feature[0] == "@" or _FIELD_WORDS.search(name)):
                return name
            # Generated class names mix digits into their letters, or have no vowels.
            is_word = not re.search(r"\d", feature) and all(re.search("[aeiouy]", w) for w in words)
            if name and is_word and len(node.features) <= 2:
                names.append(name)
    controls = {_control_name(own) for own in holders}
    if len(controls) == 1 and (name := controls.pop()):
        return name
    tags = (_TAG_NAMES[node.name] for node in holders[0] if node.name in _TAG_NAMES)
    return next(tags, names[0] if names else "")


def _control_name(holders: list[Node]) -> str:
    """`Grid_ctl07_lblCity` gives `city`."""
    found = (_CONTROL_ID.search(node.get("id")) for node in holders)
    return next((snake_case(one[1]) for one in found if one), "")


def is_a_field_name(hint: str) -> bool:
    return bool(_FIELD_WORDS.search(hint))


def is_heading(draft: Draft) -> bool:
    around = islice(draft.nodes[0].lineage(), 4) if draft.values else ()
    own = (node for node in around if node.size <= 3 * len(draft.texts[0]) + 20)
    return any(
        node.name in HEADINGS
        or node.name in ("dt", "legend", "caption", "summary")
        or speak_of(node.features, "title")
        for node in own
    )


def _holders(node: Node) -> list[Node]:
    inner = next((one for one in node.lineage() if one.name != TEXT and not one.flows), node)
    found: list[Node] = []
    for one in islice(node.lineage(), 6):
        if one.name == TEXT or (
            one.flows and one.size < inner.size / 2 and one.name in ("b", "em", "strong", "mark")
        ):
            continue
        if found and one.size > 1.5 * found[0].size + 12:
            break
        if not found and sum(child.size > 0 and not child.flows for child in one.children) > 0:
            break
        found.append(one)
    return found


def _title(texts: list[Draft], owners: dict[Draft, Draft | None]) -> Draft | None:
    if labelled := next((one for one in texts if one.name == "title"), None):
        return labelled
    fullest = max((len(one.values) for one in texts), default=0)
    linked = {owner for link, owner in owners.items() if link.kind == "link"}

    def merit(draft: Draft) -> int:
        if draft.name or len(draft.values) * 2 <= fullest:
            return 0
        heading, hint = is_heading(draft), hint_for(draft)
        other = is_a_field_name(hint) and not re.search("title|^name$", hint)
        if kind_of(draft.texts) and not heading:
            return 0
        return 3 * heading + 2 * (draft in linked) + (hint in ("title", "name")) - 2 * other

    merits = {draft: merit(draft) for draft in texts}
    best = max(texts, key=merits.__getitem__, default=None)
    if best and merits[best] > 0:
        return best
    # What a record starts with names it, if that is words of its own.
    first = texts[0] if texts and len(texts[0].values) == fullest > 0 else None
    if first is None or first.name or hint_for(first) or kind_of(first.texts) or first.separator:
        return None
    return first if len(set(first.texts)) > 0.7 * fullest else None


def _own_names(draft: Draft, texts: list[str], hint: str, number: int) -> list[str]:
    """The names that would suit, best first. The last gives its place in the record."""
    kind = kind_of(texts)
    long = "description" * (bool(texts) and fmean(map(len, texts)) > _DESCRIPTION)
    hint = "" if hint == "title" else hint
    prefers_hint = is_a_field_name(hint) or kind in ("", "number", "reference", "year")
    names = [hint, kind] if prefers_hint else [kind, hint]
    said = snake_case(draft.prefix) * (":" in draft.prefix or kind == "date")
    is_by = bool(draft.prefix) and not said
    said *= len(said) > 2
    names = [
        name for name in (said * (kind == "date"), *names, said, "author" * is_by, long) if name
    ]
    if draft.key[0] == "^":
        header = draft.key[1:].partition("/")[0]
        own = ("_".join(w for w in name.split("_") if w not in header.split("_")) for name in names)
        return [*(f"{header}_{name}" for name in own if name), f"{header}_part"]
    return [*names, f"column_{number}"]


def _name_parts(draft: Draft, number: int, taken: set[str]) -> None:
    if draft.separator == POSITION:
        taken.add(draft.name)
        draft.parts = (draft.name, _unused(["latitude"], taken), _unused(["longitude"], taken))
        return
    parts = [divided(text, draft.separator) for text in draft.trimmed]
    names = []
    for at, texts in enumerate(zip(*parts, strict=True)):
        if draft.label:
            names.append(
                draft.name
                if at == 0
                else _unused([f"{draft.name}_{kind_of(texts) or 'note'}"], taken)
            )
        else:
            names.append(_unused(_own_names(draft, list(texts), "", number + at), taken))
    draft.parts = tuple(names)
    if not draft.label:
        draft.name = _unused(["_and_".join(names)], taken)


def _link_names(link: Draft, owner: Draft | None, title: Draft | None) -> list[str]:
    kind = "url" if link.kind == "link" else "image"
    if owner and owner is title:
        return [kind]
    if owner and owner.name:
        return [f"{owner.name}_{kind}"]
    caption = snake_case(owner.texts[0]) if owner and owner.is_constant else ""
    header = "" if link.label.startswith("column_") else snake_case(link.label)
    own = [f"{name}_{kind}" for name in (caption, header, hint_for(link)) if name]
    return [*own[:1], kind] if header and not caption else [kind, *own, f"other_{kind}"]


def _column(draft: Draft) -> Column:
    captions = tuple(dict.fromkeys(draft.texts))
    is_caption = not draft.is_data and draft.is_text and (draft.is_constant or bool(draft.label))
    return Column(
        draft.name,
        tuple(draft.keys),
        draft.kind,
        captions[:_MAX_CAPTIONS] if is_caption else (),
        draft.prefix,
        draft.ending,
        draft.separator,
        draft.parts,
        draft.tags,
        draft.notes,
        draft.asides,
    )


def _unused(names: list[str], taken: set[str]) -> str:
    """Claims the first free name, or else the last with a number."""
    free, number = next((name for name in names if name not in taken), names[-1]), 1
    while free in taken:
        number += 1
        free = f"{names[-1]}_{number}"
    taken.add(free)
    return free
