"""A finger's path as actions."""

from __future__ import annotations

from collections.abc import Sequence

from .. import _native
from .._actions import Action, Point, packed, to_point, unpacked

SLOP = _native.SLOP
LONG_PRESS_MS = _native.LONG_PRESS_MS


def stroke(start: Point, end: Point, held_ms: float = 0) -> list[Action]:
    """A finger that goes down, rests for `held_ms`, and comes up."""
    return unpacked(_native.stroke(to_point(*start), to_point(*end), held_ms))


def drag(start: Point, end: Point) -> list[Action]:
    """A finger that picks something up and drops it."""
    return unpacked(_native.drag(to_point(*start), to_point(*end)))


def in_sequence(parts: Sequence[list[Action]]) -> list[Action]:
    """The parts of one call, one after another."""
    return unpacked(_native.in_sequence([[packed(action) for action in part] for part in parts]))
