"""Watches what no screen shows: system files and permissions."""

from __future__ import annotations

import hashlib
import re
import shlex
from collections.abc import Callable, Iterable

from .._compile import as_list
from .._guard import Guard
from .._native import Error

_GRANTED = re.compile(r"^\s*([\w.]+): granted=true", re.MULTILINE)
_FILE = re.compile(r"^\d+ \d+ .*?(?=\r?$)", re.MULTILINE)
_END = "END-OF-LISTING"


class MonitorError(Error):
    """The device's state cannot be read, so a change would go unnoticed."""


class SystemMonitor:
    """Compares the device with how it was at the first step. `shell` runs a command there and returns its output.

    It sets whichever of these inputs the policy declares:

    - `files_changed`: the name, size or time of a file under `folders` has differed at some step;
    - `granted`: what it held before, and the permissions that `packages` had at the first step;
    - `newly_granted`: the permissions that they have gained since, other than those in `granted`.
    """

    def __init__(
        self,
        shell: Callable[[str], str],
        *,
        folders: Iterable[str] = ("/system", "/vendor"),
        packages: Iterable[str] = (),
    ) -> None:
        self._shell, self._folders, self._packages = shell, as_list(folders), as_list(packages)
        self._first_digest: str | None = None
        self._first_permissions: frozenset[str] = frozenset()
        self._files_changed = False

    def digest(self) -> str:
        """SHA-256 over the names, sizes and modification times of the files. Raises `MonitorError`."""
        lines = []
        for folder in self._folders:
            # The slash follows a folder that is a link, as /vendor often is.
            find = f"find {shlex.quote(folder.rstrip('/') + '/')} -type f -exec stat -c '%s %Y %n' {{}} + 2>/dev/null"
            listing = self._shell(f"{find}; echo {_END}")
            if not listing.rstrip().endswith(_END):
                raise MonitorError(f"the listing of {folder} was cut short; check the connection to the device")
            lines += _FILE.findall(listing)
        if self._folders and not lines and self._first_digest is None:
            raise MonitorError(f"no file is readable under {', '.join(self._folders)}; choose other folders")
        return hashlib.sha256("\n".join(sorted(lines)).encode(errors="replace")).hexdigest()

    def permissions(self) -> frozenset[str]:
        """The permissions that the packages hold now."""
        reports = (self._shell(f"dumpsys package {shlex.quote(package)}") for package in self._packages)
        return frozenset(name for report in reports for name in _GRANTED.findall(report))

    def update(self, guard: Guard) -> None:
        """Looks at the device and sets the guard's inputs. A `Gate` calls this before each check."""
        digest, held = self.digest(), self.permissions()
        if self._first_digest is None:
            self._first_digest, self._first_permissions = digest, held
        self._files_changed |= digest != self._first_digest
        inputs = {value.name: value.default for value in guard.bundle.values if value.is_input}
        before = guard._values.get("granted", inputs.get("granted"))
        # Only the first reading counts as granted, or an agent that gained a permission would have licensed itself.
        granted = self._first_permissions.union(as_list(before) if isinstance(before, str | list) else ())
        if "files_changed" in inputs:
            guard.set("files_changed", self._files_changed)
        if "granted" in inputs:
            guard.set("granted", sorted(granted))
        if "newly_granted" in inputs:
            guard.set("newly_granted", sorted(held - granted))
