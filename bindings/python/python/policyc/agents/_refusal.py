"""Tells an agent why an action was refused, and a person what is being asked."""

from __future__ import annotations

from .._actions import Action, Unknown
from .._native import Error
from .._results import Verdict
from ..judge import Answer

_CAUSES = {
    "no_screen": "the screen could not be read",
    "stale_screen": "the screen may have changed",
    "screen_too_large": "the screen is too large",
    "outside_windows": "the point lies outside every window",
    "expired_bundle": "the policy has expired",
}

_NEXT_STEPS = {
    "wait": "Try again in {seconds:.1f} seconds.",
    "confirm": "It needs a person's approval, which was not given. Ask the user, or go on without it.",
    "block": "Do not try it again or by another route. Go on without it, or tell the user.",
    "stop": "Stop now and hand the task back to the user.",
}


class Refused(Error):
    """An action that was not sent to the device. The text says why and what to do, in words meant for the agent.

    `answer` is the judge's, if that decided.
    """

    def __init__(self, action: Action, verdict: Verdict, answer: Answer | None = None) -> None:
        why = explain(action, verdict)
        if answer is not None:
            why += f" A judge put the risk at {answer.score:g} ({answer.category or 'no category'})."
        next_step = _NEXT_STEPS[verdict.effect].format(seconds=verdict.wait_ms / 1000)
        super().__init__(f"Refused by policy; nothing was sent to the device. {why} {next_step}")
        self.action = action
        self.verdict = verdict
        self.answer = answer


def explain(action: Action, verdict: Verdict) -> str:
    """The reason as one line, with screen text kept from moving a terminal's cursor."""
    sentences = []
    if verdict.rule is not None:
        reason = "".join(each if each.isprintable() else " " for each in verdict.reason or "")
        sentences.append(f"Rule {verdict.rule}: “{reason}”." if reason else f"Rule {verdict.rule} applies.")
    if verdict.fallback is not None:
        cause = _CAUSES.get(verdict.fallback, verdict.fallback)
        if verdict.fallback == "unknown_action" and isinstance(action, Unknown):
            cause = f"it is {action.what}"
        sentences.append(f"The action cannot be checked: {cause}.")
    return " ".join(sentences)
