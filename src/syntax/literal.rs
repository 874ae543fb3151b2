//! Reads numbers, durations, times of day and strings.

use super::ast::{ExprKind, Spanned, Text};
use super::grammar::{Builder, Built, Pair, Rule, error, excerpt};
use crate::diagnostic::{Diagnostic, Span};

const MINUTE: i64 = 60_000;
const UNITS: [(&str, i64); 5] = [("ms", 1), ("s", 1000), ("m", MINUTE), ("h", 60 * MINUTE), ("d", 24 * 60 * MINUTE)];
const DURATION_HELP: &str = "write a whole number and one of `ms`, `s`, `m`, `h` or `d`, such as `1500ms` or `90m`";
const TIME_HELP: &str = "write hours and minutes, from `00:00` to `23:59`";

impl Builder<'_> {
    pub fn literal(&self, pair: Pair) -> Built<ExprKind> {
        let text = pair.as_str();
        Ok(match pair.as_rule() {
            Rule::boolean => ExprKind::Bool(text == "true"),
            Rule::string => ExprKind::Text(self.text(pair)?.value),
            Rule::money => ExprKind::Money(text.split_whitespace().collect::<Vec<_>>().join(" ")),
            _ if text.len() > 3 && text.bytes().rev().take(3).all(|byte| byte.is_ascii_uppercase()) => {
                return Err(self.is_not(&pair, "a sum", "put a space before the currency, as in `20 EUR`"));
            }
            _ if text.contains(':') => ExprKind::TimeOfDay(self.time_of_day(pair)?.value),
            _ if text.ends_with(char::is_alphabetic) => ExprKind::Duration(self.duration(pair)?.value),
            _ => ExprKind::Number(self.integer(pair)?.value),
        })
    }

    pub fn integer(&self, pair: Pair) -> Built<Spanned<i64>> {
        if !is_digits(pair.as_str().trim_start_matches('-')) {
            return Err(self.is_not(&pair, "a whole number", "write digits only, such as `3` or `1000`"));
        }
        self.scaled(&pair, pair.as_str(), 1)
    }

    pub fn decimal(&self, pair: Pair) -> Built<Spanned<f64>> {
        match pair.as_str().parse::<f64>() {
            Ok(value) if value.is_finite() && pair.as_str().split('.').all(is_digits) => Ok(self.spanned(&pair, value)),
            _ => Err(self.is_not(&pair, "a score", "write a number from 0 to 1, such as `0.5`")),
        }
    }

    pub fn duration(&self, pair: Pair) -> Built<Spanned<i64>> {
        let digits = pair.as_str().trim_end_matches(char::is_alphabetic);
        match UNITS.iter().find(|(unit, _)| *unit == &pair.as_str()[digits.len()..]) {
            Some(&(_, scale)) if is_digits(digits) => self.scaled(&pair, digits, scale),
            _ => Err(self.is_not(&pair, "a duration", DURATION_HELP)),
        }
    }

    pub fn time_of_day(&self, pair: Pair) -> Built<Spanned<i64>> {
        let parts = pair.as_str().split_once(':').filter(|(hours, minutes)| hours.len() <= 2 && minutes.len() == 2);
        match parts.map(|(hours, minutes)| (hours.parse::<i64>(), minutes.parse::<i64>())) {
            Some((Ok(hours @ 0..24), Ok(minutes @ 0..60))) => Ok(self.spanned(&pair, (hours * 60 + minutes) * MINUTE)),
            _ => Err(self.is_not(&pair, "a time of day", TIME_HELP)),
        }
    }

    fn scaled(&self, pair: &Pair, digits: &str, scale: i64) -> Built<Spanned<i64>> {
        let value = digits.parse::<i64>().ok().and_then(|number| number.checked_mul(scale));
        value.map(|value| self.spanned(pair, value)).ok_or_else(|| {
            let message = format!("{} is past the limit for numbers", excerpt(pair.as_str()));
            let help = format!("numbers, and durations in milliseconds, go up to {}", i64::MAX);
            error("number_limit", self.span(pair), message, help)
        })
    }

    fn is_not(&self, pair: &Pair, what: &str, help: &str) -> Box<Diagnostic> {
        error("syntax", self.span(pair), format!("{} is not {what}", excerpt(pair.as_str())), help)
    }

    pub fn text(&self, pair: Pair) -> Built<Text> {
        let span = self.span(&pair);
        let mut rest = &pair.as_str()[1..pair.as_str().len() - 1];
        let mut value = String::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            let Some((character, after)) = unescape(escape) else {
                let start = span.end - escape.len() - 2;
                let letter: String = escape.chars().take(1).collect();
                let message = format!("{} does not start a valid escape", excerpt(&format!("\\{letter}")));
                let help = r#"the escapes are `\"`, `\\`, `\n`, `\t` and `\u{200b}`; write `\\` for a backslash"#;
                return Err(error("syntax", Span::new(self.file, start..start + 1 + letter.len()), message, help));
            };
            value.push_str(plain);
            value.push(character);
            rest = after;
        }
        value.push_str(rest);
        Ok(Text { value, span })
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The character that the text after a backslash stands for, and what follows it.
fn unescape(escape: &str) -> Option<(char, &str)> {
    let (letter, rest) = escape.split_at_checked(1)?;
    match letter {
        "\"" => Some(('"', rest)),
        "\\" => Some(('\\', rest)),
        "n" => Some(('\n', rest)),
        "t" => Some(('\t', rest)),
        "u" => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
            Some((char::from_u32(code)?, rest))
        }
        _ => None,
    }
}
