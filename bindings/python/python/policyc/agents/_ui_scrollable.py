"""Appium's `-android uiautomator` locators, which may do more than find: the server calls each method in them."""

from __future__ import annotations

import re
from collections.abc import Callable

from .._actions import Action, Unknown
from .._screen import Bounds
from ._gestures import search_within

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_SCROLLABLE = re.compile(r"\bUiScrollable\s*\(")
_MOVING = re.compile(r"(?:scroll|fling)\w+|getChildBy(?:Text|Description)|ensureFullyVisible")
_STILL = re.compile(r"setAs\w+List|setMaxSearchSwipes|setSwipeDeadZonePercentage|getChild(?:ByInstance)?")


def may_scroll(locator: str) -> bool:
    """Whether the locator builds a `UiScrollable`."""
    return _SCROLLABLE.search(_without_strings(locator)) is not None


def locator_actions(locator: str, areas_of: Callable[[str], list[Bounds]]) -> list[Action]:
    """What the locator does. `areas_of` gives the bounds of what a `UiSelector` expression may find."""
    code = _without_strings(locator)
    actions: list[Action] = []
    for constructor in _SCROLLABLE.finditer(code):
        end = _closing(code, constructor.end())
        methods = _chained_methods(code, end + 1)
        if not all(_MOVING.fullmatch(name) or _STILL.fullmatch(name) for name in methods):
            return [Unknown("a locator that does more than scroll")]
        if any(_MOVING.fullmatch(name) for name in methods):
            for area in areas_of(locator[constructor.end() : end]):
                if "setAsHorizontalList" in methods:
                    actions += search_within(area, vertical=False)
                if "setAsHorizontalList" not in methods or "setAsVerticalList" in methods:
                    actions += search_within(area)
    return actions


def _without_strings(locator: str) -> str:
    """Keeps every position, so that a span of the result can be cut from the locator."""
    return _STRING.sub(lambda string: " " * len(string[0]), locator)


def _closing(code: str, start: int) -> int:
    depth = 1
    for position in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[position], 0)
        if depth == 0:
            return position
    raise ValueError("a bracket is not closed")


def _chained_methods(code: str, start: int) -> list[str]:
    names = []
    while call := re.compile(r"\s*\.\s*(\w+)\s*\(").match(code, start):
        names.append(call[1])
        start = _closing(code, call.end()) + 1
    return names
