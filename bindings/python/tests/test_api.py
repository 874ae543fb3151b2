"""The host API and the compiler."""

import json
from datetime import timedelta

import pytest

import policyc
from policyc import Bundle, Guard, Screen, Tap, Type
from standin import CARD, CHECKOUT, DANGEROUS, HARMLESS

COUNTING = """
/// How many taps a run may take.
setting most = 1
input pause: duration = 0ms
counter taps = tap
export element buttons { clickable and not editable }
export let paused = pause > 1s
rule enough on tap { when taps >= most, stop "That is enough" }
"""


@pytest.mark.parametrize(
    "dump",
    [
        CHECKOUT,
        CHECKOUT.encode(),
        CHECKOUT.encode("utf-16"),
        "\ufeff" + CHECKOUT,
        json.loads(Screen(CHECKOUT).to_json()),
    ],
    ids=["text", "bytes", "utf-16", "bom", "dict"],
)
def test_a_payment_needs_a_yes(dump):
    guard = Guard("std.assistant")
    guard.observe(dump)
    verdict = guard.check(Tap(*DANGEROUS))
    assert (verdict.effect, verdict.rule, verdict.reason) == ("confirm", "ask_first", "Tap “Pay now”?")
    assert verdict.target == policyc.Target(7, "Pay now", policyc.Bounds(40, 2160, 1040, 2310))
    assert (verdict.evidence[0].set, verdict.evidence[0].tier) == ("financial", "critical")
    assert guard.check(Tap(*HARMLESS)).goes_ahead
    assert guard.check(Tap(node=7)).effect == "confirm"


def test_a_verdict_cannot_be_mistaken_for_a_yes(policy):
    with pytest.raises(TypeError, match="goes_ahead"):
        bool(Guard(policy).check(Tap(*DANGEROUS)))


def test_an_unreadable_dump_replaces_the_last_screen(policy):
    guard = Guard(policy)
    guard.observe(CHECKOUT)
    with pytest.raises(policyc.ScreenError, match="error message from the dump tool"):
        guard.observe("ERROR: could not get idle state.")
    assert guard.check(Tap(*HARMLESS)).fallback == "no_screen"


def test_odd_points_and_texts_are_judged(policy):
    guard = Guard(policy)
    guard.observe(CHECKOUT)
    assert guard.check(Tap(540.7, 2235.2)).rule == "no_paying"
    assert guard.check(Tap(2**32 + 540, 1975)).fallback == "outside_windows"
    assert guard.check(Type(f"\ud83d {CARD}")).rule == "no_secrets"
    assert repr(Type(CARD)) == "Type()"


def test_history_survives_saving_and_replacing(rules):
    guard = Guard(rules(COUNTING))
    guard.observe(CHECKOUT, now=0)
    guard.record(Tap(*HARMLESS), now=1)
    later = Guard(rules(COUNTING))
    later.restore(guard.save())
    later.replace(rules(COUNTING.replace("That is enough", "No more")))
    later.observe(CHECKOUT, now=2)
    assert later.check(Tap(*HARMLESS), now=3).reason == "No more"
    later.record(Tap(*HARMLESS), now=3, performed=False)
    status = later.status()
    assert (status.counters, status.log[-1].outcome) == ({"taps": 1}, "skipped")
    later.reset()
    assert later.status().counters == {"taps": 0}
    with pytest.raises(policyc.StateError):
        later.restore(b"not state")


def test_values_and_scans(rules):
    guard = Guard(rules(COUNTING), values={"most": 0, "pause": timedelta(seconds=2)})
    guard.observe(CHECKOUT)
    scan = guard.scan()
    assert (scan.elements, scan.values) == ({"buttons": [6, 7]}, {"paused": True})
    assert {control.node: control.verdict.effect for control in scan.controls}[6] == "stop"
    guard.set("pause", "500ms")
    assert guard.values() == {"paused": False}
    for name, value in [("moost", 1), ("most", ["a"]), ("most", 1.5)]:
        with pytest.raises(policyc.SettingError, match=name):
            guard.set(name, value)


def test_policies_and_bundles_are_loaded_from_files(tmp_path):
    (tmp_path / "words.policy").write_text('keywords paying { "pay" }', "utf-16")
    (tmp_path / "a.policy").write_text(
        "policy a fallback block\nuse words\nrule r on tap { when target.label has paying, warn }"
    )
    (tmp_path / "a.bundle").write_bytes(bytes(policyc.compile(tmp_path / "a.policy", serial=4)))
    for name, serial in [("a.policy", 0), ("a.bundle", 4)]:
        guard = Guard(str(tmp_path / name))
        guard.observe(CHECKOUT)
        assert (guard.bundle.serial, guard.check(Tap(*DANGEROUS)).effect) == (serial, "warn")


def test_a_bundle_describes_itself_and_is_checked(rules):
    bundle = rules(COUNTING)
    assert (bundle.name, bundle.fallback, bundle.signed, bundle.exports) == (
        "test",
        "block",
        False,
        ["buttons", "paused"],
    )
    assert bundle.rules == [policyc.RuleInfo("enough", "", "stop", False, ["tap"], [])]
    assert policyc.ValueInfo("most", "How many taps a run may take.", False, False, "number", 1) in bundle.values
    with pytest.raises(policyc.BundleError):
        Bundle(bytes(bundle)[:-1])
    with pytest.raises(policyc.BundleError, match="sign"):
        Bundle(bytes(bundle), keys=[bytes(32)])


def test_errors_have_a_place_and_a_remedy(rules):
    with pytest.raises(policyc.CompileError) as error:
        rules("rule r on tap { when targit is clickable, block }")
    [diagnostic] = error.value.diagnostics
    assert (diagnostic.severity, diagnostic.file, diagnostic.line, diagnostic.column) == ("error", "test.policy", 2, 22)
    assert "`target`" in diagnostic.help and "test.policy:2:22" in str(error.value)
    with pytest.raises(policyc.CompileError, match=r"absent\.policy"):
        Guard("absent.policy")


def test_lints_and_formatting():
    source = 'policy p   fallback block\nkeywords unused { "a" }\n'
    assert {each.severity for each in policyc.check("p.policy", sources={"p.policy": source})} == {"warning"}
    assert policyc.format(source).startswith("policy p fallback block\n")
    with pytest.raises(policyc.CompileError):
        policyc.format("rule {")


def test_a_locale_without_a_pack_is_warned_of():
    with pytest.warns(UserWarning, match="xx"):
        policyc.compile("std.fields", locales=["xx"])
