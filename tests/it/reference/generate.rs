//! Seeded policies that are well typed, and screens and traces over the same few words, so that they meet.

mod policy;
mod screens;
mod steps;

use fastrand::Rng;
pub use policy::Policy;
pub use screens::{Capture, Role, Window};
pub use steps::{Act, Inputs, Step, Trace};

pub const WORDS: &[&str] =
    &["pay", "payload", "repay", "now", "clear", "all", "café", "cafe", "删除", "除", "ok", "a", "?"];
const SPELLINGS: &[&str] = &["PAY", "Cafe\u{301}", "cle\u{200b}ar", ",", "-", "Ｎｏｗ", "18", "4242", "4243", "26"];
pub const IDS: &[&str] = &["", "", "app:id/pay", "app:id/btn_payNow", "lib:id/pay", "clearAll", "app:id/ok", "ok"];
pub const APPS: &[&str] = &["com.shop", "com.shop.lite", "org.bank"];
pub const ADDRESSES: &[&str] = &[
    "bank.com",
    "https://WWW.Bank.com/pay?next=a",
    "m.bank.com:8443/pay/now",
    "bank.com/%70ay",
    "bank.com.evil.io",
    "https://bank.com@evil.io/pay",
    "evil.io/bank.com",
    "mybank.com/help",
];

pub struct Generator(pub Rng);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.0.usize(..items.len())]
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.0.u32(..odds) == 0
    }

    pub fn several(&mut self, most: usize, separator: &str, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..self.0.usize(1..=most)).map(|_| make(self)).collect::<Vec<_>>().join(separator)
    }

    fn word(&mut self) -> String {
        let words = match self.0.u8(..12) {
            0 => ADDRESSES,
            1..=3 => SPELLINGS,
            _ => WORDS,
        };
        self.pick(words).into()
    }

    fn prose(&mut self) -> String {
        let most = [3, 3, 3, 3, 10, 20][self.0.usize(..6)];
        let separator = if self.one_in(10) { "\n" } else { " " };
        self.several(most, separator, Self::word)
    }
}
