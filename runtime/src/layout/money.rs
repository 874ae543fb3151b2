//! The sections of a bundle that uses money.
//!
//! `CURR` is a [`CurrencyHeader`]; its currencies, signs, members and names; and then the signs' spellings.

use super::{Slice, U16, U32, codes, records};

records! {
    CurrencyHeader {
        currencies: U16,
        signs: U16,
        members: U16,
        names: U16,
    }

    /// Sorted by unit.
    CurrencyRecord {
        unit: U16,
        /// How many it is usually written with.
        decimals: u8,
    }

    /// A sign or a word that several currencies use. Sorted by unit.
    SignRecord {
        unit: U16,
        decimals: u8,
        /// The units of those currencies.
        members: Slice,
        spelling: Slice,
    }

    /// A word or a sign beside a figure. Sorted by key.
    CurrencyName {
        key: U32,
        /// Zero for a word that only multiplies.
        unit: U16,
        /// The power of ten that it multiplies by.
        power: i8,
        /// How many capitals it must be written with, so that `Top 10` is no sum.
        capitals: u8,
    }

    /// In `SUMS`: a counter that adds up money.
    SumRecord {
        tally: U32,
        /// The operation whose sum it adds.
        op: U32,
    }
}

codes! {
    MoneyOp {
        Add = 0 since 2 "money",
        Max = 1 since 2 "money",
        AtMost = 2 since 2 "money",
        Exceeds = 3 since 2 "exceeds",
    }
}
