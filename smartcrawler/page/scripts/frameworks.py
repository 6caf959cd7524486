"""The calls by which WebForms and the JSF libraries submit a form.

Where a call would ask for a part of the page, we ask for the whole: the server reads the same
parameters either way.

The calls follow the frameworks' source code. The answers of JSF and of UpdatePanels are tested on
pages written for the tests, and not on a running server.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from smartcrawler.page.forms.captions import ancestors
from smartcrawler.page.scripts.literals import Value, inside, pairs_of, split, value_of

FRAMEWORK_CALL = (
    r"__doPostBack|WebForm_PostBackOptions|jsfcljs|mojarra\.(?:cljs|ab)|(?:jsf|faces)\.ajax\.request"
    r"|myfaces\.oam\.submitForm|oamSubmitForm|PrimeFaces\.(?:ab|addSubmitParam)"
    r"|A4J\.AJAX\.Submit|Event\.fire"
)


class Submission(NamedTuple):
    form: str = ""
    """Its name or id, if the script gives one."""
    adds: tuple[tuple[str, str], ...] = ()
    """Parameters that are sent whether or not the form has such fields."""
    action: str = ""


def framework_call(
    name: str, arguments: Sequence[str], known: Mapping[str, Value], node: LexborNode
) -> Submission | None:
    def text(at: int) -> str:
        value = value_of(arguments[at], known) if at < len(arguments) else None
        return "" if value is None else str(value)

    if "PostBack" in name:
        target = (("__EVENTTARGET", text(0)), ("__EVENTARGUMENT", text(1)))
        return Submission("", target, text(4)) if text(0) else None
    objects = [argument for argument in arguments if argument.startswith("{")]
    members = pairs_of(objects[0], known) if objects else {}
    if name.endswith("cljs"):
        listed = text(1).split(",")  # before JSF 1.2_10
        members = members or dict(zip(listed[::2], listed[1::2], strict=False))
        form = re.search(r"""['"](.+)['"]""", arguments[0])
        return Submission(form[1] if form else "", tuple(members.items()))
    if name.endswith("ubmitForm"):
        pairs = _listed(arguments[3], known) if len(arguments) > 3 else []
        return Submission(text(0), ((f"{text(0)}:_idcl", text(1)), *pairs))
    if name.endswith("addSubmitParam"):
        return Submission(text(0), tuple(members.items()))
    if name.startswith("A4J"):
        found = re.search(r"""['"]parameters['"]\s*:\s*\{""", objects[0]) if objects else None
        added = pairs_of(found.string[found.end() - 1 :], known) if found else {}
        return Submission("", tuple(added.items()))
    if name == "Event.fire":
        return _data_scroller(node, members.get("page", ""))
    event = text(2) if name == "mojarra.ab" else members.get("e", "")
    events = (value for key, value in members.items() if key.endswith("behavior.event"))
    return _component_action(members, next(events, event), node)


def _component_action(
    options: Mapping[str, str], event: str, node: LexborNode
) -> Submission | None:
    """A listener that `<f:ajax>` attaches is called only if the request names its event."""
    source = options.get("s") or options.get("source") or node.id
    if not source:
        return None
    adds = [(source, source)]
    if event:
        is_jakarta = node.parser.css_first("input[name='jakarta.faces.ViewState']")
        faces = "jakarta.faces" if is_jakarta else "javax.faces"
        adds += [(f"{faces}.source", source), (f"{faces}.behavior.event", event)]
    return Submission(options.get("f") or options.get("formId") or "", tuple(adds))


def _data_scroller(node: LexborNode, page: str) -> Submission | None:
    """RichFaces 3 sends the page, or "next", under the scroller's id."""
    around = (up for up in islice(ancestors(node), 6) if up.tag == "div" and up.id)
    scroller = next((up for up in around if "rich-datascr" in (up.attrs.get("class") or "")), None)
    return Submission("", ((scroller.id or "", page),)) if scroller and page else None


def _listed(literal: str, known: Mapping[str, Value]) -> list[tuple[str, str]]:
    pairs = (list(split(inside(pair, 0), ",")) for pair in split(literal[1:], ",") if pair)
    return [(str(value_of(p[0], known)), str(value_of(p[1], known))) for p in pairs if len(p) == 2]
