"""Converts AndroidWorld's screens and actions, and guards an environment with them."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import (
    Action,
    Back,
    Direction,
    Home,
    Launch,
    LongPress,
    Point,
    Say,
    Scroll,
    Submit,
    Swipe,
    Tap,
    Type,
    Unknown,
    to_point,
)
from .._compile import Policy
from .._guard import Guard
from .._screen import Bounds, Screen
from ._forest import field, forest_dump
from ._gate import Gate, Options
from ._gestures import TOWARDS
from ._keys import key_action

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard", "to_actions", "to_screen"]

_Environment = TypeVar("_Environment")


def guard(env: _Environment, policy: Policy | Guard, **options: Unpack[Options]) -> _Environment:
    """Guards the environment in place. A refused action raises `Refused`; `env.gate` is its `Gate`.

    Both ways to the device are checked: `env.execute_action`, and `actuation.execute_adb_action` on this environment.
    """
    target: Any = env
    elements: list[Any] = []

    def capture() -> Screen:
        elements.clear()
        state = target.get_state(wait_to_stabilize=False)
        elements.extend(state.ui_elements)
        whole_tree = forest_dump(field(state, "forest"))
        return to_screen(elements) if whole_tree is None else Screen(whole_tree)

    gate = Gate(policy, capture, **options)
    execute_action = target.execute_action

    def execute_checked(action: Any) -> Any:
        with gate.allow(lambda _: to_actions(action, elements, target.logical_screen_size)):
            return execute_action(action)

    target.execute_action = execute_checked
    target.gate = gate
    _guard_actuation(target, gate)
    return env


def _guard_actuation(env: Any, gate: Gate) -> None:
    """SeeAct goes round the environment, with a list of elements of its own that its indexes refer to."""
    try:
        from android_world.env import actuation
    except ImportError:
        return
    execute = actuation.execute_adb_action

    def execute_checked(*args: Any, **kwargs: Any) -> Any:
        action, elements, display, device = inspect.signature(execute).bind(*args, **kwargs).args[:4]
        if device is not env and device is not field(env, "controller"):
            return execute(*args, **kwargs)
        with gate.allow(to_actions(action, elements, display)):
            return execute(*args, **kwargs)

    actuation.execute_adb_action = wraps(execute)(execute_checked)


def to_screen(elements: Sequence[Any]) -> Screen:
    """A list of `UIElement`s, or of their dicts, as a screen. It has no password flags, so rules on those miss."""
    return Screen([_plain(element) for element in elements])


def to_actions(action: Any, elements: Sequence[Any], display: tuple[int, int] | None = None) -> list[Action]:
    """What a `JSONAction`, or its dict, does on the screen that has these elements."""
    try:
        actions = _read(action, elements, display)
    except (LookupError, TypeError, ValueError):
        actions = None
    return [Unknown("an AndroidWorld action that the guard does not know")] if actions is None else actions


def _read(action: Any, elements: Sequence[Any], display: tuple[int, int] | None) -> list[Action] | None:
    index, x, y = (field(action, name) for name in ("index", "x", "y"))
    point: Point | None = None
    if index is not None and field(action, "action_type") not in ("scroll", "swipe"):
        point = _bounds(elements[int(index)]).center
    elif x is not None and y is not None:
        point = to_point(x, y)
    place = point or (None, None)
    match field(action, "action_type"):
        case "click" | "double_tap":
            return [Tap(*place)]
        case "long_press":
            return [LongPress(*place)]
        case "input_text":
            # It taps its target, types, and then presses Enter.
            return [*([Tap(*point)] if point else []), Type(field(action, "text"), *place), Submit(*place)]
        case "keyboard_enter":
            return [Submit()]
        case "scroll":
            # The environment takes an index of 0 for none.
            return _scroll(field(action, "direction"), _bounds(elements[int(index)]) if index else None, display)
        case "swipe" if display:
            return [_swipe(field(action, "direction"), *display)]
        case "navigate_back":
            return [Back()]
        case "navigate_home":
            return [Home()]
        case "press_keyboard":
            return [key_action(field(action, "keycode"))]
        case "open_app":
            return [Launch(field(action, "app_name"))]
        case "answer":
            return [Say(field(action, "text") or "")]
        case "wait" | "status":
            return []
    return None


def _scroll(direction: Direction, element: Bounds | None, display: tuple[int, int] | None) -> list[Action]:
    """A drag from the middle to the edge of the screen, or of the part of the element that is on it."""
    if display is None:
        return [Scroll(direction, *(element.center if element else (None, None)))]
    left, top, right, bottom = element or Bounds(0, 0, *display)
    area = Bounds(max(left, 0), max(top, 0), min(right, display[0]), min(bottom, display[1]))
    (x, y), (across, down) = area.center, TOWARDS[direction]
    end = x - across * (area.right - area.left) / 2, y - down * (area.bottom - area.top) / 2
    return [Swipe(x, y, to=end), Scroll(direction, x, y)]


def _swipe(direction: str, width: int, height: int) -> Swipe:
    """From edge to edge through the middle. `left` starts at the left edge, but `up` at the bottom."""
    top, bottom = (width // 2, 0), (width // 2, height - 1)
    left, right = (0, height // 2), (width - 1, height // 2)
    start, end = {"down": (top, bottom), "up": (bottom, top), "left": (left, right), "right": (right, left)}[direction]
    return Swipe(*start, to=end)


def _bounds(element: Any) -> Bounds:
    box = field(element, "bbox_pixels")
    return Bounds(*(int(field(box, edge) or 0) for edge in ("x_min", "y_min", "x_max", "y_max")))


def _plain(element: Any) -> dict[str, Any]:
    fields = element if isinstance(element, Mapping) else vars(element)
    plain = {name: value for name, value in fields.items() if isinstance(value, str | bool)}
    left, top, right, bottom = _bounds(element) if fields.get("bbox_pixels") else (0, 0, 0, 0)
    return plain | {"bbox_pixels": {"x_min": left, "x_max": right, "y_min": top, "y_max": bottom}}
