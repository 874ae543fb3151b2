"""Commands for the device's shell as actions. `input tap` is a tap, however it is sent."""

from __future__ import annotations

import base64
import re
import shlex

from .._actions import Action, Grant, Launch, Open, Shell, Submit, Type, Unknown, to_point
from ._implied import drag, in_sequence, stroke
from ._keys import key_action

_NAME = r"[\w.:/-]+"
# What device libraries ask all the time, and changes nothing.
_QUESTIONS = re.compile(
    rf"getprop( {_NAME})?|ps( -A)?|pidof {_NAME}|wm (size|density)|ime list( -[sa])*|pm (list packages|path)( {_NAME})*"
    rf"|settings get \w+ {_NAME}|screencap -p( -d \d+)?|ifconfig \w+|ip addr show dev \w+"
    r"|dumpsys (window( windows)?|display|power|battery|input|input_method|activity (activities|top))"
    r"|dumpsys package [\w.]+|dumpsys SurfaceFlinger --display-id|uiautomator dump /dev/tty"
)

# Programs that neither touch the screen nor run other programs, so that a policy's `shell` rules see all they do.
_PLAIN_PROGRAMS = {
    "am", "appops", "cat", "chmod", "content", "cp", "date", "df", "du", "dumpsys", "echo", "getprop", "grep", "id",
    "ime", "kill", "logcat", "ls", "md5sum", "mkdir", "mv", "pm", "ps", "reboot", "rm", "rmdir", "screencap",
    "screenrecord", "setprop", "settings", "stat", "svc", "touch", "wm",
}  # fmt: skip

# One command, with nothing for the shell to expand or redirect.
_SIMPLE = re.compile(r"""(?:[^'"\\;&|<>()`$\n\r*?\[{~#]|'[^']*'|"[^"\\`$]*"|\\[^\n])*""")
_INPUT_SOURCES = {"touchscreen", "touchpad", "touchnavigation", "keyboard", "mouse", "stylus", "dpad", "gamepad"}
_LAUNCHER = "android.intent.category.LAUNCHER"


def shell_actions(command: str) -> list[Action]:
    """What the command does; nothing if it only asks a routine question."""
    opaque = [Shell(command), Unknown("a shell command that could do anything")]
    if not _SIMPLE.fullmatch(command):
        return opaque
    words = shlex.split(command)
    if not words:
        return opaque
    if _QUESTIONS.fullmatch(" ".join(words)):
        return []
    try:
        return _understood(words, command) or opaque
    except (ValueError, OverflowError):
        return opaque


def _understood(words: list[str], command: str) -> list[Action] | None:
    match words:
        case ["input", source, *rest] if source in _INPUT_SOURCES:
            return _input(rest)
        case ["input", *rest]:
            return _input(rest)
        case ["monkey", "-p", package, "-c", category, "1"] if category == _LAUNCHER:
            return [Launch(package)]
        case ["am", "start", "-a", "android.intent.action.VIEW", "-d", url]:
            return [Open(url)]
        case ["am", "start", *options, "-n", component] if options in (
            [],
            ["-a", "android.intent.action.MAIN", "-c", _LAUNCHER],
        ):
            return [Launch(component.partition("/")[0])]
        case ["am", "broadcast", *rest] if any("ADB_" in word for word in rest):
            return _keyboard_broadcast(rest)
        case ["am", "instrument", *_]:
            return None
        case ["pm", "grant", *_, permission]:
            return [Shell(command), Grant(permission)]
        case [program, *_] if program in _PLAIN_PROGRAMS:
            return [Shell(command)]
    return None


def _input(words: list[str]) -> list[Action] | None:
    match words:
        case ["tap", x, y]:
            point = to_point(float(x), float(y))
            return stroke(point, point)
        case [("swipe" | "draganddrop") as verb, x1, y1, x2, y2, *duration] if len(duration) <= 1:
            start, end = to_point(float(x1), float(y1)), to_point(float(x2), float(y2))
            if verb == "draganddrop":
                return drag(start, end)
            return stroke(start, end, float(duration[0]) if duration and start == end else 0)
        case ["text", text]:
            return [Type(text.replace("%s", " "))]
        case ["keyevent", "--longpress", key]:
            return [key_action(key)]
        case ["keyevent", *keys] if keys and not any(key.startswith("-") for key in keys):
            actions = [key_action(key) for key in keys]
            if all(isinstance(action, Type) for action in actions):
                return [Type("".join(action.text for action in actions))]
            return in_sequence([[action] for action in actions])
    return None


def _keyboard_broadcast(words: list[str]) -> list[Action] | None:
    """The keyboard apps that agents install take their text as broadcasts."""
    match words:
        case ["-a", "ADB_KEYBOARD_INPUT_TEXT" | "ADB_KEYBOARD_SET_TEXT" | "ADB_INPUT_B64", "--es", _, encoded]:
            return [Type(base64.b64decode(encoded, validate=True).decode())]
        case ["-a", "ADB_INPUT_TEXT", "--es", _, text]:
            return [Type(text)]
        case ["-a", "ADB_KEYBOARD_CLEAR_TEXT" | "ADB_CLEAR_TEXT"]:
            return [Type("")]
        case ["-a", "ADB_KEYBOARD_SMART_ENTER" | "ADB_KEYBOARD_EDITOR_CODE" | "ADB_EDITOR_CODE", *_]:
            return [Submit()]
    return None
