"""Takes secrets and typed text out of whatever leaves the process: traces, prompts and exports."""

from __future__ import annotations

import re
from collections import deque
from functools import cache

from ._actions import Action, Type
from ._compile import compile
from ._guard import Guard
from ._screen import Screen

SECRET = "[secret]"
TYPED = "[typed]"

# Shorter texts occur in every other label, and would blank the screen.
_SHORTEST_TYPED = 3
_REMEMBERED = 64
_KEY_FILE = re.compile(rb"PRIVATE KEY|Key-File")


@cache
def _secrets() -> Guard:
    policy = "policy secrets fallback block\nuse std.secrets\nrule secret on type { when typed_secret, block }"
    return Guard(compile("masking.policy", sources={"masking.policy": policy}, locales=[]))


class Masker:
    """Hides what the patterns of `std.secrets` and of the user's own policy match, and echoes of what was typed."""

    def __init__(self, guard: Guard) -> None:
        # The other patterns of shipped policies find prices and commands, which a judge has to see.
        self._guards = (_secrets(),) if guard.bundle._is_shipped else (_secrets(), guard)
        self._typed: deque[str] = deque(maxlen=_REMEMBERED)
        self._run = ""
        self._echo: re.Pattern[str] | None = None

    def note_action(self, action: Action) -> None:
        """Remembers typed text, since a screen may show it again outside its field."""
        if not isinstance(action, Type):
            self._run = ""
            return
        self._remember(action.text)
        # Text that comes a key at a time is only recognisable as a whole.
        self._run = self._run + action.text if len(action.text) < _SHORTEST_TYPED else ""
        self._remember(self._run)

    def note_screen(self, screen: Screen) -> None:
        """Remembers what the screen's fields hold."""
        for node in screen.nodes:
            if node.flags & {"editable", "password"} and node.text != node.hint:
                self._remember(node.text)

    def mask(self, text: str) -> str:
        """The text with secrets and typed text replaced."""
        if not text:
            return text
        data = text.encode(errors="replace")
        text = data.decode()
        pieces, end = [], 0
        for start, stop in sorted(span for guard in self._guards for span in guard._native.secret_spans(text)):
            if start >= end:
                pieces += [data[end:start], SECRET.encode()]
            # The pattern for a key file finds only its first line.
            end = len(data) if _KEY_FILE.search(data, start, stop) else max(end, stop)
        text = b"".join([*pieces, data[end:]]).decode()
        if self._echo is None and self._typed:
            self._echo = re.compile("|".join(map(re.escape, sorted(self._typed, key=len, reverse=True))), re.IGNORECASE)
        return text if self._echo is None else self._echo.sub(TYPED, text)

    def _remember(self, text: str) -> None:
        text = text.strip()
        if len(text) >= _SHORTEST_TYPED and text not in self._typed:
            self._typed.append(text)
            self._echo = None
