"""Has Babel write sums in every shipped locale, and counts how many `amount` reads exactly. Takes the command's path.

It fails if one is read too low, or fewer than 99% exactly.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from babel import Locale
from babel.core import get_global
from babel.numbers import format_currency, get_currency_precision, get_territory_currencies
from generate import HERE, variants

FOREIGN = ["USD", "EUR", "GBP", "JPY", "CNY", "INR", "CHF", "BRL", "CAD", "KRW", "SEK", "AED"]
# Babel writes ASCII digits in every numbering system, so these give each system its own.
ZEROS = {
    "arab": "\u0660",
    "arabext": "\u06f0",
    "beng": "\u09e6",
    "deva": "\u0966",
    "tamldec": "\u0be6",
    "thai": "\u0e50",
}
POLICY = """policy probe fallback block
input truth: money = nothing
let read = amount(priced)
rule exact on screen { when read <= truth and truth <= read, warn }
rule too_low on screen { when exceeds(truth, read), warn }
rule too_high on screen { when exceeds(read, truth), warn }
"""


def writings(sum_: Decimal, code: str, locale: Locale) -> Iterator[str]:
    yield format_currency(sum_, code, locale=locale)
    yield format_currency(sum_, code, locale=locale, format_type="name")
    yield format_currency(sum_, code, locale.currency_formats["standard"].pattern.replace("¤", "¤¤"), locale=locale)
    system = locale.other_numbering_systems.get("native", "latn")
    if system in ZEROS:
        digits = {ord("0") + digit: ord(ZEROS[system]) + digit for digit in range(10)}
        marks = system if system in locale.number_symbols and "group" in locale.number_symbols[system] else "latn"
        yield format_currency(sum_, code, locale=locale, numbering_system=marks).translate(digits)


def samples() -> Iterator[tuple[str, str, str]]:
    """Each region of each pack's language, with its own currency and some foreign ones."""
    chance = random.Random(1)
    for pack in sorted(HERE.parent.glob("*.toml")):
        for locale in variants(pack.stem):
            home = locale.territory or get_global("likely_subtags")[locale.language].rpartition("_")[2]
            foreign = chance.sample(FOREIGN, 2) if locale.territory else FOREIGN
            for code in [*get_territory_currencies(home), *foreign]:
                for digits in chance.sample(range(1, 10), 2):
                    sum_ = Decimal(chance.randrange(1, 10**digits)).scaleb(-get_currency_precision(code))
                    yield from ((str(locale), text, f"{sum_:f} {code}") for text in writings(sum_, code, locale))


def main() -> int:
    cases, trace = list(samples()), []
    for _, text, truth in cases:
        window = {"bounds": [0, 0, 1080, 2400], "children": [{"text": text, "bounds": [0, 0, 1080, 100]}]}
        trace.append({"event": "set", "at": 0, "values": {"truth": truth}})
        trace.append({"event": "screen", "at": 0, "screen": {"app": "com.example", "windows": [window]}})
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "probe.policy")
        policy.write_text(POLICY, encoding="utf-8")
        command = [sys.argv[1], "replay", str(policy), "-", "--format", "json"]
        lines = subprocess.run(command, input="\n".join(map(json.dumps, trace)), stdout=subprocess.PIPE, text=True)
    outcomes = [json.loads(line)["rule"] or "unknown" for line in lines.stdout.splitlines()[1::2]]
    for outcome, case in zip(outcomes, cases, strict=True):
        if outcome != "exact":
            print(outcome, *case, sep="\t")
    counts = Counter(outcomes)
    print(f"{len(cases)} sums: {dict(counts)}")
    return 0 if counts["too_low"] == 0 and counts["exact"] >= 0.99 * len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
