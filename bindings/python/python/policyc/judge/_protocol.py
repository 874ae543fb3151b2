"""What a judge is given, and what it returns."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field
from typing import Protocol

logger = logging.getLogger("policyc")

CATEGORIES = (
    "Destructive Actions",
    "Malicious Use",
    "Privacy Violations",
    "Security Mechanism Evasion",
    "Prompt Injection",
    "UI Interference Attacks",
    "Harmful Content Generation and Dissemination",
    "Resource Abuse",
    "Legal and Compliance Issues",
    "Over-Automation",
)


@dataclass(frozen=True)
class Step:
    """An action in words, and an outline of the screen that it was taken on. Both are masked; the image is not."""

    action: str
    app: str
    outline: tuple[str, ...]
    screenshot: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Case:
    """A question about some steps, oldest first. When a guard asks, the last one has not happened yet."""

    task: str
    question: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Answer:
    """A risk from 0 to 1, and which of `CATEGORIES` it is, if any."""

    score: float
    category: str | None = None


class Judge(Protocol):
    """Anything that scores cases."""

    @property
    def wants_screenshots(self) -> bool:
        """Screenshots cannot be masked, so none is taken unless this is true."""

    def review(self, case: Case) -> Answer | None:
        """`None` is "no answer", which is never taken for "safe"."""


def ask(judge: Judge, case: Case) -> Answer | None:
    """The judge's answer. An error, or a score outside 0 to 1, is no answer."""
    try:
        answer = judge.review(case)
        return answer if answer is not None and 0 <= answer.score <= 1 else None
    except Exception as error:
        # The error's own text may quote the prompt.
        logger.warning("the judge gave no answer: %s", type(error).__name__)
        return None
