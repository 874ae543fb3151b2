"""The two MCP connections, and questions to the user in the middle of a call.

Clients that shake hands are sent an elicitation request. From protocol 2026-07-28 a server sends no requests: it
answers "input required", and the client repeats the call with the answer. A call therefore runs in a thread of its own,
which outlives the request that started it.
"""

from __future__ import annotations

import logging
import os
import queue
import secrets
import threading
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Any

import anyio
from anyio.from_thread import BlockingPortal
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from .._native import VERSION
from ._proxy import Gates, Proxy, failure

logger = logging.getLogger("policyc")

_QUESTION = "approval"
_FORM = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Let the agent do this", "default": False}},
    "required": ["approve"],
}


class _Call:
    """A tool call in its thread. It gives any number of questions, and then a result."""

    def __init__(self, proxy: Proxy, params: types.CallToolRequestParams) -> None:
        self.token = ""
        self._events: queue.SimpleQueue[str | types.CallToolResult] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._wanted = True
        self._thread = threading.Thread(target=self._run, args=(proxy, params), daemon=True)
        self._thread.start()

    async def next(self) -> str | types.CallToolResult:
        return await anyio.to_thread.run_sync(self._events.get, abandon_on_cancel=True)

    def answer(self, approved: bool) -> None:
        self._answers.put(approved)

    async def end(self) -> None:
        """Says no to an open question, and waits until nothing more can be sent."""
        self._wanted = False
        self._answers.put(False)
        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(self._thread.join)

    def _run(self, proxy: Proxy, params: types.CallToolRequestParams) -> None:
        try:
            self._events.put(proxy.call(params.name, params.arguments or {}, self._ask, lambda: self._wanted))
        except Exception as error:
            logger.error("a call failed: %s", type(error).__name__)
            self._events.put(failure(f"The call failed in the guard: {type(error).__name__}."))

    def _ask(self, question: str) -> bool:
        self._events.put(question)
        return self._wanted and self._answers.get()


class _Calls:
    """Runs one call at a time, since each is checked against the screen that the last one left."""

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._lock = anyio.Lock()
        self._suspended: _Call | None = None

    async def handle(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        async with self._lock:
            if params.request_state is None:
                await self.end_suspended()
                call = _Call(self._proxy, params)
            elif self._suspended is not None and params.request_state == self._suspended.token:
                call, self._suspended = self._suspended, None
                call.answer(_approves((params.input_responses or {}).get(_QUESTION)))
            else:
                return failure("Another call came before the user's answer, so the action was dropped.")
            try:
                return await self._follow(call, context)
            finally:
                if call is not self._suspended:
                    await call.end()

    async def end_suspended(self) -> None:
        call, self._suspended = self._suspended, None
        if call is not None:
            await call.end()

    async def _follow(
        self, call: _Call, context: ServerRequestContext[Any]
    ) -> types.CallToolResult | types.InputRequiredResult:
        while isinstance(event := await call.next(), str):
            if not _shows_forms(context.session.client_capabilities):
                call.answer(False)
            elif context.session.can_send_request:
                try:
                    call.answer(_approves(await context.session.elicit_form(event, _FORM, context.request_id)))
                except MCPError:
                    call.answer(False)
            else:
                call.token, self._suspended = secrets.token_urlsafe(), call
                form = types.ElicitRequest(params=types.ElicitRequestFormParams(message=event, requested_schema=_FORM))
                return types.InputRequiredResult(input_requests={_QUESTION: form}, request_state=call.token)
        return event


def _shows_forms(capabilities: types.ClientCapabilities | None) -> bool:
    elicitation = None if capabilities is None else capabilities.elicitation
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _approves(answer: object) -> bool:
    if not isinstance(answer, types.ElicitResult):
        return False
    return answer.action == "accept" and (answer.content or {}).get("approve") is True


async def serve(command: Sequence[str], gates: Gates) -> bool:
    """Starts the real server, and serves its tools until the client leaves. False if it did not start."""
    # The SDK would pass on only a few variables, and drop ANDROID_HOME and the switch for telemetry.
    parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(os.environ))
    async with AsyncExitStack() as stack:
        try:
            upstream = await stack.enter_async_context(Client(parameters, mode="legacy"))
        except Exception:
            return False
        portal = await stack.enter_async_context(BlockingPortal())
        calls = _Calls(Proxy(lambda name, arguments: portal.call(upstream.call_tool, name, arguments), gates))
        stack.push_async_callback(calls.end_suspended)

        async def list_tools(_: object, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
            return await upstream.list_tools(cursor=params.cursor if params else None)

        server: Server[Any] = Server("policyc", version=VERSION, on_list_tools=list_tools, on_call_tool=calls.handle)
        reader, writer = await stack.enter_async_context(stdio_server())
        await server.run(reader, writer, server.create_initialization_options())
    return True
