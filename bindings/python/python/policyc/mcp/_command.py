"""`policyc-mcp`: serves mobile-mcp's tools on standard input and output, behind a policy."""

from __future__ import annotations

import argparse
import logging
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from .._guard import Guard
from .._native import Error
from .._options import add_judge_options, add_policy_options, guard_from, judge_from
from .._results import Verdict
from ..agents import Adb, Gate, SystemMonitor
from ..agents._adb import serial_of
from ..judge import Judge
from ._screens import Look, Screens
from ._task_file import TaskFile

# The version whose tools `_tools` knows. A newer one's new tools get the fallback.
_SERVER = ["npx", "-y", "@mobilenext/mobile-mcp@1.0.4"]
_LEGACY_SWITCH = "MOBILEMCP_LEGACY_ROBOT"


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs until the client closes the connection. Returns the exit status."""
    parser = _parser()
    options = parser.parse_args(arguments)
    logging.basicConfig(stream=sys.stderr, format="policyc-mcp: %(message)s")
    server = options.server or _SERVER
    try:
        if find_spec("mcp") is None:
            raise ImportError("the proxy needs the `mcp` package; install policyc with the `mcp` extra")
        if shutil.which(server[0]) is None:
            raise ValueError(f"cannot find `{server[0]}`; install it, or give the server's command after `--`")
        for folder in filter(None, (options.trace, options.audit)):
            folder.mkdir(parents=True, exist_ok=True)
        if not options.call_timeout > 0:
            raise ValueError("--call-timeout takes a number of seconds above zero")
        model = guard_from(options)
        gates = partial(_gate, options, model, judge_from(options))
        task_file = options.task_file and TaskFile(options.task_file, lambda: Gate(model.bundle, bytes))
    except (Error, OSError, ValueError, ImportError) as error:
        parser.exit(2, f"policyc-mcp: {error}\n")

    import anyio

    from ._proxy import Proxy
    from ._server import serve

    legacy = os.environ.get(_LEGACY_SWITCH) == "1" or any(f"{_LEGACY_SWITCH}=1" in word for word in server)
    if not anyio.run(serve, server, Proxy(gates, task_file, legacy=legacy), options.call_timeout):
        parser.exit(2, f"policyc-mcp: `{server[0]}` did not start as an MCP server; run it by hand to see why\n")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="policyc-mcp", description="Guards mobile-mcp with a policy.")
    add_policy_options(parser, "std.assistant")
    parser.add_argument("--watch-only", action="store_true", help="refuse nothing, and log what would have been")
    parser.add_argument("--trace", type=Path, metavar="FOLDER", help="record each device's run in FOLDER/DEVICE.jsonl")
    parser.add_argument("--audit", type=Path, metavar="FOLDER", help="log each decision in FOLDER/DEVICE.audit.jsonl")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--task", default="", help="what the agent is meant to do, for the judge")
    task.add_argument("--task-file", type=Path, metavar="FILE", help="the task and its inputs; edit it to change them")
    parser.add_argument(
        "--call-timeout", type=float, default=300.0, metavar="SECONDS", help="for the server (default: %(default)s)"
    )
    parser.add_argument("--adb", metavar="PROGRAM", help="default: adb on PATH, or else in ANDROID_HOME")
    parser.add_argument("--dump-command", metavar="COMMAND", help="prints the screen of {device} or {serial}")
    parser.add_argument("--monitor", action="append", default=[], metavar="FOLDER", help="a device folder to watch")
    parser.add_argument(
        "--monitor-package", action="append", default=[], metavar="NAME", help="an app whose permissions to read"
    )
    parser.add_argument("server", nargs="*", help=f"after `--`, the server's command (default: {' '.join(_SERVER)})")
    add_judge_options(parser)
    return parser


def _gate(
    options: argparse.Namespace,
    model: Guard,
    judge: Judge | None,
    device: str,
    confirm: Callable[[str, Verdict], bool | None],
    look: Look,
) -> Gate:
    def adb() -> Adb:
        return Adb(serial_of(device, options.adb), options.adb)

    monitor = SystemMonitor(
        lambda command: adb().shell(command), folders=options.monitor, packages=options.monitor_package
    )
    file_name = "".join(each if each.isalnum() or each == "-" else "_" for each in device) or "no-device"
    return Gate(
        Guard(model.bundle, locales=options.locale, values=dict(options.set)),
        partial(_run_dump, options, device) if options.dump_command else Screens(device, options.adb, look).capture,
        lambda: adb().screenshot(),
        confirm=confirm,
        judge=judge,
        task=options.task,
        monitor=monitor if options.monitor or options.monitor_package else None,
        trace=options.trace and options.trace / f"{file_name}.jsonl",
        audit=options.audit and options.audit / f"{file_name}.audit.jsonl",
        watch_only=options.watch_only,
    )


def _run_dump(options: argparse.Namespace, device: str) -> bytes:
    serial = serial_of(device, options.adb) if "{serial}" in options.dump_command else device
    words = [word.replace("{serial}", serial).replace("{device}", device) for word in shlex.split(options.dump_command)]
    return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=30).stdout
