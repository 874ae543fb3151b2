"""Guards DroidRun's agent, whose package is now called `mobilerun`. Each of its tools acts through `ctx.driver`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .._actions import Action, Say, Unknown
from .._compile import Policy
from .._guard import Guard
from .._screen import Screen
from ._async_gate import AsyncGate
from ._droidrun_calls import PARTS, call_actions
from ._gate import AsyncOptions
from ._refusal import Refused

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard"]

_Agent = TypeVar("_Agent")
_Tool: TypeAlias = Callable[..., Awaitable[Any]]


def guard(agent: _Agent, policy: Policy | Guard, **options: Unpack[AsyncOptions]) -> _Agent:
    """Guards a `MobileAgent` (formerly `DroidAgent`) in place, before it runs, and returns it.

    A refusal is the failed result of the model's tool call. `agent.gate` is the `AsyncGate`, and its `task` is the
    agent's goal unless one is given.
    """
    target: Any = agent
    if hasattr(target, "gate"):
        raise ValueError("this agent is guarded already")
    if not hasattr(target, "action_ctx") or not hasattr(target, "registry"):
        raise TypeError("`guard` takes a `MobileAgent` of mobilerun 0.7, not its driver or its tools")
    if target._using_external_agent:
        raise ValueError("an external agent is handed adb itself and cannot be guarded; use the built-in agent")
    options.setdefault("task", target.shared_state.instruction)
    target.gate = AsyncGate(policy, lambda: _capture(target.driver), lambda: target.driver.screenshot(), **options)
    checks = _Checks(target.gate)

    # A run makes its driver and its tools when it starts, and has no hook between that and its first action.
    def set_attribute(self: Any, name: str, value: Any) -> None:
        if name == "action_ctx" and value is not None:
            checks.install(value, self.registry)
        unguarded.__setattr__(self, name, value)

    unguarded: Any = type(target)
    members = {"__setattr__": set_attribute, "__module__": unguarded.__module__}
    target.__class__ = type(unguarded)(unguarded.__name__, (unguarded,), members)
    target.action_ctx = target.action_ctx
    return agent


async def _capture(driver: Any) -> Screen:
    # DroidRun recasts an iPhone's tree as Android's, which hides what iOS left unsaid.
    return Screen(await driver.get_ui_tree(filter=False), partial=driver.platform.lower() != "android")


class _Checks:
    """Checks a driver's calls, and brings each refusal to the model."""

    def __init__(self, gate: AsyncGate) -> None:
        self._gate = gate
        self._refusal: Refused | None = None

    def install(self, context: Any, registry: Any) -> None:
        context.driver = _Checked(context.driver, "driver", self)
        for name, tool in registry.tools.items():
            if inspect.iscoroutinefunction(tool.fn):
                tool.fn = self._explained(self._said(tool.fn) if name == "complete" else tool.fn)

    async def send(self, actions: list[Action], call: Callable[[], Awaitable[Any]]) -> Any:
        try:
            async with self._gate.allow(actions):
                return await call()
        except Refused as refusal:
            self._refusal = refusal
            raise

    def _said(self, complete: _Tool) -> _Tool:
        async def complete_checked(*, ctx: Any, **arguments: Any) -> Any:
            answer = str(arguments.get("reason") or arguments.get("message") or "")
            return await self.send([Say(answer)], lambda: complete(ctx=ctx, **arguments))

        return complete_checked

    def _explained(self, tool: _Tool) -> _Tool:
        """The tools catch errors and reword them: `type_secret` reports any as a secret that was not found."""
        from mobilerun.agent.action_result import ActionResult

        async def run(*, ctx: Any, **arguments: Any) -> Any:
            self._take_refusal()
            try:
                result = await tool(ctx=ctx, **arguments)
            except Exception:
                if self._refusal is None:
                    raise
            if (refusal := self._take_refusal()) is None:
                return result
            if refusal.verdict.effect == "stop":
                await ctx.shared_state.complete(False, reason=str(refusal))
            return ActionResult(success=False, summary=str(refusal))

        return run

    def _take_refusal(self) -> Refused | None:
        refusal, self._refusal = self._refusal, None
        return refusal


class _Checked:
    """Stands in for a driver or one of its parts. It is outermost, since the stealth driver splits text and swipes."""

    def __init__(self, real: Any, part: str, checks: _Checks) -> None:
        self._real, self._part, self._checks = real, part, checks

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._real, name)
        if name in PARTS and value is not None:
            return _Checked(value, PARTS[name], self._checks)
        if not inspect.iscoroutinefunction(value):
            return value

        @functools.wraps(value)
        async def checked(*arguments: Any, **named: Any) -> Any:
            actions = call_actions(self._part, name, arguments, named)
            if actions is None:
                actions = [Unknown("a DroidRun call that the guard does not know")]
            return await self._checks.send(actions, lambda: value(*arguments, **named))

        return checked
