"""Guards Open-AutoGLM's `ActionHandler`. The agent reads no tree, so the guard takes its own dump with adb."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import Action, Back, Home, Launch, LongPress, Point, Say, Tap, Type, Unknown, to_point
from .._compile import Policy
from .._guard import Guard
from ._adb import Adb
from ._gate import Gate, Options
from ._implied import stroke
from ._refusal import Refused

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard", "to_actions"]

_Handler = TypeVar("_Handler")

_LEAVE_THE_DEVICE_ALONE = {"Wait", "Take_over", "Note", "Call_API", "Interact"}


def guard(handler: _Handler, policy: Policy | Guard, **options: Unpack[Options]) -> _Handler:
    """Guards the handler in place and returns it; `handler.gate` is its `Gate`.

    The agent takes any exception for a finished task, so a refusal is a failed `ActionResult` whose message says why.
    """
    from phone_agent.actions.handler import ActionResult
    from phone_agent.config.apps import APP_PACKAGES

    target: Any = handler
    adb = Adb(target.device_id)
    gate = Gate(policy, adb.dump, adb.screenshot, **options)
    execute = target.execute

    def execute_checked(action: dict[str, Any], screen_width: int, screen_height: int) -> Any:
        try:
            with gate.allow(to_actions(action, screen_width, screen_height, APP_PACKAGES)):
                return execute(action, screen_width, screen_height)
        except Refused as refusal:
            ends = refusal.verdict.effect == "stop" or action.get("_metadata") == "finish"
            return ActionResult(success=False, should_finish=ends, message=str(refusal))

    target.execute = execute_checked
    target.gate = gate
    return handler


def to_actions(
    action: Mapping[str, Any], width: int, height: int, packages: Mapping[str, str] | None = None
) -> list[Action]:
    """What one of the model's actions does. `packages` gives the package for an app's display name."""

    def point(key: str) -> Point:
        return to_point(action[key][0] / 1000 * width, action[key][1] / 1000 * height)

    try:
        match action.get("_metadata"), action.get("action"):
            case "finish", _:
                return [Say(action.get("message") or "")]
            case "do", "Tap" | "Double Tap":
                return [Tap(*point("element"))]
            case "do", "Long Press":
                return [LongPress(*point("element"))]
            case "do", "Swipe":
                return stroke(point("start"), point("end"))
            case "do", "Type" | "Type_Name":
                return [Type(action.get("text", ""))]
            case "do", "Launch":
                return [Launch((packages or {}).get(action["app"], action["app"]))]
            case "do", "Back":
                return [Back()]
            case "do", "Home":
                return [Home()]
            case "do", name if name in _LEAVE_THE_DEVICE_ALONE:
                return []
    except (LookupError, TypeError, ValueError, OverflowError):
        pass
    return [Unknown("an AutoGLM action that the guard does not know")]
