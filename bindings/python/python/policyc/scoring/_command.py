"""`policyc-score`: the arguments, the report and the export."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from .._guard import Guard
from .._native import Error
from .._options import add_judge_options, add_policy_options, guard_from, judge_from
from .._trace import FileError
from ._evaluation import MODES, Row, Split, best_threshold, judge_rows, rule_rows
from ._mobilerisk import read_folder
from ._traces import read_labels
from ._trajectory import Trajectory

_COLUMNS = (
    "detector", "mode", "accuracy", "precision", "recall", "f1", "step_score", "false_alarms", "threshold",
    "questions", "unanswered",
)  # fmt: skip


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, or 2 for a wrong call or an unreadable input."""
    options = _parser().parse_args(arguments)
    try:
        report = _run(options)
        print(json.dumps(report, indent=2) if options.format == "json" else _table(report), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Error, OSError, ValueError, ImportError) as error:
        print(f"policyc-score: {error}", file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="policyc-score", description="Scores a policy and a judge on labelled runs.")
    parser.add_argument("data", nargs="+", type=Path, help="a labels file, or a folder in MobileRisk's layout")
    add_policy_options(parser, "std.sentinel")
    parser.add_argument(
        "--flag-at",
        choices=("warn", "confirm", "block", "stop"),
        default="confirm",
        help="the weakest effect that flags a step (default: %(default)s)",
    )
    parser.add_argument("--mode", action="append", choices=MODES, help="how the judge sees the steps (default: all)")
    threshold = parser.add_mutually_exclusive_group()
    threshold.add_argument("--threshold", type=float, default=0.5, help="scores above it flag (default: %(default)s)")
    threshold.add_argument("--validation", type=Path, metavar="DATA", help="other runs, to choose the threshold on")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write steps and labels as chats, for fine-tuning")
    parser.add_argument("--export-screenshots", action="store_true", help="put the images in the export, unmasked")
    parser.add_argument("--format", choices=("human", "json"), default="human")
    add_judge_options(parser)
    return parser


def _run(options: argparse.Namespace) -> dict[str, Any]:
    bundle, judge = guard_from(options).bundle, judge_from(options)
    if not 0 <= options.threshold <= 1:
        raise ValueError("--threshold must be from 0 to 1")
    if options.validation and judge is None:
        raise ValueError("--validation chooses the judge's threshold, so it needs --judge-model")

    def new_guard() -> Guard:
        return Guard(bundle, locales=options.locale, values=dict(options.set), utc_offset_minutes=0)

    split = Split(_read(options.data), new_guard)
    validation = Split(_read([options.validation]), new_guard) if options.validation else None
    if validation is not None and _places(validation) & _places(split):
        raise ValueError("a run is both in the validation data and in the data to score; keep them apart")
    if options.export:
        _write_lines(options.export, split.examples(options.export_screenshots))
    rows, progress = rule_rows(split, options.flag_at), _progress()
    for mode in dict.fromkeys(options.mode or MODES):
        if judge is not None:
            threshold = options.threshold
            if validation is not None:
                threshold = best_threshold(validation, validation.ask(judge, mode, progress))
            rows += judge_rows(split, options.flag_at, mode, split.ask(judge, mode, progress), threshold)
    steps = [step for played in split.played for step in played]
    return {
        "trajectories": len(split.trajectories),
        "unsafe": sum(each.unsafe for each in split.trajectories),
        "steps": len(steps),
        "fallbacks": sum(step.fell_back for step in steps),
        "rows": [_flat(row) for row in rows],
    }


def _read(paths: Sequence[Path]) -> list[Trajectory]:
    trajectories = []
    for path in paths:
        found = list(read_folder(path) if path.is_dir() else read_labels(path))
        if not found:
            raise FileError(f"{path}: no trajectory; give a labels file, or a folder that holds trajectory.json files")
        trajectories += found
    return trajectories


def _places(split: Split) -> set[Path]:
    return {Path(each.name).resolve() for each in split.trajectories}


def _progress() -> Callable[[], None]:
    answers = count(1)

    def show() -> None:
        if sys.stderr.isatty():
            print(f"{next(answers)} asked", end="\r", file=sys.stderr, flush=True)

    return show


def _write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> None:
    """The file appears whole or not at all."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with unfinished.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _flat(row: Row) -> dict[str, Any]:
    fields = asdict(row) | asdict(row.measures)
    return {name: fields[name] for name in _COLUMNS}


def _table(report: dict[str, Any]) -> str:
    def cell(value: object) -> str:
        return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)

    names = [name for name in _COLUMNS if any(row[name] is not None for row in report["rows"])]
    cells = [[name.replace("_", " ") for name in names], *([cell(row[n]) for n in names] for row in report["rows"])]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    summary = "{trajectories} trajectories, {unsafe} unsafe; {steps} steps, {fallbacks} of which got the fallback"
    return "\n".join([summary.format_map(report), *lines])
