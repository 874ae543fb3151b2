"""Guards a `uiautomator2` device: its JSON-RPC calls, its shell and its `adb_device`."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._actions import Action, Direction, Key, Launch, LongPress, Point, Submit, Swipe, Tap, Type, Unknown, to_point
from .._compile import Policy
from .._guard import Guard
from .._screen import Bounds, Screen
from ._adbutils import guard_adb_device
from ._gate import Actions, Gate, Options
from ._gestures import scroll_within, search_within, steady_stroke
from ._implied import SLOP, drag, stroke
from ._keys import key_action

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["guard"]

_Device = TypeVar("_Device")

_QUESTIONS = {
    "childByInstance", "clearLastToast", "clearLastTraversedText", "count", "deviceInfo", "dumpWindowHierarchy",
    "exist", "getChild", "getClipboard", "getConfigurator", "getFromParent", "getLastToast", "getLastTraversedText",
    "getText", "getUiObject", "getUiObjects", "getWatchers", "hasAnyWatcherTriggered", "hasWatcherTriggered",
    "isScreenOn", "makeToast", "objInfo", "objInfoOfAllInstances", "ping", "removeUiObject", "takeScreenshot",
    "waitForExists", "waitForIdle", "waitForWindowUpdate", "waitUntilGone",
}  # fmt: skip
_KEYS = {
    "wakeUp": "WAKEUP", "sleep": "SLEEP", "openNotification": "NOTIFICATION", "openQuickSettings": "QUICK_SETTINGS",
    "setOrientation": "ROTATE", "freezeRotation": "ROTATE",
}  # fmt: skip
_SCROLLS_FORWARD = {"scrollForward", "scrollToEnd", "flingForward", "flingToEnd"}
_SCROLLS_BACK = {"scrollBackward", "scrollToBeginning", "flingBackward", "flingToBeginning"}
_DOWN, _UP, _MOVE = 0, 1, 2
_MS_PER_STEP = 5


def guard(device: _Device, policy: Policy | Guard, **options: Unpack[Options]) -> _Device:
    """Guards the device in place and returns it. A refused call raises `Refused`; `device.gate` is its `Gate`."""
    target: Any = device
    if hasattr(target, "gate"):
        raise ValueError("this device is guarded already")

    def screenshot() -> bytes:
        image = io.BytesIO()
        target.screenshot().save(image, "PNG")
        return image.getvalue()

    # The default of 50 levels would hide the controls of deep screens.
    gate = Gate(policy, lambda: target.dump_hierarchy(max_depth=512), screenshot, **options)
    guard_adb_device(target.adb_device, gate)
    _hook(target, gate)
    return device


def _hook(device: Any, gate: Gate) -> None:
    calls = _Calls(device)

    def check(method: str, actions: Callable[..., Actions]) -> None:
        original = getattr(device, method)

        def checked(*args: Any, **kwargs: Any) -> Any:
            with gate.allow(actions(*args, **kwargs)):
                return original(*args, **kwargs)

        setattr(device, method, checked)

    def session(package_name: str, attach: bool = False) -> Any:
        import uiautomator2

        device.app_start(package_name, stop=not attach)
        with gate.allow([]):
            opened = uiautomator2.Session(device.adb_device, package_name, port=device._device_server_port)
        _hook(opened, gate)
        return opened

    check("jsonrpc_call", calls.actions)
    # These try one route after another and swallow errors on the way, so each is judged as a whole.
    check("send_keys", lambda text, clear=False: lambda screen: _typing(text, screen))
    check("clear_text", lambda: Type(""))
    check("send_action", lambda code=None: Submit())
    check("hide_keyboard", lambda: Key("HIDE_KEYBOARD"))
    check("start_uiautomator", lambda: [])
    check("stop_uiautomator", lambda wait=True: [])
    device.session = session
    device.gate = gate


def _typing(text: str, screen: Screen | None) -> list[Action]:
    """The last route of `send_keys` is `set_text` on whatever has the focus, which clicks it."""
    focused = [node for node in screen.nodes if node.on_screen and "focused" in node.flags] if screen else []
    return [*(Tap(*node.bounds.center) for node in focused if "editable" not in node.flags), Type(text)]


class _Calls:
    """Reads JSON-RPC calls as actions."""

    def __init__(self, device: Any) -> None:
        self._device = device
        self._finger: Point | None = None

    def actions(self, method: str, params: Any = None, timeout: float = 10) -> Actions:
        if method in _QUESTIONS:
            return []
        if method == "injectInputEvent" and self._only_follows_finger(params):
            return []

        def on_fresh_screen(_: object) -> list[Action]:
            try:
                actions = self._read(method, list(params or ()))
            except (LookupError, TypeError, ValueError, OverflowError):
                actions = None
            return [Unknown("a uiautomator2 call that the guard does not know")] if actions is None else actions

        return on_fresh_screen

    def _only_follows_finger(self, params: Any) -> bool:
        """A touch is judged as it goes down. If that was refused, the device ignores what follows."""
        match params:
            case [int(kind), int() | float() as x, int() | float() as y, *_]:
                if kind == _DOWN:
                    self._finger = to_point(x, y)
                elif kind == _UP and self._finger is not None and math.dist(self._finger, (x, y)) <= SLOP:
                    self._finger = None
                    return True
                return kind == _MOVE and self._finger is not None
        return False

    def _read(self, method: str, params: list[Any]) -> list[Action] | None:
        match method, params:
            case "click", [x, y]:
                return [Tap(x, y)]
            case "click", [x, y, held_ms]:
                return stroke(to_point(x, y), to_point(x, y), held_ms)
            case "injectInputEvent", [kind, x, y, *_] if kind == _DOWN:
                return [Swipe(x, y), LongPress(x, y), Tap(x, y)]
            case "injectInputEvent", [kind, x, y, *_] if kind == _UP and self._finger is not None:
                return [Tap(x, y), Swipe(*self._finger, to=(x, y))]
            case "swipe", [x1, y1, x2, y2, steps]:
                return steady_stroke(to_point(x1, y1), to_point(x2, y2), steps * _MS_PER_STEP)
            case "swipePoints", [[x1, y1, *_, x2, y2], _]:
                # The path may rest at its start, as a drag does.
                return drag(to_point(x1, y1), to_point(x2, y2))
            case "drag", [x1, y1, x2, y2, _]:
                return drag(to_point(x1, y1), to_point(x2, y2))
            case "dragTo", [selector, x, y, _]:
                return drag(self._center(selector), to_point(x, y))
            case "dragTo", [selector, destination, _]:
                return drag(self._center(selector), self._center(destination))
            case "pinchIn" | "pinchOut", [selector, *_]:
                return [Tap(*self._center(selector)), Swipe(*self._center(selector))]
            case "gesture", [_, start1, start2, end1, end2, steps]:
                paths = [[to_point(at["x"], at["y"]) for at in path] for path in ((start1, end1), (start2, end2))]
                return [action for start, end in paths for action in steady_stroke(start, end, steps * _MS_PER_STEP)]
            case "launchApp", [package]:
                return [Launch(package)]
            case "pressKey", [name]:
                return [key_action(name if not str(name).isdecimal() else f"KEYCODE_{name}")]
            case "pressKeyCode", [code, *meta]:
                return [key_action(int(code), modified=any(meta))]
            case "setText", [selector, text]:
                # The device clicks the element before it sets the text.
                center = self._center(selector)
                return [Tap(*center), Type(text, *center)]
            case "clearTextField", [selector]:
                return [Type("", *self._center(selector))]
            case "clearInputText", []:
                return [Type("")]
            case "setClipboard", [_, text]:
                return [Type(text or "")]
            case "pasteClipboard", []:
                return [Type(self._device.clipboard)]
            case "scrollTo", [selector, _, vertical]:
                return self._search(selector, vertical)
            case "childByText" | "childByDescription", [selector, _, _]:
                return self._search(selector) if self._info(selector).get("scrollable") else []
            case "childByText" | "childByDescription", [selector, _, _, may_scroll]:
                return [] if may_scroll is False else self._search(selector)
            case _, [selector, vertical, *_] if method in _SCROLLS_FORWARD:
                return self._scroll(selector, "down" if vertical else "right")
            case _, [selector, vertical, *_] if method in _SCROLLS_BACK:
                return self._scroll(selector, "up" if vertical else "left")
        return [Key(_KEYS[method])] if method in _KEYS else None

    def _scroll(self, selector: Any, direction: Direction) -> list[Action]:
        info = self._info(selector)
        return _click_unless_scrollable(info) + scroll_within(_bounds_of(info), direction)

    def _search(self, selector: Any, vertical: bool = True) -> list[Action]:
        info = self._info(selector)
        return _click_unless_scrollable(info) + search_within(_bounds_of(info), vertical=vertical)

    def _center(self, selector: Any) -> Point:
        return _bounds_of(self._info(selector)).center

    def _info(self, selector: Any) -> Any:
        return self._device.jsonrpc.objInfo(selector)


def _click_unless_scrollable(info: dict[str, Any]) -> list[Action]:
    """The device swipes within whatever the selector finds, which clicks it if it is a button."""
    return [] if info.get("scrollable") else [Tap(*_bounds_of(info).center)]


def _bounds_of(info: dict[str, Any]) -> Bounds:
    edges = info.get("visibleBounds") or info["bounds"]
    return Bounds(*(edges[edge] for edge in Bounds._fields))
