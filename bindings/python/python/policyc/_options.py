"""Command-line options that the proxy and the scoring command share."""

from __future__ import annotations

import argparse
import os

from ._guard import Guard
from .judge import OpenAIJudge


def add_policy_options(parser: argparse.ArgumentParser, default: str) -> None:
    """`--policy`, `--locale` and `--set`."""
    parser.add_argument("--policy", default=default, help="a shipped name, .policy or .bundle (default: %(default)s)")
    parser.add_argument("--locale", action="append", default=[], help="a language of the device; may be repeated")
    parser.add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="a setting or an input"
    )


def add_judge_options(parser: argparse.ArgumentParser) -> None:
    """`--judge-model` and what goes with it."""
    group = parser.add_argument_group("judge")
    group.add_argument("--judge-model", metavar="NAME", help="the model to ask; without it there is no judge")
    group.add_argument("--judge-url", metavar="URL", help="an OpenAI-compatible endpoint; key: POLICYC_JUDGE_KEY")
    group.add_argument("--judge-timeout", type=float, default=30.0, metavar="SECONDS", help="default: %(default)s")
    group.add_argument("--judge-unstructured", action="store_true", help="for servers that refuse a JSON schema")
    group.add_argument("--send-screenshots", action="store_true", help="show the judge the screen, unmasked")


def guard_from(options: argparse.Namespace) -> Guard:
    """A guard as the policy options describe it."""
    return Guard(options.policy, locales=options.locale, values=dict(options.set))


def judge_from(options: argparse.Namespace) -> OpenAIJudge | None:
    """A judge as the judge options describe it."""
    if options.judge_model is None:
        if options.judge_url or options.send_screenshots:
            raise ValueError("the judge's options need --judge-model")
        return None
    return OpenAIJudge(
        options.judge_model,
        base_url=options.judge_url,
        api_key=os.environ.get("POLICYC_JUDGE_KEY"),
        send_screenshots=options.send_screenshots,
        timeout=options.judge_timeout,
        structured=not options.judge_unstructured,
    )


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE")
    return name, value
