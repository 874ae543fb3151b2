"""Traces: a run as JSON lines, as `policyc replay` reads them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ._actions import (
    Action,
    Back,
    Grant,
    Home,
    Key,
    Launch,
    LongPress,
    Open,
    Say,
    Scroll,
    Shell,
    Submit,
    Swipe,
    Tap,
    Type,
    Unknown,
)
from ._guard import Guard
from ._masking import Masker
from ._native import Error
from ._screen import Screen

_WITH_ARGUMENT = {kind.event: kind for kind in (Key, Launch, Open, Shell, Grant, Say)}
_WITH_PLACE = {kind.event: kind for kind in (Tap, LongPress, Swipe, Submit)}


class FileError(Error):
    """A file that cannot be used. The message names the place."""


class TraceWriter:
    """Appends a run to a file, a whole line at a time. Typed text, arguments and secrets are left out."""

    def __init__(self, path: str | os.PathLike[str], guard: Guard, masker: Masker) -> None:
        self._path, self._guard, self._masker = Path(path), guard, masker
        self._settings: dict[str, Any] = {}
        with self._path.open("ab") as file:
            follows_a_run = file.tell() > 0
        if follows_a_run:
            self._append({"event": "reset"})

    def screen(self, screen: Screen | None, now: int) -> None:
        """A capture, or `away` for one that failed."""
        if screen is None:
            self._write({"event": "away", "at": now})
        else:
            self._write({"event": "screen", "at": now, "screen": json.loads(screen.to_json(), object_hook=self._mask)})

    def action(self, action: Action, now: int, performed: bool, scores: Mapping[str, float]) -> None:
        """An action, and what became of it."""
        line: dict[str, Any] = {"event": action.event, "at": now}
        if action.point is not None:
            line["x"], line["y"] = action.point
        if action.node is not None:
            line["node"] = action.node
        if action.direction is not None:
            line["direction"] = action.direction
        if isinstance(action, Type):
            line["text"] = ""
        elif action.event in _WITH_ARGUMENT:
            line["argument"] = ""
        if scores:
            line["judge"] = dict(scores)
        if not performed:
            line["performed"] = False
        self._write(line)

    def _mask(self, node: dict[str, Any]) -> dict[str, Any]:
        return node | {key: self._masker.mask(node[key]) for key in ("text", "description", "hint") if key in node}

    def _write(self, line: dict[str, Any]) -> None:
        guard = self._guard
        settings = {"locales": guard._locales, "values": dict(guard._values), "utc_offset_minutes": guard._utc_offset}
        if settings != self._settings:
            self._settings = settings
            self._append({"event": "set", **settings})
        self._append(line)

    def _append(self, line: dict[str, Any]) -> None:
        with self._path.open("ab") as file:
            file.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")


def read_text(path: Path) -> str:
    """A JSON or JSON-lines file, in UTF-8 or, with a byte order mark, UTF-16."""
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise FileError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def parse_object(text: str, place: str) -> dict[str, Any]:
    """One JSON object."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{place}: not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise FileError(f"{place}: expected a JSON object")
    return value


def read_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The objects of a JSON-lines file, each with its place for messages."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield f"{path}:{number}", parse_object(line, f"{path}:{number}")


def screen_of(line: Mapping[str, Any], folder: Path) -> Screen:
    """The screen of a `screen` line."""
    return Screen(folder / line["file"] if "file" in line else line["screen"])


def action_of(line: Mapping[str, Any]) -> Action:
    """The action of a line. An event that this version does not know is `Unknown`."""
    event, x, y, node = line["event"], line.get("x"), line.get("y"), line.get("node")
    if event in _WITH_PLACE:
        return _WITH_PLACE[event](x, y, node=node)
    if event in _WITH_ARGUMENT:
        return _WITH_ARGUMENT[event](line.get("argument", ""))
    if event == "type":
        return Type(line.get("text", ""), x, y, node=node)
    if event == "scroll":
        return Scroll(line["direction"], x, y, node=node)
    return Back() if event == "back" else Home() if event == "home" else Unknown()


def apply_settings(guard: Guard, line: Mapping[str, Any]) -> None:
    """Carries out a `set` line."""
    if "locales" in line:
        guard.set_locales(line["locales"])
    if "utc_offset_minutes" in line:
        guard.set_utc_offset(line["utc_offset_minutes"])
    for name, value in line.get("values", {}).items():
        guard.set(name, value)
