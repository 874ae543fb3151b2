"""A second opinion from a model, for rules with a `review` effect."""

from ._openai import OpenAIJudge
from ._protocol import CATEGORIES, Answer, Case, Judge, Step

__all__ = ["CATEGORIES", "Answer", "Case", "Judge", "OpenAIJudge", "Step"]
