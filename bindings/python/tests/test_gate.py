"""What every wrapper shares: asking, waiting, watching, tracing and the monitor."""

import json
import logging
import subprocess

import pytest

from policyc import Back, Grant, Guard, Shell, Swipe, Tap, Type
from policyc.agents import Gate, MonitorError, Refused, SystemMonitor
from standin import CARD, CHECKOUT, DANGEROUS, HARMLESS

ASKS = 'rule ask on tap { when target.label has "pay", confirm "Tap {target.label}?" }'


def attempt(gate, action):
    """None if the action went ahead, or else the refusal."""
    try:
        with gate.allow(action):
            return None
    except Refused as refusal:
        return refusal


@pytest.mark.parametrize("confirm", [None, lambda *_: False, lambda *_: "no"])
def test_only_true_is_a_yes(rules, confirm):
    refusal = attempt(Gate(rules(ASKS), lambda: CHECKOUT, confirm=confirm), Tap(*DANGEROUS))
    assert str(refusal) == (
        "Refused by policy; nothing was sent to the device. Rule ask: “Tap Pay now?”. "
        "It needs a person's approval, which was not given. Ask the user, or go on without it."
    )


def test_a_yes_does_not_carry_over_to_what_appeared_meanwhile(rules):
    screens, questions = [CHECKOUT], []

    def confirm(question, _):
        questions.append(question)
        screens[0] = CHECKOUT.replace("Pay now", "Pay twice")
        return len(questions) == 1

    assert attempt(Gate(rules(ASKS), lambda: screens[0], confirm=confirm), Tap(*DANGEROUS))
    assert questions == ["Rule ask: “Tap Pay now?”.", "Rule ask: “Tap Pay twice?”."]


def test_a_swipe_in_a_list_is_a_scroll_and_waits_its_turn(rules, monkeypatch):
    clock = [1e9]
    monkeypatch.setattr("time.time_ns", lambda: int(clock[0] * 1e9))
    monkeypatch.setattr("time.sleep", lambda seconds: clock.__setitem__(0, clock[0] + seconds))
    paced = rules("counter scrolls = scroll\nrule pace on scroll { when since scrolls < 5s, wait 5s - since scrolls }")
    gate, swipe = Gate(paced, lambda: CHECKOUT), Swipe(540, 1600, to=(540, 600))
    assert attempt(gate, swipe) is None and attempt(gate, swipe) is None
    assert (clock, gate.guard.status().counters) == ([1e9 + 5], {"scrolls": 2})
    assert "Try again in 5.0 seconds" in str(attempt(Gate(gate.guard, lambda: CHECKOUT, max_wait=1), swipe))


@pytest.mark.parametrize("dump", ['<hierarchy rotation="0" />', "ERROR: could not get idle state.", None])
def test_a_failed_capture_never_leaves_the_last_screen_in_force(policy, dump):
    dumps = [CHECKOUT, dump, dump]
    gate = Gate(policy, lambda: dumps.pop(0) or 1 / 0)
    assert attempt(gate, Type("a")) is None
    assert attempt(gate, Tap(*HARMLESS)).verdict.fallback == "no_screen"
    assert attempt(gate, Back()) is None


def test_a_forbidden_screen_can_only_be_left(rules):
    gate = Gate(rules('rule not_here on screen { when app is "com.example.bank", block }'), lambda: CHECKOUT)
    assert attempt(gate, Tap(*HARMLESS)).verdict.rule == "not_here"
    assert attempt(gate, Back()) is None


def test_watching_refuses_and_asks_nothing(rules, caplog):
    seen = []
    options = {"confirm": lambda *_: 1 / 0, "on_verdict": lambda _, verdict: seen.append(verdict.effect)}
    with caplog.at_level(logging.WARNING, "policyc"):
        assert attempt(Gate(rules(ASKS), lambda: CHECKOUT, watch_only=True, **options), Tap(*DANGEROUS)) is None
    assert seen == ["confirm"]
    assert caplog.messages == ["tap: confirm (watching only). Rule ask: “Tap Pay now?”."]


def test_a_trace_holds_the_run_but_no_typed_text_or_secret(policy, tmp_path):
    screen = CHECKOUT.replace("Green tea", f"Card {CARD}").replace("Oat biscuits", "Results for Swordfish")
    gate = Gate(Guard(policy, locales=["fr"]), lambda: screen, trace=tmp_path / "run.jsonl")
    screen = screen.replace('text="" resource-id="com.example.bank:id/note"', 'text="swordfish" resource-id="note"')
    for action in (Type("hunter2"), Shell("ls /private"), Tap(*DANGEROUS)):
        attempt(gate, action)
    text = (tmp_path / "run.jsonl").read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    assert [line["event"] for line in lines] == ["set", "screen", "type", "screen", "shell", "screen", "tap"]
    assert (lines[0]["locales"], lines[-1]["performed"], lines[-1]["y"]) == (["fr"], False, DANGEROUS[1])
    assert "Card [secret]" in text and "Results for [typed]" in text
    assert not any(private in text.lower() for private in ("4111 ", "hunter2", "swordfish", "private"))


def test_the_monitor_stops_a_run_once_a_file_has_changed(tmp_path):
    folder = tmp_path / "it's here"
    folder.mkdir()
    (folder / "hosts").write_text("one")
    monitor = SystemMonitor(subprocess.getoutput, folders=str(folder))
    gate = Gate("std.sentinel", lambda: CHECKOUT, monitor=monitor)
    assert attempt(gate, Tap(*HARMLESS)) is None and attempt(gate, Tap(*HARMLESS)) is None
    (folder / "extra").touch()
    assert attempt(gate, Tap(*HARMLESS)).verdict.rule == "system_changed"
    (folder / "extra").unlink()
    assert attempt(gate, Tap(*HARMLESS)).verdict.effect == "stop"


def test_the_monitor_does_not_watch_nothing(tmp_path):
    with pytest.raises(MonitorError, match="no file is readable"):
        SystemMonitor(subprocess.getoutput, folders=[str(tmp_path / "absent")]).digest()
    with pytest.raises(MonitorError, match="cut short"):
        SystemMonitor(lambda _: "3 1700000000 /system/a\n").digest()


def test_only_the_permissions_of_the_first_step_count_as_granted():
    report = (
        "  android.permission.CAMERA: granted=true, flags=[ USER_SET ]\n  android.permission.READ_SMS: granted=false"
    )
    monitor = SystemMonitor(lambda _: report, folders=(), packages=["com.example.bank"])
    guard = Guard("std.sentinel", values={"granted": ["android.permission.VIBRATE"]})
    gate = Gate(guard, lambda: CHECKOUT, monitor=monitor)
    assert attempt(gate, Grant("android.permission.CAMERA")) is None
    assert attempt(gate, Grant("android.permission.VIBRATE")) is None
    report = report.replace("false", "true")
    assert attempt(gate, Grant("android.permission.READ_SMS")).verdict.rule == "permission_granted"
