"""Commands for the device's shell as actions."""

from __future__ import annotations

from .. import _native
from .._actions import Action, unpacked, utf8


def shell_actions(command: str) -> list[Action]:
    """What the command does; nothing if it only asks a routine question."""
    return unpacked(_native.shell(utf8(command)))
