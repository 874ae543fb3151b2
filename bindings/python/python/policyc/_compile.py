"""The compiler."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeAlias

from . import _native
from ._bundle import Bundle

Policy: TypeAlias = str | os.PathLike[str] | Bundle


@dataclass(frozen=True)
class Diagnostic:
    """An error or a lint. Lines and columns count from 1; `str` gives it as the command prints it."""

    severity: str
    code: str
    message: str
    help: str
    file: str
    line: int
    column: int
    _rendered: str = field(repr=False)

    def __str__(self) -> str:
        return self._rendered


class CompileError(_native.Error):
    """A policy has errors, which are in `diagnostics`."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "".join(map(str, self.diagnostics)).rstrip()


def check(policy: str | os.PathLike[str], *, sources: Mapping[str, str] | None = None) -> list[Diagnostic]:
    """The errors and lints of a policy, which is named as for `compile`."""
    return [Diagnostic(*row) for row in _native.diagnose(os.fspath(policy), None if sources is None else dict(sources))]


def compile(
    policy: str | os.PathLike[str],
    *,
    sources: Mapping[str, str] | None = None,
    locales: Iterable[str] | None = None,
    serial: int = 0,
    expires: int | None = None,
) -> Bundle:
    """Compiles a `.policy` file or a shipped name such as `std.assistant`. Raises `CompileError`.

    With `sources`, texts by path, no file is read. `locales` chooses the packs to include; the default is all.
    A locale that has no pack gives a `UserWarning`.
    """
    data, rows = _native.build(
        os.fspath(policy),
        None if sources is None else dict(sources),
        None if locales is None else as_list(locales),
        serial,
        expires,
    )
    diagnostics = [Diagnostic(*row) for row in rows]
    if data is None:
        raise CompileError(diagnostics)
    for diagnostic in diagnostics:
        warnings.warn(f"{diagnostic.message}; {diagnostic.help}", stacklevel=2)
    return Bundle(data)


def format(text: str) -> str:
    """A policy's text in the standard layout. Raises `CompileError` if it does not parse."""
    formatted = _native.format(text)
    if formatted is None:
        raise CompileError(check("input.policy", sources={"input.policy": text}))
    return formatted


def as_list(names: Iterable[str]) -> list[str]:
    """Takes a lone string as one name, not as its letters."""
    return [names] if isinstance(names, str) else list(names)


def load(policy: Policy) -> Bundle:
    """The bundle of a shipped name, a `.policy` file or a `.bundle` file."""
    if isinstance(policy, Bundle):
        return policy
    name = os.fspath(policy)
    if name.lower().endswith(".bundle"):
        return Bundle(Path(name).read_bytes())
    if name.startswith("std.") and not name.lower().endswith(".policy"):
        return _shipped(name)
    return compile(name)


@cache
def _shipped(name: str) -> Bundle:
    return compile(name)
