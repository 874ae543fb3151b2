"""Appium's commands and `mobile:` scripts as actions, as its UiAutomator2 driver carries them out."""

from __future__ import annotations

import base64
import re
import shlex
from typing import Any

from .._actions import (
    Action,
    Back,
    Grant,
    Home,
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
    to_point,
)
from .._compile import as_list
from .._screen import Bounds, Screen
from ._gestures import TOWARDS, search_within
from ._implied import drag
from ._keys import key_action
from ._shell import shell_actions
from ._ui_scrollable import locator_actions
from ._w3c import sequence_actions, typing

_APP_COMMANDS = {"terminateApp": "am force-stop", "removeApp": "pm uninstall", "clearApp": "pm clear"}
_FILE_COMMANDS = {"pushFile": "push", "pullFile": "pull", "pullFolder": "pull", "deleteFile": "rm"}
_KEY_SCRIPTS = {"hideKeyboard": "HIDE_KEYBOARD", "openNotifications": "NOTIFICATION", "lock": "SLEEP"}
_ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf"
_ANY_SCROLLABLE = re.compile(r"\.\s*scrollable\(\s*(true)?\s*\)")


class Commands:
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
            case "findElement" | "findElements" | "findChildElement" | "findChildElements":
                return locator_actions(params["value"], self._areas_of)
        return None

    def script(self, name: str, options: dict[str, Any]) -> list[Action] | None:
        if "element" in options:
            options = {"elementId": options["element"]} | options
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
            case "scroll" | "scrollBackTo":
                areas = [self._area(options)] if options.get("elementId") else self._scrollable_areas()
                # The server takes the axis from the kind of list.
                ways = [search_within(area, vertical=vertical) for area in areas for vertical in (False, True)]
                return [action for way in ways for action in way] or [Scroll("down")]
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
            case "backgroundApp":
                return [Home()]
            case "deepLink":
                return [Open(options["url"])]
            case "installApp":
                return [Shell(shlex.join(["pm", "install", options.get("appPath") or options["app"]]))]
            case "installMultipleApks":
                return [Shell(shlex.join(["pm", "install", *options["apks"]]))]
            case "changePermissions" if options.get("action", "grant") == "grant":
                return [Grant(permission) for permission in as_list(options["permissions"])]
            case "shell":
                # adb joins the words with spaces, and the device's shell splits them again.
                return shell_actions(" ".join([options["command"], *map(str, as_list(options.get("args", [])))]))
            case _ if name in _FILE_COMMANDS:
                return [Shell(shlex.join([_FILE_COMMANDS[name], options["remotePath"]]))]
            case _ if name in _APP_COMMANDS:
                return [Shell(f"{_APP_COMMANDS[name]} {shlex.quote(options['appId'])}")]
        return [Key(_KEY_SCRIPTS[name])] if name in _KEY_SCRIPTS else None

    def _click(self, element: Any) -> list[Action]:
        """A driver may click the element itself or whatever is drawn over its middle."""
        bounds = self._bounds(element)
        same = [node for node in self._nodes if node.on_screen and node.bounds == bounds and "clickable" in node.flags]
        return [*(Tap(node=node.index) for node in same), Tap(*bounds.center)]

    def _areas_of(self, selector: str) -> list[Bounds]:
        if _ANY_SCROLLABLE.search(selector):
            return self._scrollable_areas()
        return [self._bounds(each) for each in self._driver.find_elements("-android uiautomator", selector)]

    def _scrollable_areas(self) -> list[Bounds]:
        return [node.bounds for node in self._nodes if node.on_screen and "scrollable" in node.flags]

    def _bounds(self, element: Any) -> Bounds:
        rect = element_rect(self._driver, element)
        return _rectangle(rect["x"], rect["y"], rect["width"], rect["height"])

    def _point(self, options: dict[str, Any], x: str, y: str) -> Point:
        """Coordinates count from the top left corner of the element, if one is given."""
        if not options.get("elementId"):
            return to_point(options[x], options[y])
        bounds = self._bounds(options["elementId"])
        # The driver drops an offset unless both of its parts are numbers.
        if not all(type(options.get(key)) in (int, float) for key in (x, y)):
            return bounds.center
        return to_point(bounds.left + options[x], bounds.top + options[y])

    def _area(self, options: dict[str, Any]) -> Bounds:
        if options.get("elementId"):
            return self._bounds(options["elementId"])
        return _rectangle(options["left"], options["top"], options["width"], options["height"])

    def _swipe(self, options: dict[str, Any], sign: int) -> Swipe:
        """From the middle of one edge, across `percent` of the area. A scroll's finger moves against its direction."""
        area, share = self._area(options), min(1.0, float(options.get("percent", 1.0)))
        across, down = (sign * unit for unit in TOWARDS[options["direction"].lower()])
        width, height = area.right - area.left - 2, area.bottom - area.top - 2
        x, y = area.center[0] - across * width / 2, area.center[1] - down * height / 2
        return Swipe(x, y, to=(x + across * width * share, y + down * height * share))


def element_rect(driver: Any, element: Any) -> Any:
    """WebDriver's `{x, y, width, height}` of an element, its id or its JSON reference."""
    if isinstance(element, dict):
        element = element.get(_ELEMENT_KEY) or element["ELEMENT"]
    return driver.execute("getElementRect", {"id": getattr(element, "id", element)})["value"]


def _rectangle(left: float, top: float, width: float, height: float) -> Bounds:
    return Bounds(*to_point(left, top), *to_point(left + width, top + height))
