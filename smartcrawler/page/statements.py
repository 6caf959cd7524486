"""What a page says in its own voice: its short lines, as opposed to its links, menus and prose."""

from selectolax.lexbor import LexborHTMLParser

_MAX_LINE = 300
_BREAK = "\ue000"
_NOT_SAID = (
    "a[href], select, textarea, button, [hidden], dialog:not([open]), .modal:not(.show, .in), "
    ".hidden, .hide, .d-none, [style*='display:none' i], [style*='display: none' i], "
    "[style*='visibility:hidden' i], [style*='visibility: hidden' i]"
)
_BLOCKS = "p, div, td, th, li, dt, dd, br, hr, h1, h2, h3, h4, h5, h6, caption, label, form, table"


def read_statements(tree: LexborHTMLParser) -> list[str]:
    """The distinct lines, in lower case. This takes the tree apart, so it must be its last use."""
    body = tree.body
    if body is None:
        return []
    # Innermost first, so that no node is touched after its ancestor is gone.
    for node in reversed(dict.fromkeys(body.css(_NOT_SAID))):
        is_responsive = ":" in (classes := node.attrs.get("class") or "") or " d-md-" in classes
        if node.tag != "body" and not is_responsive:
            node.decompose()
    for node in body.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    text = body.text(separator=" ").lower().replace("’", "'")
    lines = (" ".join(line.split()) for line in text.split(_BREAK))
    return list(dict.fromkeys(line for line in lines if 2 < len(line) <= _MAX_LINE))
