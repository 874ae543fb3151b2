"""Guards an `adbutils` device where it asks adb for a service, which every one of its methods does."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .._actions import Action, Shell, Unknown
from ._gate import Gate
from ._shell import shell_actions

_QUESTIONS = {"get-state", "get-serialno", "get-devpath", "features", "list-forward"}
# These only look, but do it with scripts and scratch files of their own.
_LOOKING_METHODS = ("dump_hierarchy", "is_recording", "start_recording", "stop_recording")
_SHELL_SERVICE = re.compile(r"(?:shell|exec)(?:,[^:]*)?:(.*?)(?:; echo X4EXIT:\$\?)?", re.DOTALL)


def guard_adb_device(device: Any, gate: Gate) -> None:
    """Changes the object in place, so that references taken earlier are guarded too."""
    base: Any = type(device)

    class Guarded(base):  # type: ignore[misc]
        def open_transport(self, command: str | None = None, *args: Any, **kwargs: Any) -> Any:
            with gate.allow([Unknown("a request to adb")] if command and command not in _QUESTIONS else []):
                connection = super().open_transport(command, *args, **kwargs)
            send_command = connection.send_command

            def send_checked(service: str) -> None:
                with ExitStack() as on_refusal:
                    on_refusal.callback(connection.close)
                    with gate.allow(_service_actions(service)):
                        send_command(service)
                    on_refusal.pop_all()

            connection.send_command = send_checked
            return connection

        def adb_output(self, *args: Any, **kwargs: Any) -> Any:
            with gate.allow(Unknown("a run of the adb program")):
                return super().adb_output(*args, **kwargs)

        @property
        def sync(self) -> Any:
            return _guard_sync(super().sync, gate)

    for name in _LOOKING_METHODS:
        setattr(Guarded, name, _unchecked(getattr(base, name), gate))
    device.__class__ = Guarded


def _unchecked(method: Callable[..., Any], gate: Gate) -> Callable[..., Any]:
    def look(*args: Any, **kwargs: Any) -> Any:
        with gate.allow([]):
            return method(*args, **kwargs)

    return look


def _service_actions(service: str) -> list[Action]:
    if shell := _SHELL_SERVICE.fullmatch(service):
        return shell_actions(shell[1])
    return [] if service in ("framebuffer:", "reverse:list-forward") else [Unknown("a raw connection to the device")]


def _guard_sync(sync: Any, gate: Gate) -> Any:
    """File transfers share one service, and only say what they are after it has been opened."""
    prepare = sync._prepare_sync

    @contextmanager
    def prepare_checked(path: str, request: str) -> Iterator[Any]:
        if request in ("STAT", "LIST"):
            actions = []
        elif request == "RECV":
            actions = [Shell(shlex.join(["pull", path]))]
        else:
            actions = [Shell(shlex.join(["push", path.rpartition(",")[0]]))]
        with ExitStack() as stack:
            with gate.allow(actions):
                connection = stack.enter_context(prepare(path, request))
            yield connection

    sync._prepare_sync = prepare_checked
    return sync
