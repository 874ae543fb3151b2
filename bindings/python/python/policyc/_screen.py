"""Screens, read from any dump format."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from . import _native

Dump: TypeAlias = str | bytes | bytearray | Mapping[str, Any] | Sequence[Any] | os.PathLike[str]


class Bounds(NamedTuple):
    """A rectangle in pixels. The right and bottom edges are outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def center(self) -> tuple[int, int]:
        """The middle, as `(x, y)`."""
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def contains(self, x: int, y: int) -> bool:
        """Whether the point lies inside."""
        return self.left <= x < self.right and self.top <= y < self.bottom


@dataclass(frozen=True)
class Node:
    """One node of a screen. For an editable node `text` is what the user typed: keep it out of logs."""

    index: int
    parent: int | None
    depth: int
    bounds: Bounds
    on_screen: bool
    flags: frozenset[str]
    text: str = field(repr=False)
    description: str
    hint: str
    id: str
    class_name: str
    package: str
    label: str
    display: int = 0


class Screen:
    """A capture of the display: the text or bytes of a dump, its parsed JSON, or a `Path` to it.

    `partial` says that the host knows the capture to have lost nodes. Raises `ScreenError` if it cannot be read.
    """

    def __init__(self, dump: Dump, *, partial: bool = False) -> None:
        self._dump = as_bytes(dump)
        self._native = _native.Screen(self._dump, partial is True)

    @property
    def app(self) -> str:
        """The package in the foreground."""
        return self._native.app()

    @property
    def activity(self) -> str:
        """Empty where the dump does not tell."""
        return self._native.activity()

    @property
    def display(self) -> tuple[int, int] | None:
        """Width and height, if the dump gives them."""
        return self._native.display()

    @property
    def partial(self) -> bool:
        """Whether nodes are known to be missing, so that actions get at least the fallback."""
        return self._native.is_partial()

    @functools.cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Every node in document order, hidden ones too. Verdicts refer to them by position."""
        return tuple(_node(index, row) for index, row in enumerate(self._native.nodes()))

    def to_json(self) -> str:
        """The screen in policyc's own format, with typed text left out."""
        return self._native.json()

    def __reduce__(self) -> tuple[Callable[[bytes], Screen], tuple[bytes]]:
        return functools.partial(Screen, partial=self.partial), (self._dump,)

    def __repr__(self) -> str:
        return f"Screen(app={self.app!r})"


def _node(index: int, row: _native._Node) -> Node:
    parent, depth, bounds, on_screen, flags, texts, display = row
    text, description, hint, id, class_name, package, label = texts
    place = index, parent, depth, Bounds(*bounds), on_screen
    return Node(*place, frozenset(flags), text, description, hint, id, class_name, package, label, display)


def as_bytes(dump: Dump) -> bytes:
    """A dump as the readers take it."""
    if isinstance(dump, str):
        return dump.encode(errors="replace")
    if isinstance(dump, (bytes, bytearray)):
        return bytes(dump)
    if isinstance(dump, os.PathLike):
        return Path(dump).read_bytes()
    try:
        return json.dumps(dump, ensure_ascii=False).encode(errors="replace")
    except (TypeError, ValueError, RecursionError) as error:
        raise _native.ScreenError(f"the dump is not plain JSON data: {error}") from None
