"""The traces that every host must answer alike."""

import json
from pathlib import Path

import pytest

from policyc import Guard
from policyc._trace import action_of, apply_settings, read_lines, screen_of

FOLDER = Path(__file__).parents[3] / "tests" / "conformance"
TRACES = sorted(FOLDER.glob("*.jsonl"))


def replay(guard, trace):
    """A verdict for each line, or None where a line asks for none."""
    now = 0
    for _, line in read_lines(trace):
        now, verdict = line.get("at", now), None
        match line["event"]:
            case "set":
                apply_settings(guard, line)
            case "task":
                guard.begin_task(line.get("values"))
            case "away":
                guard.away(now)
            case "reset":
                guard.reset()
            case "screen":
                verdict = guard.observe(screen_of(line, trace.parent), now)
            case _:
                action, scores = action_of(line), line.get("judge")
                verdict = guard.check(action, now, scores=scores, ticket=line.get("ticket"))
                guard.record(action, now, performed=line.get("performed", True), scores=scores)
        yield verdict


def test_there_are_traces():
    assert TRACES


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace.stem)
def test_the_verdicts_are_the_commands(trace):
    policy = trace.with_suffix(".policy")
    guard = Guard(policy if policy.exists() else f"std.{trace.stem}", utc_offset_minutes=0, salt=bytes(32))
    expected = map(json.loads, trace.with_suffix(".expected").read_text("utf-8").splitlines())
    for number, (verdict, wanted) in enumerate(zip(replay(guard, trace), expected, strict=True), 1):
        if verdict is None:
            assert wanted["effect"] == "allow"
            continue
        assert verdict.to_dict() == wanted, f"line {number}"
        for name in ("effect", "rule", "reason", "fallback", "wait_ms", "recheck_ms", "confidence"):
            assert getattr(verdict, name) == wanted[name]
        for name in ("fired", "excused", "tags", "reviews", "screens", "evidence"):
            assert len(getattr(verdict, name)) == len(wanted[name])
