"""A file of JSON lines that a gate appends to."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path


class LineFile:
    """Each append is one write that reaches the operating system at once, so a killed process loses nothing."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).absolute()
        with self._path.open("ab") as file:
            self.follows_a_run = file.seekable() and file.tell() > 0
        if self.follows_a_run:
            self._end_last_line()

    def append(self, lines: Sequence[str]) -> None:
        """Adds whole lines."""
        if lines:
            with self._path.open("ab") as file:
                file.write("".join(f"{line}\n" for line in lines).encode())

    def _end_last_line(self) -> None:
        """A full disk or a power cut may have left half a line, which must not spoil the next."""
        with self._path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            is_ended = file.read() == b"\n"
        if not is_ended:
            self.append([""])
