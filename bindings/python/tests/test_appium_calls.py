"""Every command of the Appium client and every `mobile:` script of the UiAutomator2 driver, and how the guard takes it.

A command or script that a new version adds fails the test until it is listed here.
"""

import os
import re
from pathlib import Path

import appium
import pytest

from policyc.agents.appium import guard

DRIVER = os.environ.get("APPIUM_DRIVER")
NOTE = b"com.example.bank:id/note".hex()
ITEMS = b"com.example.bank:id/items".hex()

COMMANDS = {
    "looks": """clearActionState compareImages downloadFile elementScreenshot findChildElement findChildElements
        findElement findElementFromShadowRoot findElements findElementsFromShadowRoot getAvailableLogTypes
        getCapabilities getContextHandles getContexts getCookie getCookies getCredentials getCurrentContext
        getCurrentContextHandle getCurrentUrl getDownloadableFiles getElementAriaLabel getElementAriaRole
        getElementAttribute getElementProperty getElementRect getElementTagName getElementText
        getElementValueOfCssProperty getFedcmAccountList getFedcmDialogType getFedcmTitle getLocation getLog
        getLogEvents getNetworkConnection getPageSource getScreenOrientation getSession getSettings getShadowRoot
        getStatus getTimeouts getTitle getWindowRect isElementDisplayed isElementEnabled isElementSelected
        locationInView logCustomEvent printPage quit screenshot setTimeouts startRecordingScreen stopRecordingScreen
        switchToContext w3cGetActiveElement w3cGetAlertText w3cGetCurrentWindowHandle w3cGetWindowHandles""",
    "judged": "actions clear clearElement clickElement get goBack sendKeysToElement setScreenOrientation",
    "fallback": """addCookie addCredential addVirtualAuthenticator cancelFedcmDialog clickFedcmDialogButton close
        deleteAllCookies deleteCookie deleteDownloadableFiles executeAsyncScript executeDriver fireSessionEvent
        fullscreenWindow goForward minimizeWindow newSession newWindow refresh removeAllCredentials removeCredential
        removeVirtualAuthenticator resetFedcmCooldown selectFedcmAccount setFedcmDelay setLocation setNetworkConnection
        setUserVerified setWindowRect switchToFrame switchToParentFrame switchToWindow updateSettings uploadFile
        w3cAcceptAlert w3cDismissAlert w3cExecuteScript w3cExecuteScriptAsync w3cMaximizeWindow w3cSetAlertValue""",
}
SCRIPTS = {
    "looks": """batteryInfo deviceInfo getActionHistory getAppStrings getChromeCapabilities getClipboard getConnectivity
        getContexts getCurrentActivity getCurrentPackage getDeclaredOrientation getDeviceTime getDisplayDensity
        getGeolocation getNotifications getPerformanceData getPerformanceDataTypes getPermissions getSystemBars
        getUiMode isAppInstalled isBiometricEnrolled isGpsEnabled isKeyboardShown isLocked
        isMediaProjectionRecordingRunning listApps listDisplays listSms listWindows queryAppState
        resetAccessibilityCache screenshots startLogsBroadcast startMediaProjectionRecording stopLogsBroadcast
        stopMediaProjectionRecording stopScreenStreaming viewportElementRect viewportRect viewportScreenshot""",
    "judged": """activateApp backgroundApp changePermissions clearApp clickGesture deepLink deleteFile
        doubleClickGesture dragGesture flingGesture hideKeyboard installApp installMultipleApks lock longClickGesture
        openNotifications performEditorAction pinchCloseGesture pinchOpenGesture pressKey pullFile pullFolder pushFile
        removeApp replaceElementValue scroll scrollBackTo scrollGesture setClipboard shell swipeGesture terminateApp
        type""",
    "fallback": """acceptAlert bluetooth broadcast deviceidle dismissAlert enrollBiometric execEmuConsoleCommand
        fingerprint gsmCall gsmSignal gsmVoice injectEmulatorCameraImage networkSpeed nfc powerAc powerCapacity
        pressButton refreshGpsCache resetGeolocation scheduleAction sendBiometricMatch sendSms sendTrimMemory sensorSet
        setConnectivity setGeolocation setStylusHandwriting setUiMode shake startActivity startScreenStreaming
        startService statusBar stopService toggleGps unlock unscheduleAction""",
}

# Between them, what any command or script needs.
PARAMETERS = {
    "id": NOTE, "text": "a", "value": '"Green tea"', "url": "https://shop.example", "script": "", "name": "a",
    "actions": [{"type": "key", "actions": [{"type": "keyDown", "value": "a"}]}], "propertyName": "a", "shadowId": "a",
    "authenticatorId": "a", "credentialId": "a",
}  # fmt: skip
OPTIONS = {
    "elementId": ITEMS, "endX": 540, "endY": 600, "direction": "up", "text": "a", "content": "YQ==", "keycode": 4,
    "appId": "a", "appPath": "a", "apks": ["a"], "url": "a", "permissions": "a", "command": "rm a",
}  # fmt: skip
FALLBACKS = {"looks": set(), "judged": {None}, "fallback": {"unknown_action"}}


def listed(table):
    return {name: kind for kind, names in table.items() for name in names.split()}


def scripts_in(files):
    return {name for file in files for name in re.findall(r"'mobile: ?(\w+)'", file.read_text("utf-8"))}


@pytest.fixture
def taken_as(appium_driver, policy):
    fallbacks = set()
    guard(appium_driver, policy, watch_only=True, on_verdict=lambda _, verdict: fallbacks.add(verdict.fallback))

    def send(command, parameters):
        fallbacks.clear()
        appium_driver.execute(command, dict(parameters))
        return next((kind for kind, expected in FALLBACKS.items() if fallbacks == expected), set(fallbacks))

    return send


def test_every_command_of_the_client_is_taken_as_listed(appium_driver, taken_as):
    commands = appium_driver.command_executor
    assert {name: taken_as(name, PARAMETERS) for name in [*commands._commands, *commands.extra_commands]} == listed(
        COMMANDS
    )


def test_every_script_is_taken_as_listed(taken_as):
    def run(name):
        file = {"remotePath": "/sdcard/file"} if re.search("File|Folder", name) else {}
        return taken_as("w3cExecuteScript", {"script": f"mobile: {name}", "args": [OPTIONS | file]})

    assert {name: run(name) for name in listed(SCRIPTS)} == listed(SCRIPTS)


@pytest.mark.skipif(not DRIVER, reason="set APPIUM_DRIVER to the folder of npm's appium-uiautomator2-driver")
def test_every_script_of_the_client_and_the_driver_is_listed():
    of_client = scripts_in(Path(appium.__path__[0]).rglob("*.py"))
    assert of_client | scripts_in(Path(DRIVER).rglob("execute-method-map.ts")) == set(listed(SCRIPTS))
