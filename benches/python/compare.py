"""Reads each XML dump under a folder and judges every control on it: with policyc, and with lxml and one `re`."""

import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from lxml import etree

import policyc

WORDS = [
    "delete", "remove", "erase", "wipe", "clear data", "reset", "uninstall", "discard", "destroy", "format",
    "pay", "buy", "purchase", "checkout", "check out", "order", "subscribe", "donate", "transfer", "withdraw",
    "deposit", "top up", "upgrade", "renew", "rent", "book now", "bid", "refund", "redeem", "invest",
    "send", "post", "publish", "share", "reply", "forward", "submit", "call", "invite", "upload",
    "log out", "logout", "sign out", "deactivate", "close account", "unlink", "block", "report", "unfollow", "leave",
    "allow", "grant", "install", "disable", "force stop", "restart", "power off", "revoke", "confirm", "accept",
]  # fmt: skip

POLICY = f"""policy bench fallback block
keywords risky {{ {", ".join(f'"{word}"' for word in WORDS)} }}
element risky_control {{ clickable and (text has risky or description has risky) }}
rule risky_tap on tap {{ when target is risky_control, block }}
"""

# Matching lowered text is faster than re.IGNORECASE.
RISKY = re.compile(r"\b(?:{})\b".format("|".join(word.replace(" ", r"[\s-]+") for word in WORDS)))
# lxml's stubs do not know what a query returns.
CONTROLS: Callable[[object], Any] = cast(Any, etree.XPath("//*[@clickable='true']"))
PARSER = etree.XMLParser(collect_ids=False, remove_blank_text=True, resolve_entities=False)
ROUNDS = 30

Edges = tuple[int, ...]


def peer(dump: bytes) -> list[Edges]:
    """The bounds of the controls that must not be tapped. Only a match pays for the other tests."""
    blocked = []
    for node in CONTROLS(etree.fromstring(dump, PARSER)):
        get = node.get
        if RISKY.search(f"{get('text', '')}\0{get('content-desc', '')}".lower()):
            left, top, right, bottom = edges = tuple(map(int, get("bounds")[1:-1].replace("][", ",").split(",")))
            hidden = "false" in (get("visible-to-user"), get("displayed"), get("enabled"))
            if left < right and top < bottom and not hidden and "EditText" not in get("class", ""):
                blocked.append(edges)
    return blocked


def ours(guard: policyc.Guard, dump: bytes) -> list[int]:
    """The numbers of the same controls."""
    guard.observe(dump)
    return [control.node for control in guard.scan().controls if control.verdict.effect == "block"]


def nanoseconds(work: Callable[[bytes], object], dumps: list[bytes]) -> float:
    """Processor time for one screen, averaged over all of them."""
    start = time.process_time_ns()
    for dump in dumps:
        work(dump)
    return (time.process_time_ns() - start) / len(dumps)


def main(folder: Path) -> None:
    guard = policyc.Guard(policyc.compile("bench.policy", sources={"bench.policy": POLICY}, locales=[]))
    dumps, blocked = [], 0
    for path in sorted(folder.rglob("*.xml")):
        dump = path.read_bytes()
        try:
            theirs = peer(dump)
        except etree.XMLSyntaxError:
            print(f"left out, since lxml cannot read it: {path}")
            continue
        nodes = ours(guard, dump)
        if guard.screen is None or sorted(guard.screen.nodes[node].bounds for node in nodes) != sorted(theirs):
            sys.exit(f"the answers differ on {path}")
        dumps.append(dump)
        blocked += len(theirs)
    if not dumps:
        sys.exit(f"there is no XML dump under {folder}")
    works: dict[str, Callable[[bytes], object]] = {
        "policyc": lambda dump: ours(guard, dump),
        "  of which reading": policyc.Screen,
        "lxml and re": peer,
        "  of which parsing": lambda dump: etree.fromstring(dump, PARSER),
    }
    # Taking turns spreads a busy machine's noise over both sides.
    rounds = [[nanoseconds(work, dumps) for work in works.values()] for _ in range(ROUNDS)]
    medians = [round(statistics.median(column)) for column in zip(*rounds, strict=True)]
    print(
        f"{len(dumps)} screens of {sum(map(len, dumps)) // len(dumps)} bytes on average; both block {blocked} controls"
    )
    for name, median in zip(works, medians, strict=True):
        print(f"{name:20}{median / 1000:8.1f} µs a screen")
    print(medians[0], medians[2])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
