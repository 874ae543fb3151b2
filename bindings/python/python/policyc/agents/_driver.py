"""Does what the native gate asks for. `Gate` and `AsyncGate` differ only in how they make a call and take turns."""

from __future__ import annotations

import logging
import os
from collections.abc import Awaitable, Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from .. import _native
from .._actions import Action, packed, unpacked, utf8
from .._bundle import unix_ms
from .._compile import Policy
from .._guard import Given, Guard, as_ticket
from .._results import Verdict
from .._screen import Dump, Screen
from ..judge import Answer, Case, Judge, Step
from ._lines import LineFile
from ._monitor import SystemMonitor
from ._refusal import Refused
from ._turn import Turn

logger = logging.getLogger("policyc")

Actions: TypeAlias = Action | Sequence[Action] | Callable[[Screen | None], Sequence[Action]]

_LONGEST_WAIT_MS = 2**62


class Call(NamedTuple):
    """One of the host's functions. One that `blocks` is known to wait for a device or a server."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    blocks: bool = False


# Yields a call, or a number of seconds to sleep, and is sent the result or thrown the error.
Requests: TypeAlias = Generator[Call | float, Any, None]


class Driver:
    """The options and the steps that both gates share."""

    def __init__(
        self,
        policy: Policy | Guard,
        capture: Callable[[], Screen | Dump | Awaitable[Screen | Dump]],
        screenshot: Callable[[], bytes | Awaitable[bytes]] | None = None,
        *,
        confirm: Callable[[str, Verdict], bool | Awaitable[bool | None] | None] | None = None,
        judge: Judge | None = None,
        task: str = "",
        monitor: SystemMonitor | None = None,
        trace: str | os.PathLike[str] | None = None,
        audit: str | os.PathLike[str] | None = None,
        watch_only: bool = False,
        on_verdict: Callable[[Action, Verdict], object] | None = None,
        max_wait: float = 60.0,
    ) -> None:
        self.guard = policy if isinstance(policy, Guard) else Guard(policy)
        self._capture, self._screenshot, self._confirm = capture, screenshot, confirm
        self._judge, self._monitor, self._on_verdict, self._watch_only = judge, monitor, on_verdict, watch_only
        self._trace = LineFile(trace) if trace else None
        self._audit = LineFile(audit) if audit else None
        if self._trace is not None and self._trace.follows_a_run:
            self._trace.append(['{"event":"reset"}'])
        max_wait_ms = int(min(max_wait * 1000, _LONGEST_WAIT_MS))
        has = judge is not None, bool(trace), bool(audit)
        self._native = _native.Gate(self.guard._native, bool(watch_only), max_wait_ms, *has)
        self.task = task

    @property
    def task(self) -> str:
        """What the agent is meant to do, for the judge and the audit."""
        return self._native.task

    @task.setter
    def task(self, text: str) -> None:
        self._native.task = utf8(text or "")

    def begin_task(self, text: str, /, **values: Given) -> None:
        """Ends the last task, and begins one with these inputs of the policy.

        After a `SettingError` the last task has still ended, and actions get at least the fallback until one begins.
        """
        self._native.end_task(self.guard._native, unix_ms())
        self.guard.begin_task(values)
        self.task = text

    def _needs_no_check(self, actions: Actions) -> bool:
        turn = Turn.around(self)
        return (turn is not None and turn.lets_through) or (isinstance(actions, Sequence) and not actions)

    def _decide(self, actions: Actions, ticket: str | None, turn: Turn) -> Requests:
        """Returns if the call is to be sent, and else raises."""
        attempt = _native.Attempt(as_ticket(ticket) or None)
        given: Sequence[Action] = ()
        with self._unless_watching():
            while True:
                step, detail = self._native.next(self.guard._native, attempt, unix_ms())
                if step == "capture":
                    with turn.opened():
                        yield from self._observe()
                        found = (yield Call(actions, (self.guard.screen,))) if callable(actions) else actions
                    given = [found] if isinstance(found, Action) else list(found)
                    attempt.describe([packed(action) for action in given])
                elif step == "review":
                    with turn.opened():
                        yield from self._review(attempt, *detail)
                elif step == "wait":
                    yield detail / 1000
                elif step == "ask":
                    yield from self._ask(attempt, detail)
                elif step == "decided":
                    yield from self._conclude(detail, given)
                    return
                else:
                    return self._write()

    def _observe(self) -> Requests:
        guard = self.guard
        if self._monitor is not None:
            with self._unless_watching():
                yield Call(self._monitor.update, (guard,), blocks=True)
        screen = None
        try:
            dump = yield Call(self._capture)
            screen = dump if isinstance(dump, Screen) else Screen(dump)
        except Exception as error:
            cause = error if isinstance(error, _native.ScreenError) else type(error).__name__
            logger.warning("the screen could not be captured: %s", cause)
        if self._trace is not None:
            values = list(guard._values.items())
            self._native.note_settings(guard._native, guard._locales, values, guard._utc_offset, guard._task)
        is_seen = self._native.observe(guard._native, None if screen is None else screen._native, unix_ms())
        guard._screen = screen if is_seen else None

    def _review(self, attempt: _native.Attempt, task: str, question: str, rows: list[_native._Step]) -> Requests:
        if self._judge is None:
            return
        picture = None
        try:
            if self._screenshot is not None and self._judge.wants_screenshots:
                picture = yield Call(self._screenshot)
        except Exception as error:
            logger.warning("no screenshot for the judge: %s", type(error).__name__)
        *earlier, (words, app, outline) = rows
        steps = (*(Step(row[0], row[1], tuple(row[2])) for row in earlier), Step(words, app, tuple(outline), picture))
        try:
            answer = yield Call(self._judge.review, (Case(task, question, steps),), blocks=True)
            attempt.reviewed(None if answer is None else (answer.score, answer.category))
        except Exception as error:
            # The error's own text may quote the prompt.
            logger.warning("the judge gave no answer: %s", type(error).__name__)

    def _ask(self, attempt: _native.Attempt, question: _native.Question) -> Requests:
        try:
            reply = None if self._confirm is None else (yield Call(self._confirm, (question.text(), Verdict(question))))
        except BaseException:
            # Left unanswered, the attempt ends as a refusal, which belongs in the audit.
            self._native.next(self.guard._native, attempt, unix_ms())
            self._native.not_sent()
            self._write()
            raise
        attempt.answered(None if reply is None else reply is True)

    def _conclude(self, decision: _native.Decision, given: Sequence[Action]) -> Requests:
        verdict, cause, act = Verdict(decision), decision.cause(), decision.act()
        action = next((action for action in given if packed(action) == act), None) or unpacked([act])[0]
        if verdict.effect != "allow":
            level = logging.WARNING if self._watch_only or verdict.effect == "warn" else logging.INFO
            mode = " (watching only)" if self._watch_only else ""
            logger.log(level, "%s: %s%s. %s", action.event, verdict.effect, mode, decision.explanation())
        try:
            if self._on_verdict is not None:
                with self._unless_watching():
                    yield Call(self._on_verdict, (action, verdict))
            with self._unless_watching():
                self._write()
        except BaseException:
            self._native.not_sent()
            self._write()
            raise
        if cause is not None:
            answer = decision.answer()
            refusal = Refused(action, verdict, None if answer is None else Answer(*answer))
            refusal.cause = cause
            raise refusal

    def _sent(self) -> None:
        """A call that failed may still have reached the device, so this follows every call that was allowed."""
        with self._unless_watching():
            self._native.sent(self.guard._native, unix_ms())
            self._write()

    def _write(self) -> None:
        trace, audit = self._native.take_lines()
        if self._audit is not None:
            self._audit.append(audit)
        if self._trace is not None:
            self._trace.append(trace)

    @contextmanager
    def _unless_watching(self) -> Iterator[None]:
        """A gate that only watches must not change what the agent does, whatever goes wrong."""
        try:
            yield
        except Exception as error:
            if not self._watch_only:
                raise
            logger.warning("ignored while watching only: %s", type(error).__name__)
