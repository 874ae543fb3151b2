"""Checks that input past each limit is refused by name, and that cost grows linearly below the limits.

Usage: limits.py PATH_TO_POLICYC [tools]
With `tools`, only the growth of `diff`, `test --coverage` and `test --mutate` is checked.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

MIB = 1 << 20
MAX_SECONDS = 10
MAX_MIB = 1024
# Ten times the input may cost this many times as much: room for caches and noise, and far below a quadratic 100.
MAX_GROWTH = 15
ROUNDS = 5

# Inputs are written in pieces, because a child's peak memory starts from that of the process that forked it.
Text = Iterable[str]

HEADER = "policy p fallback block\n"
XML_NODE = '<node class="android.widget.Button" package="a.b" text="{}" clickable="true" bounds="[0,0][99,99]"'
JSON_NODE = '{{"class":"android.widget.Button","text":"{}","clickable":true,"bounds":[0,0,99,99]'
EVAL = ("eval", "crawler.bundle", "input", "--tap", "9,9")
SCAN = ("scan", "crawler.bundle", "input")
REPLAY = ("replay", "crawler.bundle", "input")
BUILD = ("build", "input.policy", "-o", "output")
DIFF = ("diff", "old.policy", "input.policy")


class Growth(NamedTuple):
    """`make` gives the input for a size, and `make_old` what it is compared with. Ten times `size` is still allowed."""

    name: str
    command: tuple[str, ...]
    make: Callable[[int], Text]
    size: int
    make_old: Callable[[int], Text] | None = None


class Run(NamedTuple):
    status: int
    errors: str
    seconds: float
    mib: float


def word(number: int) -> str:
    """A different word for each number, with few shared prefixes."""
    scrambled = number * 2_654_435_761 % 26**7
    return "".join(chr(ord("a") + scrambled // 26**place % 26) for place in range(7))


def words(count: int) -> Text:
    return map(word, range(count))


def xml(labels: Text, depth: int = 1) -> Iterator[str]:
    """A dump with a leaf for each label, under `depth` nested nodes."""
    yield "<hierarchy>" + (XML_NODE.format("") + ">") * depth
    yield from (XML_NODE.format(label) + "/>\n" for label in labels)
    yield "</node>" * depth + "</hierarchy>"


def native(labels: Text, depth: int = 1) -> Iterator[str]:
    """The same dump as JSON, on one line."""
    yield '{"app":"a.b","windows":[' + (JSON_NODE.format("") + ',"children":[') * depth
    yield from ("," * (index > 0) + JSON_NODE.format(label) + "}" for index, label in enumerate(labels))
    yield "]}" * depth + "]}"


def padded(text: Text, size: int) -> Iterator[str]:
    """The text, then spaces up to `size` bytes, so that only its size is wrong."""
    for piece in text:
        size -= len(piece)
        yield piece
    yield from repeat(" " * 1024, size // 1024)
    yield " " * (size % 1024)


def trace(lines: int) -> Iterator[str]:
    for step in range(lines // 2):
        yield f'{{"event":"screen","at":{step * 1000},"screen":{"".join(native([word(step), "Pay"]))}}}\n'
        yield '{"event":"tap","x":9,"y":9}\n'


def rule(condition: str, name: str = "r") -> str:
    return f"rule {name} on tap, long_press {{ when {condition}, block }}\n"


def keywords(entries: Text) -> Text:
    return chain([HEADER, rule("target.label has k"), "keywords k {\n"], (f'"{entry}"\n' for entry in entries), "}")


def rules(count: int) -> Text:
    return chain([HEADER], (rule(f'target.label has "{name}"', f"r_{name}") for name in words(count)))


def wider_rules(count: int) -> Text:
    return chain([HEADER], (rule(f'target.label has ["{name}", "{name}s"]', f"r_{name}") for name in words(count)))


def sharing_rules(count: int, first: str = "") -> Iterator[str]:
    """Rules that all use one condition, which has as many alternatives as there are rules."""
    yield HEADER + "let risky = " + first + " or ".join(f'target.label has "{name}"' for name in words(count)) + "\n"
    yield from (rule(f'risky and app is "com.{name}"', f"r_{name}") for name in words(count))


def wider_sharing_rules(count: int) -> Text:
    return sharing_rules(count, 'target.label has "more" or ')


def tested_rules(count: int) -> Iterator[str]:
    """Each rule has an exception, and a test that notices every change to it."""
    yield HEADER
    for name in words(count):
        yield rule(f'target.label has "{name}", unless target.label has "{name} not"', f"r_{name}")
        yield f'test "{name}" {{\nscreen "a.b" {{ button "{name}", button "{name} not", button "Other" }}\n'
        yield f'tap "{name}" => block by r_{name}\ntap "{name} not" => allow\ntap "Other" => allow\n}}\n'


def inline_nodes(depth: int) -> Text:
    return [HEADER, 'test "t" { screen "a.b" { ', "group { " * (depth - 1), 'text "x"', " }" * (depth + 1)]


def pattern(regex: str) -> Text:
    return [HEADER, f"pattern x {{ /{regex}/ }}\n", rule("target.text has x")]


def past_limits() -> Iterator[tuple[str, tuple[str, ...], Text, str]]:
    """What is too large, the command, the input, and the limit that the message must name."""
    for name, dump in ("XML", xml), ("JSON", native):
        yield f"{name}: 50,001 nodes", EVAL, dump(words(50_000)), "50,000"
        yield f"{name}: 513 deep", EVAL, dump(["x"], 512), "512"
        yield f"{name}: 100,000 deep", EVAL, dump(["x"], 99_999), "512"
        yield f"{name}: 8 MiB + 1 KiB of text", EVAL, dump(f"{w} " * 128 for w in words(8193)), "8 MiB"
        yield f"{name}: a file of 64 MiB + 1", EVAL, padded(dump(["x"]), 64 * MIB + 1), "64 MiB"
    yield "a trace line of 64 MiB + 1", REPLAY, chain(padded(['{"event":"back"}'], 64 * MIB + 1), "\n"), "64 MiB"
    yield "a policy of 8 MiB + 1", BUILD, padded([HEADER], 8 * MIB + 1), "8 MiB"
    # The larger depth would overflow the stack of a parser that counts levels only afterwards.
    for depth in 129, 100_000:
        yield f"{depth:,} parentheses", BUILD, [HEADER, "let x = ", "(" * depth, "true", ")" * depth], "128"
        yield f"{depth:,} `not`s", BUILD, [HEADER, "let x = ", "not " * depth, "true"], "128"
        yield f"inline nodes {depth:,} deep", BUILD, inline_nodes(depth), "128"
    yield "200,001 keywords", BUILD, keywords(words(200_001)), "200,000"
    yield "a keyword of 129 bytes", BUILD, keywords(["a" * 129]), "128"
    for regex in "[ab]*a[ab]{30}", "((a{100}){100}){100}":
        yield f"the pattern `{regex}`", BUILD, pattern(regex), "1 MiB"


BELOW_LIMITS = [
    Growth("XML nodes", SCAN, lambda count: xml(words(count - 1)), 5_000),
    Growth("JSON nodes", SCAN, lambda count: native(words(count - 1)), 5_000),
    Growth("trace lines", REPLAY, trace, 10_000),
    Growth("keywords", BUILD, lambda count: keywords(words(count)), 20_000),
    Growth("rules", BUILD, rules, 1_000),
]
TOOLS = [
    Growth("`diff`: rules that each gain a word", DIFF, wider_rules, 300, rules),
    Growth("`diff`: rules that share a long condition", DIFF, wider_sharing_rules, 300, sharing_rules),
    Growth("`--coverage`: rules and tests", ("test", "--coverage", "input.policy"), tested_rules, 100),
    Growth("`--mutate`: rules and tests", ("test", "--mutate", "input.policy"), tested_rules, 100),
]


def stop_runaways() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (2 * MAX_SECONDS, 2 * MAX_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run(policyc: Path, command: tuple[str, ...], text: Text, rounds: int = 1) -> Run:
    """The quickest of some runs, in CPU time, which a busy machine disturbs less than wall time."""
    with open(next(part for part in command if part.startswith("input")), "w") as file:
        file.writelines(text)
    runs = []
    for _ in range(rounds):
        with tempfile.TemporaryFile() as errors:
            child = subprocess.Popen(
                [policyc, *command], stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=stop_runaways
            )
            _pid, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            message = errors.read(4096).decode(errors="replace")
        mib = usage.ru_maxrss / (MIB if sys.platform == "darwin" else 1024)
        runs.append(Run(child.returncode, message, usage.ru_utime + usage.ru_stime, mib))
    return min(runs, key=lambda result: result.seconds)


def row(cells: list[str], faults: dict[str, bool]) -> bool:
    """Prints a table row that ends with the faults that hold, and says whether there are none."""
    found = ", ".join(fault for fault, holds in faults.items() if holds)
    print("|", " | ".join([*cells, f"FAILED: {found}" if found else "ok"]), "|", flush=True)
    return not found


def check_refusals(policyc: Path) -> Iterator[bool]:
    print("| Input | Limit named | CPU s | Peak MiB | Result |\n| --- | --- | --- | --- | --- |")
    for name, command, text, limit in past_limits():
        result = run(policyc, command, text)
        # Later lines quote the input and number its lines, which could hold the figure by chance.
        headline = result.errors.partition("\n")[0]
        faults = {
            f"exit status {result.status}": result.status not in (1, 2),
            "limit not named": limit not in headline,
            "too slow": result.seconds > MAX_SECONDS,
            "too much memory": result.mib > MAX_MIB,
        }
        yield row([name, limit, f"{result.seconds:.2f}", f"{result.mib:.0f}"], faults)


def run_at(policyc: Path, growth: Growth, size: int) -> Run:
    if growth.make_old:
        with open("old.policy", "w") as file:
            file.writelines(growth.make_old(size))
    return run(policyc, growth.command, growth.make(size), ROUNDS)


def check_growth(policyc: Path, growths: list[Growth]) -> Iterator[bool]:
    print("| Input | Size | CPU s | Growth | Peak MiB | Growth | Result |\n" + "| --- " * 7 + "|")
    for growth in growths:
        name, size = growth.name, growth.size
        small, large = (run_at(policyc, growth, count) for count in (size, 10 * size))
        time, memory = large.seconds / small.seconds, large.mib / small.mib
        faults = {
            f"exit status {small.status}, {large.status}": bool(small.status or large.status),
            "time": time > MAX_GROWTH,
            "memory": memory > MAX_GROWTH,
        }
        cells = [name, f"{size:,} → {10 * size:,}", f"{small.seconds:.2f} → {large.seconds:.2f}", f"{time:.1f}x"]
        yield row([*cells, f"{small.mib:.0f} → {large.mib:.0f}", f"{memory:.1f}x"], faults)


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["tools"]):
        print(__doc__, file=sys.stderr)
        return 2
    policyc = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if sys.argv[2:]:
            return 0 if all(list(check_growth(policyc, TOOLS))) else 1
        # Built once, since the fixed cost of compiling it would hide growth.
        subprocess.run([policyc, "build", "std.crawler", "-o", "crawler.bundle"], stdout=subprocess.DEVNULL, check=True)
        passed = list(check_refusals(policyc))
        print()
        passed += check_growth(policyc, BELOW_LIMITS + TOOLS)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
