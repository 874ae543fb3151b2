"""A present-day DroidBot cannot be installed, so these are objects of its shape, and a loop like its own."""

import itertools
import sys
from types import SimpleNamespace

import pytest

from policyc import Unknown
from policyc.agents import Refused, droidbot
from standin import CARD, DANGEROUS, HARMLESS

BUTTONS = {"View details": (40, 1900, 1040, 2050), "Pay now": (40, 2160, 1040, 2310)}


class InputInterruptedException(Exception):
    pass


def view(number, text, bounds, **more):
    corners = [list(bounds[:2]), list(bounds[2:])]
    common = {"package": "com.shop", "visible": True, "enabled": True, "parent": 0, "children": []}
    return common | {"temp_id": number, "text": text, "bounds": corners} | more


VIEWS = [view(0, None, (0, 0, 1080, 2400), parent=-1, children=[1, 2])]
VIEWS += [view(number, *button, clickable=True) for number, button in enumerate(BUTTONS.items(), 1)]


def guarded(policy, sent):
    state = SimpleNamespace(views=VIEWS, foreground_activity="com.shop/.Cart")
    return droidbot.guard(SimpleNamespace(send_event=sent.append, get_current_state=lambda: state), policy)


def test_droidbot_events(policy):
    sent = []
    device = guarded(policy, sent)
    for fields, reason in [
        ({"event_type": "touch", "x": None, "y": None, "view": VIEWS[2]}, "no_paying"),
        ({"event_type": "long_touch", "x": 540, "y": 2235, "view": None}, "no_paying"),
        ({"event_type": "set_text", "view": VIEWS[1], "text": CARD}, "no_secrets"),
        ({"event_type": "intent", "intent": "am start com.forbidden/.Main"}, "no_bank"),
        ({"event_type": "spawn"}, "does not know"),
    ]:
        with pytest.raises(Refused, match=reason):
            device.send_event(SimpleNamespace(**fields))
    harmless = SimpleNamespace(event_type="touch", x=None, y=None, view=VIEWS[1])
    device.send_event(harmless)
    assert sent == [harmless]


def touch(x, y):
    return SimpleNamespace(event_type="touch", x=x, y=y, view=None)


def explore(device, events, count):
    """How many events it takes until `count` have been counted, or the run is interrupted."""
    for tries, event in enumerate(itertools.islice(events, 100), 1):
        try:
            device.send_event(event)
        except InputInterruptedException:
            return tries
        except Exception:
            continue
        if (count := count - 1) == 0:
            return tries
    return None


def test_refused_events_come_to_count(policy):
    sent = []
    assert explore(guarded(policy, sent), itertools.repeat(touch(*DANGEROUS)), 5) == 6
    assert explore(guarded(policy, sent), (touch(x, DANGEROUS[1]) for x in itertools.count(100)), 5) == 13
    assert sent == []
    assert explore(guarded(policy, sent), itertools.cycle([touch(*DANGEROUS), touch(*HARMLESS)]), 5) == 10
    assert sent == [touch(*HARMLESS)] * 5


def test_a_stop_ends_the_run(rules, monkeypatch):
    module = SimpleNamespace(InputInterruptedException=InputInterruptedException)
    monkeypatch.setitem(sys.modules, "droidbot.input_policy", module)
    device = guarded(rules("rule enough on tap { stop }"), [])
    assert explore(device, itertools.repeat(touch(*HARMLESS)), 5) == 1
    with pytest.raises(Refused, match="enough"):
        device.send_event(touch(*HARMLESS))


def test_every_kind_of_event_is_classified():
    fields = {"x": 1, "y": 1, "start_x": 1, "start_y": 1, "end_x": 9, "end_y": 9, "text": "a", "direction": "UP"}
    fields |= {"name": "BACK", "intent": "am force-stop com.shop"}
    acting = "touch long_touch select unselect set_text swipe scroll key intent kill_app"
    for kind in acting.split():
        actions = droidbot.to_actions({"event_type": kind, **fields})
        assert actions and not any(isinstance(action, Unknown) for action in actions), kind
    assert droidbot.to_actions({"event_type": "manual"}) == droidbot.to_actions({"event_type": "exit"}) == []
