//! Whether conditions can hold together. The search is bounded, and says "they can" when it gives up, so a
//! lint that rests on "they cannot" is never wrong.

use std::cell::Cell;
use std::collections::HashMap;

use policy_runtime::Event;

use super::globs::overlap;
use super::identities::identities;
use super::literals::sum_at_least;
use super::operations::is_whole_number;
use super::ranges::{ANY, Range, Ranges, UNKNOWN_EVENT};
use crate::check::program::*;
use crate::syntax::ast::SetKind;

/// Steps for one question, and for all of a program's.
const STEPS: usize = 4_000;
const ALL_STEPS: usize = 20_000_000;
const MAX_CHOICES: usize = 48;
/// Lists of apps no longer than this are compared with each other.
const SHORT_LIST: usize = 16;

const TRUE: Range = (1, 1);
const FALSE: Range = (0, 0);

/// An event, or an action of an unknown kind.
pub type Occasion = Option<Event>;

/// When a rule is asked. A rule on every kind of action is also asked about one of an unknown kind.
pub fn occasions(rule: &Rule) -> impl Iterator<Item = Occasion> {
    let is_on_every_action = Event::ALL.iter().all(|event| !event.is_action() || rule.events.contains(event));
    rule.events.iter().copied().map(Some).chain(is_on_every_action.then_some(None))
}

/// An expression's value lies in a range. `node` tells apart the nodes that `any` and the relations speak of.
#[derive(Clone, Copy)]
struct Goal {
    expr: ExprId,
    range: Range,
    node: usize,
}

pub struct Solver<'a> {
    program: &'a Program,
    /// For each expression, a number shared by those that are written alike.
    identities: Vec<usize>,
    ranges: Ranges,
    /// For each set, whether it has anything to match.
    inhabited: Vec<bool>,
    steps_left: Cell<usize>,
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Program) -> Self {
        let ranges = Ranges::new(program);
        let has_words = |set: &Set| !set.includes.is_empty() || set.entries.iter().any(|entry| !entry.except);
        Self {
            program,
            identities: identities(program, &ranges),
            ranges,
            inhabited: program.sets.iter().map(has_words).collect(),
            steps_left: ALL_STEPS.into(),
        }
    }

    pub fn identity(&self, expr: ExprId) -> usize {
        self.identities[expr]
    }

    /// Whether, on this event, each condition can have its truth value at once.
    pub fn is_possible(&self, event: Occasion, conditions: impl IntoIterator<Item = (ExprId, bool)>) -> bool {
        let goal = |(expr, holds)| Goal { expr, range: if holds { TRUE } else { FALSE }, node: 0 };
        let steps = STEPS.min(self.steps_left.get());
        let mut search = Search {
            solver: self,
            event,
            steps,
            nodes: 0,
            known: HashMap::new(),
            trail: Vec::new(),
            apps: Vec::new(),
            sums: Vec::new(),
        };
        let possible = search.solve(conditions.into_iter().map(goal).collect(), Vec::new(), 0);
        self.steps_left.set(self.steps_left.get() - (steps - search.steps));
        possible
    }

    pub fn can_fire(&self, rule: &Rule, event: Occasion) -> bool {
        let (when, unless) =
            (rule.when.iter().map(|expr| (*expr, true)), rule.unless.iter().map(|expr| (*expr, false)));
        self.is_possible(event, when.chain(unless))
    }
}

/// Ways of meeting a goal: all the goals of any one.
type Choice = Vec<Vec<Goal>>;

struct Search<'s, 'a> {
    solver: &'s Solver<'a>,
    event: Occasion,
    steps: usize,
    nodes: usize,
    /// What is assumed so far, by identity and node, and what it was before.
    known: HashMap<(usize, usize), Range>,
    trail: Vec<((usize, usize), Range)>,
    /// The short lists that `app` is assumed to be in.
    apps: Vec<SetId>,
    sums: Vec<SumTest>,
}

/// That `sum <= limit`, or `exceeds(sum, limit)`, holds or does not.
#[derive(Clone, Copy)]
struct SumTest {
    function: Function,
    holds: bool,
    sum: ExprId,
    limit: ExprId,
    node: usize,
}

impl Search<'_, '_> {
    /// Settles what is forced first, and only then tries alternatives.
    fn solve(&mut self, mut goals: Vec<Goal>, mut choices: Vec<Choice>, depth: usize) -> bool {
        while let Some(goal) = goals.pop() {
            if self.steps == 0 {
                return true;
            }
            let Some(mut ways) = self.assume(goal) else { return false };
            self.steps = self.steps.saturating_sub(1 + ways.iter().map(Vec::len).sum::<usize>());
            match ways.len() {
                0 => return false,
                1 => goals.append(&mut ways[0]),
                _ => choices.push(ways),
            }
        }
        let Some(ways) = choices.pop().filter(|_| depth < MAX_CHOICES) else { return true };
        let (trail, apps, sums) = (self.trail.len(), self.apps.len(), self.sums.len());
        ways.into_iter().any(|way| {
            self.known.extend(self.trail.drain(trail..).rev());
            self.apps.truncate(apps);
            self.sums.truncate(sums);
            self.steps = self.steps.saturating_sub(choices.iter().map(Vec::len).sum());
            self.steps == 0 || self.solve(way, choices.clone(), depth + 1)
        })
    }

    /// Narrows what is known, and gives the ways in which the goal can then be met; `None` if it cannot.
    fn assume(&mut self, goal: Goal) -> Option<Choice> {
        // An `and` or `or` of one part shares that part's identity, so it is no assumption of its own.
        if let ExprKind::And(parts) | ExprKind::Or(parts) = &self.solver.program.exprs[goal.expr].kind
            && let [only] = parts[..]
        {
            return self.assume(Goal { expr: only, ..goal });
        }
        let key = (self.solver.identities[goal.expr], goal.node);
        let before = self.known.get(&key).copied().unwrap_or(self.solver.ranges.of(goal.expr));
        let range = (goal.range.0.max(before.0), goal.range.1.min(before.1));
        if range.0 > range.1 {
            return None;
        }
        if range == before {
            return Some(vec![Vec::new()]);
        }
        self.known.insert(key, range);
        self.trail.push((key, before));
        Some(self.ways(Goal { range, ..goal }))
    }

    fn ways(&mut self, goal: Goal) -> Choice {
        let (program, event) = (self.solver.program, self.event);
        let (low, high) = goal.range;
        let part = |expr: ExprId, range: Range| Goal { expr, range, ..goal };
        let all = |parts: &[ExprId], range| vec![parts.iter().map(|expr| part(*expr, range)).collect()];
        let any = |parts: &[ExprId], range| parts.iter().map(|expr| vec![part(*expr, range)]).collect();
        let only_if = |holds: bool| if holds { vec![Vec::new()] } else { Vec::new() };
        match &program.exprs[goal.expr].kind {
            ExprKind::Not(inner) => all(&[*inner], (1 - high, 1 - low)),
            ExprKind::And(parts) if low == 1 => all(parts, TRUE),
            ExprKind::And(parts) => any(parts, FALSE),
            ExprKind::Or(parts) if low == 1 => any(parts, TRUE),
            ExprKind::Or(parts) => all(parts, FALSE),
            ExprKind::If(condition, then, otherwise) => vec![
                vec![part(*condition, TRUE), part(*then, goal.range)],
                vec![part(*condition, FALSE), part(*otherwise, goal.range)],
            ],
            ExprKind::Compare(comparison, left, right) if is_whole_number(&program.exprs[*left].value_type) => {
                self.compare(*comparison, low == 1, part(*left, ANY), part(*right, ANY))
            }
            ExprKind::Arithmetic(Arithmetic::Max, a, b) => [(a, b), (b, a)]
                .map(|(larger, other)| vec![part(*larger, goal.range), part(*other, (i64::MIN, high))])
                .into(),
            ExprKind::Element(element) => all(&[program.elements[*element].condition], goal.range),
            ExprKind::Screen(screen) => match &program.screens[*screen] {
                Screen { signals, needs, .. } if signals.len() == 1 && (1..=signals[0].weight).contains(needs) => {
                    all(&[signals[0].condition], goal.range)
                }
                _ => only_if(true),
            },
            ExprKind::Any(nodes)
            | ExprKind::Count(nodes)
            | ExprKind::Related(_, nodes)
            | ExprKind::Largest(nodes, _)
            | ExprKind::Risk { of: RiskOf::Nodes(nodes) | RiskOf::NodeText(nodes, _), .. }
                if low > 0 =>
            {
                self.nodes += 1;
                vec![vec![Goal { expr: *nodes, range: TRUE, node: self.nodes }]]
            }
            &ExprKind::Call(function @ (Function::AtMost | Function::Exceeds), ref sums) => {
                only_if(self.can_compare(SumTest {
                    function,
                    holds: low == 1,
                    sum: sums[0],
                    limit: sums[1],
                    node: goal.node,
                }))
            }
            ExprKind::Fact(Fact::Event) => {
                only_if((low..=high).contains(&event.map_or(UNKNOWN_EVENT, |event| event as i64)))
            }
            ExprKind::Fact(Fact::Direction) => only_if(low == 0 || matches!(event, Some(Event::Scroll | Event::Swipe))),
            ExprKind::Target => only_if(low == 0 || event.is_some_and(Event::has_target)),
            ExprKind::Match { subject, against, .. } if low == 1 => only_if(self.can_match(*subject, *against)),
            _ => only_if(true),
        }
    }

    /// Each side is held to what the other side's range allows.
    fn compare(&self, comparison: Comparison, holds: bool, left: Goal, right: Goal) -> Choice {
        use Comparison::*;
        use std::cmp::Ordering::{Equal as Same, Greater as Above, Less as Below};
        let (a, b) = (self.solver.ranges.of(left.expr), self.solver.ranges.of(right.expr));
        let is_one_value = self.solver.identities[left.expr] == self.solver.identities[right.expr];
        let accepts = |order| match comparison {
            Equal => order == Same,
            NotEqual => order != Same,
            Less => order == Below,
            LessOrEqual => order != Above,
            Greater => order == Above,
            GreaterOrEqual => order != Below,
        };
        let ranges = |order| match order {
            Same => Some((b, a)),
            _ if is_one_value => None,
            Below => Some(((i64::MIN, b.1.checked_sub(1)?), (a.0.checked_add(1)?, i64::MAX))),
            Above => Some(((b.0.checked_add(1)?, i64::MAX), (i64::MIN, a.1.checked_sub(1)?))),
        };
        let orders = [Below, Same, Above].into_iter().filter(|order| accepts(*order) == holds);
        let mut ways: Vec<(Range, Range)> = orders.filter_map(ranges).collect();
        // `<=` and `>=` are one range, which spares a choice.
        if let [(a, b), (c, d)] = ways[..]
            && accepts(Same) == holds
        {
            let join = |x: Range, y: Range| (x.0.min(y.0), x.1.max(y.1));
            ways = vec![(join(a, c), join(b, d))];
        }
        ways.into_iter().map(|(a, b)| vec![Goal { range: a, ..left }, Goal { range: b, ..right }]).collect()
    }

    fn can_compare(&mut self, test: SumTest) -> bool {
        let Solver { program, identities, .. } = self.solver;
        let is_no_lower = |a: ExprId, b: ExprId| match (&program.exprs[a].kind, &program.exprs[b].kind) {
            (&ExprKind::Constant(a), &ExprKind::Constant(b)) => sum_at_least(a, b),
            _ => identities[a] == identities[b],
        };
        let rules_out = |a: &SumTest, b: &SumTest| match ((a.function, a.holds), (b.function, b.holds)) {
            _ if (identities[a.sum], a.node) != (identities[b.sum], b.node) => false,
            ((Function::AtMost, true), (Function::AtMost, false) | (Function::Exceeds, true)) => {
                is_no_lower(b.limit, a.limit)
            }
            ((Function::Exceeds, true), (Function::Exceeds, false)) => is_no_lower(a.limit, b.limit),
            _ => false,
        };
        let mut others = self.sums.iter().rev().take(SHORT_LIST);
        let can = !others.any(|other| rules_out(other, &test) || rules_out(&test, other));
        self.sums.push(test);
        can
    }

    fn can_match(&mut self, subject: Subject, against: Against) -> bool {
        let has_subject = match subject {
            Subject::Typed => matches!(self.event, Some(Event::Type | Event::Submit)),
            Subject::Commands => self.event == Some(Event::Shell),
            Subject::Argument => self.event.is_none_or(Event::has_argument),
            _ => true,
        };
        // A pattern or a glob may match the empty text.
        let Against::Set(id) = against else { return true };
        let sets = &self.solver.program.sets;
        let set = &sets[id];
        if subject == Subject::App
            && set.kind == SetKind::Apps
            && set.includes.is_empty()
            && set.entries.len() <= SHORT_LIST
        {
            let meets = |other: &SetId| {
                set.entries.iter().any(|a| sets[*other].entries.iter().any(|b| overlap(&a.text, &b.text)))
            };
            if !self.apps.iter().rev().take(SHORT_LIST).all(meets) {
                return false;
            }
            self.apps.push(id);
        }
        self.solver.inhabited[id] && (has_subject || set.entries.iter().take(SHORT_LIST).any(|entry| entry.text == "*"))
    }
}
