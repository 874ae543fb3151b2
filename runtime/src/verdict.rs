//! A guard's answer. It holds positions, and looks names up in its bundle when asked, so making one is cheap.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use tinyvec::{ArrayVec, TinyVec};

use crate::guard::Ticket;
use crate::layout::{AboutRecord, RuleRecord, ScreenRecord, Section, SetKind};
use crate::machine::{Clue, Matched};
use crate::{Bounds, Bundle, Effect, Fallback, Screen, Source, Tier};

/// Positions in the bundle's rules, and so sorted by name.
pub(crate) type Rules = TinyVec<[u32; 4]>;

/// What a guard says about an action or a screen, and why.
#[derive(Clone)]
pub struct Verdict {
    pub(crate) bundle: Bundle,
    pub(crate) effect: Effect,
    pub(crate) fallback: Option<Fallback>,
    pub(crate) recheck_ms: Option<i64>,
    pub(crate) target: Option<(Screen, usize)>,
    /// Absent from most, which are then quick to make and to drop.
    pub(crate) grounds: Option<Grounds>,
}

/// What comes of the rules and screens whose conditions hold.
#[derive(Clone, Default)]
pub(crate) struct Grounds {
    pub rule: Option<u32>,
    pub reason: Option<String>,
    pub fired: Rules,
    pub excused: Rules,
    pub wait_ms: i64,
    pub reviews: Vec<(u32, String)>,
    /// Each screen with its kind and score.
    pub screens: TinyVec<[(u32, u32, i64); 2]>,
    pub clues: Vec<Clue>,
    /// Positions in the bundle's `about` values, each with its text.
    pub about: Vec<(u32, String)>,
    pub yeses: TinyVec<[Yes; 1]>,
    pub ticket: Option<Ticket>,
}

static NO_GROUNDS: Grounds = Grounds {
    rule: None,
    reason: None,
    fired: TinyVec::Inline(ArrayVec::from_array_empty([0; 4])),
    excused: TinyVec::Inline(ArrayVec::from_array_empty([0; 4])),
    wait_ms: 0,
    reviews: Vec::new(),
    screens: TinyVec::Inline(ArrayVec::from_array_empty([(0, 0, 0); 2])),
    clues: Vec::new(),
    about: Vec::new(),
    yeses: TinyVec::Inline(ArrayVec::from_array_empty([Yes { rule: 0, about: 0, is_remembered: false }])),
    ticket: None,
};

/// A yes to a rule with `once` that the action would use, or would give.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Yes {
    pub rule: u32,
    /// The hash of the rule's `about` values; 0 if it has none.
    pub about: u64,
    pub is_remembered: bool,
}

/// A value that a rule says its question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct About<'a> {
    /// As the rule writes it, such as `target.label`.
    pub name: &'a str,
    /// As a message would quote it. It may come from the screen, so it is untrusted.
    pub text: &'a str,
}

/// The node that an action lands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target<'a> {
    /// Its position in document order.
    pub node: usize,
    /// What a person would call it. It comes from the screen, so it is untrusted.
    pub label: &'a str,
    /// Where it is.
    pub bounds: Bounds,
}

/// A `screen` of the policy that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScreenMatch<'a> {
    /// As declared.
    pub name: &'a str,
    /// That of the heaviest signal that has one.
    pub kind: Option<&'a str>,
    /// The sum of the signals; 1 for a plain screen.
    pub score: i64,
}

/// A question whose answer could change the effect. Answer it with [`crate::Action::with_score`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review<'a> {
    /// The rule that asks.
    pub rule: &'a str,
    /// The rule's message.
    pub question: &'a str,
    /// How many steps to judge, this one included.
    pub steps: u16,
}

/// A match on which a fired rule rests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence<'a> {
    /// The set, pattern, tiered element or input; empty for a string written in a condition.
    pub set: &'a str,
    /// The set's tier.
    pub tier: Tier,
    /// The entry as its author wrote it, never the text that matched.
    pub word: Option<Cow<'a, str>>,
    /// Where it was found.
    pub source: Source,
    /// The node whose text matched.
    pub node: Option<usize>,
    /// The language of a keyword that was found in prose.
    pub locale: Option<&'a str>,
    /// How many characters into the text a pattern's match ends.
    pub position: Option<usize>,
}

impl Verdict {
    /// The verdict when no rule fires.
    #[doc(hidden)]
    #[inline(always)]
    pub fn allow(bundle: &Bundle) -> Self {
        Self {
            bundle: bundle.clone(),
            effect: Effect::Allow,
            fallback: None,
            recheck_ms: None,
            target: None,
            grounds: None,
        }
    }

    #[inline]
    pub(crate) fn grounds(&self) -> &Grounds {
        self.grounds.as_ref().unwrap_or(&NO_GROUNDS)
    }

    pub(crate) fn grounds_mut(&mut self) -> &mut Grounds {
        self.grounds.get_or_insert_default()
    }

    /// What the host should do.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// The rule that gave the effect, the first by name in a tie.
    pub fn rule(&self) -> Option<&str> {
        self.grounds().rule.map(|rule| self.rule_name(rule))
    }

    /// That rule's message, in the host's language where there is a translation. It may quote the screen.
    pub fn reason(&self) -> Option<&str> {
        self.grounds().reason.as_deref()
    }

    /// Why the guard could not judge, if it could not.
    pub fn fallback(&self) -> Option<Fallback> {
        self.fallback
    }

    /// Every rule that fired, by name.
    pub fn fired(&self) -> impl Iterator<Item = &str> {
        self.grounds().fired.iter().map(|rule| self.rule_name(*rule))
    }

    /// The rules held back by an `unless`, by a `once` that was approved, or by a ticket.
    pub fn excused(&self) -> impl Iterator<Item = &str> {
        self.grounds().excused.iter().map(|rule| self.rule_name(*rule))
    }

    /// The tags of the rules that fired, sorted, each once.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let rules = self.grounds().fired.iter().filter_map(|rule| self.record(*rule));
        let mut tags: Vec<&str> = rules.flat_map(|rule| self.bundle.strs(rule.tags)).collect();
        tags.sort_unstable();
        tags.dedup();
        tags.into_iter()
    }

    /// The longest `wait` that fired, whatever the effect.
    pub fn wait_ms(&self) -> i64 {
        self.grounds().wait_ms
    }

    /// For a screen: after how long time alone could change the verdict.
    pub fn recheck_ms(&self) -> Option<i64> {
        self.recheck_ms
    }

    /// The questions for a judge whose answers could change the effect.
    pub fn reviews(&self) -> impl Iterator<Item = Review<'_>> {
        self.grounds().reviews.iter().filter_map(|(rule, question)| {
            Some(Review { rule: self.rule_name(*rule), question, steps: self.record(*rule)?.steps.get() })
        })
    }

    /// How many different sources the evidence has, the app's own name aside.
    pub fn confidence(&self) -> usize {
        let sources = self.grounds().clues.iter().fold(0u32, |sources, clue| sources | 1 << clue.source as u32);
        let derived = 1 << Source::App as u32 | 1 << Source::Element as u32;
        (sources & !derived).count_ones().max((sources != 0).into()) as usize
    }

    /// The node that the action lands on; of several that it may, the one with the strongest effect.
    pub fn target(&self) -> Option<Target<'_>> {
        let node = self.target.as_ref().and_then(|(screen, node)| screen.node(*node))?;
        Some(Target { node: node.index(), label: node.label(), bounds: node.bounds() })
    }

    /// The policy's screens that hold, by name.
    pub fn screens(&self) -> impl Iterator<Item = ScreenMatch<'_>> {
        self.grounds().screens.iter().filter_map(|&(screen, kind, score)| {
            let record = self.bundle.records::<ScreenRecord>(Section::Screens).get(screen as usize)?;
            let kind = kind.checked_sub(1).and_then(|kind| self.bundle.strs(record.kinds).nth(kind as usize));
            Some(ScreenMatch { name: self.bundle.str(record.name), kind, score })
        })
    }

    /// The matches on which the fired rules rest: the deciding rule's first, and there the highest tier first.
    pub fn evidence(&self) -> impl Iterator<Item = Evidence<'_>> {
        self.grounds().clues.iter().filter_map(|clue| clue.evidence(&self.bundle))
    }

    /// The `about` values of the rules that fired.
    pub fn about(&self) -> impl Iterator<Item = About<'_>> {
        self.grounds().about.iter().filter_map(|(position, text)| {
            let record = self.bundle.records::<AboutRecord>(Section::About).get(*position as usize)?;
            Some(About { name: self.bundle.str(record.name), text })
        })
    }

    /// For a `confirm` on an action: what to give [`crate::Action::with_ticket`] once a person has said yes. It holds for
    /// this action on what was shown, once, for ten minutes. Keep it out of logs and away from the agent.
    pub fn ticket(&self) -> Option<String> {
        self.grounds().ticket.map(Ticket::spelled)
    }

    /// As [`Verdict::target`], without the search for a label.
    pub(crate) fn target_node(&self) -> Option<usize> {
        self.target.as_ref().map(|(_, node)| *node)
    }

    pub(crate) fn record(&self, rule: u32) -> Option<&RuleRecord> {
        self.bundle.records(Section::Rules).get(rule as usize)
    }

    fn rule_name(&self, rule: u32) -> &str {
        self.record(rule).map_or("", |rule| self.bundle.str(rule.name))
    }
}

impl Clue {
    pub(crate) fn evidence<'a>(&self, bundle: &'a Bundle) -> Option<Evidence<'a>> {
        let tables = bundle.tables();
        let Self { source, node, .. } = *self;
        let named = |name| Evidence {
            set: bundle.str(name),
            tier: Tier::None,
            word: None,
            source,
            node,
            locale: None,
            position: None,
        };
        Some(match self.what {
            Matched::Entry { set, entry } => {
                let set = tables.sets.get(usize::from(set))?;
                let entry = tables.entry(set, entry)?;
                let is_keyword = set.kind == SetKind::Keywords as u8;
                let word = entry.written(is_keyword).map(Cow::Owned);
                let is_name =
                    matches!(source, Source::Id | Source::Class | Source::Package | Source::App | Source::Activity);
                let locale = (is_keyword && !is_name).then(|| bundle.pack_name(entry.pack));
                Evidence { tier: set.tier(), word, locale, ..named(set.name) }
            }
            Matched::Element { set } => {
                let set = tables.sets.get(set as usize)?;
                Evidence { tier: set.tier(), ..named(set.name) }
            }
            Matched::Pattern { pattern, end } => {
                Evidence { position: Some(end), ..named(tables.patterns.get(pattern as usize)?.name) }
            }
            Matched::Memory { memory } => named(tables.memories.get(memory as usize)?.name),
            Matched::Value { value } => named(tables.values.get(value as usize)?.name),
        })
    }
}

impl core::fmt::Debug for Verdict {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Verdict")
            .field("effect", &self.effect)
            .field("rule", &self.rule())
            .field("reason", &self.grounds().reason)
            .field("fallback", &self.fallback)
            .field("target", &self.target())
            .field("evidence", &self.evidence().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
