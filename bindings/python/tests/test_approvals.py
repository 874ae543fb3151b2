"""A yes that comes later, and the tasks that a yes belongs to."""

import json
import random
from concurrent.futures import ProcessPoolExecutor

import pytest

from policyc import Guard, LongPress, Screen, SettingError, Tap, Type
from policyc.agents import Gate, Refused
from standin import CHECKOUT, DANGEROUS, HARMLESS

ASKS = 'rule ask on tap { when target.label has "pay", confirm }'
CAREFUL = "input careful = false\nsetting strict = false\nrule ask on tap { when careful or strict, confirm }"


def attempt(gate, action, ticket=None):
    """None if the action went ahead, or else the refusal."""
    try:
        with gate.allow(action, ticket=ticket):
            return None
    except Refused as refusal:
        return refusal


def attempt_from(state, bundle, screen, action, ticket):
    guard = Guard(bundle)
    guard.restore(state)
    return attempt(Gate(guard, lambda: screen), action, ticket), guard.save()


def test_a_ticket_lifts_its_own_action_once_whichever_process_has_the_run(rules):
    bundle, choose = rules(ASKS), random.Random(3).choice
    screens = [CHECKOUT, CHECKOUT, CHECKOUT, CHECKOUT.replace("Green tea", "Gold bar")]
    actions = [Tap(*DANGEROUS), Tap(*DANGEROUS), Tap(*DANGEROUS), LongPress(*DANGEROUS), Tap(*HARMLESS)]
    state, sent, lifted, tickets = Guard(bundle).save(), 0, 0, [(None, None)]
    with ProcessPoolExecutor(2) as pool:
        for _ in range(120):
            screen, action, (ticket, given_for) = choose(screens), choose(actions), choose(tickets[-2:])
            refusal, state = pool.submit(attempt_from, state, bundle, screen, action, ticket).result()
            fits = given_for == (screen, action, sent)
            assert (refusal is None) == (fits or action.point == HARMLESS)
            if refusal is not None:
                assert refusal.ticket not in str(refusal) + repr(refusal) + repr(refusal.verdict) + refusal.ask
                tickets.append((refusal.ticket, (screen, action, sent)))
            sent, lifted = sent + (refusal is None), lifted + fits
    assert lifted >= 10


def test_a_guards_ticket_is_the_gates_and_no_other_guards(rules):
    guard, stranger = Guard(rules(ASKS)), Guard(rules(ASKS))
    guard.observe(CHECKOUT)
    stranger.observe(CHECKOUT)
    ticket = guard.check(Tap(*DANGEROUS)).ticket
    assert [each.check(Tap(*DANGEROUS), ticket=ticket).effect for each in (guard, stranger)] == ["allow", "confirm"]
    assert guard.check(Tap(*DANGEROUS), ticket=7).effect == "confirm"
    assert attempt(Gate(guard, lambda: CHECKOUT), Tap(*DANGEROUS), ticket) is None


def test_a_yes_outlasts_a_countdown_but_not_another_sum(rules):
    def is_sent(before, after):
        shown, replies = [before], [False, True]

        def confirm(*_):
            shown[0] = after
            return replies.pop()

        gate = Gate(rules(ASKS), lambda: CHECKOUT.replace("Green tea", shown[0]), confirm=confirm)
        return attempt(gate, Tap(*DANGEROUS)) is None

    assert is_sent("Ends in 04:59", "Ends in 04:52") and not is_sent("$240.00", "$9,240.00")


def test_no_file_holds_a_ticket(rules, tmp_path):
    gate = Gate(rules(ASKS), lambda: CHECKOUT, trace=tmp_path / "trace", audit=tmp_path / "audit")
    ticket = attempt(gate, Tap(*DANGEROUS)).ticket
    assert attempt(gate, Tap(*DANGEROUS), ticket) is None
    audit = (tmp_path / "audit").read_text()
    assert ticket not in audit + (tmp_path / "trace").read_text()
    assert json.loads(audit.splitlines()[1])["approved_by"] == "ticket"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"careful": "very"}, "`careful`.*`true`"),
        ({"careful": 0.5}, "`careful`.*`true`"),
        ({"careful": None}, "`careful`.*`true`"),
        ({"carful": True}, "`carful`"),
        ({"strict": True}, "`strict`.*setting"),
    ],
)
def test_a_bad_value_is_named_and_ends_the_last_task(rules, values, message):
    gate = Gate(rules(CAREFUL), lambda: CHECKOUT)
    gate.begin_task("Look around", careful=False)
    assert attempt(gate, Tap(*HARMLESS)) is None
    with pytest.raises(SettingError, match=message):
        gate.begin_task("Buy tea", **values)
    assert (attempt(gate, Tap(*HARMLESS)).verdict.fallback, gate.task) == ("unknown_task", "")
    gate.begin_task("Buy tea")
    assert attempt(gate, Tap(*HARMLESS)) is None


def test_a_tasks_inputs_end_with_it_and_are_traced(rules, tmp_path):
    gate = Gate(rules(CAREFUL), lambda: CHECKOUT, trace=tmp_path / "trace")
    gate.begin_task("Buy tea", careful=True)
    assert attempt(gate, Tap(*HARMLESS))
    gate.begin_task("Look around")
    assert attempt(gate, Tap(*HARMLESS)) is None
    lines = map(json.loads, (tmp_path / "trace").read_text().splitlines())
    assert [line["values"] for line in lines if line["event"] == "task"] == [{"careful": True}, {}]


def test_what_the_guard_cannot_see_gets_the_fallback(policy):
    assert (
        attempt(Gate(policy, lambda: Screen(CHECKOUT, partial=True)), Tap(*HARMLESS)).verdict.fallback
        == "partial_screen"
    )
    gate = Gate(policy, lambda: CHECKOUT)
    assert attempt(gate, Tap(*HARMLESS).on_display(2)).verdict.fallback == "outside_windows"
    assert attempt(gate, Type("a").on_display(0)) is None


def test_a_scans_points_hit_their_controls(policy):
    guard = Guard(policy)
    guard.observe(CHECKOUT)
    controls = guard.scan().controls
    assert controls and all(guard.check(Tap(*each.point)).target.node == each.node for each in controls)


def test_sums_go_in_as_text_and_come_back_as_json(rules):
    limit = "input most: money = nothing\nexport let twice = most + most\nexport let unseen = amount(false)"
    guard = Guard(rules(f"{limit}\ncounter spent = tap sum most\nrule few on tap {{ when spent > most, block }}"))
    guard.observe(CHECKOUT)
    guard.begin_task(most="19.99 USD")
    twice = guard.values()["twice"]
    assert guard.values() == {"twice": {"amount": "39.98", "currency": "USD"}, "unseen": None}
    guard.begin_task(most=twice)
    guard.record(Tap(*HARMLESS))
    assert guard.status().sums == {"spent": twice}
    for bad in "lots", 19.99, 20:
        with pytest.raises(SettingError, match=r'`most`.*`"[\d.]+ [A-Z]{3}"`'):
            guard.begin_task(most=bad)
