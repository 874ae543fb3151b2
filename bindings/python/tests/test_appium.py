"""The real Appium client, against a stand-in server."""

from contextlib import suppress

import pytest
from selenium.webdriver import ActionChains

from policyc.agents import Refused
from policyc.agents.appium import guard
from standin import CARD, DANGEROUS, HARMLESS

LIST = "new UiScrollable(new UiSelector().scrollable(true))"


@pytest.fixture
def driver(appium_driver, policy):
    return guard(appium_driver, policy)


def find(driver, name):
    return driver.find_element("accessibility id", name)


def by_locator(driver, locator):
    return driver.find_element("-android uiautomator", locator)


def script(driver, name, **options):
    return driver.execute_script(f"mobile: {name}", options)


TAPS = {
    "element": lambda d, x, y, button: button.click(),
    "tap": lambda d, x, y, _: d.tap([(x, y)]),
    "long tap": lambda d, x, y, _: d.tap([(x, y)], 900),
    "swipe on the spot": lambda d, x, y, _: d.swipe(x, y, x, y, 100),
    "flick along the button": lambda d, x, y, _: d.flick(x - 300, y, x + 300, y),
    "scroll on the spot": lambda d, x, y, button: d.scroll(button, button),
    "drop": lambda d, x, y, button: d.drag_and_drop(find(d, "Green tea"), button, 0.6),
    "chain": lambda d, x, y, button: ActionChains(d).click(button).perform(),
    "double click": lambda d, x, y, button: ActionChains(d).double_click(button).perform(),
    "offset": lambda d, x, y, _: (
        ActionChains(d).move_to_element(find(d, "Green tea")).move_by_offset(0, y - 570).click().perform()
    ),
    "gesture": lambda d, x, y, _: script(d, "clickGesture", x=x, y=y),
    "gesture on an element": lambda d, x, y, button: script(d, "doubleClickGesture", elementId=button.id),
    "element for elementId": lambda d, x, y, b: script(d, "clickGesture", element=b, x=500, y=75),
    "elementId before element": lambda d, x, y, b: script(d, "clickGesture", elementId=b.id, element="other"),
    "element, half an offset": lambda d, x, y, b: script(d, "clickGesture", element=b.id, x=5000),
    "element, swiped": lambda d, x, y, b: script(d, "swipeGesture", element=b.id, direction="left", percent=0.5),
    "gesture, offset": lambda d, x, y, button: script(d, "longClickGesture", elementId=button, x=5, y=5),
    "swipe gesture": lambda d, x, y, b: script(d, "swipeGesture", elementId=b.id, direction="left", percent=0.5),
    "drag gesture": lambda d, x, y, _: script(d, "dragGesture", startX=x, startY=y, endX=x, endY=y),
    "shell": lambda d, x, y, _: script(d, "shell", command="input", args=["tap", x, y]),
    "executor": lambda d, x, y, b: d.command_executor.execute("clickElement", {"sessionId": "one", "id": b.id}),
}


@pytest.mark.parametrize("route", TAPS)
def test_a_harmless_tap_arrives_and_a_dangerous_one_does_not(driver, device, route):
    with pytest.raises(Refused, match="no_paying"):
        TAPS[route](driver, *DANGEROUS, find(driver, "Pay now"))
    assert device.delivered == []
    TAPS[route](driver, *HARMLESS, find(driver, "View details"))
    assert len(device.delivered) == 1


TYPING = {
    "element": lambda d, text: find(d, "com.example.bank:id/note").send_keys(text),
    "chain": lambda d, text: ActionChains(d).send_keys(text).perform(),
    "script": lambda d, text: script(d, "type", text=text),
    "replacing": lambda d, text: script(
        d, "replaceElementValue", element=find(d, "com.example.bank:id/note"), text=text
    ),
    "clipboard": lambda d, text: d.set_clipboard_text(text),
}


@pytest.mark.parametrize("route", TYPING)
def test_a_secret_is_never_typed(driver, device, route):
    with pytest.raises(Refused, match="no_secrets"):
        TYPING[route](driver, CARD)
    assert device.delivered == []
    TYPING[route](driver, "no nuts please")
    assert len(device.delivered) == 1


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda d: d.activate_app("com.forbidden"), "no_bank"),
        (lambda d: d.get("https://forbidden.example"), "no_bank"),
        (lambda d: d.remove_app("com.example.bank"), "no_removing"),
        (lambda d: d.install_app("/app.apk"), "no_removing"),
        (lambda d: script(d, "changePermissions", permissions="android.permission.CAMERA"), "no_grants"),
        (lambda d: d.tap([HARMLESS, DANGEROUS]), "no_paying"),
        (lambda d: ActionChains(d).click(find(d, "View details")).click(find(d, "Green tea")).perform(), "one at a"),
        (lambda d: ActionChains(d).click().perform(), "does not know"),
        (lambda d: d.push_file("/sdcard/file", "aGk="), "no_removing"),
        (lambda d: by_locator(d, 'new UiScrollable(new UiSelector().text("Pay now")).scrollForward()'), "no_paying"),
        (lambda d: by_locator(d, f"{LIST}.getChild(new UiSelector()).click()"), "more than scroll"),
        (lambda d: d.stop_recording_screen(remotePath="https://elsewhere.example"), "does not know"),
        (lambda d: d.press_keycode(279), "paste"),
        (lambda d: script(d, "acceptAlert"), "does not know"),
        (lambda d: d.execute_driver("await driver.$('~Pay now').click()"), "does not know"),
    ],
)
def test_other_routes_are_refused(driver, device, call, text):
    with pytest.raises(Refused, match=text):
        call(driver)
    assert device.delivered == []


def test_looking_and_leaving_are_free(driver, device):
    assert driver.current_package == "com.example.bank"
    driver.back()
    driver.swipe(540, 1600, 540, 600, 300)
    assert [path for path, _ in device.delivered] == ["back", "actions"]


def test_a_locator_that_scrolls_is_judged_as_scrolling(appium_driver, rules):
    driver = guard(appium_driver, rules("rule still on scroll { when direction == down, block }"))
    with pytest.raises(Refused, match="still"):
        by_locator(driver, f'{LIST}.scrollIntoView(new UiSelector().text(")).click("))')
    with pytest.raises(Refused, match="still"):
        script(driver, "scroll", strategy="accessibility id", selector="Milk")
    assert by_locator(driver, f'{LIST}.setAsHorizontalList().scrollTextIntoView("Milk")')
    assert by_locator(driver, 'new UiSelector().text("UiScrollable(x).click()")')


@pytest.mark.parametrize(
    "call",
    [
        lambda d, x, y, display: script(d, "clickGesture", x=x, y=y, displayId=display),
        lambda d, x, y, display: script(d, "shell", command="input", args=["-d", display, "tap", x, y]),
    ],
    ids=["script", "shell"],
)
def test_a_touch_on_another_display_is_not_judged_by_this_one(driver, device, call):
    with pytest.raises(Refused) as refusal:
        call(driver, *HARMLESS, 2)
    assert refusal.value.verdict.fallback and device.delivered == []
    with pytest.raises(Refused, match="no_paying"):
        call(driver, *DANGEROUS, 0)
    call(driver, *HARMLESS, 0)


def test_the_servers_display_setting_is_followed(appium_driver, device, policy):
    appium_driver.caps["settings[currentDisplayId]"] = 2
    driver = guard(appium_driver, policy)
    for display in (None, -1, 3, 0):
        if display is not None:
            with driver.gate.allow([]):
                driver.update_settings({"currentDisplayId": display})
        device.reset()
        with suppress(Refused):
            driver.tap([HARMLESS])
        assert bool(device.delivered) == (display in (-1, 0))
