"""Guards an Appium driver, of Android or iOS: element commands, action sequences and `mobile:` scripts."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import Action, Placed, Unknown
from .._compile import Policy
from .._guard import Guard
from .._screen import Screen
from . import _xcuitest
from ._appium_commands import Commands
from ._gate import Actions, Gate, Options
from ._ui_scrollable import may_scroll

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard"]

_Driver = TypeVar("_Driver")

_QUESTIONS = {
    "clearActionState", "compareImages", "downloadFile", "elementScreenshot", "findChildElement", "findChildElements",
    "findElement", "findElementFromShadowRoot", "findElements", "findElementsFromShadowRoot", "getAvailableLogTypes",
    "getCapabilities", "getContextHandles", "getContexts", "getCookie", "getCookies", "getCredentials",
    "getCurrentContext", "getCurrentContextHandle", "getCurrentUrl", "getDownloadableFiles", "getElementAriaLabel",
    "getElementAriaRole", "getElementAttribute", "getElementProperty", "getElementRect", "getElementTagName",
    "getElementText", "getElementValueOfCssProperty", "getFedcmAccountList", "getFedcmDialogType", "getFedcmTitle",
    "getLocation", "getLog", "getLogEvents", "getNetworkConnection", "getPageSource", "getScreenOrientation",
    "getSession", "getSettings", "getShadowRoot", "getStatus", "getTimeouts", "getTitle", "getWindowRect",
    "isElementDisplayed", "isElementEnabled", "isElementSelected", "locationInView", "logCustomEvent", "printPage",
    "quit", "screenshot", "setTimeouts", "startRecordingScreen", "stopRecordingScreen", "switchToContext",
    "w3cGetActiveElement", "w3cGetAlertText", "w3cGetCurrentWindowHandle", "w3cGetWindowHandles",
}  # fmt: skip
_QUESTION_SCRIPTS = {
    "batteryInfo", "deviceInfo", "getActionHistory", "getAppStrings", "getChromeCapabilities", "getClipboard",
    "getConnectivity", "getContexts", "getCurrentActivity", "getCurrentPackage", "getDeclaredOrientation",
    "getDeviceTime", "getDisplayDensity", "getGeolocation", "getNotifications", "getPerformanceData",
    "getPerformanceDataTypes", "getPermissions", "getSystemBars", "getUiMode", "isAppInstalled", "isBiometricEnrolled",
    "isGpsEnabled", "isKeyboardShown", "isLocked", "isMediaProjectionRecordingRunning", "listApps", "listDisplays",
    "listSms", "listWindows", "queryAppState", "resetAccessibilityCache", "screenshots", "startLogsBroadcast",
    "startMediaProjectionRecording", "stopLogsBroadcast", "stopMediaProjectionRecording", "stopScreenStreaming",
    "viewportElementRect", "viewportRect", "viewportScreenshot",
}  # fmt: skip
_DISPLAY = "currentDisplayId"
_SCRIPT = re.compile(r"mobile:\s*(\w+)\s*")


def guard(driver: _Driver, policy: Policy | Guard, **options: Unpack[Options]) -> _Driver:
    """Guards the driver in place and returns it. A refused command raises `Refused`; `driver.gate` is its `Gate`."""
    target: Any = driver
    if hasattr(target, "gate"):
        raise ValueError("this driver is guarded already")
    gate = Gate(policy, lambda: target.page_source, target.get_screenshot_as_png, **options)
    capabilities = {name.removeprefix("appium:"): value for name, value in target.capabilities.items()}
    display, is_ios = _Display(capabilities), _xcuitest.is_driver(capabilities)
    if is_ios:
        _xcuitest.warn_of_automatic_answers(capabilities)

    def checked(execute: Callable[..., Any]) -> Callable[..., Any]:
        def execute_checked(driver_command: Any, params: dict[str, Any] | None = None) -> Any:
            with gate.allow(_actions(target, driver_command, params or {}, display, is_ios)):
                if driver_command == "updateSettings":
                    return display.update((params or {}).get("settings") or {}, lambda: execute(driver_command, params))
                return execute(driver_command, params)

        return execute_checked

    # The executor can be replaced, and extensions hold the driver's original method, so neither hook is enough alone.
    target.execute = checked(target.execute)
    target.command_executor.execute = checked(target.command_executor.execute)
    target.gate = gate
    return driver


class _Display:
    """The server's setting for the display that its touches go to. The page source does not follow it."""

    def __init__(self, capabilities: Mapping[str, Any]) -> None:
        settings = capabilities.get("settings") or {}
        self._current = capabilities.get(f"settings[{_DISPLAY}]", settings.get(_DISPLAY, 0))

    def update(self, settings: Any, send: Callable[[], Any]) -> Any:
        """Sends new settings, and takes note if the server accepts them."""
        response = send()
        self._current = settings.get(_DISPLAY, self._current)
        return response

    def place(self, actions: list[Action], options: Mapping[str, Any]) -> list[Action]:
        """The actions on each display that they may reach: a driver may heed a call's `displayId`, or drop it."""
        # The setting is reset with -1.
        displays = {max(0, int(each)) for each in (self._current, options.get("displayId")) if each is not None}
        placed = [action for action in actions if isinstance(action, Placed)]
        elsewhere = [action.on_display(display) for display in sorted(displays - {0}) for action in placed]
        return elsewhere + [action for action in actions if 0 in displays or action not in placed]


def _actions(driver: Any, command: Any, params: dict[str, Any], display: _Display, is_ios: bool) -> Actions:
    script = _SCRIPT.fullmatch(str(params.get("script"))) if command == "w3cExecuteScript" else None
    options = _script_options(params) if script else params
    if script:
        is_question = _xcuitest.only_looks(script[1], options) if is_ios else script[1] in _QUESTION_SCRIPTS
    else:
        is_question = command in _QUESTIONS
    if _only_looks(is_question, options):
        return []

    def on_fresh_screen(screen: Screen | None) -> list[Action]:
        reader = _xcuitest.XcuitestCommands(driver, screen) if is_ios else Commands(driver, screen)
        try:
            actions = reader.script(script[1], options) if script else reader.command(command, options)
            actions = actions and display.place(actions, options)
        except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
            actions = None
        return [Unknown("an Appium command that the guard does not know")] if actions is None else actions

    return on_fresh_screen


def _script_options(params: dict[str, Any]) -> dict[str, Any]:
    match params.get("args"):
        case [Mapping() as options, *_] | (Mapping() as options):
            return dict(options)
    return {}


def _only_looks(is_question: bool, options: dict[str, Any]) -> bool:
    """A look-up can be made to scroll, and a recording to be uploaded."""
    scrolls = options.get("using") == "-android uiautomator" and may_scroll(str(options.get("value")))
    uploads = "remotePath" in options or "remotePath" in (options.get("options") or {})
    return is_question and not scrolls and not uploads
