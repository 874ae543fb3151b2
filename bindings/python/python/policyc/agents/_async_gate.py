"""The gate for agents that run under asyncio."""

from __future__ import annotations

import asyncio
import inspect
import warnings
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import cached_property
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from .._native import Error
from ._driver import Actions, Call, Driver, Requests
from ._turn import Turn

_NOT_ENTERED = "`allow` of an `AsyncGate` checks nothing until it is entered; write `async with gate.allow(…):`"


class AsyncGate(Driver):
    """A `Gate` whose `capture`, `screenshot`, `confirm`, `on_verdict` and judge may be awaitable.

    Calls take turns, and neither a wait nor a question holds up the event loop.
    """

    _was_bypassed = False

    def allow(self, actions: Actions, *, ticket: str | None = None) -> AbstractAsyncContextManager[None]:
        """As `Gate.allow`, for `async with`. After a call that was never entered, the next one raises `Error`."""
        if self._was_bypassed and not self._watch_only:
            self._was_bypassed = False
            raise Error(f"an earlier action went unchecked: {_NOT_ENTERED}")
        return _Permit(self, self._allowed(actions, ticket))

    @cached_property
    def _locks(self) -> WeakKeyDictionary[object, asyncio.Lock]:
        return WeakKeyDictionary()

    @asynccontextmanager
    async def _allowed(self, actions: Actions, ticket: str | None) -> AsyncIterator[None]:
        is_checked = not self._needs_no_check(actions)
        # A task that a `with` block starts is checked too, but cannot wait for the block, which may be waiting for it.
        outer = Turn.around(self)
        among = outer if outer is not None and outer.has_lock else asyncio.get_running_loop()
        async with self._locks.setdefault(among, asyncio.Lock()) if is_checked else nullcontext():
            turn = Turn(self)
            turn.has_lock = is_checked or (outer is not None and outer.has_lock)
            try:
                if is_checked:
                    await _run(self._decide(actions, ticket, turn))
                try:
                    with turn.opened():
                        yield
                finally:
                    if is_checked:
                        self._sent()
            finally:
                turn.is_over = True


class _Permit:
    """Notices that it was never entered."""

    def __init__(self, gate: AsyncGate, block: AbstractAsyncContextManager[None]) -> None:
        self._gate, self._block, self._is_unused = gate, block, True

    async def __aenter__(self) -> None:
        self._is_unused = False
        await self._block.__aenter__()

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool | None:
        return await self._block.__aexit__(kind, error, traceback)

    def _refuse(self, *_: object) -> NoReturn:
        self._is_unused = False
        raise TypeError(_NOT_ENTERED)

    __enter__ = __exit__ = __await__ = __bool__ = _refuse

    def __del__(self) -> None:
        if self._is_unused:
            self._gate._was_bypassed = True
            warnings.warn(_NOT_ENTERED, RuntimeWarning, stacklevel=2)


async def _run(requests: Requests) -> None:
    with suppress(StopIteration):
        request = next(requests)
        while True:
            try:
                result = await _perform(request)
            except BaseException as error:
                request = requests.throw(error)
            else:
                request = requests.send(result)


async def _perform(request: Call | float) -> object:
    if not isinstance(request, Call):
        await asyncio.sleep(request)
        return None
    if request.blocks and not inspect.iscoroutinefunction(request.function):
        result = await asyncio.to_thread(request.function, *request.arguments)
    else:
        result = request.function(*request.arguments)
    return await result if inspect.isawaitable(result) else result
