"""Times how soon a new process has a verdict or a guard. Exits 1 if a target is missed.

Usage: start.py PATH_TO_POLICYC, run by a Python that has the policyc package.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROUNDS = 41
SCREEN = Path(__file__).resolve().parents[2] / "examples/screens/checkout.xml"
# A guard is timed in a new interpreter each time, since the package keeps the shipped bundles that it has loaded.
GUARD = """
import sys, time, policyc
start = time.perf_counter()
guard = policyc.Guard(sys.argv[1])
seconds = time.perf_counter() - start
guard.observe(open(sys.argv[2], "rb").read())
print(seconds, guard.check(policyc.Tap(540, 2235)).effect)
"""

# Gives the seconds that it took and its answer.
Work = Callable[[], tuple[float, str]]


def process(*command: str | Path) -> Work:
    def work() -> tuple[float, str]:
        start = time.perf_counter()
        ran = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        return time.perf_counter() - start, ran.stdout.decode()

    return work


def guard(policy: str | Path) -> Work:
    def work() -> tuple[float, str]:
        seconds, effect = subprocess.check_output([sys.executable, "-c", GUARD, policy, SCREEN], text=True).split()
        return float(seconds), effect

    return work


def measure(works: dict[str, Work]) -> dict[str, tuple[float, str]]:
    """The median milliseconds and the answer of each. Taking turns spreads a busy machine's noise over all."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(ROUNDS)]
    return {name: (1000 * statistics.median(it[name][0] for it in rounds), rounds[0][name][1]) for name in works}


def main(policyc: Path) -> int:
    tap = (SCREEN, "--tap", "540,2235")
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "assistant.bundle")
        subprocess.run([policyc, "build", "std.assistant", "-o", bundle], stdout=subprocess.DEVNULL, check=True)
        results = measure(
            {
                "version": process(policyc, "--version"),
                "eval by name": process(policyc, "eval", "std.assistant", *tap),
                "eval a bundle": process(policyc, "eval", bundle, *tap),
                "guard by name": guard("std.assistant"),
                "guard of a bundle": guard(bundle),
            }
        )
    for pair in ("eval by name", "eval a bundle"), ("guard by name", "guard of a bundle"):
        by_name, of_bundle = (results[name][1] for name in pair)
        if by_name != of_bundle or not by_name.startswith("confirm"):
            sys.exit(f"the answers should both be `confirm`, but are:\n{by_name}\n{of_bundle}")

    print("| Work | Time | Target | Against | Its time | Ratio | |\n| --- | ---: | ---: | --- | ---: | ---: | --- |")
    missed = False
    for title, name, target, against, base in [
        ("`policyc eval std.assistant`, as a process", "eval by name", 10, "`policyc --version`", "version"),
        ("the same on a bundle, with human output", "eval a bundle", 5, "`policyc --version`", "version"),
        ('Python\'s first `Guard("std.assistant")`', "guard by name", 2, "one of a bundle", "guard of a bundle"),
    ]:
        ours, theirs = results[name][0], results[base][0]
        missed |= ours > target
        cells = [title, f"{ours:.1f} ms", f"{target} ms", against, f"{theirs:.1f} ms", f"{ours / theirs:.1f}×"]
        print("|", " | ".join([*cells, "**missed**" if ours > target else "met"]), "|")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
