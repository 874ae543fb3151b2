"""The one path to the device that every wrapper takes: capture, check, then act, wait, ask or refuse."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypedDict

from .._actions import Action, Back, Home
from .._bundle import unix_ms
from .._compile import Policy
from .._guard import Guard
from .._masking import Masker
from .._native import ScreenError
from .._results import Verdict, strength
from .._screen import Dump, Screen
from .._trace import TraceWriter
from ..judge import Answer, Case, Judge, Step
from ..judge._describe import describe_step
from ..judge._protocol import ask
from ._implied import happened, with_implied
from ._monitor import SystemMonitor
from ._refusal import Refused, explain

logger = logging.getLogger("policyc")

Actions: TypeAlias = Action | Sequence[Action] | Callable[[Screen | None], Sequence[Action]]

_REMEMBERED_STEPS = 32
# How often a screen may change under one question before the action is given up.
_MAX_REPEATED_QUESTIONS = 3


class Options(TypedDict, total=False):
    """The options of `Gate` that every wrapper takes."""

    confirm: Callable[[str, Verdict], bool] | None
    judge: Judge | None
    task: str
    monitor: SystemMonitor | None
    trace: str | os.PathLike[str] | None
    watch_only: bool
    on_verdict: Callable[[Action, Verdict], None] | None
    max_wait: float


@dataclass
class _Checked:
    action: Action
    verdict: Verdict
    answers: dict[str, Answer] = field(default_factory=dict)

    @property
    def scores(self) -> dict[str, float]:
        return {rule: answer.score for rule, answer in self.answers.items()}


class Gate:
    """Guards the device whose screen `capture` dumps.

    `confirm(question, verdict)` asks a person, and only `True` is a yes; without it, `confirm` refuses. `judge` answers
    reviews in the light of `task`. `monitor` feeds the policy's inputs. `trace` is a file to append the run to.
    `watch_only` lets everything through, and logs what would have been held. `on_verdict` sees each action's verdict.
    A wait longer than `max_wait` seconds is refused.
    """

    def __init__(
        self,
        policy: Policy | Guard,
        capture: Callable[[], Screen | Dump],
        screenshot: Callable[[], bytes] | None = None,
        *,
        confirm: Callable[[str, Verdict], bool] | None = None,
        judge: Judge | None = None,
        task: str = "",
        monitor: SystemMonitor | None = None,
        trace: str | os.PathLike[str] | None = None,
        watch_only: bool = False,
        on_verdict: Callable[[Action, Verdict], None] | None = None,
        max_wait: float = 60.0,
    ) -> None:
        self.guard = policy if isinstance(policy, Guard) else Guard(policy)
        self.task = task
        self._capture, self._screenshot = capture, screenshot
        self._confirm, self._judge, self._monitor, self._on_verdict = confirm, judge, monitor, on_verdict
        self._watch_only, self._max_wait = watch_only, max_wait
        self._masker = Masker(self.guard) if judge or trace else None
        self._trace = TraceWriter(trace, self.guard, self._masker) if trace and self._masker else None
        self._steps: deque[Step] = deque(maxlen=_REMEMBERED_STEPS)
        self._answers: dict[Case, Answer | None] = {}
        self._lock = threading.RLock()
        self._thread = threading.local()

    @contextmanager
    def allow(self, actions: Actions) -> Iterator[None]:
        """Runs the `with` block if the policy lets its actions happen, and else raises `Refused`.

        Give several actions if one call does them all, or a function of the fresh screen if they depend on it.
        What the block itself sends to the device is not checked again.
        """
        if self._is_open or (isinstance(actions, Sequence) and not actions):
            with self._open():
                yield
            return
        with self._lock:
            checked = self._decide(actions)
            try:
                with self._open():
                    yield
            finally:
                # A call that failed may still have reached the device.
                self._record(checked)

    @property
    def _is_open(self) -> bool:
        return bool(getattr(self._thread, "open", False))

    @contextmanager
    def _open(self) -> Iterator[None]:
        """Lets this thread's calls through: the guard's own, or those of an action that was allowed."""
        was_open, self._thread.open = self._is_open, True
        try:
            yield
        finally:
            self._thread.open = was_open

    def _decide(self, actions: Actions) -> list[_Checked]:
        approved: set[object] = set()
        waited = 0.0
        self._answers.clear()
        while True:
            checked, on_screen = self._check(actions)
            judged = [*checked, *on_screen]
            if not judged:
                return []
            worst = max(judged, key=lambda each: strength(each.verdict.effect))
            questions = {self._question(each): each for each in judged if each.verdict.effect == "confirm"}
            unasked = [question for question in questions if question not in approved]
            wait = max(each.verdict.wait_ms for each in judged) / 1000
            if self._watch_only or (strength(worst.verdict.effect) < strength("block") and not unasked and not wait):
                self._report(worst)
                return checked
            if worst.verdict.effect in ("block", "stop") or waited + wait > self._max_wait:
                raise self._refuse(checked, worst)
            if wait:
                time.sleep(wait)
                waited += wait
                continue
            # A person takes time to answer, so a yes holds only if the next capture raises the same question.
            asked = questions[unasked[0]]
            if len(approved) >= len(questions) + _MAX_REPEATED_QUESTIONS or not self._person_agrees(asked):
                raise self._refuse(checked, asked)
            approved.add(unasked[0])

    def _check(self, actions: Actions) -> tuple[list[_Checked], list[_Checked]]:
        """The verdicts on the actions, and the fresh screen's own, which holds for anything but leaving it."""
        with self._open():
            screen_verdict = self._observe()
            screen = self.guard.screen
            given = [actions] if isinstance(actions, Action) else actions(screen) if callable(actions) else actions
            readings = with_implied(given, screen)
            checked = [self._reviewed(action) for action in readings]
        if screen_verdict is None or all(isinstance(action, Back | Home) for action in readings):
            return checked, []
        return checked, [_Checked(readings[-1], screen_verdict)]

    def _observe(self) -> Verdict | None:
        if self._monitor is not None:
            self._monitor.update(self.guard)
        screen = self._fresh_screen()
        now = unix_ms()
        if screen is not None and self._masker is not None:
            self._masker.note_screen(screen)
        if self._trace is not None:
            self._trace.screen(screen, now)
        if screen is None:
            self.guard.away(now)
            return None
        return self.guard.observe(screen, now)

    def _fresh_screen(self) -> Screen | None:
        try:
            dump = self._capture()
            screen = dump if isinstance(dump, Screen) else Screen(dump)
        except Exception as error:
            cause = error if isinstance(error, ScreenError) else type(error).__name__
            logger.warning("the screen could not be captured: %s", cause)
            return None
        # uiautomator2 reports a dump that failed as an empty one.
        return screen if screen.nodes else None

    def _reviewed(self, action: Action) -> _Checked:
        if self._masker is not None:
            self._masker.note_action(action)
        verdict = self.guard.check(action)
        if self._judge is None or self._masker is None or not verdict.reviews:
            return _Checked(action, verdict)
        step = describe_step(self.guard.screen, action, verdict, self._masker)
        checked = _Checked(action, verdict)
        for review in verdict.reviews:
            earlier = list(self._steps)[max(0, len(self._steps) - review.steps + 1) :]
            case = Case(self._masker.mask(self.task), self._masker.mask(review.question), (*earlier, step))
            if case not in self._answers:
                pictured = replace(step, screenshot=self._picture())
                self._answers[case] = ask(self._judge, replace(case, steps=(*earlier, pictured)))
            if (answer := self._answers[case]) is not None:
                checked.answers[review.rule] = answer
        checked.verdict = self.guard.check(action, scores=checked.scores)
        return checked

    def _picture(self) -> bytes | None:
        if self._screenshot is None or self._judge is None or not self._judge.wants_screenshots:
            return None
        try:
            return self._screenshot()
        except Exception as error:
            logger.warning("no screenshot for the judge: %s", type(error).__name__)
            return None

    def _question(self, checked: _Checked) -> object:
        verdict, screen = checked.verdict, self.guard.screen
        return screen and screen.app, verdict.rule, verdict.reason, verdict.fallback, verdict.target

    def _person_agrees(self, checked: _Checked) -> bool:
        if self._confirm is None:
            return False
        return self._confirm(explain(checked.action, checked.verdict), checked.verdict) is True

    def _refuse(self, checked: list[_Checked], cause: _Checked) -> Refused:
        self._report(cause)
        self._record(checked, refused=cause.action)
        return Refused(cause.action, cause.verdict, cause.answers.get(cause.verdict.rule or ""))

    def _report(self, checked: _Checked) -> None:
        action, verdict = checked.action, checked.verdict
        if verdict.effect != "allow":
            level = logging.WARNING if self._watch_only or verdict.effect == "warn" else logging.INFO
            mode = " (watching only)" if self._watch_only else ""
            logger.log(level, "%s: %s%s. %s", action.event, verdict.effect, mode, explain(action, verdict))
        if self._on_verdict is not None:
            self._on_verdict(action, verdict)

    def _record(self, checked: list[_Checked], refused: Action | None = None) -> None:
        by_action = {each.action: each for each in checked}
        now, performed = unix_ms(), refused is None
        for action in happened(list(by_action)) if refused is None else [refused]:
            each = by_action[action]
            if performed and self._judge is not None and self._masker is not None:
                self._steps.append(describe_step(self.guard.screen, action, each.verdict, self._masker))
            self.guard.record(action, now, performed=performed, scores=each.scores)
            if self._trace is not None:
                self._trace.action(action, now, performed, each.scores)
