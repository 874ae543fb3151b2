"""Compiled policies."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass

from . import _native
from ._results import Effect, Value


def unix_ms(now: int | None = None) -> int:
    """The given time, or else the system clock's."""
    return time.time_ns() // 1_000_000 if now is None else now


@dataclass(frozen=True)
class RuleInfo:
    """A rule of a bundle."""

    name: str
    doc: str
    effect: Effect
    locked: bool
    events: list[str]
    tags: list[str]


@dataclass(frozen=True)
class ValueInfo:
    """A setting or an input of a bundle."""

    name: str
    doc: str
    is_input: bool
    locked: bool
    type: str
    default: Value


class Bundle:
    """A compiled policy, which any number of guards can share. `bytes(bundle)` is its file.

    With `keys`, 32-byte Ed25519 public keys, it must be signed by one of them, have a serial of at least `min_serial`
    and not have expired. Raises `BundleError`.
    """

    def __init__(
        self, data: bytes, *, keys: Iterable[bytes] | None = None, min_serial: int = 0, now: int | None = None
    ) -> None:
        if keys is not None:
            self._native = _native.Bundle.load_verified(data, list(keys), min_serial, unix_ms(now))
        elif min_serial:
            raise TypeError("`min_serial` needs `keys`: anyone can change the serial of an unsigned bundle")
        else:
            self._native = _native.Bundle.load(data)

    @property
    def name(self) -> str:
        """The name in its `policy` line."""
        return self._native.name()

    @property
    def serial(self) -> int:
        """The number that it was built with."""
        return self._native.serial()

    @property
    def expires(self) -> int | None:
        """Unix time in milliseconds."""
        return self._native.expires()

    @property
    def fallback(self) -> Effect:
        """The effect when a guard cannot judge."""
        return self._native.fallback()

    @property
    def signed(self) -> bool:
        """Whether it carries a signature. Only loading with `keys` verifies that."""
        return self._native.is_signed()

    @property
    def memory_bound(self) -> int:
        """The most bytes that a guard's history can take."""
        return self._native.memory_bound()

    @property
    def apps(self) -> list[str] | None:
        """Package globs outside which no rule fires, or `None` for every app."""
        return self._native.apps()

    @property
    def attributes(self) -> list[str]:
        """The node attributes that the policy reads."""
        return self._native.attributes()

    @property
    def locales(self) -> list[str]:
        """The locale packs that it holds."""
        return self._native.locales()

    @property
    def exports(self) -> list[str]:
        """The names of its exported elements and values."""
        return self._native.exports()

    @property
    def screens(self) -> list[str]:
        """The names of its screens."""
        return self._native.screens()

    @property
    def rules(self) -> list[RuleInfo]:
        """Its rules."""
        return [RuleInfo(*row) for row in self._native.rules()]

    @property
    def values(self) -> list[ValueInfo]:
        """Its settings and inputs."""
        return [ValueInfo(*row) for row in self._native.values()]

    def __bytes__(self) -> bytes:
        return self._native.as_bytes()

    def __reduce__(self) -> tuple[type[Bundle], tuple[bytes]]:
        return Bundle, (bytes(self),)

    def __repr__(self) -> str:
        return f"Bundle(name={self.name!r}, serial={self.serial})"
