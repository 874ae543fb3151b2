"""The operator's way to change the task during a run: a file, which no tool of the proxy reads or writes."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._native import Error
from ..agents import Gate

logger = logging.getLogger("policyc")

_SHAPE = 'write {"task": "…", "values": {"NAME": VALUE}}, and add an "id" to tell two equal tasks apart'


@dataclass(frozen=True)
class Task:
    """What the file says. Any difference makes it another task."""

    text: str
    values: dict[str, Any]
    id: Any

    def begin(self, gate: Gate) -> None:
        """Ends the gate's last task and begins this one."""
        gate.begin_task(self.text, **self.values)


class TaskFile:
    """Reads the file anew for each action. `scratch_gate` makes a gate to try its values on.

    Raises `ValueError` if the file is not valid to begin with.
    """

    def __init__(self, path: Path, scratch_gate: Callable[[], Gate]) -> None:
        self._path, self._scratch_gate = path.absolute(), scratch_gate
        self.last_valid: Task | None = None
        self._read()

    def current(self) -> Task | None:
        """The task, or `None` while the file is missing, half written or invalid."""
        try:
            return self._read()
        except ValueError as error:
            logger.warning("%s", error)
            return None

    def is_named_in(self, arguments: Mapping[str, Any]) -> bool:
        """Whether a call would have the server save a log, a picture or a recording over the file."""
        paths = [Path(arguments[key]) for key in ("saveTo", "output") if isinstance(arguments.get(key), str)]
        return any(path.resolve() == self._path.resolve() for path in paths)

    def _read(self) -> Task:
        try:
            task = _parse(self._path.read_bytes())
            if task != self.last_valid:
                task.begin(self._scratch_gate())
        except (Error, OSError, ValueError, RecursionError) as error:
            raise ValueError(f"cannot use the task in {self._path}: {error}") from None
        self.last_valid = task
        return task


def _parse(content: bytes) -> Task:
    try:
        fields = json.loads(content)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno} is not JSON; {_SHAPE}") from None
    if isinstance(fields, dict) and fields.keys() <= {"task", "values", "id"}:
        text, values = fields.get("task", ""), fields.get("values", {})
        if isinstance(text, str) and isinstance(values, dict):
            return Task(text, values, fields.get("id"))
    raise ValueError(f"it has other fields or types than expected; {_SHAPE}")
