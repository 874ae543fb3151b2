"""WebDriver's action sequences and key strings as actions."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from .._actions import Action, Point, Submit, Type, Unknown, to_point
from .._screen import Bounds
from ._implied import SLOP, in_sequence, stroke

# WebDriver writes keys that have no character in the private use area.
_ENTER = re.compile("[\ue006\ue007]")
_SPACE, _BACKSPACE = "\ue00d", "\ue003"
_OTHER_KEY = re.compile("[\ue000-\ue05d]")


def typing(keys: str, point: Point | None = None) -> list[Action]:
    """A string of keys, sent to the element at a point or else to the focus."""
    place = point or (None, None)
    text = _ENTER.sub("\n", keys).replace(_SPACE, " ").replace(_BACKSPACE, "")
    if _OTHER_KEY.search(text):
        return [Type(_OTHER_KEY.sub("", text), *place), Unknown("text mixed with control keys")]
    # The UiAutomator2 server presses Enter for a text that ends in a backslash and an n.
    return [Type(text, *place), *[Submit(*place)] * text.endswith("\\n")]


def sequence_actions(sources: list[dict[str, Any]], bounds_of: Callable[[Any], Bounds]) -> list[Action]:
    """What the input sources of one `actions` command do."""
    parts: list[list[Action]] = []
    for source in sources:
        steps = source["actions"]
        if source["type"] == "pointer":
            parts += _strokes(steps, bounds_of)
        elif source["type"] == "key":
            keys = "".join(step["value"] for step in steps if step["type"] == "keyDown")
            parts += [typing(keys)] if keys else []
        elif any(step["type"] != "pause" for step in steps):
            parts.append([Unknown("input from a source other than fingers and keys")])
    # Sources run side by side, so keys may come after a touch that is listed later.
    return in_sequence(sorted(parts, key=lambda part: isinstance(part[0], Type)))


def _strokes(steps: list[dict[str, Any]], bounds_of: Callable[[Any], Bounds]) -> list[list[Action]]:
    strokes: list[list[Action]] = []
    at: Point | None = None
    start: Point | None = None
    held_ms, resting = 0.0, False
    for step in steps:
        if step["type"] == "pointerMove":
            at = _destination(step, at, bounds_of)
            resting = resting and start is not None and math.dist(start, at) <= SLOP
        elif step["type"] == "pointerDown" and at is not None and start is None:
            start, held_ms, resting = at, 0.0, True
        elif step["type"] == "pointerUp" and at is not None and start is not None:
            strokes.append(stroke(start, at, held_ms))
            start, resting = None, False
        elif step["type"] != "pause":
            raise ValueError("a touch whose place was set by an earlier command")
        if resting:
            held_ms += step.get("duration") or 0
    if start is not None:
        strokes.append([*stroke(start, start), Unknown("a finger that is left on the screen")])
    return strokes


def _destination(move: dict[str, Any], at: Point | None, bounds_of: Callable[[Any], Bounds]) -> Point:
    origin = move.get("origin") or "viewport"
    base = (0, 0) if origin == "viewport" else at if origin == "pointer" else bounds_of(origin).center
    if base is None:
        raise ValueError("a move from a place that was set by an earlier command")
    return to_point(base[0] + move.get("x", 0), base[1] + move.get("y", 0))
