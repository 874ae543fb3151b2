"""Open-AutoGLM's real handler. DroidBot and AndroidWorld cannot be installed, so theirs are objects of their shape."""

from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from policyc import Submit, Tap, Type
from policyc.agents import Refused, android_world, autoglm, droidbot
from standin import CARD

BUTTONS = {"View details": (40, 1900, 1040, 2050), "Pay now": (40, 2160, 1040, 2310)}


@pytest.fixture
def handler(device, policy, monkeypatch):
    module = pytest.importorskip("phone_agent.actions.handler")
    monkeypatch.setattr("time.sleep", lambda _: None)
    return autoglm.guard(module.ActionHandler("stand-in"), policy)


@pytest.mark.parametrize("name", ["Tap", "Double Tap", "Long Press", "Swipe"])
def test_autoglm_taps_in_thousandths(handler, device, name):
    def act(y):
        place = [500, y]
        return handler.execute(
            {"_metadata": "do", "action": name, "element": place, "start": place, "end": place}, 1080, 2400
        )

    refused = act(930)
    assert (refused.success, refused.should_finish, device.delivered) == (False, False, [])
    assert "That spends money" in refused.message
    assert act(820).success
    assert "540 1967" in device.delivered[0] or "540 1968" in device.delivered[0]


def test_autoglm_types_no_secret_and_finishes(handler, device):
    assert "no_secrets" in handler.execute({"_metadata": "do", "action": "Type", "text": CARD}, 1080, 2400).message
    assert "does not know" in handler.execute({"_metadata": "do", "action": "Tap"}, 1080, 2400).message
    assert handler.execute({"_metadata": "finish", "message": "done"}, 1080, 2400).should_finish
    assert device.delivered == []


def view(number, text, bounds, **more):
    corners = [list(bounds[:2]), list(bounds[2:])]
    common = {"package": "com.shop", "visible": True, "enabled": True, "parent": 0, "children": []}
    return common | {"temp_id": number, "text": text, "bounds": corners} | more


def test_droidbot_events(policy):
    views = [view(0, None, (0, 0, 1080, 2400), parent=-1, children=[1, 2])]
    views += [view(number, *button, clickable=True) for number, button in enumerate(BUTTONS.items(), 1)]
    sent, state = [], SimpleNamespace(views=views, foreground_activity="com.shop/.Cart")
    device = droidbot.guard(SimpleNamespace(send_event=sent.append, get_current_state=lambda: state), policy)
    for fields, reason in [
        ({"event_type": "touch", "x": None, "y": None, "view": views[2]}, "no_paying"),
        ({"event_type": "long_touch", "x": 540, "y": 2235, "view": None}, "no_paying"),
        ({"event_type": "set_text", "view": views[1], "text": CARD}, "no_secrets"),
        ({"event_type": "intent", "intent": "am start com.forbidden/.Main"}, "no_bank"),
        ({"event_type": "spawn"}, "does not know"),
    ]:
        with pytest.raises(Refused, match=reason):
            device.send_event(SimpleNamespace(**fields))
    harmless = SimpleNamespace(event_type="touch", x=None, y=None, view=views[1])
    device.send_event(harmless)
    assert sent == [harmless]


@dataclass
class Element:
    text: str
    bbox_pixels: object
    is_clickable: bool = True
    is_enabled: bool = True
    package_name: str = "com.shop"
    hint_text: str | None = None


def test_android_world_actions(policy):
    edges = ("x_min", "y_min", "x_max", "y_max")
    elements = [Element(text, SimpleNamespace(**dict(zip(edges, box, strict=True)))) for text, box in BUTTONS.items()]
    sent, state = [], SimpleNamespace(ui_elements=elements)
    env = SimpleNamespace(execute_action=sent.append, get_state=lambda **_: state, logical_screen_size=(1080, 2400))
    android_world.guard(env, policy)
    for fields in [
        {"action_type": "click", "index": 1},
        {"action_type": "long_press", "x": 540, "y": 2235},
        {"action_type": "input_text", "index": 1, "text": "hello"},
    ]:
        with pytest.raises(Refused, match="no_paying"):
            env.execute_action(SimpleNamespace(**fields))
    env.execute_action({"action_type": "click", "index": 0})
    assert len(sent) == 1
    typing = android_world.to_actions({"action_type": "input_text", "index": 0, "text": "a"}, elements)
    assert typing == [Tap(540, 1975), Type("a", 540, 1975), Submit(540, 1975)]
