"""What every wrapper shares: asking, waiting, watching, tracing and the monitor."""

import json
import logging
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from policyc import Back, Grant, Guard, Screen, Shell, Swipe, Tap, Type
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


@pytest.mark.parametrize(
    ("confirm", "cause", "advice"),
    [
        (None, "unasked", "nobody could be asked"),
        (lambda *_: None, "unasked", "nobody could be asked"),
        (lambda *_: False, "declined", "said no"),
        (lambda *_: "yes", "declined", "said no"),
    ],
)
def test_only_true_is_a_yes(rules, confirm, cause, advice):
    refusal = attempt(Gate(rules(ASKS), lambda: CHECKOUT, confirm=confirm), Tap(*DANGEROUS))
    assert str(refusal).startswith("Refused by policy; nothing was sent to the device. Rule ask: “Tap Pay now?”. ")
    assert refusal.cause == cause and advice in str(refusal)


def test_what_is_never_allowed_is_not_asked_about(policy):
    refusal = attempt(Gate(policy, lambda: CHECKOUT, confirm=lambda *_: 1 / 0), Tap(*DANGEROUS))
    assert (refusal.cause, refusal.ask, refusal.ticket) == ("forbidden", None, None)
    assert "never allowed" in str(refusal)


def test_a_refusal_can_be_made_of_a_guards_verdict(policy):
    guard = Guard(policy)
    guard.observe(CHECKOUT)
    made = Refused(Tap(*DANGEROUS), guard.check(Tap(*DANGEROUS)))
    assert str(made) == str(attempt(Gate(policy, lambda: CHECKOUT), Tap(*DANGEROUS)))


def test_refusals_and_what_they_hold_can_be_pickled(rules):
    gate = Gate(rules(ASKS), lambda: CHECKOUT)
    refusal = attempt(gate, Tap(*DANGEROUS))
    copy, bundle, screen = pickle.loads(pickle.dumps((refusal, gate.guard.bundle, gate.guard.screen)))
    assert (type(copy), str(copy), copy.action, copy.cause) == (Refused, str(refusal), refusal.action, "unasked")
    assert (copy.verdict.effect, copy.verdict.to_dict()) == ("confirm", refusal.verdict.to_dict())
    assert (bytes(bundle), screen.nodes) == (bytes(gate.guard.bundle), gate.guard.screen.nodes)


def test_without_with_the_action_is_still_checked_and_counted(rules):
    gate = Gate(rules(f"{ASKS}\ncounter taps = tap\nrule few on tap {{ when taps >= 9, block }}"), lambda: CHECKOUT)
    with pytest.raises(Refused):
        gate.allow(Tap(*DANGEROUS))
    with pytest.warns(RuntimeWarning, match="without `with`"):
        gate.allow(Tap(*HARMLESS))
    assert gate.guard.status().counters == {"taps": 1}
    assert attempt(gate, Tap(*DANGEROUS))


def test_a_decision_that_was_kept_for_later_is_made_again(policy):
    screens = [CHECKOUT]
    gate = Gate(policy, lambda: screens[0])
    kept = gate.allow(Tap(*HARMLESS))
    other = threading.Thread(target=attempt, args=(gate, Back()))
    other.start()
    other.join()
    screens[0] = CHECKOUT.replace("View details", "Pay more")
    with pytest.raises(Refused), kept:
        pass


def test_threads_take_turns(rules):
    gate, inside, seen = Gate(rules(ASKS), lambda: CHECKOUT), [], []

    def tap():
        with gate.allow(Tap(*HARMLESS)):
            inside.append(1)
            time.sleep(0.01)
            seen.append(len(inside))
            inside.pop()

    with ThreadPoolExecutor(4) as pool:
        [each.result() for each in [pool.submit(tap) for _ in range(12)]]
    assert seen == [1] * 12 and len(gate.guard.status().log) == 12


def test_watching_never_raises(rules, tmp_path):
    def fail(*_):
        raise RuntimeError

    monitor = SystemMonitor(fail)
    gate = Gate(rules(ASKS), fail, watch_only=True, on_verdict=fail, monitor=monitor, audit=tmp_path / "audit")
    (tmp_path / "audit").unlink()
    (tmp_path / "audit").mkdir()
    assert [attempt(gate, actions) for actions in (Tap(*DANGEROUS), fail, "no action")] == [None] * 3


def test_the_audit_says_who_approved(rules, tmp_path):
    replies, path = [True, False], tmp_path / "audit.jsonl"
    path.write_text('{"torn')
    gate = Gate(rules(ASKS), lambda: CHECKOUT, confirm=lambda *_: replies.pop(0), task=f"Pay by {CARD}", audit=path)
    for action in Type("hunter2"), Tap(*DANGEROUS), Tap(*DANGEROUS):
        attempt(gate, action)
    with pytest.raises(IndexError):
        attempt(gate, Tap(*DANGEROUS))
    lines = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    assert [(line["action"], line["rule"], line["sent"], line["approved_by"], line["refused"]) for line in lines] == [
        ("type", None, True, "policy", None),
        ("tap", "ask", True, "person", None),
        ("tap", "ask", False, None, "declined"),
        ("tap", "ask", False, None, "unasked"),
    ]
    told = {name: lines[1][name] for name in ("task", "bundle", "serial", "target")}
    assert told == {"task": "Pay by [secret]", "bundle": "test", "serial": 0, "target": "Pay now"}
    assert abs(lines[1]["time"] / 1000 - time.time()) < 600 and "hunter2" not in path.read_text()


def test_the_audit_survives_a_kill_in_mid_action(tmp_path):
    program = f"""
import os, policyc.agents
with policyc.agents.Gate("std.fields", lambda: None, audit={str(tmp_path / "audit")!r}).allow(policyc.Back()):
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == -9
    assert json.loads((tmp_path / "audit").read_text())["action"] == "back"


def test_an_action_that_cannot_be_audited_is_not_sent(policy, tmp_path):
    gate = Gate(policy, lambda: CHECKOUT, audit=tmp_path / "audit")
    (tmp_path / "audit").unlink()
    (tmp_path / "audit").mkdir()
    with pytest.raises(OSError):
        attempt(gate, Tap(*HARMLESS))
    assert attempt(Gate(gate.guard, lambda: CHECKOUT), Back()) is None
    assert [entry.event for entry in gate.guard.status().log] == ["back"]


def test_inputs_reach_a_trace_under_an_alias_that_still_replays(rules, tmp_path):
    policy = rules("input avoid: texts = []\nrule avoided on tap { when target.label is avoid, block }")
    guard = Guard(policy, values={"avoid": ["View details", "com.example.app"]})
    assert attempt(Gate(guard, lambda: CHECKOUT, trace=tmp_path / "run.jsonl"), Tap(*HARMLESS))
    text = (tmp_path / "run.jsonl").read_text()
    settings, screen, _ = map(json.loads, text.splitlines())
    assert settings["values"] == {"avoid": ["[inputA]", "com.example.app"]} and "View details" not in text
    replayed = Guard(policy, values=settings["values"])
    replayed.observe(screen["screen"])
    assert replayed.check(Tap(*HARMLESS)).rule == "avoided"


def test_a_redacted_dump_has_the_type_that_it_came_in(policy):
    guard, dump = Guard(policy), CHECKOUT.replace("Green tea", f"Card {CARD}")
    expected = CHECKOUT.replace("Green tea", "Card [secret]")
    assert guard.redact(dump) == expected and guard.redact(dump.encode()) == expected.encode()
    assert guard.redact(dump.encode("utf-16")).decode("utf-16") == expected
    assert guard.redact(json.loads(Screen(dump).to_json())) == json.loads(Screen(expected).to_json())


def test_a_yes_does_not_carry_over_to_what_appeared_meanwhile(rules):
    screens, questions = [CHECKOUT], []

    def confirm(question, _):
        questions.append(question)
        screens[0] = CHECKOUT.replace("Pay now", "Pay twice")
        return len(questions) == 1

    assert attempt(Gate(rules(ASKS), lambda: screens[0], confirm=confirm), Tap(*DANGEROUS))
    assert questions == ["Tap “Pay now” in com.example.bank?", "Tap “Pay twice” in com.example.bank?"]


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
