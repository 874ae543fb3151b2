//! Sums of money, by the table in the language's reference. It knows the generator's currencies and prices only.

use policyc::runtime::Node;
use policyc::runtime::layout::Sum;

/// No currency, two codes, and a sign that fits one of them.
const CURRENCIES: [&str; 4] = ["", "EUR", "USD", "$"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Money {
    Unlimited,
    Sum { known: i64, currency: &'static str, has_rest: bool },
}

use Money::Unlimited;

pub const NOTHING: Money = Money::whole(0, "");
pub const UNKNOWN: Money = Money::Sum { known: 0, currency: "", has_rest: true };

/// The currency that both are in, if there is one.
fn common(a: &'static str, b: &'static str) -> Option<&'static str> {
    match (a, b) {
        ("", other) | (other, "") => Some(other),
        ("$", "USD") | ("USD", "$") => Some("USD"),
        _ => (a == b).then_some(a),
    }
}

impl Money {
    pub const fn whole(known: i64, currency: &'static str) -> Self {
        Self::Sum { known, currency, has_rest: false }
    }

    /// As a checked program holds a literal.
    pub fn of_literal(bits: i64) -> Self {
        let sum = Sum::from_bits(bits);
        let code = sum.unit().code().map(String::from_iter).unwrap_or_default();
        let currency = CURRENCIES.into_iter().find(|currency| *currency == code).unwrap();
        if sum == Sum::UNLIMITED { Unlimited } else { Self::whole(sum.thousandths() as i64 / 1000, currency) }
    }

    /// The generator writes a price as the whole of a description.
    pub fn shown_by(node: Node<'_>) -> Option<Self> {
        let forms = [("€", "EUR"), ("USD ", "USD"), ("$", "$")].into_iter();
        let mut prices = forms.filter_map(|(sign, currency)| Some((node.description().strip_prefix(sign)?, currency)));
        prices.next().map(|(number, currency)| Self::whole(number.parse().unwrap(), currency))
    }

    /// Every value of the interpreter is one number.
    pub fn pack(self) -> i64 {
        let Self::Sum { known, currency, has_rest } = self else { return -1 };
        known * 8 + CURRENCIES.iter().position(|it| *it == currency).unwrap() as i64 * 2 + i64::from(has_rest)
    }

    pub fn unpack(value: i64) -> Self {
        let sum =
            || Self::Sum { known: value / 8, currency: CURRENCIES[value as usize % 8 / 2], has_rest: value % 2 == 1 };
        if value < 0 { Unlimited } else { sum() }
    }

    pub fn has_rest(self) -> bool {
        matches!(self, Self::Sum { has_rest: true, .. })
    }

    fn join(self, other: Self, join: fn(i64, i64) -> i64) -> Self {
        let (Self::Sum { known: a, currency: x, .. }, Self::Sum { known: b, currency: y, .. }) = (self, other) else {
            return Unlimited;
        };
        let has_rest = self.has_rest() || other.has_rest();
        match common(x, y) {
            Some(currency) => Self::Sum { known: join(a, b), currency, has_rest },
            None => Self::Sum { known: a, currency: x, has_rest: true },
        }
    }

    pub fn plus(self, other: Self) -> Self {
        self.join(other, |a, b| a + b)
    }

    pub fn max(self, other: Self) -> Self {
        self.join(other, i64::max)
    }

    pub fn is_at_most(self, limit: Self) -> bool {
        match (self, limit) {
            (_, Unlimited) => true,
            (
                Self::Sum { known: a, currency: x, has_rest: false },
                Self::Sum { known: b, currency: y, has_rest: false },
            ) => a == 0 || common(x, y).is_some() && a <= b,
            _ => false,
        }
    }

    pub fn exceeds(self, limit: Self) -> bool {
        match (self, limit) {
            (_, Unlimited | Self::Sum { has_rest: true, .. }) => false,
            (Unlimited, _) => true,
            (Self::Sum { known: a, currency: x, .. }, Self::Sum { known: b, currency: y, .. }) => {
                common(x, y).is_some() && a > b
            }
        }
    }
}
