"""Guards Open-AutoGLM's `ActionHandler`. The agent reads no tree, so the guard takes its own dump with adb."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import Action, Back, Home, Launch, LongPress, Point, Say, Tap, Type, Unknown, to_point
from .._compile import Policy
from .._guard import Guard
from ._adb import Adb
from ._gate import Gate, Options
from ._gestures import steady_stroke
from ._refusal import Refused

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard", "to_actions"]

_Handler = TypeVar("_Handler")

_LEAVE_THE_DEVICE_ALONE = {"Wait", "Take_over", "Note", "Call_API", "Interact"}
# No swipe is quicker, and only long ones are slower.
_SWIPE_MS = 1000


def guard(handler: _Handler, policy: Policy | Guard, **options: Unpack[Options]) -> _Handler:
    """Guards a `PhoneAgent`, or its `action_handler`, in place and returns it; its `gate` is the `Gate`.

    The agent takes any exception for a finished task, so a refusal is a failed `ActionResult` whose message says why.
    The model reads that message with its next screenshot.
    """
    from phone_agent import PhoneAgent
    from phone_agent.actions.handler import ActionResult
    from phone_agent.config.apps import APP_PACKAGES

    given: Any = handler
    target = given.action_handler if isinstance(given, PhoneAgent) else given
    adb = Adb(target.device_id)
    gate = Gate(policy, adb.dump, adb.screenshot, **options)
    execute = target.execute

    def execute_checked(action: dict[str, Any], screen_width: int, screen_height: int) -> Any:
        try:
            with gate.allow(to_actions(action, screen_width, screen_height, APP_PACKAGES)):
                return execute(action, screen_width, screen_height)
        except Refused as refusal:
            # A handler has no link to its agent, which drops the result's message, so the caller is the way there.
            agent = given if given is not target else sys._getframe(1).f_locals.get("self")
            if isinstance(agent, PhoneAgent):
                _tell_model(agent, str(refusal))
            ends = refusal.verdict.effect == "stop" or action.get("_metadata") == "finish"
            return ActionResult(success=False, should_finish=ends, message=str(refusal))

    target.execute = execute_checked
    target.gate = given.gate = gate
    return handler


def _tell_model(agent: Any, advice: str) -> None:
    """Adds the advice to the agent's next request, where it stays in the conversation."""
    client, conversation = agent.model_client, agent._context
    request = client.request

    def request_with_advice(messages: list[dict[str, Any]]) -> Any:
        client.request = request
        # A new task starts a new list.
        if messages is conversation:
            messages[-1]["content"].append({"type": "text", "text": advice})
        return request(messages)

    client.request = request_with_advice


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
                return steady_stroke(point("start"), point("end"), _SWIPE_MS)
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
