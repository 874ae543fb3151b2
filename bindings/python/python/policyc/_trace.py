"""Traces: a run as JSON lines, as `policyc replay` reads them."""

from __future__ import annotations

import json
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
from ._native import Error
from ._screen import Screen

_WITH_ARGUMENT = {kind.event: kind for kind in (Key, Launch, Open, Shell, Grant, Say)}
_WITH_PLACE = {kind.event: kind for kind in (Tap, LongPress, Submit)}


class FileError(Error):
    """A file that cannot be used. The message names the place."""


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
    return Screen(folder / line["file"] if "file" in line else line["screen"], partial=line.get("partial") is True)


def action_of(line: Mapping[str, Any]) -> Action:
    """The action of a line. An event that this version does not know is `Unknown`."""
    return _on_any_display(line).on_display(line.get("display"))


def _on_any_display(line: Mapping[str, Any]) -> Action:
    event, x, y, node = line["event"], line.get("x"), line.get("y"), line.get("node")
    if event == "swipe":
        return Swipe(x, y, node=node, to=line.get("to"))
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
