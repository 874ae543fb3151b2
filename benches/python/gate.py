"""Times a tap through a `Gate` on each XML dump under a folder: reading the dump, checking, and recording or refusing.

Exits 1 if the median screen takes more than a millisecond.
"""

import logging
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import policyc
from policyc.agents import Gate, Options, Refused

TARGET_US = 1000
ROUNDS = 15
TYPED_TEXTS = 5000


def middle_control(dump: bytes) -> policyc.Tap:
    guard = policyc.Guard("std.assistant")
    guard.observe(dump)
    points = [control.point for control in guard.scan().controls if control.point] or [(540, 1000)]
    return policyc.Tap(*points[len(points) // 2])


def attempt(gate: Gate, action: policyc.Action) -> None:
    with suppress(Refused), gate.allow(action):
        pass


def measure(dumps: list[bytes], options: Options, prepare: Callable[[Gate], None] = lambda _: None) -> list[float]:
    """Microseconds for each screen: the median of its rounds. The screens come in turn, as in a run."""
    shown = dumps[0]
    gate = Gate("std.assistant", lambda: shown, **options)
    prepare(gate)
    taps = [middle_control(dump) for dump in dumps]
    times: list[list[float]] = [[] for _ in dumps]
    for _ in range(ROUNDS):
        for dump, tap, samples in zip(dumps, taps, times, strict=True):
            shown, start = dump, time.thread_time_ns()
            attempt(gate, tap)
            samples.append((time.thread_time_ns() - start) / 1000)
    return sorted(map(statistics.median, times))


def type_at_length(gate: Gate) -> None:
    letters = random.Random(0)
    for _ in range(TYPED_TEXTS):
        attempt(gate, policyc.Type("".join(letters.choices(string.ascii_lowercase, k=30))))


def is_readable(dump: bytes) -> bool:
    try:
        return bool(policyc.Screen(dump).nodes)
    except policyc.ScreenError:
        return False


def main(folder: Path) -> int:
    logging.disable()
    dumps = list(filter(is_readable, (path.read_bytes() for path in sorted(folder.rglob("*.xml")))))
    with tempfile.TemporaryDirectory() as scratch:
        audit, trace = Path(scratch, "audit.jsonl"), Path(scratch, "trace.jsonl")
        rows = {
            "a gate": measure(dumps, {}),
            "with an audit": measure(dumps, {"audit": audit}),
            "with a trace": measure(dumps, {"trace": trace}),
            f"with a trace, after {TYPED_TEXTS} typed texts": measure(dumps, {"trace": trace}, type_at_length),
        }
    print(f"{len(dumps)} screens, in microseconds of processor time")
    for name, times in rows.items():
        print(f"{name}: median {statistics.median(times):.0f}, 99th percentile {times[len(times) * 99 // 100]:.0f}")
    return int(statistics.median(rows["a gate"]) > TARGET_US)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
