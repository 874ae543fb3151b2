"""The gate's masker by itself, for runs that are scored rather than guarded."""

from __future__ import annotations

from . import _native
from ._actions import Action, packed, utf8
from ._guard import Guard
from ._screen import Screen


class Masker:
    """Hides secrets, and echoes of what was typed."""

    def __init__(self, guard: Guard) -> None:
        self._native = _native.Masker(guard._native)

    def note_action(self, action: Action) -> None:
        """Remembers typed text, since a screen may show it again outside its field."""
        self._native.note_act(packed(action))

    def note_screen(self, screen: Screen) -> None:
        """Remembers what the screen's fields hold."""
        self._native.note_screen(screen._native)

    def mask(self, text: str) -> str:
        """The text with secrets and typed text replaced."""
        return self._native.mask(utf8(text))
