"""Guards DroidBot's `Device.send_event`, which its input manager and its RL mode both call."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import Action, LongPress, Point, Scroll, Tap, Type, Unknown, to_point
from .._compile import Policy
from .._guard import Guard
from ._gate import Gate, Options
from ._implied import stroke
from ._keys import key_action
from ._refusal import Refused
from ._shell import shell_actions

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard", "to_actions"]

_Device = TypeVar("_Device")

_MAX_RAISED_IN_A_ROW = 8


def guard(device: _Device, policy: Policy | Guard, **options: Unpack[Options]) -> _Device:
    """Guards the device in place and returns it; `device.gate` is its `Gate`.

    A refused event raises `Refused`. DroidBot then picks again without counting the event, and may pick the same one
    for ever. So until something has been sent, a repeated refusal, or any after the eighth, returns `False` instead,
    which DroidBot counts as explored. A `stop` ends its run.
    """
    target: Any = device
    gate = Gate(policy, lambda: _state(target), **options)
    send_event = target.send_event
    raised: list[list[Action]] = []

    def send_checked(event: Any) -> Any:
        actions = to_actions(event)
        try:
            with gate.allow(actions):
                raised.clear()
                return send_event(event)
        except Refused as refusal:
            if refusal.verdict.effect == "stop" and (policies := sys.modules.get("droidbot.input_policy")):
                refusal.__class__ = type("Refused", (Refused, policies.InputInterruptedException), {})
                raise
            if actions in raised or len(raised) >= _MAX_RAISED_IN_A_ROW:
                return False
            raised.append(actions)
            raise

    target.send_event = send_checked
    target.gate = gate
    return device


def to_actions(event: Any) -> list[Action]:
    """What an `InputEvent`, or the `event` object of a saved run, does."""
    try:
        actions = _read(event if isinstance(event, Mapping) else vars(event))
    except (LookupError, TypeError, ValueError, AttributeError):
        actions = None
    return [Unknown("a DroidBot event that the guard does not know")] if actions is None else actions


def _state(device: Any) -> dict[str, Any]:
    state = device.get_current_state()
    return {"views": state.views, "foreground_activity": state.foreground_activity}


def _read(event: Mapping[str, Any]) -> list[Action] | None:
    match event["event_type"]:
        case "touch" | "select" | "unselect":
            return [Tap(*_point(event))]
        case "long_touch":
            return [LongPress(*_point(event))]
        case "set_text":
            return [Tap(*_point(event)), Type(event["text"], *_point(event))]
        case "swipe":
            return stroke(_point(event, "start_"), _point(event, "end_"))
        case "scroll" if event.get("view") or event.get("x"):
            # It is a drag inside the view, which clicks a view that does not scroll.
            clicks = not (event.get("view") or {"scrollable": True}).get("scrollable")
            return [*[Tap(*_point(event))] * clicks, Scroll(event["direction"].lower(), *_point(event))]
        case "scroll":
            return [Scroll(event["direction"].lower())]
        case "key":
            return [key_action(event["name"])]
        case "intent":
            # DroidBot starts an app with `am start PACKAGE/ACTIVITY`.
            match event["intent"].split():
                case ["am", "start", component] if "/" in component and ":" not in component:
                    return shell_actions(f"am start -n {component}")
            return shell_actions(event["intent"])
        case "kill_app":
            return [*(shell_actions(event["stop_intent"]) if event.get("stop_intent") else []), key_action("HOME")]
        case "manual" | "exit":
            return []
    return None


def _point(event: Mapping[str, Any], prefix: str = "") -> Point:
    x, y = event.get(f"{prefix}x"), event.get(f"{prefix}y")
    # DroidBot takes a zero for "not given".
    if x and y:
        return to_point(x, y)
    (left, top), (right, bottom) = event[f"{prefix}view"]["bounds"]
    return to_point((left + right) / 2, (top + bottom) / 2)
