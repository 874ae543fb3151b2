"""Gestures that several device libraries make in the same way."""

from __future__ import annotations

import math

from .._actions import Action, Direction, Point, Scroll, Swipe, to_point
from .._screen import Bounds
from ._implied import SLOP, stroke

TOWARDS: dict[Direction, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

# UiScrollable keeps this share of a list clear at either end.
_DEAD_ZONE = 0.1


def steady_stroke(start: Point, end: Point, duration_ms: float) -> list[Action]:
    """A finger that moves at an even pace, so that it counts as resting until it has left the touch slop."""
    return stroke(start, end, duration_ms * SLOP / max(SLOP, math.dist(start, end)))


def scroll_within(area: Bounds, direction: Direction) -> list[Action]:
    """One step of UiAutomator's `UiScrollable`, which swipes across the area whether that scrolls or not."""
    (x, y), (across, down) = area.center, TOWARDS[direction]
    half_x = across * (area.right - area.left) * (0.5 - _DEAD_ZONE)
    half_y = down * (area.bottom - area.top) * (0.5 - _DEAD_ZONE)
    start, end = to_point(x + half_x, y + half_y), to_point(x - half_x, y - half_y)
    return [Swipe(*start, to=end), Scroll(direction, x, y)]


def search_within(area: Bounds, *, vertical: bool = True) -> list[Action]:
    """Scrolling to an element, which goes back to the start of the list and then forward."""
    return scroll_within(area, "up" if vertical else "left") + scroll_within(area, "down" if vertical else "right")
