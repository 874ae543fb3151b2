//! The shipped signs and names of currencies, and the `CURR` section that they make.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use policy_runtime::layout::{
    CurrencyHeader, CurrencyName, CurrencyRecord, FoldTable, SignRecord, Slice, U16, Unit, name_key,
};
use serde::Deserialize;
use zerocopy::IntoBytes;

use crate::shipped;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    decimals: BTreeMap<String, u8>,
    names: BTreeMap<String, Vec<String>>,
    tens: BTreeMap<String, Vec<String>>,
    powers: BTreeMap<i8, Vec<String>>,
}

/// One name with one of its meanings.
struct Meaning {
    key: u32,
    spelling: String,
    /// Absent for a word that only multiplies.
    currency: Option<Unit>,
    power: i8,
}

static COMMON: LazyLock<Vec<File>> = LazyLock::new(|| shipped::CURRENCIES.iter().map(|(_, it)| parse(it)).collect());

static DECIMALS: LazyLock<BTreeMap<Unit, u8>> =
    LazyLock::new(|| COMMON.iter().flat_map(|file| &file.decimals).map(|(code, it)| (unit(code), *it)).collect());

/// Each file's meanings, with its locale if it has one. A command may emit hundreds of bundles.
static MEANINGS: LazyLock<Vec<(Option<&str>, Vec<Meaning>)>> = LazyLock::new(|| {
    let of_packs = shipped::CURRENCY_NAMES.iter().map(|(locale, text)| (Some(*locale), meanings(&parse(text))));
    COMMON.iter().map(|file| (None, meanings(file))).chain(of_packs).collect()
});

fn parse(text: &str) -> File {
    toml::from_str(text).expect("a shipped file of currencies is well formed")
}

fn unit(code: &str) -> Unit {
    Unit::of_code(code).expect("a shipped currency has a code of three letters")
}

fn meanings(file: &File) -> Vec<Meaning> {
    let table = FoldTable::read(shipped::fold_table()).unwrap_or_default();
    let meaning = |spelling: &String, currency: Option<&String>, power: i8| Meaning {
        key: name_key(&table, spelling),
        spelling: spelling.clone(),
        currency: currency.map(|code| unit(code)),
        power,
    };
    let mut all: Vec<_> = file.decimals.keys().map(|code| meaning(code, Some(code), 0)).collect();
    for (power, currencies) in [(0, &file.names), (1, &file.tens)] {
        for (code, names) in currencies {
            all.extend(names.iter().map(|name| meaning(name, Some(code), power)));
        }
    }
    for (power, words) in &file.powers {
        all.extend(words.iter().map(|word| meaning(word, None, *power)));
    }
    all
}

/// Whether this is the ISO 4217 code of a currency in use, in either case.
pub fn is_code(code: &str) -> bool {
    decimals(code).is_some()
}

/// How many the currency is usually written with.
pub fn decimals(code: &str) -> Option<u8> {
    DECIMALS.get(&Unit::of_code(code)?).copied()
}

/// The section for a bundle with the wanted packs. Without names it serves sums that hosts give, but cannot read any.
pub fn section(is_wanted: impl Fn(&str) -> bool, with_names: bool) -> Vec<u8> {
    let mut by_key = BTreeMap::<u32, Vec<&Meaning>>::new();
    if with_names {
        let files = MEANINGS.iter().filter(|(locale, _)| locale.is_none_or(&is_wanted));
        files
            .flat_map(|(_, meanings)| meanings)
            .for_each(|meaning| by_key.entry(meaning.key).or_default().push(meaning));
    }
    let mut signs = Signs::default();
    let names: Vec<_> = by_key.values().map(|meanings| name(meanings, &mut signs)).collect();
    let currencies =
        DECIMALS.iter().map(|(unit, decimals)| CurrencyRecord { unit: unit.0.into(), decimals: *decimals });
    let count = |len: usize| U16::new(len as u16);
    let header = CurrencyHeader {
        currencies: count(DECIMALS.len()),
        signs: count(signs.records.len()),
        members: count(signs.members.len()),
        names: count(names.len()),
    };
    [
        header.as_bytes(),
        currencies.collect::<Vec<_>>().as_bytes(),
        signs.records.into_values().collect::<Vec<_>>().as_bytes(),
        signs.members.as_bytes(),
        names.as_bytes(),
        signs.spellings.as_bytes(),
    ]
    .concat()
}

/// Settles what a name means. A currency comes before a multiplier, and the largest multiplier before the rest.
fn name(meanings: &[&Meaning], signs: &mut Signs) -> CurrencyName {
    let is_currency = meanings.iter().any(|meaning| meaning.currency.is_some());
    let meanings: Vec<_> = meanings.iter().filter(|meaning| meaning.currency.is_some() == is_currency).collect();
    let first = meanings[0];
    let currencies: BTreeSet<Unit> = meanings.iter().filter_map(|meaning| meaning.currency).collect();
    let unit = match currencies.first() {
        None => Unit::NONE,
        // A code means its currency, whatever else is spelled alike.
        Some(_) if is_code(&first.spelling) && first.currency == Unit::of_code(&first.spelling) => {
            unit(&first.spelling)
        }
        Some(only) if currencies.len() == 1 => *only,
        Some(_) => signs.add(first, &currencies),
    };
    let capitals = meanings.iter().map(|meaning| if is_currency { capitals(&meaning.spelling) } else { 0 });
    CurrencyName {
        key: first.key.into(),
        unit: unit.0.into(),
        power: meanings.iter().map(|meaning| meaning.power).max().unwrap_or(0),
        capitals: capitals.min().unwrap_or(0),
    }
}

/// Only its capitals tell a short name from a word or a measure: `ALL` from "All", `Ft` from "ft".
fn capitals(spelling: &str) -> u8 {
    let is_short = spelling.chars().filter(|character| character.is_alphabetic()).count() <= 3;
    let is_word = spelling.chars().all(|character| character.is_alphabetic() || character == '.');
    if is_short && is_word { spelling.bytes().filter(u8::is_ascii_uppercase).count() as u8 } else { 0 }
}

/// The names that several currencies share.
#[derive(Default)]
struct Signs {
    records: BTreeMap<Unit, SignRecord>,
    members: Vec<U16>,
    spellings: String,
}

impl Signs {
    fn add(&mut self, name: &Meaning, currencies: &BTreeSet<Unit>) -> Unit {
        let mut units = (0..).map(|attempt| Unit::of_sign(name.key.wrapping_add(attempt)));
        let unit = units.find(|unit| !self.records.contains_key(unit)).unwrap_or_default();
        let whole = currencies.iter().filter(|currency| DECIMALS.get(currency) == Some(&0)).count();
        let record = SignRecord {
            unit: unit.0.into(),
            decimals: if 2 * whole >= currencies.len() { 0 } else { 2 },
            members: Slice::new(self.members.len(), currencies.len()),
            spelling: Slice::new(self.spellings.len(), name.spelling.len()),
        };
        self.records.insert(unit, record);
        self.members.extend(currencies.iter().map(|currency| U16::new(currency.0)));
        self.spellings.push_str(&name.spelling);
        unit
    }
}
