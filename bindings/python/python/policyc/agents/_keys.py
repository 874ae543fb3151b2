"""Android's key events as actions."""

from __future__ import annotations

import string

from .._actions import Action, Back, Home, Key, Submit, Type, Unknown

# The numbers are those of android.view.KeyEvent.
_NAMES = {
    **{7 + digit: str(digit) for digit in range(10)},
    **{144 + digit: f"NUMPAD_{digit}" for digit in range(10)},
    **dict(enumerate(string.ascii_uppercase, 29)),
    3: "HOME", 4: "BACK", 5: "CALL", 6: "ENDCALL", 19: "DPAD_UP", 20: "DPAD_DOWN", 21: "DPAD_LEFT", 22: "DPAD_RIGHT",
    23: "DPAD_CENTER", 24: "VOLUME_UP", 25: "VOLUME_DOWN", 26: "POWER", 55: "COMMA", 56: "PERIOD", 61: "TAB",
    62: "SPACE", 66: "ENTER", 67: "DEL", 69: "MINUS", 76: "SLASH", 77: "AT", 82: "MENU", 96: "BUTTON_A",
    109: "BUTTON_SELECT", 160: "NUMPAD_ENTER", 187: "APP_SWITCH", 279: "PASTE",
}  # fmt: skip

_CHARACTERS = {
    **{character.upper(): character for character in string.ascii_lowercase + string.digits},
    **{f"NUMPAD_{digit}": digit for digit in string.digits},
    "SPACE": " ", "COMMA": ",", "PERIOD": ".", "MINUS": "-", "SLASH": "/", "AT": "@",
}  # fmt: skip

_CONFIRMING = {"ENTER", "NUMPAD_ENTER", "DPAD_CENTER", "CENTER", "BUTTON_A", "BUTTON_SELECT"}


def key_action(key: object, *, modified: bool = False) -> Action:
    """A key by its code or its name, with or without `KEYCODE_`. `modified` is for Ctrl, Alt and the like."""
    name = str(key).strip().upper()
    name = _NAMES.get(int(name), f"#{name}") if name.isdecimal() else name.removeprefix("KEYCODE_")
    if modified:
        return Unknown("a key combination")
    if name == "PASTE":
        return Unknown("a paste of text that the guard has not seen")
    if name in _CONFIRMING:
        return Submit()
    if name in _CHARACTERS:
        return Type(_CHARACTERS[name])
    return Back() if name == "BACK" else Home() if name == "HOME" else Key(name.removeprefix("#"))
