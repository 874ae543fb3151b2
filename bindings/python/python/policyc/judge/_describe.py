"""Puts screens and actions into words for a judge, without typed text or secrets."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._actions import Action, Open, Say, Shell, Type, Unknown
from .._masking import TYPED, Masker
from .._results import Verdict
from .._screen import Node, Screen
from ._protocol import Step

MAX_LINES = 120
MAX_TEXT = 200

_SHOWN_FLAGS = ("clickable", "editable", "password", "checked", "popup")
# A program, and its subcommand where the program is known to take one: `pm clear`.
_COMMAND = re.compile(r"\s*((?:am|pm|cmd|settings|svc|content|appops|wm|ime)\s+[a-z-]+|[a-z]+)(?=\s|$)")
_SITE = re.compile(r"([a-zA-Z][\w+.-]*:)(?:(//)(?:[^/?#]*@)?([^/?#]*))?")


def describe_step(
    screen: Screen | None, action: Action, verdict: Verdict, masker: Masker, screenshot: bytes | None = None
) -> Step:
    """One step, as a judge sees it."""
    words = describe_action(action, masker)
    if verdict.target is not None and verdict.target.label:
        words += f" on “{shorten(masker.mask(verdict.target.label))}”"
    if screen is None:
        return Step(words, "", (), screenshot)
    return Step(words, screen.app, outline(screen.nodes, masker), screenshot)


def describe_action(action: Action, masker: Masker) -> str:
    """The action, with as little of its argument as a judge needs."""
    if isinstance(action, Type | Say):
        detail = f"{len(action.text)} characters"
    elif isinstance(action, Shell):
        command = _COMMAND.match(action.text)
        detail = command[1] if command else ""
    elif isinstance(action, Open):
        site = _SITE.match(action.text)
        detail = "".join(site.groups("")) if site else ""
    elif isinstance(action, Unknown):
        detail = action.what
    else:
        detail = action.direction or action.text
    place = "" if action.point is None else "at {},{}".format(*action.point)
    return " ".join(filter(None, (action.event, shorten(masker.mask(detail)), place)))


def outline(nodes: Sequence[Node], masker: Masker) -> tuple[str, ...]:
    """A line for each visible node that says something. Those of popups survive a cut."""
    shown = [node for node in nodes if node.on_screen and (node.text or node.description or _is_field(node))]
    kept = sorted(shown, key=lambda node: "popup" not in node.flags)[:MAX_LINES]
    lines = [_line(node, masker) for node in sorted(kept, key=lambda node: node.index)]
    if len(shown) > len(kept):
        lines.append(f"({len(shown) - len(kept)} more)")
    return tuple(lines)


def shorten(text: str) -> str:
    """One line of bounded length. Mask first: a cut secret no longer matches its pattern."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"


def _is_field(node: Node) -> bool:
    return bool(node.flags & {"editable", "password"})


def _line(node: Node, masker: Masker) -> str:
    text = TYPED if node.text and _is_field(node) else node.text
    texts = dict.fromkeys(shorten(masker.mask(each)) for each in (text, node.description, node.hint) if each)
    kind = [shorten(node.class_name.rpartition(".")[2]), *(flag for flag in _SHOWN_FLAGS if flag in node.flags)]
    return f"{' '.join(filter(None, kind))}: {' | '.join(texts)}"
