"""Plain signs that a panel logs in, sends, buys, votes, edits or deletes.

Some always count: a password, a console, a button or command that changes something. Others count
unless the panel says that it searches, because records too have columns called "email",
"comment" and "order".
"""

import re
from collections.abc import Iterator

from smartcrawler.page import words
from smartcrawler.page.forms.form import Control, Panel
from smartcrawler.page.forms.names import (
    SEARCHING,
    SHOWING,
    command_words,
    face_words,
    own_name,
    target_words,
    words_of,
)
from smartcrawler.page.forms.safety.evidence import button_verb, says_search
from smartcrawler.page.forms.safety.fields import (
    TYPED_KINDS,
    asking_for,
    asks_for_phone,
    email_fields,
    is_called_search,
    is_search_box,
    named,
    typed_fields,
)

ASKS_FOR_A_SECRET = "it asks for a password or a card"
CHANGES = words.pattern("destroying", "changing")
WRITING_COMMAND = words.pattern("destroying", "writing_command")
_ACTION_MENU = re.compile(r"action|bulk|with selected|^(do|op|cmd|task)\b")
_REMOVAL_SIGN = re.compile(
    r"[\[( ]*[-\u2013\u2212\u2796xX\u00d7\u2715-\u2718\u274c\U0001f5d1]\ufe0f?[\]) ]*"
)
_REMOVAL_NAME = re.compile(r"(rm|del|trash)\b")
_OVERRIDDEN_METHODS = frozenset({"put", "patch", "delete"})


def signs_of_writing(panel: Panel) -> Iterator[str]:
    yield from _always(panel)
    if not says_search(panel):
        yield from _unless_it_searches(panel)


def _always(panel: Panel) -> Iterator[str]:
    form = panel.form
    # A button sends its whole form, and only a page-wide form is built to ignore the rest.
    sent = panel.controls if form.wraps_page else [c for c in form.controls if c.is_field]
    typed = typed_fields(panel)
    if any(c.kind == "password" for c in sent) or asking_for("secret_field", typed):
        yield ASKS_FOR_A_SECRET
    if any(field.kind == "file" for field in sent):
        yield "it uploads a file"
    if "mailto" in form.markup.split():
        yield "it sends mail"
    if word := CHANGES.search(face_words(panel)):
        yield f"its button says “{word[0]}”"
    if panel.button and _is_removal_sign(panel.button):
        yield "its button is a sign for removing something"
    if word := WRITING_COMMAND.search(command_words(panel)):
        yield f"it tells the server to “{word[0]}”"
    if any(c.name == "_method" and c.value.lower() in _OVERRIDDEN_METHODS for c in form.controls):
        yield "it changes or deletes what it is sent to"
    if _is_console(panel, typed):
        yield "it runs SQL or commands"
    if verb := _twin_that_changes(panel):
        yield f"the server cannot tell its button from one that says “{verb}”"
    yield from _asks_who_you_are(panel, [c for c in sent if c.kind in TYPED_KINDS])
    yield from _logs_in(panel, typed)


def _is_removal_sign(button: Control) -> bool:
    """A minus, a cross or a bin, or any button without words that is named for removing."""
    name = "" if words_of(button.label) else words_of(own_name(button.name))
    return bool(_REMOVAL_SIGN.fullmatch(button.label) or _REMOVAL_NAME.match(name))


def _twin_that_changes(panel: Panel) -> str | None:
    """Nameless buttons with one target all send the same request."""
    button = panel.button
    if panel.method == "GET" or (button and button.name):
        return None
    twins = (
        other
        for other in panel.form.controls
        if other.kind in ("submit", "image") and not (other.name or other.disabled)
        if other.form_action == (button.form_action if button else None)
    )
    changes = (CHANGES.search(words_of(twin.label)) for twin in twins)
    return next((word[0] for word in changes if word), None)


def _is_console(panel: Panel, typed: list[Control]) -> bool:
    """A log of commands can be searched in a one-line box; a console has room to write."""
    if len(typed) > 3:
        return False
    is_named = bool(asking_for("console_field", typed))
    if any(field.kind == "textarea" for field in typed):
        called = f"{words_of(panel.heading)} {command_words(panel)}"
        return is_named or bool(words.find("console_field", called))
    return is_named and not SEARCHING.search(face_words(panel))


def _asks_who_you_are(panel: Panel, typed: list[Control]) -> Iterator[str]:
    """In a search, an address is one optional column among several."""
    if emails := email_fields(typed):
        if len(emails) == len(typed) or any(field.required for field in emails):
            yield "it needs an email address"
        messages = [field for field in typed if field.kind == "textarea"]
        if len(messages) == 1 and asking_for("message_field", messages):
            yield "it sends a message"
    if sum(bool(words.find("checkout_field", words_of(field.name))) for field in typed) > 2:
        yield "it is part of an order"
    if words.find("address_helper", face_words(panel)) and (emails or asks_for_phone(typed)):
        yield "it fills in the address of a form that writes"
    about = words_of(f"{panel.heading} {panel.button.label if panel.button else ''}")
    if words.find("account_or_mailing", about) and not any(map(is_search_box, typed)):
        yield "it is about an account or a mailing list"


def _logs_in(panel: Panel, typed: list[Control]) -> Iterator[str]:
    """A log-in may come in steps: first the name alone, and after the password a code."""
    if not typed or SEARCHING.search(face_words(panel)) or any(map(is_called_search, typed)):
        return
    told = [(words_of(field.label), words_of(own_name(field.name))) for field in typed]

    def all_ask_for(meaning: str) -> bool:
        return all(any(words.find(meaning, text) for text in texts) for texts in told)

    hints = words_of(" ".join(field.markup for field in typed))
    is_row_of_digits = len(typed) >= 4 and all(field.max_length == 1 for field in typed)
    if all_ask_for("code_field") or is_row_of_digits or "one time code" in hints:
        yield "it asks for a security code"
    # A wiki lists a user's edits by name too, but with a GET or a button that shows.
    if panel.method == "GET" or SHOWING.search(face_words(panel)):
        return
    called = f"{words_of(panel.heading)} , {target_words(panel)}"
    is_named = all_ask_for("user_field") or "username" in hints.split()
    if len(typed) == 1 and (is_named or words.find("logging_in", called)):
        yield "it is a step of a log-in"


def _unless_it_searches(panel: Panel) -> Iterator[str]:
    if verb := button_verb(panel, "acting"):
        yield f"its button says “{verb}”"
    if _has_action_menu(panel):
        yield "it acts on the rows that are ticked"
    if SHOWING.search(face_words(panel)) and panel.method == "GET":
        return
    typed = typed_fields(panel)
    if email_fields(typed):
        yield "it asks for an email address"
    if asking_for("message_field", typed):
        yield "it sends a message"


def _has_action_menu(panel: Panel) -> bool:
    return any(
        CHANGES.search(words_of(f"{option.value} {option.label}"))
        for menu in panel.controls
        if menu.options and _ACTION_MENU.search(named(menu))
        for option in menu.options[:30]
    ) and (panel.method == "POST" or not typed_fields(panel))
