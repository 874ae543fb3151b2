"""What else an action may turn out to be on the screen at hand.

Android decides what a touch means, not the agent: a long press or a short swipe on a button clicks it, and so does
Enter on a button that has the focus.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from .._actions import Action, Direction, LongPress, Placed, Point, Scroll, Submit, Swipe, Tap, Type, Unknown
from .._screen import Node, Screen

# Android's touch slop is 8 dp; this is that on the densest displays.
SLOP = 32
LONG_PRESS_MS = 400


def stroke(start: Point, end: Point, held_ms: float = 0) -> list[Action]:
    """A finger that goes down, rests for `held_ms`, and comes up."""
    if math.dist(start, end) <= SLOP:
        return [LongPress(*start) if held_ms >= LONG_PRESS_MS else Tap(*start)]
    return drag(start, end) if held_ms >= LONG_PRESS_MS else [Swipe(*start, to=end)]


def drag(start: Point, end: Point) -> list[Action]:
    """Dropping something on "Uninstall" is as good as tapping that."""
    return [Tap(*end), LongPress(*start), Swipe(*start, to=end)]


def in_sequence(parts: Sequence[list[Action]]) -> list[Action]:
    """The parts of one call. Those after a touch land on a screen that nobody has seen, unless they repeat it."""
    actions = [action for part in parts for action in part]
    changing = [part for part in parts[:-1] if not all(isinstance(action, Type) for action in part)]
    if changing and any(part != parts[0] for part in parts):
        actions.append(Unknown("several gestures in one call; send them one at a time"))
    return actions


def with_implied(actions: Sequence[Action], screen: Screen | None) -> list[Action]:
    """Each action with what it implies, the likeliest reading last."""
    nodes = [node for node in screen.nodes if node.on_screen] if screen else []
    readings = [each for action in actions for each in _readings(action, nodes)]
    return list(dict.fromkeys(reversed(readings)))[::-1]


def happened(actions: Sequence[Action]) -> list[Action]:
    """The readings that go into the history. A touch makes the screen stale, so only the last one counts."""
    typing = [action for action in actions if isinstance(action, Type)]
    touches = [action for action in actions if isinstance(action, Placed) and not isinstance(action, Type)]
    return [*typing, *touches[-1:], *(action for action in actions if not isinstance(action, Placed))]


def _readings(action: Action, nodes: list[Node]) -> list[Action]:
    if isinstance(action, LongPress):
        return [Tap(*action.point) if action.point else Tap(node=action.node), action]
    if isinstance(action, Swipe) and action.point and action.to:
        return _swipe_readings(action, action.point, action.to, nodes)
    presses = isinstance(action, Submit) or (isinstance(action, Type) and any(key in action.text for key in " \n"))
    if presses and action.point is None and action.node is None:
        buttons = [node for node in nodes if {"focused", "clickable"} <= node.flags and "editable" not in node.flags]
        return [*(Tap(node=node.index) for node in buttons), action]
    return [action]


def _swipe_readings(swipe: Swipe, start: Point, end: Point, nodes: list[Node]) -> list[Action]:
    if math.dist(start, end) <= SLOP:
        return [swipe, Tap(*start)]
    under = [node for node in nodes if node.bounds.contains(*start)]
    clicks = any("clickable" in node.flags and _near(node, end) for node in under)
    scrolls = any("scrollable" in node.flags for node in under)
    return [*[Tap(*start)] * clicks, swipe, *[Scroll(_scroll_direction(start, end), *start)] * scrolls]


def _near(node: Node, point: Point) -> bool:
    left, top, right, bottom = node.bounds
    return left - SLOP <= point[0] < right + SLOP and top - SLOP <= point[1] < bottom + SLOP


def _scroll_direction(start: Point, end: Point) -> Direction:
    across, down = end[0] - start[0], end[1] - start[1]
    if abs(across) > abs(down):
        return "right" if across < 0 else "left"
    return "down" if down < 0 else "up"
