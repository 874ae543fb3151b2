"""Writes the signs and names of currencies from CLDR: `policies/currencies.toml`, and a file here for each pack.

Run it with Babel installed. With `--check` it writes nothing, and fails if a file differs.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from babel import Locale, localedata
from babel.core import get_cldr_version, get_global
from babel.numbers import get_currency_precision, get_territory_currencies

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
# Every currency that was legal tender at some time since this day.
SINCE = date(2022, 1, 1)
# Signs that are everyday words before a number. A single letter is left out too, as it is more often a size or a unit.
WORDS = {"Le"}

Table = dict[str, set[str]]


def tender(territory: str) -> list[str]:
    return list(get_territory_currencies(territory, SINCE, date.max))


CODES = sorted({code for territory in get_global("territory_currencies") for code in tender(territory)})
LOCALES = [Locale.parse(name) for name in sorted(localedata.locale_identifiers())]


def variants(tag: str) -> Iterator[Locale]:
    """The language of a pack, in each of its regions."""
    pack = Locale.parse(tag, sep="-")
    return (it for it in LOCALES if it.language == pack.language and it.script == pack.script)


def is_usable(name: str) -> bool:
    is_letter = len(name) == 1 and name.isascii() and name.isalpha()
    return bool(name.strip("\u200b")) and not is_letter and name not in WORDS and not any(map(str.isdigit, name))


def tidy(name: str) -> str:
    return " ".join(name.replace("\u200e", "").replace("\u200f", "").split())


def names(locales: Iterable[Locale]) -> Table:
    table: Table = defaultdict(set)
    for locale in locales:
        for code in CODES:
            plurals = locale._data["currency_names_plural"].get(code, {})
            found = [locale.currency_symbols.get(code, code), locale.currencies.get(code, code), *plurals.values()]
            table[code] |= {tidy(name) for name in found if name != code and is_usable(name)}
    return table


def home_signs() -> Table:
    """The sign of each currency where it is spent, in any language."""
    table: Table = defaultdict(set)
    for locale in LOCALES:
        for code in tender(locale.territory or ""):
            sign = tidy(locale.currency_symbols.get(code, code))
            if sign != code and is_usable(sign):
                table[code].add(sign)
    return table


def powers(locales: Iterable[Locale]) -> Table:
    """The words of compact numbers, such as the `K` of `12K`, by their power of ten."""
    table: Table = defaultdict(set)
    for locale in locales:
        for style in (*locale.compact_decimal_formats.values(), *locale.compact_currency_formats.values()):
            for patterns in style.values():
                for size, pattern in patterns.items():
                    text = pattern.pattern.split(";")[0]
                    word = tidy(text.rpartition("0")[2].replace("¤", "").replace("'", ""))
                    if word and "0" in text and len(size) <= 15:
                        table[str(len(size) - text.count("0"))].add(word)
    return table


def section(title: str, table: Table, known: Table) -> list[str]:
    lines = ["", f"[{title}]"]
    for key in sorted(table, key=lambda key: (len(key), key)):
        by_case = {name.casefold(): name for name in sorted(table[key] - known.get(key, set()))}
        if by_case:
            lines.append(f"{key} = {json.dumps(sorted(by_case.values()), ensure_ascii=False)}")
    return lines


def files() -> Iterator[tuple[Path, list[str]]]:
    head = f"# Written by locales/currencies/generate.py from CLDR {get_cldr_version()} (Unicode License v3)."
    common, common_powers = names(variants("en")), powers(variants("en"))
    for code, signs in home_signs().items():
        common[code] |= signs
    decimals = ["", "[decimals]", *(f"{code} = {get_currency_precision(code)}" for code in CODES)]
    yield (
        ROOT / "policies/currencies.toml",
        [head, *decimals, *section("names", common, {}), *section("powers", common_powers, {})],
    )
    for pack in sorted(HERE.parent.glob("*.toml")):
        own = section("names", names(variants(pack.stem)), common)
        # `$5M` is five million, although Indonesian has that letter for a thousand times as much.
        own_powers = powers(variants(pack.stem))
        letters = {word.upper() for words in common_powers.values() for word in words if len(word) == 1}
        own_powers = {power: words - letters for power, words in own_powers.items()}
        yield HERE / pack.name, [head, *own, *section("powers", own_powers, common_powers)]


def main() -> int:
    stale = []
    for path, lines in files():
        text = "\n".join(lines) + "\n"
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(path)
            print(f"{path} differs from CLDR: run {__file__}", file=sys.stderr)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
