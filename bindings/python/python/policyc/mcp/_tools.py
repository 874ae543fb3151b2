"""mobile-mcp's tools as actions, and its element lists as points."""

from __future__ import annotations

import json
import math
import re
import shlex
from collections.abc import Mapping
from typing import Any

from .._actions import Action, Key, Launch, LongPress, Open, Point, Shell, Submit, Tap, Type, Unknown
from ..agents._keys import key_action
from ._swipes import swipe_actions

BATCH = "mobile_batch_commands"
CLICK = "mobile_click_on_screen_at_coordinates"
FOREGROUND_APP = "mobile_get_foreground_app"
LIST_DEVICES = "mobile_list_available_devices"
LIST_ELEMENTS = "mobile_list_elements_on_screen"
SCREEN_SIZE = "mobile_get_screen_size"
SWIPE = "mobile_swipe_on_screen"
JSON_LIST = "Found these elements on screen: "

_QUESTIONS = {
    "mobile_get_crash", "mobile_get_device_logs", FOREGROUND_APP, "mobile_get_orientation",
    SCREEN_SIZE, "mobile_list_apps", LIST_DEVICES, "mobile_list_crashes",
    LIST_ELEMENTS, "mobile_list_remote_devices", "mobile_save_screenshot", "mobile_start_screen_recording",
    "mobile_stop_screen_recording", "mobile_take_screenshot",
}  # fmt: skip
_COMMANDS = {
    "mobile_terminate_app": ("am force-stop", "packageName"),
    "mobile_install_app": ("pm install", "path"),
    "mobile_uninstall_app": ("pm uninstall", "bundle_id"),
}
_FAILURE_ENDING = ". Please fix the issue and try again."
# Anchored at both ends, since the texts in between come from the screen.
_LISTED = re.compile(r"(@\S+) .* at=(-?[\d.]+),(-?[\d.]+) size=([\d.]+)x([\d.]+)(?: [a-z]+)*")


def only_looks(name: str, arguments: Mapping[str, Any]) -> bool:
    """Whether the call changes nothing on the device."""
    return name in _QUESTIONS or (name == "mobile_clipboard" and "text" not in arguments)


def reports_failure(name: str, answer: str) -> bool:
    """The server gives an error that the model could mend as an ordinary answer, with a fixed ending."""
    echoes = name == "mobile_type_keys" and answer.startswith("Typed text: ")
    return answer.endswith(_FAILURE_ENDING) and not echoes


def screen_size(answer: str) -> Point | None:
    """Width and height in an answer of the size tool."""
    size = re.fullmatch(r"Screen size is ([1-9]\d*)x([1-9]\d*) pixels", answer)
    return (int(size[1]), int(size[2])) if size else None


def listed_points(listing: str) -> dict[str, Point]:
    """The middle of each element in an answer of the list tool, by `ref`."""
    try:
        if listing.startswith(JSON_LIST):
            boxes = [
                (element["ref"], *(element["coordinates"][key] for key in ("x", "y", "width", "height")))
                for element in json.loads(listing.removeprefix(JSON_LIST))
                if "ref" in element
            ]
        else:
            matches = filter(None, map(_LISTED.fullmatch, listing.split("\n")))
            boxes = [(match[1], *map(float, match.groups()[1:])) for match in matches]
        return {ref: (int(x + width / 2), int(y + height / 2)) for ref, x, y, width, height in boxes}
    except (LookupError, TypeError, ValueError):
        return {}


def pinned(name: str, arguments: Mapping[str, Any], points: Mapping[str, Point]) -> dict[str, Any]:
    """The arguments with a `ref` resolved and numbers made whole, so that what is sent is what was checked."""
    arguments = dict(arguments)
    if name == CLICK and str(arguments.get("ref")) in points:
        arguments["x"], arguments["y"] = points[arguments.pop("ref")]
    return arguments | {key: _whole(arguments[key]) for key in ("x", "y", "distance") if key in arguments}


def tool_actions(name: str, arguments: Mapping[str, Any], size: Point | None, *, legacy: bool) -> list[Action]:
    """What a call does, given `pinned` arguments. Only a swipe needs the screen's `size`."""
    try:
        actions = _read(name, arguments, size, legacy)
    except (LookupError, TypeError, ValueError):
        return [Unknown("a call whose arguments are missing or of the wrong type")]
    return actions or [Unknown("a tool that the guard does not know")]


def _read(name: str, arguments: Mapping[str, Any], size: Point | None, legacy: bool) -> list[Action] | None:
    match name.removeprefix("mobile_"):
        case "click_on_screen_at_coordinates" if "ref" in arguments:
            return [Unknown(f"a ref that is not in the latest element list; call {LIST_ELEMENTS} again")]
        case "click_on_screen_at_coordinates" | "double_tap_on_screen":
            return [Tap(*_point(arguments))]
        case "long_press_on_screen_at_coordinates":
            return [LongPress(*_point(arguments))]
        case "swipe_on_screen" if size is None:
            return [Unknown("a swipe on a screen whose size the server does not give")]
        case "swipe_on_screen" if size is not None:
            return swipe_actions(arguments, size, legacy=legacy)
        case "type_keys":
            # The legacy mode types with `input text`, which reads %s as a space.
            text = str.replace(arguments["text"], "%s", " ") if legacy else arguments["text"]
            return [Type(text), *[Submit()] * bool(arguments.get("submit"))]
        case "clipboard":
            return [Type(arguments["text"])]
        case "press_button":
            return [key_action(arguments["button"])]
        case "launch_app":
            return [Launch(arguments["packageName"])]
        case "open_url":
            return [Open(arguments["url"])]
        case "set_orientation":
            return [Key("ROTATE")]
        case _ if name in _COMMANDS:
            command, key = _COMMANDS[name]
            return [Shell(f"{command} {shlex.quote(arguments[key])}")]
    return None


def _point(arguments: Mapping[str, Any]) -> Point:
    return int(arguments["x"]), int(arguments["y"])


def _whole(value: Any) -> Any:
    """Rounds as JavaScript does. What is no number is left for `tool_actions` to reject."""
    try:
        return math.floor(float(value) + 0.5)
    except (TypeError, ValueError, OverflowError):
        return value
