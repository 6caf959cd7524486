"""A form as plain values."""

from dataclasses import dataclass

from smartcrawler.domain import Method


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str
    selected: bool = False
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Control:
    kind: str
    """An input's type, or `select` or `textarea`. A button is `submit`, `image`, `reset` or `button`."""
    name: str
    value: str = ""
    label: str = ""
    """What a person reads as its caption: a label, a placeholder, the text before it, a button's face."""
    options: tuple[Option, ...] = ()
    checked: bool = False
    required: bool = False
    disabled: bool = False
    readonly: bool = False
    multiple: bool = False
    min_length: int | None = None
    max_length: int | None = None
    postback: bool = False
    """Changing it makes the page submit itself, as a menu does that fills another menu."""


@dataclass(frozen=True, slots=True)
class Form:
    index: int
    """Position among the page's form elements, from 0."""
    page_url: str
    action: str
    """Absolute, or empty if the target is not an http(s) address."""
    method: Method
    controls: tuple[Control, ...]
    """In the order that a browser submits them."""
    text: str = ""
    enctype: str = "application/x-www-form-urlencoded"
    charset: str = "utf-8"


@dataclass(frozen=True, slots=True)
class Panel:
    """One thing that a form can do: a button, with the controls that a person fills in for it.

    An ordinary form has one panel. A form that wraps a whole page has one for each button.
    """

    form: Form
    controls: tuple[Control, ...]
    button: Control | None
    text: str = ""
