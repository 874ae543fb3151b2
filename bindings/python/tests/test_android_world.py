"""AndroidWorld cannot be installed, so these are objects of its shape. The forests are `android-env`'s real ones."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from policyc import Scroll, Submit, Swipe, Tap, Type, Unknown
from policyc.agents import Refused, android_world

BUTTONS = {"View details": (40, 1900, 1040, 2050), "Pay now": (40, 2160, 1040, 2310)}
DISPLAY = (1080, 2400)
WHOLE = (0, 0, *DISPLAY)


@dataclass
class Element:
    text: str
    bbox_pixels: object
    is_clickable: bool = True
    is_enabled: bool = True
    package_name: str = "com.shop"
    hint_text: str | None = None


def test_android_world_actions(policy):
    elements = [element(*button) for button in BUTTONS.items()]
    env = android_world.guard(environment(elements), policy)
    for fields in [
        {"action_type": "click", "index": 1},
        {"action_type": "long_press", "x": 540, "y": 2235},
        {"action_type": "input_text", "index": 1, "text": "hello"},
    ]:
        with pytest.raises(Refused, match="no_paying"):
            env.execute_action(SimpleNamespace(**fields))
    env.execute_action({"action_type": "click", "index": 0})
    assert len(env.sent) == 1
    typing = android_world.to_actions({"action_type": "input_text", "index": 0, "text": "a"}, elements)
    assert typing == [Tap(540, 1975), Type("a", 540, 1975), Submit(540, 1975)]


def element(text, box):
    return Element(text, SimpleNamespace(**dict(zip(("x_min", "y_min", "x_max", "y_max"), box, strict=True))))


def environment(elements, forest=None):
    state, sent = SimpleNamespace(ui_elements=elements, forest=forest), []
    parts = {"get_state": lambda **_: state, "logical_screen_size": DISPLAY, "controller": object()}
    return SimpleNamespace(execute_action=sent.append, sent=sent, **parts)


def node(number, box, package="com.shop", **more):
    edges = dict(zip(("left", "top", "right", "bottom"), box, strict=True))
    shown = {"is_visible_to_user": True, "is_enabled": True}
    return {"unique_id": number, "bounds_in_screen": edges, "package_name": package, **shown, **more}


def forest(*windows):
    messages = pytest.importorskip("android_env.proto.a11y.android_accessibility_forest_pb2")
    return messages.AndroidAccessibilityForest(windows=windows)


def window(*nodes, **more):
    return {"tree": {"nodes": nodes}, "window_type": "TYPE_APPLICATION", **more}


# The row takes the tap, and only its child says what it does.
SHOP = window(
    node(2, (60, 2180, 300, 2290), text="Pay now"),
    node(0, WHOLE, child_ids=[1, 3]),
    node(1, BUTTONS["Pay now"], is_clickable=True, child_ids=[2]),
    node(3, (40, 300, 1040, 420), is_editable=True, is_password=True, is_focused=True),
    layer=1,
)
LEAVES = [element("Pay now", (60, 2180, 300, 2290))]


def test_the_whole_tree_is_judged(policy):
    status_bar = window(node(0, (0, 0, 1080, 80), "com.android.systemui"), layer=2, window_type="TYPE_SYSTEM")
    elsewhere = window(node(0, WHOLE, "com.maps", is_clickable=True), layer=3, display_id=2)
    env = android_world.guard(environment(LEAVES, forest(elsewhere, status_bar, SHOP)), policy)
    for place in ({"x": 900, "y": 2235}, {"index": 0}):
        with pytest.raises(Refused, match="no_paying"):
            env.execute_action({"action_type": "click", **place})
    screen = env.gate.guard.screen
    assert screen.app == "com.shop" and any("password" in node.flags for node in screen.nodes)
    env.execute_action({"action_type": "click", "x": 900, "y": 1000})
    assert len(env.sent) == 1


def test_an_empty_forest_leaves_the_flat_list(policy):
    env = android_world.guard(environment(LEAVES, forest()), policy)
    with pytest.raises(Refused, match="no_paying"):
        env.execute_action({"action_type": "click", "index": 0})


@pytest.mark.parametrize("children", [[9], [1]], ids=["lost", "circular"])
def test_a_forest_that_lost_nodes_is_partial(policy, children):
    broken = window(node(0, WHOLE, child_ids=[1]), node(1, WHOLE, text="Hello", child_ids=children))
    env = android_world.guard(environment(LEAVES, forest(broken)), policy)
    with pytest.raises(Refused) as refusal:
        env.execute_action({"action_type": "click", "x": 900, "y": 1000})
    assert refusal.value.verdict.fallback == "partial_screen"


@pytest.mark.parametrize(
    ("kind", "direction", "index", "expected"),
    [
        ("swipe", "down", None, [Swipe(540, 0, to=(540, 2399))]),
        ("swipe", "up", 1, [Swipe(540, 2399, to=(540, 0))]),
        ("swipe", "left", 99, [Swipe(0, 1200, to=(1079, 1200))]),
        ("swipe", "right", None, [Swipe(1079, 1200, to=(0, 1200))]),
        ("scroll", "down", None, [Swipe(540, 1200, to=(540, 0)), Scroll("down", 540, 1200)]),
        ("scroll", "left", 0, [Swipe(540, 1200, to=(1080, 1200)), Scroll("left", 540, 1200)]),
        ("scroll", "up", 1, [Swipe(540, 2200, to=(540, 2400)), Scroll("up", 540, 2200)]),
    ],
)
def test_swipes_start_where_the_environment_starts_them(kind, direction, index, expected):
    elements = [*LEAVES, element("List", (0, 2000, 1080, 3000))]
    action = {"action_type": kind, "direction": direction, "index": index}
    assert android_world.to_actions(action, elements, DISPLAY) == expected


def test_every_type_of_action_is_classified():
    fields = {"index": 0, "text": "a", "direction": "up", "app_name": "Clock"}
    acting = "click double_tap long_press scroll swipe input_text keyboard_enter navigate_home navigate_back open_app"
    for kind in [*acting.split(), "answer", "wait", "status", "unknown"]:
        actions = android_world.to_actions({"action_type": kind, **fields}, LEAVES, DISPLAY)
        assert bool(actions) == (kind not in ("wait", "status")), kind
        assert any(isinstance(action, Unknown) for action in actions) == (kind == "unknown"), kind


def test_seeact_is_judged_by_its_own_list_of_elements(policy, monkeypatch):
    sent = []
    actuation = SimpleNamespace(execute_adb_action=lambda action, elements, screen_size, env: sent.append(env))
    monkeypatch.setitem(sys.modules, "android_world.env", SimpleNamespace(actuation=actuation))
    elements = [element(*button) for button in BUTTONS.items()]
    envs = [android_world.guard(environment(elements), policy) for _ in range(2)]
    first = {"action_type": "click", "index": 0}
    for env in envs:
        with pytest.raises(Refused, match="no_paying"):
            actuation.execute_adb_action(first, elements[1:], DISPLAY, env=env.controller)
    actuation.execute_adb_action(first, elements, DISPLAY, envs[0].controller)
    actuation.execute_adb_action(first, elements[1:], DISPLAY, "an environment that nobody guards")
    assert sent == [envs[0].controller, "an environment that nobody guards"]
