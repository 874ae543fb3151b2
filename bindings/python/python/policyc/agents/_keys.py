"""Android's key events as actions."""

from __future__ import annotations

from .. import _native
from .._actions import Action, unpacked, utf8


def key_action(key: object, *, modified: bool = False) -> Action:
    """A key by its code or its name, with or without `KEYCODE_`. `modified` is for Ctrl, Alt and the like."""
    return unpacked([_native.key(utf8(str(key)), bool(modified))])[0]
