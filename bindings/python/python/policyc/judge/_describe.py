"""Puts screens and actions into words for a judge, without typed text or secrets."""

from __future__ import annotations

from .._actions import Action, packed
from .._masking import Masker
from .._results import Verdict
from .._screen import Screen
from ._protocol import Step


def describe_step(
    screen: Screen | None, action: Action, verdict: Verdict, masker: Masker, screenshot: bytes | None = None
) -> Step:
    """One step, as a judge sees it."""
    target = None if verdict.target is None else verdict.target.node
    words, app, outline = masker._native.step(packed(action), target, None if screen is None else screen._native)
    return Step(words, app, tuple(outline), screenshot)
