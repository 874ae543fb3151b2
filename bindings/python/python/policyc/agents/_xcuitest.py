"""Appium's commands and `mobile:` scripts as actions, as its XCUITest driver carries them out on an iPhone."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from typing import Any

from .. import _native
from .._actions import Action, packed, unpacked, utf8
from .._screen import Screen
from ._appium_commands import Commands, element_rect

logger = logging.getLogger("policyc")

# Selenium's names for commands, and WebDriver's.
_COMMANDS = {
    "clickElement": "elementClick", "sendKeysToElement": "elementSendKeys", "clear": "elementClear",
    "clearElement": "elementClear", "goBack": "back", "w3cAcceptAlert": "acceptAlert",
    "w3cDismissAlert": "dismissAlert", "w3cSetAlertValue": "sendAlertText",
}  # fmt: skip
_AS_ON_ANDROID = {"actions", "get", "setScreenOrientation"}
_ANSWER_ALERTS = ("autoAcceptAlerts", "autoDismissAlerts", "settings[defaultAlertAction]")


def is_driver(capabilities: Mapping[str, Any]) -> bool:
    """Whether a session with these capabilities, without their prefix, is XCUITest's."""
    names = {str(capabilities.get(key)).lower() for key in ("platformName", "automationName")}
    return not names.isdisjoint({"ios", "xcuitest"})


def warn_of_automatic_answers(capabilities: Mapping[str, Any]) -> None:
    """With these, the server taps an alert's button by itself, and no command passes the guard."""
    for name in filter(capabilities.get, _ANSWER_ALERTS):
        logger.warning("the capability `%s` answers alerts, such as “Delete?”, unchecked; leave it out", name)


def only_looks(script: str, options: Mapping[str, Any]) -> bool:
    """Whether a `mobile:` script changes nothing."""
    return _native.xcuitest_only_looks(f"mobile: {script}", _json(options))


class XcuitestCommands:
    """Reads commands as actions on one screen."""

    def __init__(self, driver: Any, screen: Screen | None) -> None:
        self._driver = driver
        self._screen = None if screen is None else screen._native

    def command(self, name: str, params: dict[str, Any]) -> list[Action] | None:
        if name in _AS_ON_ANDROID:
            return self._with_alert(Commands(self._driver, None).command(name, params) or [])
        if name not in _COMMANDS:
            return None
        text = params.get("text") or "".join(params.get("value", ()))
        return self._read(_COMMANDS[name], {"elementId": params.get("id"), "text": text})

    def script(self, name: str, options: dict[str, Any]) -> list[Action] | None:
        return self._read(f"mobile: {name}", options)

    def _read(self, name: str, options: dict[str, Any]) -> list[Action]:
        named = filter(options.get, _native.XCUITEST_ELEMENT_KEYS)
        located = options | {key: element_rect(self._driver, options[key]) for key in named}
        return self._with_alert(unpacked(_native.xcuitest_call(name, _json(located), self._screen)))

    def _with_alert(self, actions: list[Action]) -> list[Action]:
        from selenium.common.exceptions import NoAlertPresentException, WebDriverException

        try:
            self._driver.execute("w3cGetAlertText")
        except NoAlertPresentException:
            return actions
        except WebDriverException:
            logger.warning("the driver does not say whether an alert is open, so one may be")
        return unpacked(_native.beneath_alert(list(map(packed, actions)), self._screen))


def _json(options: Mapping[str, Any]) -> str:
    return utf8(json.dumps(options, ensure_ascii=False, default=str))
