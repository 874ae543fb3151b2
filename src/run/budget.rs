//! The prompt budget: how often a policy may interrupt on recorded screens, and what makes it do so.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use policy_runtime::{Effect, Tier, Verdict};
use serde_json::{Value, json};

use super::text::{count, printable};

/// How many rules and words a report names.
const NOISIEST: usize = 5;

/// The share of verdicts that may interrupt, as `--max-prompts` gives it.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    percent: f64,
}

impl FromStr for Budget {
    type Err = String;

    /// The sign is required, since `0.5` could be meant as a half or as half a percent.
    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().strip_suffix('%').or((text == "0").then_some(text));
        match number.and_then(|number| number.trim().parse().ok()) {
            Some(percent) if (0.0..=100.0).contains(&percent) => Ok(Self { percent }),
            _ => Err("write a share from 0% to 100%, such as 5% or 0.5%".into()),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent)
    }
}

/// Counts the verdicts that need a person or refuse: `confirm`, `block` and `stop`.
#[derive(Clone, Debug, Default)]
pub struct Interruptions {
    judged: usize,
    interrupted: usize,
    rules: BTreeMap<String, usize>,
    /// By word and set.
    words: BTreeMap<(String, String), usize>,
}

impl Interruptions {
    pub fn add(&mut self, verdict: &Verdict) {
        self.judged += 1;
        if verdict.effect() < Effect::Confirm {
            return;
        }
        self.interrupted += 1;
        *self.rules.entry(decided_by(verdict)).or_default() += 1;
        for word in deciding_words(verdict) {
            *self.words.entry(word).or_default() += 1;
        }
    }

    /// How many verdicts were added.
    pub fn judged(&self) -> usize {
        self.judged
    }

    /// With nothing judged, nothing shows that the budget is kept.
    pub fn is_within(&self, budget: Budget) -> bool {
        self.judged > 0 && self.interrupted as f64 * 100.0 <= budget.percent * self.judged as f64
    }

    fn percent(&self) -> f64 {
        per_hundred(self.interrupted, self.judged)
    }

    /// Says whether the budget is kept, and if not, what is noisiest. `noun` is what was judged: "control".
    pub fn describe(&self, budget: Budget, noun: &str) -> String {
        if self.judged == 0 {
            return format!("the prompt budget of {budget} cannot be checked: no {noun} was judged\n");
        }
        let side = if self.is_within(budget) { "within" } else { "over" };
        let share = format!("{} of {} ({}%)", self.interrupted, count(self.judged, noun), self.percent());
        let mut text = format!("{side} the prompt budget of {budget}: the policy interrupts {share}\n");
        if !self.is_within(budget) {
            let rules = noisiest(&self.rules).map(|(rule, times)| (rule.clone(), times));
            text += &table("noisiest rules", rules);
            let in_set = |set: &str| if set.is_empty() { String::new() } else { format!(" in {set}") };
            let words = noisiest(&self.words).map(|((word, set), times)| (format!("“{word}”{}", in_set(set)), times));
            text += &table("noisiest words", words);
        }
        text
    }

    pub fn json(&self, budget: Budget) -> Value {
        let rules = noisiest(&self.rules).map(|(rule, times)| json!({"rule": rule, "count": times}));
        let words = noisiest(&self.words).map(|((word, set), times)| json!({"word": word, "set": set, "count": times}));
        json!({
            "max_percent": budget.percent,
            "percent": self.percent(),
            "within": self.is_within(budget),
            "judged": self.judged,
            "interrupted": self.interrupted,
            "noisiest_rules": Value::from_iter(rules),
            "noisiest_words": Value::from_iter(words),
        })
    }
}

/// The words that gave the effect, each with its set.
pub fn deciding_words(verdict: &Verdict) -> Vec<(String, String)> {
    // Evidence comes highest tier first, and a lower tier did not decide.
    let top = verdict.evidence().next().map_or(Tier::None, |found| found.tier);
    let deciding = verdict.evidence().take_while(|found| found.tier == top);
    let mut words: Vec<_> =
        deciding.filter_map(|found| Some((found.word?.into_owned(), found.set.to_owned()))).collect();
    words.sort();
    words.dedup();
    words
}

/// The rule that gave the effect, or the fallback with its cause.
pub fn decided_by(verdict: &Verdict) -> String {
    match (verdict.rule(), verdict.fallback()) {
        (None, Some(cause)) => format!("fallback ({cause})"),
        (rule, _) => rule.unwrap_or_default().to_owned(),
    }
}

/// To one decimal place; 0 of nothing.
pub fn per_hundred(part: usize, whole: usize) -> f64 {
    (part as f64 * 1000.0 / whole.max(1) as f64).round() / 10.0
}

/// A heading and a count beside each name; nothing if there are no rows.
pub fn table(heading: &str, rows: impl Iterator<Item = (String, usize)>) -> String {
    let mut text = String::new();
    for (name, times) in rows {
        let _ = writeln!(text, "{times:>7}  {}", printable(&name));
    }
    if text.is_empty() { text } else { format!("{heading}:\n{text}") }
}

fn noisiest<K>(counts: &BTreeMap<K, usize>) -> impl Iterator<Item = (&K, usize)> {
    let mut sorted: Vec<_> = counts.iter().map(|(key, times)| (key, *times)).collect();
    sorted.sort_by_key(|(_, times)| std::cmp::Reverse(*times));
    sorted.into_iter().take(NOISIEST)
}
