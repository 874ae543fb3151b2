"""WebDriver's action sequences and key strings as actions."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from .. import _native
from .._actions import Action, Point, unpacked, utf8
from .._screen import Bounds


def typing(keys: str, point: Point | None = None) -> list[Action]:
    """A string of keys, sent to the element at a point or else to the focus."""
    return unpacked(_native.webdriver_keys(utf8(keys), point))


def sequence_actions(sources: list[dict[str, Any]], bounds_of: Callable[[Any], Bounds]) -> list[Action]:
    """What the input sources of one `actions` command do. Raises `ValueError` if that cannot be told."""

    def located(step: dict[str, Any]) -> dict[str, Any]:
        origin = step.get("origin") or "viewport"
        return step | {"origin": origin if origin in ("viewport", "pointer") else bounds_of(origin).center}

    plain = [{"type": source["type"], "actions": list(map(located, source["actions"]))} for source in sources]
    return unpacked(_native.webdriver_sequence(utf8(json.dumps(plain, ensure_ascii=False, default=str))))
