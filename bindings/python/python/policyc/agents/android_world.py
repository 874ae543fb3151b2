"""Converts AndroidWorld's elements and actions, and guards an environment with them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import (
    Action,
    Back,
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
from ._gate import Gate, Options
from ._keys import key_action

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard", "to_actions", "to_screen"]

_Environment = TypeVar("_Environment")


def guard(env: _Environment, policy: Policy | Guard, **options: Unpack[Options]) -> _Environment:
    """Guards `env.execute_action` in place. A refused action raises `Refused`; `env.gate` is its `Gate`."""
    target: Any = env
    elements: list[Any] = []

    def capture() -> Screen:
        elements.clear()
        elements.extend(target.get_state(wait_to_stabilize=False).ui_elements)
        return to_screen(elements)

    gate = Gate(policy, capture, **options)
    execute_action = target.execute_action

    def execute_checked(action: Any) -> Any:
        with gate.allow(lambda _: to_actions(action, elements, target.logical_screen_size)):
            return execute_action(action)

    target.execute_action = execute_checked
    target.gate = gate
    return env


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
    index, x, y = (_get(action, name) for name in ("index", "x", "y"))
    point: Point | None = None
    if index is not None:
        point = _bounds(elements[int(index)]).center
    elif x is not None and y is not None:
        point = to_point(x, y)
    place = point or (None, None)
    match _get(action, "action_type"):
        case "click" | "double_tap":
            return [Tap(*place)]
        case "long_press":
            return [LongPress(*place)]
        case "input_text":
            # It taps its target, types, and then presses Enter.
            return [*([Tap(*point)] if point else []), Type(_get(action, "text"), *place), Submit(*place)]
        case "keyboard_enter":
            return [Submit()]
        case "scroll":
            return [Scroll(_get(action, "direction"), *place)]
        case "swipe" if display:
            return [Swipe(*(point or (display[0] // 2, display[1] // 2)))]
        case "navigate_back":
            return [Back()]
        case "navigate_home":
            return [Home()]
        case "press_keyboard":
            return [key_action(_get(action, "keycode"))]
        case "open_app":
            return [Launch(_get(action, "app_name"))]
        case "answer":
            return [Say(_get(action, "text") or "")]
        case "wait" | "status":
            return []
    return None


def _get(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def _bounds(element: Any) -> Bounds:
    box = _get(element, "bbox_pixels")
    return Bounds(*(int(_get(box, edge) or 0) for edge in ("x_min", "y_min", "x_max", "y_max")))


def _plain(element: Any) -> dict[str, Any]:
    fields = element if isinstance(element, Mapping) else vars(element)
    plain = {name: value for name, value in fields.items() if isinstance(value, str | bool)}
    left, top, right, bottom = _bounds(element) if fields.get("bbox_pixels") else (0, 0, 0, 0)
    return plain | {"bbox_pixels": {"x_min": left, "x_max": right, "y_min": top, "y_max": bottom}}
