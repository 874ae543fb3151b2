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
        self._program, self._serial = program, serial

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
        command = [self._program, *(["-s", self._serial] if self._serial else []), *arguments]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_TIMEOUT
        ).stdout


def serial_of(name: str, program: str | None = None) -> str:
    """As `find_serial`, but a name that fits no device, or several, comes back as it is, for adb to reject."""
    return find_serial(name, program) or name


def find_serial(name: str, program: str | None = None) -> str | None:
    """The adb serial of the one device that is named by its serial or, if it is an emulator, by its AVD."""
    listing = Adb(None, program)._run("devices").decode(errors="replace")
    serials = [words[0] for words in map(str.split, listing.splitlines()) if words[1:2] == ["device"]]
    if name in serials:
        return name
    emulators = [serial for serial in serials if serial.startswith("emulator-")]
    named = [serial for serial in emulators if _avd_name(Adb(serial, program)) == name]
    return named[0] if len(named) == 1 else None


def _avd_name(emulator: Adb) -> str | None:
    try:
        # Images before Android 12 lack the property, but their console knows the name.
        answer = emulator._run("shell", "getprop", "ro.boot.qemu.avd_name").strip()
        lines = (answer or emulator._run("emu", "avd", "name")).decode(errors="replace").splitlines()
    except subprocess.SubprocessError:
        return None
    return lines[0].strip() if lines else None
