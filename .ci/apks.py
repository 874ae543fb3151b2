"""`apks.py POLICYC APK… FRAMEWORK`: holds `policyc apk` to what `aapt2` reads in these, and to what it writes."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/apk"
LABELS = ("Delete", "Search", "Share with", "Navigate up", "Install")
WORDS = f"""policy words fallback allow
keywords known {{ {", ".join(json.dumps(label) for label in LABELS)} }}
rule stop on tap {{ when target.label is known, block }}
"""


def aapt2(*arguments: str | Path) -> str:
    return subprocess.run(["aapt2", *arguments], check=True, capture_output=True, errors="replace").stdout


def policyc(*arguments: str | Path) -> Any:
    ran = subprocess.run([sys.argv[1], "apk", *arguments, "--format", "json"], capture_output=True, encoding="utf-8")
    assert ran.returncode in (0, 1) and ran.stdout, ran.stderr
    return json.loads(ran.stdout)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def check_ids(apk: Path, dump: str, scratch: Path) -> int:
    """Every id is alive, and one with a letter more is dead."""
    package = aapt2("dump", "packagename", apk).strip()
    names = sorted(set(re.findall(r"^    resource \S+ (?:\S+:)?id/(\S+)", dump, re.MULTILINE)))
    longest = max(names, key=len)
    ids = ", ".join(json.dumps(f"{package}:id/{name}") for name in [*names, f"{longest}x"])
    policy = scratch / "ids.policy"
    policy.write_text(f"policy ids fallback allow\nrule stop on screen {{ when any (id is [{ids}]), block }}\n")
    result = policyc("ids", policy, apk)
    assert len(result["alive"]) == len(names), apk
    assert [dead["id"] for dead in result["dead"]] == [f"{package}:id/{longest}x"], apk
    return len(names)


def check_words(apk: Path, dump: str, scratch: Path) -> int:
    """Every translation of a known label is written to its language's pack, or reported."""
    (scratch / "words.policy").write_text(WORDS)
    result = policyc("words", scratch / "words.policy", apk, "-o", scratch / "packs")
    found: dict[str, list[str]] = {}
    for pack in result["packs"]:
        entries = re.findall(r'^  "(.*)", #', Path(pack["file"]).read_text(encoding="utf-8"), re.MULTILINE)
        found[pack["locale"]] = [letters(entry) for entry in entries]
    for left_out in result["left_out"]:
        found.setdefault(left_out["locale"], []).append(letters(left_out["text"]))
    count = 0
    for resource in dump.split("\n    resource ")[1:]:
        texts = dict(re.findall(r'^      \(([a-z]{2}(?:-r[A-W][A-Z])?|)\) "(.*)"$', resource, re.MULTILINE))
        if texts.get("") in LABELS:
            for locale, text in texts.items():
                tag = {"iw": "he", "in": "id"}.get(locale, locale.replace("-r", "-"))
                assert text in LABELS or letters(text) in found.get(tag, []), f"{apk}: {locale} {text}"
                count += text not in LABELS
    assert count > 0, apk
    return count


def check_example(scratch: Path) -> None:
    """The committed APK gives what its sources do, whole or split. Obfuscated, it has no dead id."""
    resources, whole, base, split = (scratch / name for name in ("res.zip", "whole.apk", "base.apk", "da.apk"))
    aapt2("compile", "--dir", EXAMPLE / "res", "-o", resources)
    link: list[str | Path] = ["link", "-I", sys.argv[-1], "--manifest", EXAMPLE / "AndroidManifest.xml", resources]
    aapt2(*link, "-o", whole)
    aapt2(*link, "-o", base, "--split", f"{split}:da")
    policy = EXAMPLE / "notes.policy"

    def results(*apks: Path) -> tuple[Any, Any, list[str]]:
        words = policyc("words", policy, *apks, "-o", scratch / "notes")
        packs = [Path(pack["file"]).read_text(encoding="utf-8") for pack in words["packs"]]
        return policyc("ids", policy, *apks), words, packs

    expected = results(EXAMPLE / "notes.apk")
    assert results(whole) == expected and results(split, base) == expected and results(base) != expected
    assert "Jogar 🗑 fora" in "".join(expected[2])
    is_older = "--enable-resource-obfuscation" in subprocess.getoutput("aapt2 optimize --help")
    aapt2("optimize", "--enable-resource-obfuscation" if is_older else "--collapse-resource-names", whole, "-o", base)
    assert expected[0]["dead"] and not policyc("ids", policy, base)["dead"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        check_example(scratch)
        apks = [Path(name) for name in sys.argv[2:]]
        sparse = scratch / "sparse.apk"
        aapt2("optimize", "--enable-sparse-encoding", apks[-1], "-o", sparse)
        for apk in [*apks, sparse]:
            dump = aapt2("dump", "resources", apk)
            print(f"{apk.name}: {check_ids(apk, dump, scratch)} ids, {check_words(apk, dump, scratch)} translations")


if __name__ == "__main__":
    main()
