//! Totals for a run, and a short log of it.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use super::message::shortened;
use super::{Guard, State};
use crate::money::Sum;
use crate::text::pattern::masked;
use crate::{Bundle, Effect, Event, Outcome, Source, Value, Verdict, sorted, value};

const MOST_ENTRIES: usize = 128;
/// An entry has a rule's name and a label of at most 80 characters.
pub const MOST_BYTES: usize = MOST_ENTRIES * (size_of::<LogEntry>() + 1024);

pub type Log = VecDeque<LogEntry>;

/// How a run has gone so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// How often each rule fired, on captures and on recorded actions.
    pub rules: Vec<(String, u64)>,
    /// In how many of those verdicts each source gave evidence.
    pub sources: Vec<(Source, u64)>,
    /// Each counter's value at the last event.
    pub counters: Vec<(String, i64)>,
    /// Each timer's, in milliseconds.
    pub timers: Vec<(String, i64)>,
    /// Each counter of money's. These are not among `counters`.
    pub sums: Vec<(String, Value)>,
    /// The controls that were skipped, each once for each screen.
    pub skipped: u64,
    /// The different screens that are remembered.
    pub screens: usize,
    /// The last 128 recorded actions and captures that a rule fired on, oldest first.
    pub log: Vec<LogEntry>,
}

/// One event in a guard's log. It holds nothing typed and no argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// Unix time in milliseconds.
    pub at: i64,
    /// Absent for an unknown action.
    pub event: Option<Event>,
    /// The verdict's.
    pub effect: Effect,
    /// The verdict's.
    pub rule: Option<String>,
    /// Absent for a capture.
    pub outcome: Option<Outcome>,
    /// The start of the target's label.
    pub label: String,
}

/// The part of the status that is saved.
#[derive(Clone, Default)]
pub struct Counts {
    /// In the order of the bundle's rules, as far as the last that fired.
    rules: Vec<u64>,
    pub sources: Vec<(Source, u64)>,
    pub skipped: u64,
}

impl Counts {
    /// Every rule of the bundle, with how often it fired.
    pub fn rules<'a>(&self, bundle: &'a Bundle) -> impl ExactSizeIterator<Item = (&'a str, u64)> {
        let rules = bundle.tables().rules.iter().enumerate();
        rules.map(|(number, rule)| (bundle.str(rule.name), self.rules.get(number).copied().unwrap_or(0)))
    }

    /// Counts a rule of another bundle for its namesake in this one. A bundle's rules are sorted by name.
    pub fn carry_over(&mut self, bundle: &Bundle, name: &str, count: u64) {
        if let Ok(rule) = bundle.tables().rules.binary_search_by_key(&name, |rule| bundle.str(rule.name)) {
            self.add(rule, count);
        }
    }

    /// Goes on under `new`, which takes the place of `old`.
    pub fn move_on(&mut self, old: &Bundle, new: &Bundle) {
        for (rule, count) in old.tables().rules.iter().zip(core::mem::take(&mut self.rules)) {
            self.carry_over(new, old.str(rule.name), count);
        }
    }

    fn add(&mut self, rule: usize, more: u64) {
        self.rules.resize(self.rules.len().max(rule + 1), 0);
        self.rules.get_mut(rule).into_iter().for_each(|count| *count = count.saturating_add(more));
    }
}

impl State {
    pub(super) fn note(&mut self, verdict: &Verdict, event: Option<Event>, outcome: Option<Outcome>, at: i64) {
        verdict.grounds().fired.iter().for_each(|rule| self.counts.add(*rule as usize, 1));
        let sources = &mut self.counts.sources;
        for source in
            Source::ALL.iter().filter(|source| verdict.grounds().clues.iter().any(|clue| clue.source == **source))
        {
            match sources.iter_mut().find(|(known, _)| known == source) {
                Some((_, count)) => *count = count.saturating_add(1),
                None => sources.push((*source, 1)),
            }
        }
        // A full log gives its oldest label's buffer to the newest.
        let oldest = if self.log.len() >= MOST_ENTRIES { self.log.pop_front() } else { None };
        let mut label = oldest.map(|entry| entry.label).unwrap_or_default();
        label.clear();
        label.push_str(verdict.target().map_or("", |target| shortened(target.label).0));
        let (effect, rule) = (verdict.effect, verdict.rule().map(String::from));
        self.log.push_back(LogEntry { at, event, effect, rule, outcome, label });
    }
}

impl Guard {
    /// How the run has gone so far.
    pub fn status(&self) -> Status {
        let (state, tables, buffers) = (&self.state, self.bundle.tables(), self.buffers.lock());
        let context = state.context(tables, state.last_moment());
        let without_secrets =
            |entry: &LogEntry| LogEntry { label: masked(&self.bundle, &entry.label).into(), ..entry.clone() };
        let tallies = |timers: bool, sums: bool| {
            let records = tables.tallies.iter().enumerate();
            let records =
                records.filter(move |(index, it)| it.is_timer() == timers && tables.sum_of(*index).is_some() == sums);
            records.map(|(index, tally)| {
                let reading = state.history.tally(&context, index, &buffers.scratch.machine.registers);
                (String::from(tables.str(tally.name)), reading.map_or(0, |reading| reading.value))
            })
        };
        let as_money = |(name, sum)| (name, value::money(&self.bundle, Sum::from_bits(sum)));
        let mut sources = state.counts.sources.clone();
        sorted::sort_by_key(&mut sources, |(source, _)| *source);
        Status {
            rules: state.counts.rules(&self.bundle).map(|(name, count)| (name.into(), count)).collect(),
            sources,
            counters: tallies(false, false).collect(),
            timers: tallies(true, false).collect(),
            sums: tallies(false, true).map(as_money).collect(),
            skipped: state.counts.skipped,
            screens: state.history.screens_known(),
            log: state.log.iter().map(without_secrets).collect(),
        }
    }
}
