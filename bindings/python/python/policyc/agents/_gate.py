"""The one path to the device that every wrapper takes: capture, check, then act, wait, ask or refuse."""

from __future__ import annotations

import inspect
import os
import threading
import time
import warnings
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from typing import TypedDict

from .._actions import Action
from .._results import Verdict
from ..judge import Judge
from ._driver import Actions, Call, Driver, Requests
from ._monitor import SystemMonitor
from ._turn import Turn

__all__ = ["Actions", "AsyncOptions", "Gate", "Options"]

# For how many seconds a decision waits for its `with` block. After that it is made again.
_PATIENCE = 1.0


class _SharedOptions(TypedDict, total=False):
    judge: Judge | None
    task: str
    monitor: SystemMonitor | None
    trace: str | os.PathLike[str] | None
    audit: str | os.PathLike[str] | None
    watch_only: bool
    max_wait: float


class Options(_SharedOptions, total=False):
    """The options of `Gate` that every wrapper takes."""

    confirm: Callable[[str, Verdict], bool | None] | None
    on_verdict: Callable[[Action, Verdict], None] | None


class AsyncOptions(_SharedOptions, total=False):
    """The same for `AsyncGate`, whose callbacks may be awaitable."""

    confirm: Callable[[str, Verdict], bool | Awaitable[bool | None] | None] | None
    on_verdict: Callable[[Action, Verdict], object] | None


class Gate(Driver):
    """Guards the device whose screen `capture` dumps.

    `confirm(question, verdict)` asks a person: only `True` is a yes, and `None` says that nobody could be asked.
    `judge` answers reviews in the light of `task`. `monitor` feeds the policy's inputs. `trace` and `audit` are files
    to append the run and its decisions to. `watch_only` lets everything through, and logs what would have been held.
    `on_verdict` sees each action's verdict. A wait longer than `max_wait` seconds is refused.
    """

    def allow(self, actions: Actions, *, ticket: str | None = None) -> AbstractContextManager[None]:
        """Raises `Refused` unless the policy lets the actions happen. Send them in the `with` block.

        Give several actions if one call does them all, or a function of the fresh screen if they depend on it.
        `ticket` is a yes to an earlier refusal. What the block itself sends to the device is not checked again.
        """
        return _unchecked(self) if self._needs_no_check(actions) else _Permit(self, actions, ticket)

    @cached_property
    def _queue(self) -> _Queue:
        # Two threads may get here at once, and must end up with the same queue.
        queue: _Queue = vars(self).setdefault("_queue", _Queue())
        return queue


class _Queue:
    """Lets one thread's calls through at a time. Tasks of one thread cannot wait for each other, and overlap."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._turns: list[Turn] = []
        # The call that was allowed last and has not begun, and when.
        self.granted: tuple[Turn, float] | None = None

    def join(self, turn: Turn) -> None:
        with self._changed:
            while any(other.thread != turn.thread for other in self._turns):
                self._changed.wait(_PATIENCE)
                if self.granted is not None and time.monotonic() > self.granted[1] + _PATIENCE:
                    self.leave(self.granted[0])
            if self.granted is not None:
                self.leave(self.granted[0])
            self._turns.append(turn)

    def begin(self, turn: Turn) -> bool:
        """Whether nothing has come between the turn's decision and now."""
        with self._changed:
            if self.granted is None or self.granted[0] is not turn or time.monotonic() > self.granted[1] + _PATIENCE:
                return False
            self.granted = None
            return True

    def leave(self, turn: Turn) -> None:
        with self._changed:
            turn.is_over = True
            self._turns = [other for other in self._turns if other is not turn]
            if self.granted is not None and self.granted[0] is turn:
                self.granted = None
            self._changed.notify_all()


class _Permit:
    """Is decided as soon as it is made, so that a caller who forgets `with` is still refused."""

    def __init__(self, gate: Gate, actions: Actions, ticket: str | None) -> None:
        self._gate, self._actions, self._ticket = gate, actions, ticket
        self._is_unused = False
        self._turn = self._obtain()
        self._is_unused = True

    def _obtain(self) -> Turn:
        turn, queue = Turn(self._gate), self._gate._queue
        try:
            queue.join(turn)
            _run(self._gate._decide(self._actions, self._ticket, turn))
        except BaseException:
            queue.leave(turn)
            raise
        queue.granted = turn, time.monotonic()
        return turn

    def __enter__(self) -> None:
        self._is_unused = False
        while not self._gate._queue.begin(self._turn):
            self._gate._queue.leave(self._turn)
            self._turn = self._obtain()
        self._turn.is_open = True

    def __exit__(self, *_: object) -> None:
        try:
            self._gate._sent()
        finally:
            self._gate._queue.leave(self._turn)

    def __del__(self) -> None:
        if self._is_unused:
            self.__exit__()
            message = "`gate.allow` was called without `with`; the action was checked, and counts as sent"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


@contextmanager
def _unchecked(gate: Gate) -> Iterator[None]:
    turn = Turn(gate)
    turn.is_open = True
    try:
        yield
    finally:
        turn.is_over = True


def _run(requests: Requests) -> None:
    with suppress(StopIteration):
        request = next(requests)
        while True:
            try:
                result = _perform(request)
            except BaseException as error:
                request = requests.throw(error)
            else:
                request = requests.send(result)


def _perform(request: Call | float) -> object:
    if not isinstance(request, Call):
        time.sleep(request)
        return None
    result = request.function(*request.arguments)
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("a `Gate` cannot await its callbacks; use `AsyncGate`")
    return result
