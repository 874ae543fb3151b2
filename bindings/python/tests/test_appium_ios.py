"""The real Appium client, against a stand-in for the XCUITest driver."""

import os
import re
from pathlib import Path

import pytest
from appium import webdriver
from appium.options.ios import XCUITestOptions
from selenium.webdriver import ActionChains

from policyc.agents import Refused
from policyc.agents.appium import guard
from standin import CARD, appium_server
from standin.iphone import BASKET, DANGEROUS, HARMLESS, PLAIN_VIEW, with_alert

DRIVER = os.environ.get("XCUITEST_DRIVER")


@pytest.fixture
def connect(device):
    device.iphone = BASKET
    server = appium_server.start(device)
    url = f"http://127.0.0.1:{server.server_address[1]}"
    yield lambda **given: webdriver.Remote(url, options=XCUITestOptions().load_capabilities(given))
    server.shutdown()
    server.server_close()


@pytest.fixture
def driver(connect, policy):
    return guard(connect(), policy)


def find(driver, name):
    return driver.find_element("accessibility id", name)


def script(driver, name, /, **options):
    return driver.execute_script(f"mobile: {name}", options)


TAPS = {
    "element": lambda d, x, y, button: button.click(),
    "typing into a button": lambda d, x, y, button: button.send_keys("a"),
    "tap": lambda d, x, y, _: d.tap([(x, y)]),
    "chain": lambda d, x, y, button: ActionChains(d).click(button).perform(),
    "script": lambda d, x, y, _: script(d, "tap", x=x, y=y),
    "offset": lambda d, x, y, button: script(d, "tap", elementId=button, x=5, y=5),
    "offset from another": lambda d, x, y, _: script(d, "tap", element=find(d, "note").id, x=5, y=y - 520),
    "double tap": lambda d, x, y, button: script(d, "doubleTap", elementId=button.id),
    "hold": lambda d, x, y, _: script(d, "touchAndHold", x=x, y=y, duration=1),
    "drag on the spot": lambda d, x, y, _: script(
        d, "dragFromToForDuration", fromX=x, fromY=y, toX=x, toY=y, duration=1
    ),
}


@pytest.mark.parametrize("route", TAPS)
def test_a_harmless_tap_arrives_and_a_dangerous_one_does_not(driver, device, route):
    with pytest.raises(Refused, match="no_paying"):
        TAPS[route](driver, *DANGEROUS, find(driver, "Pay now"))
    assert device.delivered == []
    TAPS[route](driver, *HARMLESS, find(driver, "View details"))
    assert len(device.delivered) == 1


@pytest.mark.parametrize(
    ("rule", "act"),
    [
        ("no_paying", lambda d: d.tap([PLAIN_VIEW])),
        ("no_secrets", lambda d: find(d, "note").send_keys(CARD)),
        ("no_secrets", lambda d: d.set_clipboard_text(CARD)),
        ("no_bank", lambda d: d.activate_app("com.example.forbidden")),
        ("no_bank", lambda d: d.get("https://forbidden.example")),
        ("no_removing", lambda d: d.remove_app("com.example.shop")),
        ("no_grants", lambda d: script(d, "setPermission", bundleId="a", access={"camera": "yes"})),
    ],
)
def test_what_a_rule_forbids_is_not_sent(driver, device, rule, act):
    with pytest.raises(Refused, match=rule):
        act(driver)
    assert device.delivered == []


def test_back_is_a_tap_on_the_first_button_of_the_bar(driver, device):
    driver.back()
    device.iphone = BASKET.replace('label="Shop" x="0" y="50"', 'label="Pay" x="0" y="50"')
    with pytest.raises(Refused, match="no_paying"):
        driver.back()
    assert len(device.delivered) == 1


def test_answering_an_alert_may_tap_any_of_its_buttons(driver, device):
    device.iphone, device.alert = with_alert("Cancel", "Pay"), "Sure?"
    for answer in (driver.switch_to.alert.accept, driver.switch_to.alert.dismiss):
        with pytest.raises(Refused, match="no_paying"):
            answer()
    script(driver, "alert", action="dismiss", buttonLabel="Cancel")
    assert len(device.delivered) == 1


@pytest.mark.parametrize("route", ["element", "tap", "script"])
def test_no_touch_goes_to_an_alert_that_the_page_source_lacks(driver, device, route):
    device.alert = "Allow the camera?"
    with pytest.raises(Refused) as refusal:
        TAPS[route](driver, *HARMLESS, find(driver, "View details"))
    assert refusal.value.verdict.fallback == "unknown_action" and device.delivered == []


def test_a_server_that_answers_alerts_itself_is_warned_of(connect, policy, caplog):
    guard(connect(autoAcceptAlerts=False), policy)
    assert caplog.text == ""
    guard(connect(autoAcceptAlerts=True), policy)
    assert "autoAcceptAlerts" in caplog.text


SCRIPTS = {
    "looks": """activeAppInfo batteryInfo contentSize deviceInfo deviceScreenInfo expectNotification getAppStrings
        getAppearance getClipboard getContexts getDeviceTime getIncreaseContrast getPasteboard getPermission
        getSimulatedLocation getXCTestScreenRecordingInfo isAppInstalled isBiometricEnrolled isKeyboardShown isLocked
        isVoiceOverEnabled listApps listCertificates listConditionInducers listXCTestBundles performAccessibilityAudit
        queryAppState source startLogsBroadcast startNetworkMonitor startPerfRecord startScreenRecording
        startSystemMonitor startXCTestScreenRecording stopLogsBroadcast stopNetworkMonitor stopPerfRecord
        stopScreenRecording stopSystemMonitor stopXCTestScreenRecording viewportRect viewportScreenshot
        voiceOverCurrentSpeech""",
    "judged": """activateApp alert backgroundApp clearApp deepLink deleteFile deleteFolder doubleTap
        dragFromToForDuration dragFromToWithVelocity forcePress hideKeyboard installApp keys killApp launchApp lock
        pinch pressButton pullFile pullFolder pushFile removeApp rotateElement scroll scrollToElement
        selectPickerWheelValue setClipboard setPasteboard setPermission swipe tap tapWithNumberOfTaps terminateApp
        touchAndHold twoFingerTap""",
    "fallback": """calibrateWebToRealCoordinatesTranslation clearKeychains configureLocalization disableConditionInducer
        disableVoiceOver enableConditionInducer enableVoiceOver enrollBiometric installCertificate installXCTestBundle
        performHandGesture performIndigoHidEvent performIoHidEvent pushNotification removeCertificate
        resetLocationService resetPermission resetSimulatedLocation rotateDigitalCrown runXCTest sendBiometricMatch
        sendMemoryWarning setAppearance setContentSize setIncreaseContrast setSimulatedLocation shake simctl siriCommand
        startAudioRecording startAutomationSession stopAudioRecording stopAutomationSession unlock
        updateSafariPreferences voiceOverMove""",
}
LISTED = {name: kind for kind, names in SCRIPTS.items() for name in names.split()}
# Between them, what any script needs.
OPTIONS = {
    "elementId": b"items".hex(), "x": 5, "y": 5, "fromX": 5, "fromY": 5, "toX": 5, "toY": 200, "duration": 1,
    "pressDuration": 1, "direction": "up", "name": "home", "keys": ["a"], "content": "YQ==", "bundleId": "a",
    "app": "a", "url": "a", "access": {"photos": "yes"}, "action": "accept",
}  # fmt: skip


def test_every_script_is_taken_as_listed(connect, policy, device):
    unknown = []
    driver = guard(connect(), policy, watch_only=True, on_verdict=lambda _, it: unknown.append(it.fallback is not None))

    def taken_as(name):
        unknown.clear()
        device.iphone = with_alert("OK") if name == "alert" else BASKET
        script(driver, name, **OPTIONS | ({"remotePath": "a"} if re.search("File|Folder", name) else {}))
        return "fallback" if any(unknown) else "judged" if unknown else "looks"

    assert {name: taken_as(name) for name in LISTED} == LISTED


@pytest.mark.skipif(not DRIVER, reason="set XCUITEST_DRIVER to the folder of npm's appium-xcuitest-driver")
def test_every_script_of_the_driver_is_listed():
    methods = Path(DRIVER, "package/lib/execute-method-map.ts").read_text("utf-8")
    assert set(re.findall(r"'mobile: (\w+)'", methods)) == set(LISTED)
