"""The two MCP connections, and questions to the user in the middle of a call.

Clients that shake hands are sent an elicitation request. From protocol 2026-07-28 a server sends no requests: it
answers "input required", and the client repeats the call with the answer. A call therefore runs in a thread of its own,
which outlives the request that started it. The thread hands its questions and its calls to the real server back to
the request's handler, so that cancelling the request cancels them too.
"""

from __future__ import annotations

import logging
import os
import queue
import secrets
import threading
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any, NamedTuple

import anyio
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from .._native import VERSION
from ._proxy import Cancelled, Proxy, failure
from ._tools import only_looks

logger = logging.getLogger("policyc")

_QUESTION = "approval"
_FORM = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Let the agent do this", "default": False}},
    "required": ["approve"],
}


class _Request(NamedTuple):
    name: str
    arguments: dict[str, Any]


class _Call:
    """A tool call in its thread. It gives any number of questions and requests to the server, and then a result."""

    def __init__(self, proxy: Proxy, params: types.CallToolRequestParams) -> None:
        self.token = ""
        self._events: queue.SimpleQueue[str | _Request | types.CallToolResult] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._run, args=(proxy, params), daemon=True).start()

    async def next(self) -> str | _Request | types.CallToolResult:
        return await anyio.to_thread.run_sync(self._events.get, abandon_on_cancel=True)

    def answer(self, answer: bool | types.CallToolResult | None) -> None:
        self._answers.put(answer)

    def end(self) -> None:
        """Nothing more is sent. Frees the call's thread, and the one that may still wait for its next event."""
        self._answers.put(Cancelled)
        self._events.put(failure("The call was cancelled."))

    def send(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        result: types.CallToolResult = self._exchange(_Request(name, arguments))
        return result

    def ask(self, question: str) -> bool | None:
        approved: bool | None = self._exchange(question)
        return approved

    def _exchange(self, event: str | _Request) -> Any:
        self._events.put(event)
        if (answer := self._answers.get()) is Cancelled:
            self._answers.put(Cancelled)
            raise Cancelled
        return answer

    def _run(self, proxy: Proxy, params: types.CallToolRequestParams) -> None:
        try:
            with suppress(Cancelled):
                self._events.put(proxy.call(params.name, params.arguments or {}, self))
        except Exception as error:
            logger.error("a call failed: %s", type(error).__name__)
            self._events.put(failure(f"The call failed in the guard: {type(error).__name__}."))


class _Calls:
    """Runs one action at a time, since each is checked against the screen that the last one left."""

    def __init__(self, proxy: Proxy, upstream: Client, timeout: float) -> None:
        self._proxy, self._upstream, self._timeout = proxy, upstream, timeout
        self._lock = anyio.Lock()
        self._suspended: _Call | None = None

    async def handle(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        async with self._lock:
            if params.request_state is not None:
                if self._suspended is None or params.request_state != self._suspended.token:
                    return failure("Another call came before the user's answer, so the action was dropped.")
                call, self._suspended = self._suspended, None
                call.answer(_approves((params.input_responses or {}).get(_QUESTION)))
                return await self._follow(call, context)
            if not only_looks(params.name, params.arguments or {}):
                self.end_suspended()
                return await self._follow(_Call(self._proxy, params), context)
        # A look waits for the actions before it, but holds up nothing after it.
        return await self._follow(_Call(self._proxy, params), context)

    def end_suspended(self) -> None:
        call, self._suspended = self._suspended, None
        if call is not None:
            call.end()

    async def _follow(
        self, call: _Call, context: ServerRequestContext[Any]
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            while not isinstance(event := await call.next(), types.CallToolResult):
                if isinstance(event, _Request):
                    call.answer(await self._send(event))
                elif not _shows_forms(context.session.client_capabilities):
                    call.answer(None)
                elif context.session.can_send_request:
                    call.answer(await _elicit(event, context))
                else:
                    call.token, self._suspended = secrets.token_urlsafe(), call
                    form = types.ElicitRequestFormParams(message=event, requested_schema=_FORM)
                    requests: types.InputRequests = {_QUESTION: types.ElicitRequest(params=form)}
                    return types.InputRequiredResult(input_requests=requests, request_state=call.token)
            return event
        finally:
            if call is not self._suspended:
                call.end()

    async def _send(self, request: _Request) -> types.CallToolResult:
        try:
            with anyio.fail_after(self._timeout):
                return await self._upstream.call_tool(request.name, request.arguments)
        except TimeoutError:
            return failure(f"The server gave no answer in {self._timeout:g} seconds. Look at the screen to go on.")
        except MCPError as error:
            return failure(f"The call failed: {error}")


async def _elicit(question: str, context: ServerRequestContext[Any]) -> bool | None:
    try:
        return _approves(await context.session.elicit_form(question, _FORM, context.request_id))
    except MCPError:
        return None


def _shows_forms(capabilities: types.ClientCapabilities | None) -> bool:
    elicitation = None if capabilities is None else capabilities.elicitation
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _approves(answer: object) -> bool:
    if not isinstance(answer, types.ElicitResult):
        return False
    return answer.action == "accept" and (answer.content or {}).get("approve") is True


async def serve(command: Sequence[str], proxy: Proxy, timeout: float) -> bool:
    """Starts the real server, and serves its tools until the client leaves. False if it did not start."""
    # The SDK would pass on only a few variables, and drop ANDROID_HOME and the switch for telemetry.
    environment = {name: value for name, value in os.environ.items() if name != "POLICYC_JUDGE_KEY"}
    parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=environment)
    async with AsyncExitStack() as stack:
        try:
            upstream = await stack.enter_async_context(Client(parameters, mode="legacy"))
        except Exception:
            return False
        calls = _Calls(proxy, upstream, timeout)
        stack.callback(calls.end_suspended)

        async def list_tools(_: object, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
            return await upstream.list_tools(cursor=params.cursor if params else None)

        server: Server[Any] = Server("policyc", version=VERSION, on_list_tools=list_tools, on_call_tool=calls.handle)
        reader, writer = await stack.enter_async_context(stdio_server())
        await server.run(reader, writer, server.create_initialization_options())
    return True
