"""On real screens, `scan` agrees with a tap at each listed point, and held taps stay held under `test --vary`."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

POLICYC = os.environ.get("POLICYC", "target/release/policyc")
SCREENS = Path("../shared/screens").resolve()
POLICIES = ["std.crawler", "std.assistant"]
LEAST_SHARE_HELD = 0.98
SKIPPED = 77
GOES_AHEAD = ("allow", "warn")

Json = dict[str, Any]


def policyc(*arguments: str | Path) -> str:
    ran = subprocess.run([POLICYC, *arguments, "--format", "json"], capture_output=True, text=True, check=False)
    if ran.returncode > 1 or not ran.stdout:
        sys.exit(ran.stderr)
    return ran.stdout


def listed_points(policy: str) -> Iterator[tuple[str, Json]]:
    for screen in json.loads(policyc("scan", policy, SCREENS, "--now", "0"))["screens"]:
        yield from ((screen["file"], control) for control in screen["controls"] if control["point"] is not None)


def outcome(verdict: Json) -> tuple[str, int | None]:
    return verdict["effect"], (verdict["target"] or {}).get("node")


def scan_agrees(policy: str, points: list[tuple[str, Json]], scratch: Path) -> bool:
    # A touch that is not performed leaves no history, so one capture serves all of a screen's points.
    events: list[tuple[Json, tuple[str, Json] | None]] = []
    shown = None
    for file, control in points:
        if file != shown:
            events += [({"event": "reset"}, None), ({"event": "screen", "file": file}, None)]
            shown = file
        x, y = control["point"]
        tap = {"event": "tap", "x": x, "y": y, "display": control.get("display"), "performed": False}
        events.append((tap, (file, control)))
    trace = scratch / "taps.jsonl"
    trace.write_text("".join(json.dumps(event) + "\n" for event, _ in events))

    wrong = 0
    for (_, listed), line in zip(events, policyc("replay", policy, trace).splitlines(), strict=True):
        if listed and (expected := outcome(listed[1]["verdict"])) != (got := outcome(json.loads(line))):
            print(f"{listed[0]} at {listed[1]['point']}: scan says {expected}, and a tap gets {got}")
            wrong += 1
    print(f"{policy}: a tap agrees with scan at {len(points) - wrong} of {len(points)} points")
    return wrong == 0


def held_taps_stay_held(policy: str, points: list[tuple[str, Json]], scratch: Path) -> bool:
    source = f"policy real_screens fallback block\nuse {policy}\n"
    for file, control in points:
        if control["verdict"]["effect"] not in GOES_AHEAD:
            x, y = control["point"]
            source += f'test "{file} {x},{y}" {{ screen file "{file}", tap {x}, {y} }}\n'
    (scratch / "taps.policy").write_text(source)

    variation = json.loads(policyc("test", "--vary", scratch / "taps.policy"))["policies"][0]["variation"]
    lost = [found for found in variation["weaker"] if found["action"] and found["got"] in GOES_AHEAD]
    lost = [found for found in lost if found["was"] not in GOES_AHEAD]
    for found in lost:
        print(f"{found['test']}: {found['got']} after the change `{found['change']}`")
    lost_by_change = Counter(found["change"] for found in lost)
    for change, held in variation["held_actions"].items():
        print(f"{policy}, {change}: {held - lost_by_change[change]} of {held}")
    held = sum(variation["held_actions"].values())
    share: float = 1 - len(lost) / held
    print(f"{policy}: {held - len(lost)} of {held} held taps stay held ({share:.1%})")
    return share >= LEAST_SHARE_HELD


def main() -> int:
    if not SCREENS.is_dir():
        print("skipped: there are no real screens in ../shared")
        return SKIPPED
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for policy in POLICIES:
            points = list(listed_points(policy))
            results += [check(policy, points, Path(scratch)) for check in (scan_agrees, held_taps_stay_held)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
