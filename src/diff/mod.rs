//! What changed between two versions of a policy, and whether any rule became looser.
//!
//! `not looser` rests on a proof alone. The list of changes only explains, and tells `looser` from `unproven`.

mod approvals;
mod declarations;
#[cfg(feature = "cli")]
mod report;
mod rules;
#[cfg(feature = "cli")]
pub(crate) mod screens;
mod sets;
mod version;

use std::collections::BTreeMap;

use policy_runtime::{Effect, Event};

use self::declarations::Edits;
use self::version::Version;
use crate::Checked;
use crate::check::analysis::order::Order;
use crate::check::analysis::pull::{Lever, Traces};

/// The sides of the [`Order`].
const OLD: usize = 0;
const NEW: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Proved: wherever the old rule fired, the new one does, with an effect as strong.
    NotLooser,
    /// There is no such proof, nor any change that pulls only the loose way.
    Unproven,
    /// There is no such proof, and some change pulls only the loose way.
    Looser,
}

/// The way in which one change moves a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pull {
    Looser,
    Either,
    Tighter,
    Neither,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub pull: Pull,
    pub text: String,
}

/// What became of a rule, or of the fallback.
#[derive(Clone, Debug)]
pub struct Finding {
    pub status: Status,
    /// The loosest first.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct Diff {
    /// The rules of both versions, by name.
    pub rules: BTreeMap<String, Finding>,
    pub fallback: Finding,
    /// Changes that affect no rule.
    pub unread: Vec<String>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotLooser => "not looser",
            Self::Unproven => "unproven",
            Self::Looser => "looser",
        }
    }
}

impl Pull {
    fn new(loosens: bool, tightens: bool) -> Self {
        match (loosens, tightens) {
            (true, false) => Self::Looser,
            (true, true) => Self::Either,
            (false, true) => Self::Tighter,
            (false, false) => Self::Neither,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Looser => "looser",
            Self::Either => "either way",
            Self::Tighter => "tighter",
            Self::Neither => "no loss",
        }
    }

    fn because(self, text: impl Into<String>) -> Change {
        Change { pull: self, text: text.into() }
    }
}

impl Finding {
    fn new(is_proved: bool, mut changes: Vec<Change>) -> Self {
        // What the proof covers was made up for elsewhere, as when a word moves to a higher tier.
        for change in changes.iter_mut().filter(|change| is_proved && change.pull < Pull::Tighter) {
            change.pull = Pull::Neither;
        }
        changes.sort();
        changes.dedup();
        let status = match changes.first().map(|change| change.pull) {
            _ if is_proved => Status::NotLooser,
            Some(Pull::Looser) => Status::Looser,
            _ => Status::Unproven,
        };
        Self { status, changes }
    }
}

impl Diff {
    /// Absent if either has errors.
    pub fn between(old: &Checked, new: &Checked) -> Option<Self> {
        let versions = [Version::new(old, OLD)?, Version::new(new, NEW)?];
        let mut order = Order::new([versions[OLD].program, versions[NEW].program]);
        let mut edits = Edits::between(&versions, &mut order);
        let traces = [OLD, NEW].map(|side| {
            let mut traces = Traces::new(versions[side].program, side, &mut order);
            traces.keep_only(edits.levers(side).chain(values_of_another_kind(&versions, side)));
            traces
        });
        let mut rules = BTreeMap::new();
        for (name, pair) in version::pair(&versions, |program| &program.rules, |rule| &rule.declared) {
            let [old, new] = [OLD, NEW].map(|side| Some(rules::Side::new(&versions[side], pair[side]?, &traces[side])));
            let finding = match (old, new) {
                (Some(old), Some(new)) => rules::compare(&old, &new, &mut edits, &mut order),
                (Some(old), None) => rules::alone(&old, Pull::Looser, "the rule is gone", &mut edits),
                (None, Some(new)) => rules::alone(&new, Pull::Tighter, "the rule is new", &mut edits),
                (None, None) => continue,
            };
            rules.insert(name.to_owned(), finding);
        }
        Some(Self { rules, fallback: fallback(&versions), unread: edits.unread() })
    }

    /// The worst among the rules and the fallback.
    pub fn status(&self) -> Status {
        self.rules.values().map(|finding| finding.status).fold(self.fallback.status, Status::max)
    }
}

/// The settings that have become inputs, and the other way round.
fn values_of_another_kind(versions: &[Version; 2], side: usize) -> Vec<Lever> {
    let is_input = |ids: [Option<usize>; 2], side: usize| Some(versions[side].program.values[ids[side]?].is_input);
    let pairs = version::pair(versions, |program| &program.values, |value| &value.declared).into_values();
    pairs
        .filter(|ids| is_input(*ids, OLD) != is_input(*ids, NEW))
        .filter_map(|ids| ids[side])
        .map(Lever::Value)
        .collect()
}

fn fallback(versions: &[Version; 2]) -> Finding {
    let [old, new] = versions.each_ref().map(|version| version.program.fallback);
    let needs_screen = |version: &Version, events: &[Event]| {
        let mut rules = version.program.rules.iter().zip(&version.rules_read_screen);
        rules.any(|(rule, &reads_screen)| reads_screen && events.iter().any(|event| rule.events.contains(event)))
    };
    // A typed newline is a `submit` too.
    let typings = [&[Event::Type][..], &[Event::Type, Event::Submit]];
    let stops_needing_screen = |events| needs_screen(&versions[OLD], events) && !needs_screen(&versions[NEW], events);
    let mut changes = Vec::new();
    if old != new {
        changes.push(Pull::new(new < old, new > old).because(format!("it goes from `{old}` to `{new}`")));
    }
    if old > Effect::Allow && typings.into_iter().any(stops_needing_screen) {
        changes.push(
            Pull::Looser.because("no rule about typing reads the screen now, so typing without one does not fall back"),
        );
    }
    Finding::new(changes.iter().all(|change| change.pull == Pull::Tighter), changes)
}
