"""Checks tool calls and passes them on. All of it blocks, and runs in a worker thread."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Protocol, TypeAlias

from mcp.types import CallToolResult, ContentBlock, TextContent

from .._actions import Action, Point, Unknown
from .._native import Error
from .._results import Verdict
from .._screen import Screen
from ..agents import Gate, Refused
from . import _tools
from ._screens import ListedScreen, Look
from ._swipes import spelled_out
from ._task_file import Task, TaskFile

Gates: TypeAlias = Callable[[str, Callable[[str, Verdict], bool | None], Look], Gate]


class Cancelled(BaseException):
    """The client has given up on the call. Like asyncio's, it passes through handlers of ordinary errors."""


class Caller(Protocol):
    """A call's two connections. Both methods raise `Cancelled` once the client has given up."""

    def send(self, name: str, arguments: dict[str, Any]) -> CallToolResult:
        """Calls a tool of the real server."""

    def ask(self, question: str) -> bool | None:
        """The user's answer, or `None` if the client cannot ask."""


class _TaskChanged(BaseException):
    """The operator changed the task while an action was waiting, so its check has to start again."""


class Proxy:
    """Keeps a gate and the latest element list for each device. `legacy` says that the server runs adb itself."""

    def __init__(self, gates: Gates, task_file: TaskFile | None = None, *, legacy: bool = False) -> None:
        self._new_gate, self._task_file, self._legacy = gates, task_file, legacy
        self._gates: dict[str, Gate] = {}
        self._tasks: dict[str, Task] = {}
        self._points: dict[str, dict[str, Point]] = {}
        # A cancelled call may still be in its gate when the next one comes.
        self._acting = threading.Lock()
        self._actor: Caller | None = None

    def call(self, name: str, arguments: Mapping[str, Any], caller: Caller) -> CallToolResult:
        """The server's result, or a refusal. Raises `Cancelled`."""
        try:
            return self._batch(arguments, caller) if name == _tools.BATCH else self._single(name, arguments, caller)
        except Refused as refusal:
            return failure(str(refusal))

    def _single(self, name: str, given: Mapping[str, Any], caller: Caller) -> CallToolResult:
        device = str(given.get("device", ""))
        try:
            if self._task_file is not None and self._task_file.is_named_in(given):
                return failure("That file is not yours to write; choose another.")
            if not _tools.only_looks(name, given):
                return self._act(device, name, given, caller)
            result = caller.send(name, dict(given))
            if name == _tools.LIST_ELEMENTS:
                self._points[device] = _tools.listed_points(_text_of(result))
            return result
        except Refused:
            raise
        except (Error, OSError, subprocess.SubprocessError) as error:
            return failure(f"The call failed: {error}")

    def _act(self, device: str, name: str, given: Mapping[str, Any], caller: Caller) -> CallToolResult:
        arguments, size = _tools.pinned(name, given, self._points.get(device, {})), None
        if name == _tools.SWIPE:
            size = _tools.screen_size(_text_of(caller.send(_tools.SCREEN_SIZE, {"device": device})))
            arguments = spelled_out(arguments, size, legacy=self._legacy) if size else arguments
        actions = _tools.tool_actions(name, arguments, size, legacy=self._legacy)

        def on_fresh_screen(screen: Screen | None) -> list[Action]:
            return self._under_task(
                device, screen.with_unlisted(actions) if isinstance(screen, ListedScreen) else actions
            )

        with self._acting:
            self._actor = caller
            while True:
                with suppress(_TaskChanged), self._gate(device).allow(on_fresh_screen):
                    return caller.send(name, arguments)

    def _gate(self, device: str) -> Gate:
        """The device's gate, on the operator's latest valid task."""
        if device not in self._gates:
            self._gates[device] = self._new_gate(device, self._ask, self._look)
        task = (self._task_file.current() or self._task_file.last_valid) if self._task_file else None
        if task is not None and task != self._tasks.get(device):
            task.begin(self._gates[device])
            self._tasks[device] = task
        return self._gates[device]

    def _under_task(self, device: str, actions: list[Action]) -> list[Action]:
        """Runs with each capture, so also after a wait and after a yes."""
        if self._task_file is None:
            return actions
        task = self._task_file.current()
        if task is None:
            return [Unknown("a step of a task that cannot be read; ask the user to mend the task"), *actions]
        if task != self._tasks.get(device):
            raise _TaskChanged
        return actions

    def _ask(self, question: str, _: Verdict) -> bool | None:
        return self._actor.ask(question) if self._actor else None

    def _look(self, name: str, arguments: dict[str, Any]) -> str:
        return _text_of(self._actor.send(name, arguments)) if self._actor else ""

    def _batch(self, arguments: Mapping[str, Any], caller: Caller) -> CallToolResult:
        """The server would run the steps unseen, so each is sent alone. A refusal ends the batch."""
        steps = arguments.get("steps")
        if not isinstance(steps, list) or not steps or not all(map(_is_step, steps)):
            return failure("`steps` must be a list of {name, arguments}, with no batch inside it.")
        device = {"device": arguments.get("device")}
        content: list[ContentBlock] = []
        failed = False
        for number, step in enumerate(steps, 1):
            try:
                result = self._single(step["name"], device | step["arguments"], caller)
            except Refused as refusal:
                content.append(TextContent(text=f"Step {number} ({step['name']}): {refusal} No later step was run."))
                return CallToolResult(content=content, is_error=True)
            step_failed = result.is_error or _tools.reports_failure(step["name"], _text_of(result))
            failed |= step_failed
            outcome = " failed" if step_failed else ""
            content.append(TextContent(text=f"Step {number} ({step['name']}){outcome}: {_text_of(result)}"))
            content += [block for block in result.content if not isinstance(block, TextContent)]
            if step_failed and arguments.get("stopOnError") is not False:
                break
        if arguments.get("listElementsAtEnd"):
            content += self._single(_tools.LIST_ELEMENTS, device, caller).content
        return CallToolResult(content=content, is_error=failed)


def failure(text: str) -> CallToolResult:
    """An error that the model reads, rather than one of the protocol."""
    return CallToolResult(content=[TextContent(text=text)], is_error=True)


def _is_step(step: Any) -> bool:
    match step:
        case {"name": str(name), "arguments": dict()}:
            return name != _tools.BATCH
    return False


def _text_of(result: CallToolResult) -> str:
    return "\n".join(block.text for block in result.content if isinstance(block, TextContent))
