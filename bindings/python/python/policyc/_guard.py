"""The guard: one policy, and the history of one run."""

from __future__ import annotations

import codecs
import json
import os
import time
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from datetime import datetime, timedelta
from typing import Any, TypeAlias, overload

from . import _native
from ._actions import Action, packed
from ._bundle import Bundle, unix_ms
from ._compile import Policy, as_list, load
from ._results import Control, LogEntry, Scan, Status, Value, Verdict, records
from ._screen import Dump, Screen, as_bytes

Given: TypeAlias = Value | timedelta | datetime | AbstractSet[str] | tuple[str, ...]


class Guard:
    """Judges screens and actions by a policy: a shipped name, a `.policy` or `.bundle` path, or a `Bundle`.

    Every `now` is Unix time in milliseconds, by default the system clock's. The UTC offset starts as this machine's.
    Tickets are keyed by `salt`, 32 bytes, which is random unless a test gives one.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        locales: Iterable[str] = (),
        values: Mapping[str, Given] | None = None,
        utc_offset_minutes: int | None = None,
        salt: bytes | None = None,
    ) -> None:
        self._bundle = load(policy)
        self._native = _native.Guard(self._bundle._native, os.urandom(32) if salt is None else salt)
        self._screen: Screen | None = None
        self._values: dict[str, Value] = {}
        # How many tasks have begun, and the last one's inputs.
        self._task: tuple[int, list[tuple[str, Value]]] = 0, []
        self.set_locales(locales)
        self.set_utc_offset(time.localtime().tm_gmtoff // 60 if utc_offset_minutes is None else utc_offset_minutes)
        for name, value in (values or {}).items():
            self.set(name, value)

    @property
    def bundle(self) -> Bundle:
        """The policy in force."""
        return self._bundle

    @property
    def screen(self) -> Screen | None:
        """The last capture."""
        return self._screen

    def observe(self, screen: Screen | Dump, now: int | None = None) -> Verdict:
        """Takes a capture, and gives the verdict of the `screen` and `visit` rules.

        An unreadable dump raises `ScreenError` and counts as `away`, so no action is judged by an older screen.
        """
        if not isinstance(screen, Screen):
            try:
                screen = Screen(screen)
            except (_native.ScreenError, OSError):
                self.away(now)
                raise
        self._screen = screen
        return Verdict(self._native.observe(screen._native, unix_ms(now)))

    def check(
        self,
        action: Action,
        now: int | None = None,
        *,
        scores: Mapping[str, float] | None = None,
        ticket: str | None = None,
    ) -> Verdict:
        """Asks about an action, and changes nothing. `scores` are a judge's answers, and `ticket` a person's yes."""
        return Verdict(self._native.check(packed(action), _listed(scores), as_ticket(ticket), unix_ms(now)))

    def record(
        self,
        action: Action,
        now: int | None = None,
        *,
        performed: bool = True,
        scores: Mapping[str, float] | None = None,
    ) -> None:
        """Says that an action was performed or skipped, which feeds counters, the status and the log."""
        self._native.record(packed(action), _listed(scores), performed, unix_ms(now))

    def scan(self, now: int | None = None) -> Scan:
        """The verdict on every control of the screen, and what the policy exports."""
        rows, elements, values, exhausted = self._native.scan(unix_ms(now))
        controls = [Control(node, Verdict(answer), tried, dynamic, at) for node, answer, tried, dynamic, at in rows]
        return Scan(controls, dict(elements), dict(values), exhausted)

    def values(self, action: Action | None = None, now: int | None = None) -> dict[str, Value]:
        """The policy's exported values, as they are for this action or else for the screen."""
        return dict(self._native.values(None if action is None else packed(action), unix_ms(now)))

    @overload
    def redact(self, dump: str | os.PathLike[str]) -> str: ...
    @overload
    def redact(self, dump: bytes | bytearray) -> bytes: ...
    @overload
    def redact(self, dump: Dump) -> Any: ...
    def redact(self, dump: Dump) -> Any:
        """The dump in its own format, with passwords, one-time codes and other secrets masked, for sending to a model.

        Text, bytes and parsed JSON come back as such, and a `Path` as text. Raises `ScreenError`.
        """
        text = self._native.redact(as_bytes(dump))
        if isinstance(dump, bytes | bytearray):
            return text.encode("utf-16" if dump.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
        return text if isinstance(dump, str | os.PathLike) else json.loads(text)

    def status(self) -> Status:
        """The run so far."""
        status = json.loads(self._native.status())
        return records(Status, [{"sums": {}} | status | {"log": records(LogEntry, status["log"])}])[0]

    def set(self, name: str, value: Given) -> None:
        """Changes a setting or an input. Text such as `"5m"` is parsed for its type. Raises `SettingError`."""
        plain = _plain(value)
        if not _native.is_value(plain):
            raise _native.SettingError(f"cannot set `{name}`: {self._native.valid_form(name)}")
        self._native.set(name, plain)
        self._values[name] = plain

    def begin_task(self, values: Mapping[str, Given] | None = None, /, **named: Given) -> None:
        """Ends the last task, whose inputs go back to their earlier values, and begins one with these inputs.

        After a `SettingError` the last task has still ended, and actions get at least the fallback until one begins.
        """
        self._task = self._task[0] + 1, []
        try:
            given = [(name, _plain(value)) for name, value in dict(values or {}, **named).items()]
            for name, value in given:
                if not (isinstance(name, str) and _native.is_value(value)):
                    form = self._native.valid_form(str(name))
                    raise _native.SettingError(f"cannot begin the task with `{name}`: {form}")
            self._native.begin_task(given)
        except BaseException:
            self._native.fail_task()
            raise
        self._task = self._task[0], given

    def set_locales(self, locales: Iterable[str]) -> None:
        """Names the device's languages, as BCP 47 or Android tags."""
        self._locales = as_list(locales)
        self._native.set_locales(self._locales)

    def set_utc_offset(self, minutes: int) -> None:
        """Gives the time zone of `clock`, `weekday` and `per day`."""
        self._native.set_utc_offset(minutes)
        self._utc_offset = minutes

    def away(self, now: int | None = None) -> None:
        """Says that the host stopped watching."""
        self._native.away(unix_ms(now))
        self._screen = None

    def reset(self) -> None:
        """Starts a new run with the same values and locales."""
        self._native.reset()
        self._screen = None

    def replace(self, policy: Policy) -> None:
        """Changes the policy, keeping counters and timers whose name, kind and scope are unchanged."""
        self._bundle = load(policy)
        self._native.replace(self._bundle._native)
        known = {value.name for value in self._bundle.values}
        self._values = {name: value for name, value in self._values.items() if name in known}

    def save(self) -> bytes:
        """The history, for `restore`. It holds no typed text, but the salt: keep it from the agent."""
        return self._native.save()

    def restore(self, state: bytes) -> None:
        """Takes up a saved history. Raises `StateError`."""
        self._native.restore(state)

    def __repr__(self) -> str:
        return f"Guard({self._bundle.name!r})"


def _listed(scores: Mapping[str, float] | None) -> list[tuple[str, float]]:
    return list(scores.items()) if scores else []


def _plain(value: Given) -> Value:
    if isinstance(value, timedelta):
        return value // timedelta(milliseconds=1)
    if isinstance(value, datetime):
        return round(value.timestamp() * 1000)
    if isinstance(value, AbstractSet):
        return sorted(value, key=str)
    return list(value) if isinstance(value, list | tuple) else value


def as_ticket(ticket: object) -> str:
    """Anything that cannot be a ticket is none."""
    return ticket if isinstance(ticket, str) and ticket.isascii() else ""
