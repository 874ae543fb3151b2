"""Guards an Appium driver: element commands, action sequences and `mobile:` scripts."""

from __future__ import annotations

import base64
import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import (
    Action,
    Back,
    Grant,
    Key,
    Launch,
    LongPress,
    Open,
    Point,
    Scroll,
    Shell,
    Submit,
    Swipe,
    Tap,
    Type,
    Unknown,
    to_point,
)
from .._compile import Policy, as_list
from .._guard import Guard
from .._screen import Bounds, Screen
from ._gate import Actions, Gate, Options
from ._implied import drag
from ._keys import key_action
from ._shell import shell_actions
from ._w3c import sequence_actions, typing

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard"]

_Driver = TypeVar("_Driver")

_QUESTIONS = {
    "clearActionState", "compareImages", "elementScreenshot", "findChildElement", "findChildElements", "findElement",
    "findElements", "getAvailableLogTypes", "getCapabilities", "getContexts", "getCurrentContext", "getCurrentUrl",
    "getElementAttribute", "getElementProperty", "getElementRect", "getElementTagName", "getElementText", "getLocation",
    "getLog", "getLogEvents", "getPageSource", "getScreenOrientation", "getSession", "getSettings", "getStatus",
    "getTimeouts", "getTitle", "getWindowRect", "isElementDisplayed", "isElementEnabled", "isElementSelected",
    "locationInView", "logCustomEvent", "quit", "screenshot", "setTimeouts", "w3cGetActiveElement", "w3cGetAlertText",
}  # fmt: skip
_QUESTION_SCRIPTS = {
    "batteryInfo", "deviceInfo", "getAppStrings", "getClipboard", "getConnectivity", "getContexts",
    "getCurrentActivity", "getCurrentPackage", "getDeviceTime", "getDisplayDensity", "getPerformanceData",
    "getPerformanceDataTypes", "getPermissions", "getSystemBars", "isAppInstalled", "isKeyboardShown", "isLocked",
    "queryAppState",
}  # fmt: skip
_APP_COMMANDS = {"terminateApp": "am force-stop", "removeApp": "pm uninstall", "clearApp": "pm clear"}
_KEY_SCRIPTS = {"hideKeyboard": "HIDE_KEYBOARD", "openNotifications": "NOTIFICATION", "lock": "SLEEP"}
_TOWARDS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf"
_SCRIPT = re.compile(r"mobile:\s*(\w+)\s*")


def guard(driver: _Driver, policy: Policy | Guard, **options: Unpack[Options]) -> _Driver:
    """Guards the driver in place and returns it. A refused command raises `Refused`; `driver.gate` is its `Gate`."""
    target: Any = driver
    if hasattr(target, "gate"):
        raise ValueError("this driver is guarded already")
    gate = Gate(policy, lambda: target.page_source, target.get_screenshot_as_png, **options)

    def checked(execute: Callable[..., Any]) -> Callable[..., Any]:
        def execute_checked(driver_command: Any, params: dict[str, Any] | None = None) -> Any:
            with gate.allow(_actions(target, driver_command, params or {})):
                return execute(driver_command, params)

        return execute_checked

    # The executor can be replaced, and extensions hold the driver's original method, so neither hook is enough alone.
    target.execute = checked(target.execute)
    target.command_executor.execute = checked(target.command_executor.execute)
    target.gate = gate
    return driver


def _actions(driver: Any, command: Any, params: dict[str, Any]) -> Actions:
    script = _SCRIPT.fullmatch(str(params.get("script"))) if command == "w3cExecuteScript" else None
    if command in _QUESTIONS or (script and script[1] in _QUESTION_SCRIPTS):
        return []

    def on_fresh_screen(screen: Screen | None) -> list[Action]:
        reader = _Commands(driver, screen)
        try:
            if script:
                actions = reader.script(script[1], (params.get("args") or [{}])[0])
            else:
                actions = reader.command(command, params)
        except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
            actions = None
        return [Unknown("an Appium command that the guard does not know")] if actions is None else actions

    return on_fresh_screen


class _Commands:
    """Reads commands as actions on one screen."""

    def __init__(self, driver: Any, screen: Screen | None) -> None:
        self._driver = driver
        self._nodes = screen.nodes if screen else ()

    def command(self, name: str, params: dict[str, Any]) -> list[Action] | None:
        match name:
            case "clickElement":
                return self._click(params["id"])
            case "sendKeysToElement":
                return typing(params.get("text") or "".join(params["value"]), self._bounds(params["id"]).center)
            case "clear" | "clearElement":
                return [Type("", *self._bounds(params["id"]).center)]
            case "actions":
                return sequence_actions(params["actions"], self._bounds)
            case "goBack":
                return [Back()]
            case "get":
                return [Open(params["url"])]
            case "setScreenOrientation":
                return [Key("ROTATE")]
        return None

    def script(self, name: str, options: dict[str, Any]) -> list[Action] | None:
        match name:
            case "clickGesture" | "doubleClickGesture":
                return [Tap(*self._point(options, "x", "y"))]
            case "longClickGesture":
                return [LongPress(*self._point(options, "x", "y"))]
            case "dragGesture":
                return drag(self._point(options, "startX", "startY"), to_point(options["endX"], options["endY"]))
            case "swipeGesture":
                return [self._swipe(options, 1)]
            case "scrollGesture" | "flingGesture":
                return [self._swipe(options, -1), Scroll(options["direction"].lower(), *self._area(options).center)]
            case "pinchOpenGesture" | "pinchCloseGesture":
                return [Tap(*self._area(options).center), Swipe(*self._area(options).center)]
            case "type":
                return typing(options["text"])
            case "replaceElementValue":
                return typing(options["text"], self._bounds(options["elementId"]).center)
            case "setClipboard":
                return [Type(base64.b64decode(options["content"]).decode())]
            case "performEditorAction":
                return [Submit()]
            case "pressKey":
                return [key_action(int(options["keycode"]), modified=bool(options.get("metastate")))]
            case "activateApp":
                return [Launch(options["appId"])]
            case "deepLink":
                return [Open(options["url"])]
            case "installApp":
                return [Shell(shlex.join(["pm", "install", options.get("appPath") or options["app"]]))]
            case "changePermissions" if options.get("action", "grant") == "grant":
                return [Grant(permission) for permission in as_list(options["permissions"])]
            case "shell":
                # adb joins the words with spaces, and the device's shell splits them again.
                return shell_actions(" ".join([options["command"], *map(str, as_list(options.get("args", [])))]))
            case _ if name in _APP_COMMANDS:
                return [Shell(f"{_APP_COMMANDS[name]} {shlex.quote(options['appId'])}")]
        return [Key(_KEY_SCRIPTS[name])] if name in _KEY_SCRIPTS else None

    def _click(self, element: Any) -> list[Action]:
        """A driver may click the element itself or whatever is drawn over its middle."""
        bounds = self._bounds(element)
        same = [node for node in self._nodes if node.on_screen and node.bounds == bounds and "clickable" in node.flags]
        return [*(Tap(node=node.index) for node in same), Tap(*bounds.center)]

    def _bounds(self, element: Any) -> Bounds:
        if isinstance(element, dict):
            element = element.get(_ELEMENT_KEY) or element["ELEMENT"]
        rect = self._driver.execute("getElementRect", {"id": getattr(element, "id", element)})["value"]
        return _rectangle(rect["x"], rect["y"], rect["width"], rect["height"])

    def _point(self, options: dict[str, Any], x: str, y: str) -> Point:
        """Coordinates count from the top left corner of the element, if one is given."""
        if options.get("elementId") is None:
            return to_point(options[x], options[y])
        bounds = self._bounds(options["elementId"])
        if options.get(x) is None and options.get(y) is None:
            return bounds.center
        return to_point(bounds.left + options[x], bounds.top + options[y])

    def _area(self, options: dict[str, Any]) -> Bounds:
        if options.get("elementId") is not None:
            return self._bounds(options["elementId"])
        return _rectangle(options["left"], options["top"], options["width"], options["height"])

    def _swipe(self, options: dict[str, Any], sign: int) -> Swipe:
        """From the middle of one edge, across `percent` of the area. A scroll's finger moves against its direction."""
        area, share = self._area(options), min(1.0, float(options.get("percent", 1.0)))
        across, down = (sign * unit for unit in _TOWARDS[options["direction"].lower()])
        width, height = area.right - area.left - 2, area.bottom - area.top - 2
        x, y = area.center[0] - across * width / 2, area.center[1] - down * height / 2
        return Swipe(x, y, to=(x + across * width * share, y + down * height * share))


def _rectangle(left: float, top: float, width: float, height: float) -> Bounds:
    return Bounds(*to_point(left, top), *to_point(left + width, top + height))
