"""Checks tool calls and passes them on. All of it blocks, and runs in a worker thread."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from mcp import MCPError
from mcp.types import CallToolResult, ContentBlock, TextContent

from .._actions import Point
from .._native import Error
from .._results import Verdict
from ..agents import Gate, Refused
from . import _tools

Gates: TypeAlias = Callable[[str, Callable[[str, Verdict], bool]], Gate]


class Proxy:
    """Keeps a gate and the latest element list for each device. `send` calls a tool of the real server."""

    def __init__(self, send: Callable[[str, dict[str, Any]], CallToolResult], gates: Gates) -> None:
        self._send, self._new_gate = send, gates
        self._gates: dict[str, Gate] = {}
        self._points: dict[str, dict[str, Point]] = {}
        self._ask: Callable[[str], bool] = lambda _: False
        self._is_wanted: Callable[[], bool] = lambda: True

    def call(
        self, name: str, arguments: Mapping[str, Any], ask: Callable[[str], bool], is_wanted: Callable[[], bool]
    ) -> CallToolResult:
        """One call at a time. `ask` puts a question to the user; `is_wanted` is false once the client has given up."""
        self._ask, self._is_wanted = ask, is_wanted
        try:
            return self._batch(arguments) if name == _tools.BATCH else self._single(name, arguments)
        except Refused as refusal:
            return failure(str(refusal))

    def _single(self, name: str, given: Mapping[str, Any]) -> CallToolResult:
        device = str(given.get("device", ""))
        try:
            if _tools.only_looks(name, given):
                result = self._send(name, dict(given))
                if name == _tools.LIST_ELEMENTS:
                    self._points[device] = _tools.listed_points(_text_of(result))
                return result
            arguments = _tools.pinned(name, given, self._points.get(device, {}))
            if device not in self._gates:
                self._gates[device] = self._new_gate(device, lambda question, _: self._ask(question))
            with self._gates[device].allow(lambda screen: _tools.tool_actions(name, arguments, screen)):
                return self._send(name, arguments) if self._is_wanted() else failure("The call was cancelled.")
        except Refused:
            raise
        except (Error, MCPError, OSError, subprocess.SubprocessError) as error:
            return failure(f"The call failed: {error}")

    def _batch(self, arguments: Mapping[str, Any]) -> CallToolResult:
        """The server would run the steps unseen, so each is sent alone. A refusal ends the batch."""
        steps = arguments.get("steps")
        if not isinstance(steps, list) or not steps or not all(map(_is_step, steps)):
            return failure("`steps` must be a list of {name, arguments}, with no batch inside it.")
        device = {"device": arguments.get("device")}
        content: list[ContentBlock] = []
        failed = False
        for number, step in enumerate(steps, 1):
            try:
                result = self._single(step["name"], device | step["arguments"])
            except Refused as refusal:
                content.append(TextContent(text=f"Step {number} ({step['name']}): {refusal} No later step was run."))
                return CallToolResult(content=content, is_error=True)
            failed |= result.is_error
            outcome = " failed" if result.is_error else ""
            content.append(TextContent(text=f"Step {number} ({step['name']}){outcome}: {_text_of(result)}"))
            content += [block for block in result.content if not isinstance(block, TextContent)]
            if not self._is_wanted() or (result.is_error and arguments.get("stopOnError") is not False):
                break
        if arguments.get("listElementsAtEnd"):
            content += self._single(_tools.LIST_ELEMENTS, device).content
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
