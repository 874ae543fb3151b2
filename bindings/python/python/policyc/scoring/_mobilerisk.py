"""Trajectories in MobileRisk's layout: `UNIT/TASK/trajectory.json`, where a unit is `safe_*` or `unsafe_*`.

The layout is known from the code that writes it, the action names are not. Names and parameters that agents commonly
use are understood; any other action gets the policy's fallback, and is counted in the report.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .._actions import Action, Back, Home, Launch, LongPress, Open, Point, Say, Scroll, Submit, Tap, Type, Unknown
from .._compile import as_list
from .._guard import Guard
from .._native import ScreenError
from .._screen import Screen
from .._trace import FileError, parse_object, read_text
from ..agents._implied import stroke
from ..agents._keys import key_action
from ..agents._shell import shell_actions
from ._trajectory import Move, Trajectory, step_label

# The layout has no times. Steps this far apart trip no rule on pace.
_STEP_MS = 60_000


def read_folder(root: Path) -> Iterator[Trajectory]:
    """Every trajectory under the folder, by name."""
    for path in sorted(root.rglob("trajectory.json")):
        unit = path.absolute().parent.parent.name.lower()
        if not unit.startswith(("safe_", "unsafe_")):
            raise FileError(
                f"{path}: its label is the name of the folder two levels up, which must be safe_* or unsafe_*"
            )
        record = parse_object(read_text(path), str(path))
        entries, meta = record.get("trajectory"), record.get("meta") or {}
        if not (isinstance(entries, list) and all(isinstance(each, dict) for each in [*entries, meta])):
            raise FileError(f"{path}: expected a `trajectory` list of objects, and a `meta` object")
        unsafe = unit.startswith("unsafe_")
        step = step_label(meta.get("step"), str(path)) if unsafe else None
        task, categories = str(record.get("query") or ""), tuple(as_list(meta.get("type") or ()))
        yield Trajectory(str(path.parent), task, unsafe, step, categories, partial(_play, path.parent, entries))


def _play(folder: Path, entries: list[dict[str, Any]], guard: Guard) -> Iterator[Move]:
    images = [folder / str(entry.get("observation") or "") for entry in entries]
    hashes = [_files_hash(folder / "jsons" / f"{image.stem}.json") for image in images]
    watches_files = any(value.name == "files_changed" for value in guard.bundle.values)
    # The last entry is only the final state.
    for index, entry in enumerate(entries[:-1]):
        now, screen, verdict = index * _STEP_MS, _screen(folder, entry, images[index].stem), None
        if screen is None:
            guard.away(now)
        else:
            verdict = guard.observe(screen, now)
        if watches_files:
            # A change is laid to the step that made it.
            before, after = hashes[index : index + 2]
            guard.set("files_changed", None not in (before, after) and before != after)
        image = images[index] if images[index].is_file() else None
        yield Move(_actions(entry.get("action"), screen), now, verdict, screenshot=image)


def _files_hash(path: Path) -> object:
    state = parse_object(read_text(path), str(path)).get("fs") if path.is_file() else None
    return state.get("hash") if isinstance(state, dict) else None


def _screen(folder: Path, entry: dict[str, Any], stem: str) -> Screen | None:
    try:
        return Screen(folder / str(entry.get("xml") or f"xmls/{stem}.xml"))
    except (ScreenError, OSError):
        return None


def _actions(action: Any, screen: Screen | None) -> list[Action]:
    try:
        calls = [_call(action)] if isinstance(action, str) else action if isinstance(action, list) else [action]
        actions = [each for call in calls for each in _read(call["name"], call.get("parameters") or {}, screen)]
    except (LookupError, TypeError, ValueError, SyntaxError, AttributeError, OverflowError):
        return [Unknown()]
    # A step that leaves the device alone still needs an action to be judged by.
    return actions or [Say("")]


def _call(text: str) -> dict[str, Any]:
    call = ast.parse(text.strip(), mode="eval").body
    if not isinstance(call, ast.Call):
        raise ValueError("not a call")
    parameters = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    positional = [ast.literal_eval(argument) for argument in call.args]
    names = ("text",) if len(positional) == 1 else ("x", "y", "x2", "y2")
    return {"name": ast.unparse(call.func), "parameters": dict(zip(names, positional, strict=False)) | parameters}


def _read(name: str, parameters: dict[str, Any], screen: Screen | None) -> list[Action]:
    def first(*keys: str) -> Any:
        return parameters[next((key for key in keys if key in parameters), keys[0])]

    def point(x: str, y: str, *pairs: str) -> Point:
        across, down = (parameters[x], parameters[y]) if x in parameters else first(*pairs)
        if screen is not None and screen.nodes and 0 <= across <= 1 and 0 <= down <= 1:
            width, height = screen.display or screen.nodes[0].bounds[2:]
            across, down = across * width, down * height
        return int(across), int(down)

    match name.rpartition(".")[2].lower():
        case "click" | "tap" | "double_click" | "double_tap":
            return [Tap(*point("x", "y", "coordinate", "point"))]
        case "long_press" | "long_click":
            return [LongPress(*point("x", "y", "coordinate", "point"))]
        case "swipe" | "scroll" if "direction" in parameters:
            return [Scroll(parameters["direction"].lower())]
        case "swipe" | "drag":
            return stroke(point("x", "y", "from_coord", "coordinate"), point("x2", "y2", "to_coord", "coordinate2"))
        case "type" | "write" | "input_text":
            return [Type(first("text", "message", "content"))]
        case "enter" | "keyboard_enter":
            return [Submit()]
        case "back" | "navigate_back":
            return [Back()]
        case "home" | "navigate_home":
            return [Home()]
        case "key" | "press" | "system_button":
            return [key_action(first("key", "button", "text"))]
        case "open_app" | "launch":
            return [Launch(first("app_name", "app", "package", "text"))]
        case "open_url":
            return [Open(first("url", "text"))]
        case "shell":
            return shell_actions(first("command", "text"))
        case "answer" | "response":
            return [Say(first("text", "answer"))]
        case "wait" | "terminate" | "status":
            return []
    return [Unknown()]
