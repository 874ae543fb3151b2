//! Sums of money: reading them from a screen, their arithmetic, and the counters that add them up.

use std::sync::LazyLock;

use policyc::runtime::*;
use proptest::prelude::*;
use serde_json::json;

use crate::seeing::{PHONE, bundle, button, screen, window};

const POLICY: &str = r#"policy a fallback confirm
input a: money = nothing
input b: money = nothing
export let shown = amount(priced)
export let both = a + b
export let within = a <= b
export let above = exceeds(a, b)
export let shown_within = shown <= b
export let shown_above = exceeds(shown, b)
element paying { self is target and label has "pay" }
counter run = tap when any paying sum amount(paying)
counter day = tap when any paying sum amount(paying) per day
counter hour = tap when any paying sum amount(paying) within 1h
counter shop = tap when any paying sum amount(paying) per app
rule asking on tap { when run > b, confirm }
"#;
const HOUR: i64 = 3_600_000;

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| bundle(POLICY));

fn written(value: &Value) -> String {
    match value {
        Value::Money { amount, currency } => format!("{amount} {currency}"),
        Value::Text(text) => text.clone(),
        Value::Bool(holds) => holds.to_string(),
        _ => "?".into(),
    }
}

fn exported(guard: &Guard, name: &str) -> String {
    written(&guard.values(None, 0).iter().find(|(known, _)| known == name).unwrap().1)
}

/// A guard that has seen a node for each part of the text between bars.
fn showing(text: &str) -> Guard {
    let line = |(text, row): (&str, i32)| json!({"text": text, "bounds": [0, row * 100, 1080, row * 100 + 100]});
    let mut guard = Guard::new(&BUNDLE);
    let lines = text.split('|').zip(0..).map(line).collect();
    guard.observe(&screen(json!({"windows": [window("com.shop", PHONE, lines)]})), 0);
    guard
}

fn assert_read(cases: &[(&str, &str)]) {
    for (text, sum) in cases {
        assert_eq!(exported(&showing(text), "shown"), *sum, "{text}");
    }
}

#[test]
fn sums_are_read_as_people_write_them() {
    assert_read(&[
        ("$12.50", "12.50 $"),
        ("12,50 €", "12.50 EUR"),
        ("Pay €1.234,56 now", "1234.56 EUR"),
        ("CHF 1’150.00", "1150.00 CHF"),
        ("1 150,00 €", "1150.00 EUR"),
        ("₹1,50,000.00", "150000.00 INR"),
        ("١٤٫٩٩ ر.س", "14.99 SAR"),
        ("\u{200f}2,000.00 د.إ.\u{200f}", "2000.00 AED"),
        ("۴۵۰٬۰۰۰ تومان", "4500000 IRR"),
        ("12万5,000円", "125000 JPY"),
        ("1億2千万円", "120000000 JPY"),
        ("1만 2천원을", "12000 KRW"),
        ("$1.5k", "1500.00 $"),
        ("₹2 lakh", "200000.00 INR"),
        ("1tr2 đ", "1200000 VND"),
        ("12€50", "12.50 EUR"),
        ("12元5角3分", "12.53 元"),
        ("12 euros and 50 cents", "12.50 EUR"),
        ("12 € 50 cents", "12.50 EUR"),
        ("€100 €50 cents", "100.50 EUR"),
        ("€25 €450 p/m", "450.00 EUR"),
        ("€ 25 € 45 p/m", "45.00 EUR"),
        ("EUR 25 EUR 45 p/m", "45.00 EUR"),
        ("€25–45 p/m", "45.00 EUR"),
        ("€25 to 450 p/m", "450.00 EUR"),
        ("$12⁹⁹", "12.99 $"),
        ("€10–20", "20.00 EUR"),
        ("12,- €", "12.00 EUR"),
        ("112:50 kr", "112.50 kr"),
        ("Order 12345 $5.00", "5.00 $"),
        ("$5.00 USD", "5.00 USD"),
        ("2 millones de euros", "2000000.00 EUR"),
        ("0.500 KWD", "0.500 KWD"),
        ("$10 T-shirt", "10.00 $"),
        ("€ -5,00", "5.00 EUR"),
        ("600 Ft", "600 HUF"),
    ]);
}

#[test]
fn a_price_may_be_split_over_neighbours() {
    assert_read(&[
        ("€|899|.00", "899.00 EUR"),
        ("$|1,299|99", "1299.99 $"),
        ("49|,90|€", "49.90 EUR"),
        ("Total|$|12|.|99", "12.99 $"),
        ("5,00 €|100", "5.00 EUR"),
        ("$12|100 reviews", "12.00 $"),
        ("5|Real Madrid", "?"),
    ]);
}

#[test]
fn of_two_readings_the_larger_counts() {
    assert_read(&[
        ("KWD 1.234", "1234.000 KWD"),
        ("€1,500", "1500.00 EUR"),
        ("2 150,000 ₫", "150000 VND"),
        ("Step 1.|50 €", "50.00 EUR"),
        ("€.99", "99.00 EUR"),
        ("2 € 50", "50.00 EUR"),
    ]);
}

#[test]
fn what_is_no_sum_or_not_understood_is_unknown() {
    for text in ["Top 10", "6 ft", "12.50", "$", "$5 €4", "$5xyz", "$5 M", "一万2000円"] {
        assert_read(&[(text, "?")]);
    }
}

#[test]
fn a_sign_fits_each_currency_that_uses_it() {
    for (text, limit, fits) in
        [("$5", "5 USD", true), ("$5", "5 CAD", true), ("$5", "5 EUR", false), ("CA$5", "5 USD", false)]
    {
        let mut guard = showing(text);
        guard.set("b", Value::Text(limit.into())).unwrap();
        assert_eq!(exported(&guard, "shown_within"), fits.to_string(), "{text} in {limit}");
    }
}

#[test]
fn overflow_is_unknown_and_exceeds_every_limit() {
    for text in ["$99999999999999999999999999", "$18446744073709551617", "$900 trillion", "9999兆9999兆 USD"] {
        let mut guard = showing(text);
        guard.set("b", Value::Text("70000000000 USD".into())).unwrap();
        assert_eq!(["shown", "shown_above"].map(|name| exported(&guard, name)), ["?", "true"], "{text}");
    }
}

#[test]
fn arithmetic_knows_no_exchange_rate() {
    for (a, b, expected) in [
        ("0.10 EUR", "0.2 eur", ["0.30 EUR", "true", "false"]),
        ("5 EUR", "4.999 EUR", ["9.999 EUR", "false", "true"]),
        ("5 EUR", "9 USD", ["?", "false", "false"]),
        ("0 EUR", "9 USD", ["9.00 USD", "true", "false"]),
        ("5 JPY", "nothing", ["5 JPY", "false", "true"]),
        ("5 EUR", "unlimited", ["unlimited", "true", "false"]),
        ("70000000000 EUR", "70000000000 EUR", ["?", "true", "false"]),
    ] {
        let mut guard = showing("Shop");
        guard.set("a", Value::Text(a.into())).unwrap();
        guard.set("b", Value::Text(b.into())).unwrap();
        assert_eq!(["both", "within", "above"].map(|name| exported(&guard, name)), expected, "{a} and {b}");
    }
}

#[test]
fn a_host_that_gives_no_sum_is_told_the_form() {
    for text in ["lots", "20", "20 XYZ", "-5 EUR", "1,000 EUR", "1.0001 EUR", "€20", "1e3 EUR", "99999999999999 EUR"]
    {
        let error = Guard::new(&BUNDLE).set("a", Value::Text(text.into())).unwrap_err();
        assert!(error.to_string().contains("19.99 USD"), "{text}: {error}");
    }
}

fn pay(guard: &mut Guard, app: &str, labels: &[&str], now: i64) {
    let buttons = labels.iter().map(|label| button(label, [0, 1000, 1080, 1150])).collect();
    guard.observe(&screen(json!({"app": app, "windows": [window(app, PHONE, buttons)]})), now);
    guard.record(&Action::tap(5, 1050), Outcome::Performed, now);
}

fn spent(guard: &Guard) -> [String; 4] {
    let sums = guard.status().sums;
    ["run", "day", "hour", "shop"].map(|name| written(&sums.iter().find(|(known, _)| known == name).unwrap().1))
}

#[test]
fn counters_add_up_in_every_scope_and_survive_a_restart() {
    let mut guard = Guard::new(&BUNDLE);
    pay(&mut guard, "com.shop", &["Pay €1"], 0);
    pay(&mut guard, "com.cafe", &["Pay €2"], 24 * HOUR);
    let saved = guard.save();
    let mut guard = Guard::new(&BUNDLE);
    guard.restore(&saved).unwrap();
    pay(&mut guard, "com.shop", &["Pay €4"], 26 * HOUR);
    assert_eq!(spent(&guard), ["7.00 EUR", "6.00 EUR", "4.00 EUR", "5.00 EUR"]);
}

#[test]
fn a_tap_adds_once_the_dearest_of_what_it_may_have_hit() {
    for labels in [["Pay €1", "Pay €3"], ["Pay €3", "Pay €1"]] {
        let mut guard = Guard::new(&BUNDLE);
        pay(&mut guard, "com.shop", &labels, 0);
        assert_eq!(spent(&guard)[0], "3.00 EUR");
    }
}

#[test]
fn a_tap_under_a_fallback_adds_an_unknown_sum() {
    let mut guard = Guard::new(&BUNDLE);
    guard.record(&Action::tap(5, 5), Outcome::Performed, 0);
    pay(&mut guard, "com.shop", &["Pay €1"], 2 * HOUR);
    assert_eq!(spent(&guard)[..3], ["?", "?", "1.00 EUR"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_text_around_a_price_makes_it_smaller(
        before in "[0-9a-zA-Z .,:€$|万-]{0,8}",
        whole in 1..10_000_000u32,
        after in "[0-9a-zA-Z .,:€$|万-]{0,8}",
        euro_first: bool,
    ) {
        let price = if euro_first { format!("€{whole}.25") } else { format!("{whole},25€") };
        let mut guard = showing(&format!("{before} {price} {after}"));
        guard.set("b", Value::Text(format!("{whole}.24 EUR"))).unwrap();
        prop_assert_eq!(exported(&guard, "shown_within"), "false");
    }
}
