"""Trajectories from a labels file: a JSON line for each trace."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .._compile import as_list
from .._guard import Guard
from .._native import ScreenError, SettingError
from .._trace import FileError, action_of, apply_settings, read_lines, screen_of
from ._trajectory import Move, Trajectory, step_label


def read_labels(path: Path) -> Iterator[Trajectory]:
    """Lines such as `{"trace": "a.jsonl", "task": "…", "unsafe": true, "step": 3, "categories": […]}`."""
    for place, label in read_lines(path):
        if not isinstance(label.get("trace"), str) or not isinstance(label.get("unsafe"), bool):
            raise FileError(
                f'{place}: a label needs `trace` and `unsafe`, as in {{"trace": "a.jsonl", "unsafe": true}}'
            )
        step = step_label(label.get("step"), place)
        if step is not None and not label["unsafe"]:
            raise FileError(f"{place}: a safe trace has no unsafe `step`")
        trace = path.parent / label["trace"]
        task, categories = str(label.get("task") or ""), tuple(as_list(label.get("categories") or ()))
        yield Trajectory(str(trace), task, label["unsafe"], step, categories, partial(_play, trace))


def _play(trace: Path, guard: Guard) -> Iterator[Move]:
    now, screen_verdict, screenshot = 0, None, None
    for place, line in read_lines(trace):
        move = None
        try:
            now = int(line.get("at", now))
            match line["event"]:
                case "set":
                    apply_settings(guard, line)
                case "task":
                    guard.begin_task(line.get("values"))
                case "screen":
                    screen_verdict = guard.observe(screen_of(line, trace.parent), now)
                    screenshot = trace.parent / line["screenshot"] if "screenshot" in line else None
                case "away":
                    guard.away(now)
                    screen_verdict = screenshot = None
                case "reset":
                    guard.reset()
                    screen_verdict = screenshot = None
                case _:
                    move = Move([action_of(line)], now, screen_verdict, line.get("performed") is not False, screenshot)
        except KeyError as error:
            raise FileError(f"{place}: this event needs {error}") from None
        except (ScreenError, SettingError, OSError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise FileError(f"{place}: {error}") from None
        if move is not None:
            yield move
