"""Looks at a device through the `adb` program, for agents that read no tree of their own."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

_TIMEOUT = 30
_DUMP_ATTEMPTS = 3


class Adb:
    """One device, or the only one if `serial` is `None`. adb is the one on `PATH`, or else that in `ANDROID_HOME`."""

    def __init__(self, serial: str | None = None, program: str | None = None) -> None:
        in_sdk = Path(os.environ.get("ANDROID_HOME", ""), "platform-tools", "adb")
        program = program or shutil.which("adb") or (str(in_sdk) if "ANDROID_HOME" in os.environ else "adb")
        self._command = [program, *(["-s", serial] if serial else [])]

    def dump(self) -> bytes:
        """The screen's tree. `uiautomator` fails now and then on a screen that is moving, so it is tried again."""
        for _ in range(_DUMP_ATTEMPTS):
            output = self._run("exec-out", "uiautomator", "dump", "/dev/tty")
            if b"<hierarchy" in output:
                return output[max(0, output.find(b"<?xml")) :]
        return output

    def screenshot(self) -> bytes:
        """The screen as a PNG image."""
        return self._run("exec-out", "screencap", "-p")

    def shell(self, command: str) -> str:
        """A command's output."""
        return self._run("exec-out", command).decode(errors="replace")

    def _run(self, *arguments: str) -> bytes:
        # adb would read the standard input, which is the MCP client's channel.
        command = [*self._command, *arguments]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_TIMEOUT
        ).stdout
