//! The `CURR` section, and all that depends on which currencies a sign fits: adding, comparing and printing.

use alloc::format;
use alloc::string::String;

use zerocopy::FromBytes;

use super::{Sum, Unit};
use crate::layout::{CurrencyHeader, CurrencyName, CurrencyRecord, MoneyOp, SignRecord, U16};

/// The `CURR` section, read in place. Without one, sums in codes still add up and compare.
#[derive(Clone, Copy, Default)]
pub struct Currencies<'a> {
    currencies: &'a [CurrencyRecord],
    signs: &'a [SignRecord],
    members: &'a [U16],
    names: &'a [CurrencyName],
    spellings: &'a [u8],
}

impl<'a> Currencies<'a> {
    /// Absent if the section is cut short.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = CurrencyHeader::ref_from_prefix(bytes).ok()?;
        let (currencies, rest) = FromBytes::ref_from_prefix_with_elems(rest, header.currencies.get().into()).ok()?;
        let (signs, rest) = FromBytes::ref_from_prefix_with_elems(rest, header.signs.get().into()).ok()?;
        let (members, rest) = FromBytes::ref_from_prefix_with_elems(rest, header.members.get().into()).ok()?;
        let (names, spellings) = FromBytes::ref_from_prefix_with_elems(rest, header.names.get().into()).ok()?;
        Some(Self { currencies, signs, members, names, spellings })
    }

    pub(super) fn name(&self, key: u32) -> Option<&'a CurrencyName> {
        self.names.get(self.names.binary_search_by_key(&key, |name| name.key.get()).ok()?)
    }

    fn currency(&self, unit: Unit) -> Option<&'a CurrencyRecord> {
        self.currencies.get(self.currencies.binary_search_by_key(&unit.0, |record| record.unit.get()).ok()?)
    }

    fn sign(&self, unit: Unit) -> Option<&'a SignRecord> {
        self.signs.get(self.signs.binary_search_by_key(&unit.0, |record| record.unit.get()).ok()?)
    }

    /// The currencies that use a sign.
    fn members(&self, sign: Unit) -> impl Iterator<Item = Unit> + use<'a> {
        let members = self.sign(sign).and_then(|sign| sign.members.of(self.members));
        members.unwrap_or_default().iter().map(|unit| Unit(unit.get()))
    }

    /// Reads a sum that a host gave, whose code must be a currency's.
    pub fn parse(&self, text: &str) -> Option<Sum> {
        Sum::parse(text).filter(|sum| sum.unit() == Unit::NONE || self.currency(sum.unit()).is_some())
    }

    /// The narrower of two units, if one fits the other: `USD` for `$` and `USD`.
    pub(super) fn common(&self, a: Unit, b: Unit) -> Option<Unit> {
        let uses = |currency: Unit, sign: Unit| self.members(sign).any(|member| member == currency);
        let fits = |narrow: Unit, wide: Unit| {
            let is_narrower_sign = || self.sign(narrow).is_some() && self.members(narrow).all(|it| uses(it, wide));
            narrow == wide || wide == Unit::NONE || uses(narrow, wide) || is_narrower_sign()
        };
        [(a, b), (b, a)].into_iter().find(|(narrow, wide)| fits(*narrow, *wide)).map(|(narrow, _)| narrow)
    }

    /// Joins the known parts. One in a second currency goes to the rest.
    fn join(&self, a: Sum, b: Sum, join: fn(u64, u64) -> u64) -> Sum {
        if a == Sum::UNLIMITED || b == Sum::UNLIMITED {
            return Sum::UNLIMITED;
        }
        let joined = match self.common(a.unit(), b.unit()) {
            // Zero is zero in every currency, so it settles none.
            _ if a.thousandths() == 0 && b.unit() != Unit::NONE => b,
            _ if b.thousandths() == 0 => a,
            Some(unit) => Sum::new(join(a.thousandths(), b.thousandths()), unit),
            None => a.with_rest(true),
        };
        joined.with_rest(a.has_rest() || b.has_rest())
    }

    /// `a + b`.
    pub fn add(&self, a: Sum, b: Sum) -> Sum {
        self.join(a, b, u64::saturating_add)
    }

    /// `max(a, b)`.
    pub fn max(&self, a: Sum, b: Sum) -> Sum {
        self.join(a, b, u64::max)
    }

    /// `a <= b`: it is sure to be no more.
    pub fn at_most(&self, a: Sum, b: Sum) -> bool {
        let is_within = || self.common(a.unit(), b.unit()).is_some() && a.thousandths() <= b.thousandths();
        let are_known = a != Sum::UNLIMITED && !a.has_rest() && !b.has_rest();
        b == Sum::UNLIMITED || are_known && (a.thousandths() == 0 || is_within())
    }

    /// `exceeds(a, b)`: it is sure to be more.
    pub fn exceeds(&self, a: Sum, b: Sum) -> bool {
        let is_larger = || self.common(a.unit(), b.unit()).is_some() && a.thousandths() > b.thousandths();
        b != Sum::UNLIMITED && !b.has_rest() && (a == Sum::UNLIMITED || is_larger())
    }

    /// An operation on two registers.
    pub fn apply(&self, op: MoneyOp, a: i64, b: i64) -> i64 {
        let (a, b) = (Sum::from_bits(a), Sum::from_bits(b));
        match op {
            MoneyOp::Add => self.add(a, b).bits(),
            MoneyOp::Max => self.max(a, b).bits(),
            MoneyOp::AtMost => self.at_most(a, b).into(),
            MoneyOp::Exceeds => self.exceeds(a, b).into(),
        }
    }

    /// The known part as a decimal, with the currency's usual places or as many more as it needs.
    pub fn amount(&self, sum: Sum) -> String {
        let of_sign = || self.sign(sum.unit()).map_or(2, |sign| sign.decimals);
        let (whole, fraction) = (sum.thousandths() / 1000, sum.thousandths() % 1000);
        match self.currency(sum.unit()).map_or_else(of_sign, |currency| currency.decimals) {
            0 if fraction == 0 => format!("{whole}"),
            0..=2 if fraction % 10 == 0 => format!("{whole}.{:02}", fraction / 10),
            _ => format!("{whole}.{fraction:03}"),
        }
    }

    /// The code, or else the sign that leaves it open. A sign from another bundle's saved state is `¤`.
    pub fn unit_name(&self, unit: Unit) -> String {
        let sign = || core::str::from_utf8(self.sign(unit)?.spelling.of(self.spellings)?).ok();
        unit.code().map_or_else(|| sign().unwrap_or("¤").into(), String::from_iter)
    }

    /// As a message shows it: `12.50 EUR`, `$240.00`, and `?` for what is unknown.
    pub fn show(&self, sum: Sum) -> String {
        let (amount, unit) = (self.amount(sum), self.unit_name(sum.unit()));
        let rest = if sum.has_rest() { " + ?" } else { "" };
        match sum {
            Sum::NOTHING => "nothing".into(),
            Sum::UNLIMITED => "unlimited".into(),
            Sum::UNKNOWN => "?".into(),
            _ if unit.trim_end_matches('.').ends_with(char::is_alphabetic) => format!("{amount} {unit}{rest}"),
            _ => format!("{unit}{amount}{rest}"),
        }
    }
}
