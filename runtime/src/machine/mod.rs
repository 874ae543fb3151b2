//! Runs a bundle's operations on one screen. Conditions on nodes are bit sets, 64 nodes to a step.

mod demand;
mod evidence;
mod findings;
mod follows;
mod horizon;
mod matching;
mod nodes;
mod progress;
mod registers;
mod steps;
mod sums;
mod texts;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub use evidence::{Clue, Matched};
use progress::Progress;
pub use registers::{Registers, ones};
use steps::Phase;
pub use steps::Steps;
pub use texts::field;

use crate::bundle::Tables;
use crate::history::{History, Kept, Moment};
use crate::layout::{Code, Fact, MoneyOp, Op};
use crate::money::SumReader;
use crate::outline::Outline;
use crate::screen::{Edit, Tree};
use crate::text::matcher::Matcher;
use crate::text::pattern::PlainTexts;
use crate::value::Slot;
use crate::{Direction, Event};

/// Everything that operations read, apart from registers.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tables: &'a Tables<'a>,
    pub tree: &'a Tree,
    /// The capture, of which `tree` may be one app's view.
    pub whole: &'a Tree,
    pub outline: &'a Outline,
    pub history: &'a History,
    pub kept: &'a Kept,
    /// Nothing has been done to the screen since it was captured.
    pub is_fresh: bool,
    pub values: &'a [Slot],
    pub moment: Moment,
    pub event: Option<Event>,
    pub direction: Option<Direction>,
    pub target: Option<usize>,
    /// All that the field has been given, then this action's text alone if that is less.
    pub typed: [&'a str; 2],
    /// As given, then with its percent escapes decoded if it is an address that has some. Sets see only the first.
    pub argument: [&'a str; 2],
    /// A shell line, rewritten with one command on each line.
    pub commands: &'a str,
}

/// Registers and buffers, kept between calls so that a warm guard allocates nothing.
#[derive(Default)]
pub struct Machine {
    pub registers: Registers,
    pub matcher: Matcher,
    /// The touch that was begun last, so that its other targets can share its results.
    pub ready_for: Option<Event>,
    progress: Progress,
    findings: findings::Findings,
    plain: PlainTexts,
    sum_reader: SumReader,
    /// A number for each node, for operations that need one.
    per_node: Vec<u32>,
    trends: Vec<horizon::Trend>,
    walk: evidence::Walk,
}

impl Machine {
    pub fn new(steps: Arc<Steps>) -> Self {
        Self { progress: Progress::new(steps), ..Self::default() }
    }

    /// Another machine for the same bundle and locales.
    pub fn sibling(&self) -> Self {
        let mut other = Self::new(self.progress.steps.clone());
        other.matcher.packs = self.matcher.packs;
        other
    }

    /// Matches a capture's text. Operations run later, when their results are asked for.
    ///
    /// `edits` are all that has changed since the last call, if that is known.
    pub fn analyse(&mut self, context: &Context<'_>, edits: Option<&[Edit]>) {
        self.plain.clear();
        match edits {
            Some(_) => self.progress.forget_all(),
            None => self.progress.start_capture(context.tree.flags),
        }
        if self.find_matches(context, edits) {
            self.registers.prepare(context.tables.code, context.tree);
            self.progress.steps.constants.iter().for_each(|(op, value)| self.registers.set(*op as usize, *value));
            self.mark_matches(context);
        }
        self.progress.keep_as_start();
        // History reads these straight from the registers.
        context.tables.tallies.iter().for_each(|tally| self.need(context, tally.within.get()));
    }

    /// Turns to the context's moment, event and action.
    pub fn begin(&mut self, context: &Context<'_>) {
        self.ready_for = None;
        self.progress.forget(Phase::Moment);
        self.match_action(context);
    }

    /// For when a control has been tried.
    pub fn forget_results(&mut self) {
        self.progress.forget_all();
    }

    #[inline(never)]
    fn scalar(&mut self, context: &Context<'_>, index: usize, op: &Op) -> Option<i64> {
        let (a, b) = (op.a.get() as usize, op.b.get() as usize);
        let registers = &mut self.registers;
        Some(match Code::from_code(op.code)? {
            Code::Value => context.values.get(a)?.number,
            Code::Fact => context.fact(Fact::from_code(op.x)?),
            Code::Tally => context.history.tally(context, a, registers)?.value,
            Code::Since => context.history.since(context.moment, a),
            Code::Amount => registers.amount(context, a, b).bits(),
            Code::Money => {
                context.tables.currencies().apply(MoneyOp::from_code(op.x)?, registers.get(a), registers.get(b))
            }
            Code::Rank => registers.rank(context.tables, op, 0),
            Code::Any => {
                let first = registers.first(a, 0..usize::MAX)?;
                registers.set_witness(index, first);
                1
            }
            Code::Count => registers.mask(a).iter().map(|word| i64::from(word.count_ones())).sum(),
            Code::Largest => {
                let values = registers::ones(registers.mask(a)).map(|node| (registers.at(b, node), node));
                let (value, node) = values.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
                registers.set_witness(index, node);
                value
            }
            Code::Empty => context.values.get(a)?.texts.iter().all(|text| text.is_empty()).into(),
            Code::Pattern | Code::InValue | Code::Remembered => {
                context.texts_of(op).any(|text| texts::test(&mut self.matcher, context, op, text).is_some()).into()
            }
            Code::AppTier => self.findings.app_tier(context.tables, op.a.get())?.0 as i64,
            _ => return None,
        })
    }
}

impl Context<'_> {
    fn fact(&self, fact: Fact) -> i64 {
        match fact {
            Fact::Now => self.moment.now,
            Fact::Clock => self.moment.time_of_day(),
            // The first of January 1970 was a Thursday.
            Fact::Weekday => (self.moment.day() + 3).rem_euclid(7),
            Fact::Event => self.event.map_or(-1, |event| event as i64),
            Fact::Direction => self.direction.map_or(0, |direction| direction as i64 + 1),
            Fact::Visits => self.history.here.visits,
            Fact::Repeats => self.history.here.repeats,
            Fact::Loop => self.history.here.loop_kind as i64,
            Fact::Partial => self.tree.is_partial.into(),
            Fact::NewNodes => {
                let list = self.target.zip(self.direction);
                let scrolled = list.and_then(|(node, way)| self.outline.keys(self.whole).scroll_key(node, way));
                scrolled.and_then(|key| self.history.screen()?.new_nodes(key)).unwrap_or(i64::MAX)
            }
        }
    }
}
