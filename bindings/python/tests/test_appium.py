"""The real Appium client, against a stand-in server."""

import pytest
from appium import webdriver
from appium.options.android import UiAutomator2Options
from selenium.webdriver import ActionChains

from policyc.agents import Refused
from policyc.agents.appium import guard
from standin import CARD, DANGEROUS, HARMLESS, appium_server


@pytest.fixture
def driver(device, policy):
    server = appium_server.start(device)
    driver = webdriver.Remote(f"http://127.0.0.1:{server.server_address[1]}", options=UiAutomator2Options())
    yield guard(driver, policy)
    driver.quit()
    server.shutdown()
    server.server_close()


def find(driver, name):
    return driver.find_element("accessibility id", name)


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
