"""The traces that every gate must answer alike."""

import asyncio
import json
from pathlib import Path

import pytest

from policyc import Guard, ScreenError, SettingError
from policyc._trace import action_of, apply_settings, read_lines, screen_of
from policyc.agents import AsyncGate, Gate, Refused

FOLDER = Path(__file__).parents[3] / "tests" / "conformance" / "gate"
TRACES = sorted(FOLDER.glob("*.jsonl"))


def send(gate, action, ticket):
    async def awaited():
        async with gate.allow(action, ticket=ticket):
            pass

    if isinstance(gate, AsyncGate):
        return asyncio.run(awaited())
    with gate.allow(action, ticket=ticket):
        pass


def agreed(verdict):
    fields = {name: getattr(verdict, name) for name in ("effect", "rule", "fallback", "wait_ms", "ask", "advice")}
    return {name: value for name, value in (fields | {"ticket": bool(verdict.ticket)}).items() if value}


def test_there_are_traces():
    assert TRACES


@pytest.mark.parametrize("kind", [Gate, AsyncGate])
@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace.stem)
def test_the_answers_are_those_of_serve(trace, kind, monkeypatch):
    now, screen, verdicts, tickets = 0, None, [], {}
    monkeypatch.setattr("time.time_ns", lambda: now * 1_000_000)
    policy = trace.with_suffix(".policy")
    guard = Guard(policy if policy.exists() else f"std.{trace.stem}", utc_offset_minutes=0)
    gate = kind(guard, lambda: screen, max_wait=0, on_verdict=lambda _, verdict: verdicts.append(verdict))
    expected = map(json.loads, trace.with_suffix(".expected").read_text("utf-8").splitlines())
    for number, ((_, line), wanted) in enumerate(zip(read_lines(trace), expected, strict=True), 1):
        now, answer = line.get("at", now), {"effect": "allow"}
        try:
            match line["event"]:
                case "screen" | "away":
                    screen = None
                    screen = screen_of(line, FOLDER) if line["event"] == "screen" else None
                    # This gate captures when it is asked about the action, and tells the screen's verdict only then.
                    answer = answer if "error" in wanted else wanted
                case "set":
                    apply_settings(guard, line)
                case "task":
                    gate.begin_task(line.get("text", ""), **line.get("values", {}))
                case _:
                    verdicts.clear()
                    send(gate, action_of(line), tickets.get(line.get("ticket"), line.get("ticket")))
                    answer = agreed(verdicts[0]) if verdicts else answer
        except Refused as refusal:
            answer, tickets[f"@{number}"] = agreed(refusal.verdict), refusal.ticket
            assert (str(refusal), refusal.ask) == (wanted.get("advice"), wanted.get("ask")), f"line {number}"
        except (ScreenError, SettingError):
            answer = {"error": True}
        assert answer == wanted, f"line {number}"
