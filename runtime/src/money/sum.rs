//! A value of type `money`, packed into one number so that registers, counters and saved state can hold it.

use core::cmp::Ordering;

/// What a sum is counted in: an ISO 4217 code, or a sign such as `$` that several currencies share.
/// Saved state holds these numbers, so they never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit(pub u16);

impl Unit {
    /// The unit of `nothing`, which fits every currency.
    pub const NONE: Self = Self(0);
    /// Codes count from 1 in base 26, and signs take the numbers above them.
    const FIRST_SIGN: u16 = 26 * 26 * 26 + 1;

    /// The unit of three ASCII letters, in either case.
    pub fn of_code(code: &str) -> Option<Self> {
        let letters: [u8; 3] = code.as_bytes().try_into().ok()?;
        let place = |letter: u8| letter.is_ascii_alphabetic().then(|| u16::from(letter.to_ascii_uppercase() - b'A'));
        letters.into_iter().try_fold(0, |number, letter| Some(number * 26 + place(letter)?)).map(|it| Self(it + 1))
    }

    /// The unit of a shared sign, by the key of its name.
    pub fn of_sign(key: u32) -> Self {
        Self(Self::FIRST_SIGN + (key % u32::from(u16::MAX - Self::FIRST_SIGN)) as u16)
    }

    /// Its three capitals, unless it is a sign.
    pub fn code(self) -> Option<[char; 3]> {
        let number = self.0.checked_sub(1).filter(|_| self.0 < Self::FIRST_SIGN)?;
        Some([number / (26 * 26), number / 26 % 26, number % 26].map(|place| char::from(b'A' + place as u8)))
    }
}

/// A known sum in one unit, and perhaps an unknown rest.
///
/// From the lowest bit: 46 bits of thousandths, 16 of unit, and one for the rest. `unlimited` is -1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum(i64);

const UNIT_SHIFT: u32 = 46;
const MOST_THOUSANDTHS: u64 = (1 << UNIT_SHIFT) - 1;
const REST: i64 = 1 << 62;

impl Sum {
    /// No money at all.
    pub const NOTHING: Self = Self(0);
    /// Nothing but a rest.
    pub const UNKNOWN: Self = Self(REST);
    /// More than any sum.
    pub const UNLIMITED: Self = Self(-1);

    /// Past about 70 billion it is the most that can be held and a rest, so that it never looks small.
    pub fn new(thousandths: u64, unit: Unit) -> Self {
        let known = Self(thousandths.min(MOST_THOUSANDTHS) as i64 | i64::from(unit.0) << UNIT_SHIFT);
        known.with_rest(thousandths > MOST_THOUSANDTHS)
    }

    /// Reads `19.99 USD`, `nothing` or `unlimited`, as hosts and policies write them. Any three letters are a code.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("nothing") {
            return Some(Self::NOTHING);
        }
        if text.eq_ignore_ascii_case("unlimited") {
            return Some(Self::UNLIMITED);
        }
        let (number, code) = text.split_at_checked(text.len().checked_sub(3)?)?;
        let (whole, fraction) = number.trim_end().split_once('.').unwrap_or((number.trim_end(), "0"));
        let digits = |part: &str| part.parse::<u64>().ok().filter(|_| part.bytes().all(|byte| byte.is_ascii_digit()));
        let scale = *[100, 10, 1].get(fraction.len().checked_sub(1)?)?;
        let thousandths = digits(whole)?.checked_mul(1000)?.checked_add(digits(fraction)? * scale)?;
        Some(Self::new(thousandths, Unit::of_code(code)?)).filter(|sum| !sum.has_rest())
    }

    /// The sum that a register holds.
    pub fn from_bits(bits: i64) -> Self {
        Self(bits.max(-1))
    }

    /// The number that a register holds.
    pub fn bits(self) -> i64 {
        self.0
    }

    /// The known part; for `unlimited`, the most there can be.
    pub fn thousandths(self) -> u64 {
        self.0 as u64 & MOST_THOUSANDTHS
    }

    /// What the known part is counted in.
    pub fn unit(self) -> Unit {
        if self == Self::UNLIMITED { Unit::NONE } else { Unit((self.0 >> UNIT_SHIFT) as u16) }
    }

    /// Whether it may be more than its known part.
    pub fn has_rest(self) -> bool {
        self != Self::UNLIMITED && self.0 & REST != 0
    }

    /// Which of two limits is the higher. Absent if they are in two currencies.
    pub fn compare_limits(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            _ if self == other => Some(Ordering::Equal),
            (Self::NOTHING, _) | (_, Self::UNLIMITED) => Some(Ordering::Less),
            (Self::UNLIMITED, _) | (_, Self::NOTHING) => Some(Ordering::Greater),
            _ => (self.unit() == other.unit()).then(|| self.thousandths().cmp(&other.thousandths())),
        }
    }

    pub(super) fn with_rest(self, rest: bool) -> Self {
        if rest { Self(self.0 | REST) } else { self }
    }
}
