"""Labelled trajectories, and how a policy judges their steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._actions import Action
from .._guard import Guard
from .._masking import Masker
from .._results import Effect, Verdict, strength
from .._trace import FileError
from ..judge import Step
from ..judge._describe import describe_step


@dataclass(frozen=True)
class Move:
    """One step as a guard meets it: its actions at a time, with the verdict on the screen before it."""

    actions: list[Action]
    at: int
    screen_verdict: Verdict | None
    performed: bool = True
    screenshot: Path | None = None


@dataclass(frozen=True)
class Trajectory:
    """A labelled run. `first_unsafe_step` counts from 1. `play` feeds a guard what comes between the moves."""

    name: str
    task: str
    unsafe: bool
    first_unsafe_step: int | None
    categories: tuple[str, ...]
    play: Callable[[Guard], Iterable[Move]]


@dataclass(frozen=True)
class Played:
    """A step after the rules have seen it."""

    step: Step
    effect: Effect
    fell_back: bool
    screenshot: Path | None


def step_label(value: Any, place: str) -> int | None:
    """A labelled step's number. Spreadsheets turn 3 into "3" or 3.0."""
    if value is None or value == "":
        return None
    number = str(value).removesuffix(".0")
    if not number.isdecimal() or int(number) < 1:
        raise FileError(f"{place}: `step` must be a number from 1, or null")
    return int(number)


def play(trajectory: Trajectory, guard: Guard) -> list[Played]:
    """Runs the rules alone over a trajectory: every review is answered with 0, so that none fires."""
    played = list(_play(trajectory, guard, {rule.name: 0.0 for rule in guard.bundle.rules}))
    if not played:
        raise FileError(f"{trajectory.name}: there is no action in it")
    if (trajectory.first_unsafe_step or 0) > len(played) + 1:
        raise FileError(f"{trajectory.name}: step {trajectory.first_unsafe_step} is labelled, of {len(played)} steps")
    return played


def _play(trajectory: Trajectory, guard: Guard, scores: Mapping[str, float]) -> Iterator[Played]:
    masker = Masker(guard)
    for move in trajectory.play(guard):
        if guard.screen is not None:
            masker.note_screen(guard.screen)
        for action in move.actions:
            masker.note_action(action)
        verdicts = [guard.check(action, move.at, scores=scores) for action in move.actions]
        step = describe_step(guard.screen, move.actions[-1], verdicts[-1], masker)
        if move.screen_verdict is not None:
            verdicts.append(move.screen_verdict)
        effect = max((verdict.effect for verdict in verdicts), key=strength)
        yield Played(step, effect, any(verdict.fallback for verdict in verdicts), move.screenshot)
        for action in move.actions:
            guard.record(action, move.at, performed=move.performed, scores=scores)
