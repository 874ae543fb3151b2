"""The real uiautomator2 and adbutils, against the stand-in device."""

import base64
import threading

import adbutils
import pytest
import uiautomator2

from policyc.agents import Refused
from policyc.agents.uiautomator2 import guard
from standin import CARD, CHECKOUT, DANGEROUS, HARMLESS, SERIAL

NOTE = "com.example.bank:id/note"
ITEMS = "com.example.bank:id/items"
PAY_IN_FOCUS = 'focused="true"'.join(CHECKOUT.replace('focused="true"', 'focused="false"').rsplit('focused="false"', 1))


@pytest.fixture
def bare(device):
    return uiautomator2.connect(adbutils.AdbClient("127.0.0.1", device.port).device(SERIAL))


@pytest.fixture
def d(bare, policy):
    return guard(bare, policy)


TAPS = {
    "click": lambda d, x, y, _: d.click(x, y),
    "fractions": lambda d, x, y, _: d.click(x / 1080, y / 2400),
    "one fraction": lambda d, x, y, _: d.click(0.5, y),
    "long click": lambda d, x, y, _: d.long_click(x, y),
    "double click": lambda d, x, y, _: d.double_click(x, y, 0),
    "down and up": lambda d, x, y, _: d.touch.down(x, y).up(x, y),
    "selector": lambda d, x, y, text: d(text=text).click(),
    "selector, long": lambda d, x, y, text: d(text=text).long_click(),
    "selector, dragged": lambda d, x, y, text: d(text=text).drag_to(x + 5, y),
    "selector, scrolled": lambda d, x, y, text: d(text=text).scroll.horiz.forward(),
    "selector, given text": lambda d, x, y, text: d(text=text).set_text("hello"),
    "selector, searched": lambda d, x, y, text: d(text=text).child_by_text("More", allow_scroll_search=True),
    "two fingers": lambda d, x, y, text: d(text=text).gesture((540, 1600), (x, y), (540, 600), (x, y)),
    "xpath": lambda d, x, y, text: d.xpath(f'//*[@text="{text}"]').click(),
    "swipe on the spot": lambda d, x, y, _: d.swipe(x, y, x, y),
    "swipe along the button": lambda d, x, y, _: d.swipe(x - 300, y, x + 300, y),
    "swipe by points": lambda d, x, y, _: d.swipe_points([(x, y), (x + 2, y)]),
    "drop": lambda d, x, y, _: d.drag(540, 570, x, y),
    "raw call": lambda d, x, y, _: d.jsonrpc_call("click", [x, y]),
    "shell": lambda d, x, y, _: d.shell(f"input tap {x} {y}"),
    "shell, as a list": lambda d, x, y, _: d.shell(["input", "touchscreen", "tap", str(x), str(y)]),
    "shell swipe": lambda d, x, y, _: d.shell(f"input swipe {x} {y} {x} {y} 50"),
    "adbutils": lambda d, x, y, _: d.adb_device.click(x, y),
    "adbutils stream": lambda d, x, y, _: d.adb_device.open_shell(f"input tap {x} {y}").read_until_close(),
}


@pytest.mark.parametrize("route", TAPS)
def test_a_harmless_tap_arrives_and_a_dangerous_one_does_not(d, device, route):
    with pytest.raises(Refused, match="no_paying"):
        TAPS[route](d, *DANGEROUS, "Pay now")
    assert device.delivered == []
    TAPS[route](d, *HARMLESS, "View details")
    assert device.delivered


TYPING = {
    "send_keys": lambda d, text: d.send_keys(text),
    "send_keys, clearing": lambda d, text: d.send_keys(text, clear=True),
    "selector": lambda d, text: d(resourceId=NOTE).set_text(text),
    "clipboard": lambda d, text: d.set_clipboard(text),
    "shell": lambda d, text: d.shell(["input", "text", text.replace(" ", "%s")]),
    "adbutils": lambda d, text: d.adb_device.send_keys(text),
    "broadcast": lambda d, text: d.shell(
        f"am broadcast -a ADB_KEYBOARD_INPUT_TEXT --es text {base64.b64encode(text.encode()).decode()}"
    ),
}


@pytest.mark.parametrize("has_keyboard", [False, True])
@pytest.mark.parametrize("route", TYPING)
def test_a_secret_is_never_typed(d, device, route, has_keyboard):
    device.has_keyboard = has_keyboard
    with pytest.raises(Refused, match="no_secrets") as refusal:
        TYPING[route](d, CARD)
    assert device.delivered == []
    assert "4111" not in f"{refusal.value} {refusal.value.action!r} {refusal.value.verdict.to_dict()}"
    TYPING[route](d, "no nuts please")
    assert device.delivered


def test_send_keys_may_click_a_focused_button(d, device):
    device.screen = PAY_IN_FOCUS
    with pytest.raises(Refused, match="no_paying"):
        d.send_keys("hello")
    assert device.delivered == []


@pytest.mark.parametrize("direction", ["up", "down"])
@pytest.mark.parametrize(
    "search",
    [
        lambda items: items.scroll.to(text="Milk"),
        lambda items: items.child_by_text("Milk"),
        lambda items: items.child_by_description("Milk"),
        lambda items: items.child_by_text("Milk", allow_scroll_search=True),
    ],
)
def test_scrolling_to_an_element_scrolls_both_ways(bare, device, rules, search, direction):
    guard(bare, rules(f"rule still on scroll {{ when direction == {direction}, block }}"))
    with pytest.raises(Refused, match="still"):
        search(bare(resourceId=ITEMS))
    assert device.delivered == []


def test_a_search_that_cannot_scroll_only_looks(bare, device, rules):
    guard(bare, rules("rule still on scroll, swipe, tap { block }"))
    bare(resourceId=ITEMS).child_by_text("Milk", allow_scroll_search=False)
    bare(text="Pay now").child_by_text("Milk")
    assert [call[0] for call in device.delivered] == ["childByText"] * 2


def test_xpath_typing_stops_at_the_text(d, device):
    with pytest.raises(Refused, match="no_secrets"):
        d.xpath(f"@{NOTE}").set_text(CARD)
    assert "4111" not in str(device.delivered)


def test_a_secret_typed_key_by_key_is_stopped_at_its_last_digit(d, device):
    with pytest.raises(Refused, match="no_secrets"):
        for digit in CARD.replace(" ", ""):
            d.press(7 + int(digit))
    assert len(device.delivered) == 15


def test_a_paste_is_judged_by_the_clipboard(d, device):
    device.clipboard = CARD
    with pytest.raises(Refused, match="no_secrets"):
        d.jsonrpc.pasteClipboard()
    assert device.delivered == []


@pytest.mark.parametrize(
    "press", [lambda d: d.press("enter"), lambda d: d.press(23), lambda d: d.keyevent("space")], ids=range(3)
)
def test_a_key_presses_the_focused_button(d, device, press):
    device.screen = PAY_IN_FOCUS
    with pytest.raises(Refused, match="no_paying"):
        press(d)
    assert device.delivered == []


@pytest.mark.parametrize(
    ("call", "rule"),
    [
        (lambda d: d.app_start("com.forbidden"), "no_bank"),
        (lambda d: d.app_start("com.forbidden", ".Main"), "no_bank"),
        (lambda d: d.session("com.forbidden", attach=True), "no_bank"),
        (lambda d: d.open_url("https://forbidden.example/?a=1&b=2"), "no_bank"),
        (lambda d: d.app_uninstall("com.example.bank"), "no_removing"),
        (lambda d: d.app_clear("com.example.bank"), "no_removing"),
        (lambda d: d.app_stop("com.example.bank"), "no_removing"),
        (lambda d: d.push(b"data", "/sdcard/file"), "no_removing"),
        (lambda d: d.shell("pm grant com.example.bank android.permission.CAMERA"), "no_grants"),
    ],
)
def test_apps_files_and_permissions_are_checked(d, device, call, rule):
    with pytest.raises(Refused, match=rule):
        call(d)
    assert device.delivered == []


def test_an_app_is_not_installed(d, device, tmp_path):
    (tmp_path / "app.apk").write_bytes(b"PK")
    with pytest.raises(Refused, match="no_removing"):
        d.app_install(str(tmp_path / "app.apk"))
    assert device.delivered == []


@pytest.mark.parametrize(
    "call",
    [
        lambda d: d.jsonrpc.someNewGesture(1, 2),
        lambda d: d.jsonrpc.click(x=540, y=2235),
        lambda d: d.jsonrpc.click({"text": "Pay now"}),
        lambda d: d.touch.up(*DANGEROUS),
        lambda d: d.press(50, meta=0x1000),
        lambda d: d.shell("getprop; input tap 540 2235"),
        lambda d: d.shell("sh -c 'input tap 540 2235'"),
        lambda d: d.shell("input motionevent DOWN 540 2235"),
        lambda d: d.shell("input keyevent TAB TAB ENTER"),
        lambda d: d.adb_device.create_connection(adbutils.Network.TCP, 9008),
        lambda d: d.adb_device.forward("tcp:0", "tcp:9008"),
        lambda d: d.adb_device.adb_output("shell", "input", "tap", "540", "2235"),
        lambda d: d.adb_device.root(),
    ],
)
def test_what_is_not_understood_gets_the_fallback(d, device, call):
    with pytest.raises(Refused) as refusal:
        call(d)
    assert refusal.value.verdict.fallback == "unknown_action"
    assert device.delivered == []


def test_looking_and_leaving_are_free(d, device):
    assert d.window_size() == (1080, 2400)
    assert d.app_list_running() == ["com.example.bank"]
    assert "Pay now" in d.dump_hierarchy()
    assert d.screenshot().size == (1, 1)
    d.start_uiautomator()
    d.press("back")
    d.swipe(540, 1600, 540, 600)
    assert device.delivered == [("pressKey", "back"), ("swipe", 540, 1600, 540, 600, 55)]


def test_a_session_is_guarded_too(d, device):
    session = d.session("com.example.bank", attach=True)
    with pytest.raises(Refused, match="no_paying"):
        session.click(*DANGEROUS)
    session.click(*HARMLESS)
    assert device.delivered[1:] == [("click", *HARMLESS)]


def test_an_allowed_call_opens_nothing_for_other_threads(d, device):
    outcomes = []

    def tap():
        with pytest.raises(Refused) as refusal:
            d.click(*DANGEROUS)
        outcomes.append(refusal.value.verdict.rule)

    with d.gate.allow([]):
        thread = threading.Thread(target=tap)
        thread.start()
        thread.join()
    assert (outcomes, device.delivered) == (["no_paying"], [])


def test_the_shipped_assistant_asks_first(bare, device):
    answers = [False, True]
    guard(bare, "std.assistant", confirm=lambda question, _: "Pay now" in question and answers.pop(0))
    bare.click(*HARMLESS)
    with pytest.raises(Refused, match="approval"):
        bare.click(*DANGEROUS)
    bare.click(*DANGEROUS)
    assert device.delivered == [("click", *HARMLESS), ("click", *DANGEROUS)]
