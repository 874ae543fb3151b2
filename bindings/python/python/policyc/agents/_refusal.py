"""Tells an agent why an action was refused."""

from __future__ import annotations

from typing import Any

from .. import _native
from .._actions import Action, packed
from .._results import Verdict
from ..judge import Answer


class Refused(_native.Error):
    """An action that was not sent to the device. The text says why and what to do, in words meant for the agent.

    `answer` is the judge's, if that decided. From a gate, `cause` is `declined`, `unasked`, `kept_changing`,
    `too_soon`, `forbidden`, `unchecked` or `stopped`.
    """

    cause: str | None = None

    def __init__(self, action: Action, verdict: Verdict, answer: Answer | None = None) -> None:
        super().__init__(verdict.advice or _advice(action, verdict, answer))
        self.action = action
        self.verdict = verdict
        self.answer = answer

    @property
    def ask(self) -> str | None:
        """The question for a person, if a yes could let the action through."""
        return self.verdict.ask

    @property
    def ticket(self) -> str | None:
        """That yes: give it to `allow` with the same action. Keep it out of logs and away from the model."""
        return self.verdict.ticket

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.action, self.verdict, self.answer), vars(self)


def _advice(action: Action, verdict: Verdict, answer: Answer | None) -> str:
    judged = None if answer is None else (answer.score, answer.category)
    why = verdict.rule, verdict.reason or "", verdict.fallback
    return _native.advice(packed(action), verdict.effect, *why, verdict.wait_ms, judged)
