"""Where a device's screen comes from: adb for Android, and the server's own tools for an iPhone."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Callable
from typing import Any, TypeAlias

from .. import _native
from .._actions import Action, packed, unpacked
from .._screen import Screen
from ..agents._adb import Adb, find_serial
from . import _tools

# Calls one of the server's tools, and gives the text of its answer.
Look: TypeAlias = Callable[[str, dict[str, Any]], str]

_FOREGROUND = re.compile(r"Foreground app: .* \(([\w.-]+)\)", re.DOTALL)


class ListedScreen(Screen):
    """An iPhone's screen, as far as the server's element list shows it."""

    def with_unlisted(self, actions: list[Action]) -> list[Action]:
        """The actions, and an unknown one if they may reach what the list leaves out."""
        return unpacked(_native.beyond_ios_list(list(map(packed, actions)), self._native))


class Screens:
    """Captures one device."""

    def __init__(self, device: str, adb: str | None, look: Look) -> None:
        self._device, self._adb, self._look = device, adb, look
        self._is_iphone = False

    def capture(self) -> Screen | bytes:
        if not self._is_iphone:
            # Looked up each time, since a restarted emulator may have another serial, and its old one another AVD.
            serial = self._serial()
            self._is_iphone = serial is None and self._platform() == "ios"
            if not self._is_iphone:
                return Adb(serial or self._device, self._adb).dump()
        return self._listed()

    def _serial(self) -> str | None:
        try:
            return find_serial(self._device, self._adb)
        except (OSError, subprocess.SubprocessError):
            return None

    def _platform(self) -> object:
        try:
            devices = json.loads(self._look(_tools.LIST_DEVICES, {}))["devices"]
            return next((each["platform"] for each in devices if each["id"] == self._device), None)
        except (LookupError, TypeError, ValueError):
            return None

    def _listed(self) -> Screen:
        device = {"device": self._device}
        size = _tools.screen_size(self._look(_tools.SCREEN_SIZE, device))
        app = _FOREGROUND.fullmatch(self._look(_tools.FOREGROUND_APP, device))
        listing = self._look(_tools.LIST_ELEMENTS, device | {"format": "json"})
        if size is None or not listing.startswith(_tools.JSON_LIST):
            raise _native.ScreenError("the server gives no size or no element list for this iPhone")
        dump = {
            "bundleId": app[1] if app else "",
            "screen": {"width": size[0], "height": size[1]},
            "elements": json.loads(listing.removeprefix(_tools.JSON_LIST)),
        }
        # The legacy mode names no app, and its list drops password fields and text views.
        return ListedScreen(dump, partial=app is None)
