"""Whose call a gate is busy with, so that only that call's own requests pass unchecked."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_TURNS: ContextVar[tuple[Turn, ...]] = ContextVar("policyc_turns", default=())


class Turn:
    """One call, from its first capture to the end of its `with` block.

    A task inherits the context that it was started in, so a turn also knows its owner: it opens nothing for others.
    """

    def __init__(self, gate: object) -> None:
        self._gate = gate
        self.thread, self._task = _caller()
        self.is_open = False
        self.is_over = False
        # Whether it, or a turn around it, keeps other tasks waiting.
        self.has_lock = False
        _TURNS.set((*(turn for turn in _TURNS.get() if not turn.is_over), self))

    @staticmethod
    def around(gate: object) -> Turn | None:
        """The turn within which the present code runs, or was started."""
        return next((turn for turn in reversed(_TURNS.get()) if turn._gate is gate and not turn.is_over), None)

    @property
    def lets_through(self) -> bool:
        """Whether the present code is the gate's own capture, or an action that was allowed."""
        return self.is_open and (self.thread, self._task) == _caller()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lets the owner's calls through."""
        self.is_open = True
        try:
            yield
        finally:
            self.is_open = False


def _caller() -> tuple[int, object]:
    try:
        return threading.get_ident(), asyncio.current_task()
    except RuntimeError:
        return threading.get_ident(), None
