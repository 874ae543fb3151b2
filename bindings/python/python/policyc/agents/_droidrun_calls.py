"""The calls of DroidRun's device drivers as actions. The readers' parameters are named as the drivers' are."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._actions import Action, Grant, Launch, Open, Point, Shell, Tap, Type, to_point
from ._gestures import steady_stroke
from ._implied import drag
from ._keys import key_action
from ._shell import shell_actions

# A driver's attributes that lead to the device too, and what each is.
PARTS = {"inner": "driver", "device": "adb", "portal": "portal", "sync": "files"}

_QUESTIONS = {
    "connect", "ensure_connected", "get_apps", "get_clipboard", "get_date", "get_ui_tree", "input_coordinate_size",
    "list_packages", "screenshot",
}  # fmt: skip
_VIEW = "android.intent.action.VIEW"


def call_actions(part: str, name: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> list[Action] | None:
    """What a call does, or `None` if that is not known."""
    if part == "driver" and name in _QUESTIONS:
        return []
    try:
        return _READERS[part][name](*arguments, **named)
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def _point(x: float, y: float) -> Point:
    if any(isinstance(each, float) and each <= 1 for each in (x, y)):
        raise ValueError("adb takes this for a share of the screen, and the portal for a pixel")
    return to_point(x, y)


def _text(text: str, *_: object, **__: object) -> list[Action]:
    return [Type(text)]


def _command(*words: str) -> list[Action]:
    return [Shell(shlex.join(words))]


def _start(package: str, activity: str | None = None) -> list[Action]:
    return [Launch(package)]


def _install(path: str, reinstall: bool = False, **_: object) -> list[Action]:
    # To reinstall, the driver removes the app first, and its data with it.
    return (_command("pm", "uninstall", path) if reinstall else []) + _command("pm", "install", path)


def _grant(package: str, permission: str) -> list[Action]:
    return [Grant(permission if "." in permission else f"android.permission.{permission}")]


def _open(deep_link: str, package: str | None = None, action: str | None = None) -> list[Action]:
    # With another action than viewing, a `tel:` link places the call.
    other = [] if action in (None, _VIEW) else _command("am", "start", "-a", str(action), "-d", deep_link)
    return [*([Launch(package)] if package else []), *other, Open(deep_link)]


def _shell(cmdargs: str | Sequence[str], *_: object, **__: object) -> list[Action]:
    return shell_actions(cmdargs if isinstance(cmdargs, str) else shlex.join(cmdargs))


_READERS: dict[str, dict[str, Callable[..., list[Action]]]] = {
    "driver": {
        "tap": lambda x, y: [Tap(*_point(x, y))],
        "swipe": lambda x1, y1, x2, y2, duration_ms=1000: steady_stroke(_point(x1, y1), _point(x2, y2), duration_ms),
        "drag": lambda x1, y1, x2, y2, duration=None: drag(_point(x1, y1), _point(x2, y2)),
        "input_text": _text,
        "set_clipboard": _text,
        "press_button": lambda button: [key_action(button)],
        "press_key_code": lambda key_code: [key_action(int(key_code))],
        "start_app": _start,
        "install_app": _install,
        "stop_app": lambda package: _command("am", "force-stop", package),
        "uninstall_app": lambda package: _command("pm", "uninstall", package),
        "clear_app_data": lambda package: _command("pm", "clear", package),
        "grant_permission": _grant,
        "open_deep_link": _open,
    },
    "adb": {"shell": _shell, "shell2": _shell},
}
