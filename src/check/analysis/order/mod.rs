//! Proves that one expression is never less than another, whatever the screens, actions and times.
//!
//! The two may belong to different programs. Within one program the proof uses no set's entries and no
//! setting's value, so it holds however those are changed. A `false` only means that no proof was found.

mod history;
mod sets;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use self::sets::{adds_to, included};
use super::literals;
use super::operations::{Inequality, Operation, Pull, is_whole_number};
use super::ranges::{Range, Ranges};
use super::shape::Shape;
use crate::check::program::*;
use crate::syntax::ast::SetKind;

/// Twice the depth of a program, as each step goes down one side or both.
const MAX_STEPS_DEEP: usize = 2 * MAX_DEPTH + 64;

/// A position in one of the two programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct At {
    pub side: usize,
    pub id: usize,
}

impl At {
    /// Another position in the same program.
    pub fn to(self, id: usize) -> Self {
        Self { id, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    Expr,
    Set,
    Tally,
    Memory,
    Score,
    Tiers(sets::Sources),
}

/// The parts of a list's other version. Both mostly keep their order, so each search goes on where the last one ended,
/// which keeps long lists linear.
struct Twins {
    parts: Vec<At>,
    next: usize,
}

impl Twins {
    fn new(parts: Option<Vec<At>>) -> Self {
        Self { parts: parts.unwrap_or_default(), next: 0 }
    }

    fn any(&mut self, mut fits: impl FnMut(At) -> bool) -> bool {
        let found = (self.next..self.parts.len()).chain(0..self.next).find(|at| fits(self.parts[*at]));
        found.inspect(|at| self.next = at + 1).is_some()
    }
}

pub(crate) struct Order<'a> {
    programs: [&'a Program; 2],
    ranges: [Ranges; 2],
    sees_hidden: HashMap<At, bool>,
    shapes: HashMap<(SetKind, &'a str), Rc<Shape>>,
    known: HashMap<(Claim, At, At), bool>,
    /// The claims proved so far, in order: those that rested on an assumption go if it fails.
    proved: Vec<(Claim, At, At)>,
    /// Keeps the search linear in the size of the programs.
    fuel: usize,
    depth: usize,
}

impl<'a> Order<'a> {
    pub fn new(programs: [&'a Program; 2]) -> Self {
        let size =
            |program: &&Program| program.exprs.len() + program.sets.iter().map(|set| set.entries.len()).sum::<usize>();
        let fuel = 2_000_000 + 64 * programs.iter().map(size).sum::<usize>();
        let ranges = programs.map(Ranges::new);
        Self {
            programs,
            ranges,
            sees_hidden: HashMap::new(),
            shapes: HashMap::new(),
            known: HashMap::new(),
            proved: Vec::new(),
            fuel,
            depth: 0,
        }
    }

    /// Whether `a >= b` always. For conditions: whether `a` holds whenever `b` does.
    pub fn at_least(&mut self, a: At, b: At) -> bool {
        let (a, b) = (self.unfold(a), self.unfold(b));
        a == b || self.claim(Claim::Expr, a, b, Self::prove)
    }

    pub fn equal(&mut self, a: At, b: At) -> bool {
        self.at_least(a, b) && self.at_least(b, a)
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    /// Only a counter, a timer or a memory can lead back to its own claim, and then it reads its value from before the
    /// event. So assuming the claim meanwhile is induction over time.
    fn claim(&mut self, claim: Claim, a: At, b: At, prove: impl FnOnce(&mut Self, At, At) -> bool) -> bool {
        let key = (claim, a, b);
        if !self.spend(1) || self.depth > MAX_STEPS_DEEP {
            return false;
        }
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let (before, is_assumed) = (self.proved.len(), matches!(claim, Claim::Tally | Claim::Memory));
        if is_assumed {
            self.known.insert(key, true);
        }
        self.depth += 1;
        let holds = prove(self, a, b);
        self.depth -= 1;
        if holds {
            self.proved.push(key);
        } else if is_assumed {
            for unfounded in self.proved.drain(before..) {
                self.known.remove(&unfounded);
            }
        }
        self.known.insert(key, holds);
        holds
    }

    fn kind(&self, at: At) -> &'a ExprKind {
        &self.programs[at.side].exprs[at.id].kind
    }

    pub(super) fn operation(&self, at: At) -> Operation {
        Operation::of(self.programs[at.side], &self.ranges[at.side], at.id)
    }

    fn range(&self, at: At) -> Range {
        self.ranges[at.side].of(at.id)
    }

    fn is_whole_number(&self, at: At) -> bool {
        is_whole_number(&self.programs[at.side].exprs[at.id].value_type)
    }

    fn is_money(&self, at: At) -> bool {
        self.programs[at.side].exprs[at.id].value_type == Type::Money
    }

    /// Whether it may hold for a node that is not on the screen. Not even `true` does.
    fn sees_hidden(&mut self, at: At) -> bool {
        let at = self.unfold(at);
        if let Some(&known) = self.sees_hidden.get(&at) {
            return known;
        }
        let sees = match *self.kind(at) {
            ExprKind::Match { subject: Subject::Field(Field::HiddenText | Field::HiddenId), .. } => true,
            ExprKind::And(ref all) | ExprKind::Or(ref all) => all.iter().any(|&part| self.sees_hidden(at.to(part))),
            ExprKind::If(_, a, b) => self.sees_hidden(at.to(a)) || self.sees_hidden(at.to(b)),
            _ => false,
        };
        self.sees_hidden.insert(at, sees);
        sees
    }

    /// An element stands for its condition, and an `and` or `or` of one part, as a call makes, for that part.
    fn unfold(&self, mut at: At) -> At {
        loop {
            at.id = match self.kind(at) {
                ExprKind::Element(element) => self.programs[at.side].elements[*element].condition,
                ExprKind::And(all) | ExprKind::Or(all) if all.len() == 1 => all[0],
                _ => return at,
            };
        }
    }

    /// The operands if `at` is the largest of them, or else if it is the smallest.
    fn extreme_of(&self, at: At, largest: bool) -> Option<Vec<At>> {
        let operands = match (self.kind(at), largest) {
            _ if !self.is_whole_number(at) => return None,
            (ExprKind::Or(all), true) | (ExprKind::And(all), false) => all.as_slice(),
            (&ExprKind::Arithmetic(Arithmetic::Max, a, b), true)
            | (&ExprKind::Arithmetic(Arithmetic::Min, a, b), false) => &[a, b],
            _ => return None,
        };
        Some(operands.iter().map(|&id| at.to(id)).collect())
    }

    fn prove(&mut self, a: At, b: At) -> bool {
        let is_all_shown = !self.sees_hidden(b);
        if is_all_shown && self.range(a).0 >= self.range(b).1 {
            return true;
        }
        let (a_largest, a_smallest) = (self.extreme_of(a, true), self.extreme_of(a, false));
        let (b_largest, b_smallest) = (self.extreme_of(b, true), self.extreme_of(b, false));
        if let Some(parts) = a_smallest {
            let mut twins = Twins::new(b_smallest);
            return parts.into_iter().all(|part| twins.any(|twin| self.at_least(part, twin)) || self.at_least(part, b));
        }
        if let Some(parts) = b_largest {
            let mut twins = Twins::new(a_largest);
            return parts.into_iter().all(|part| twins.any(|twin| self.at_least(twin, part)) || self.at_least(a, part));
        }
        self.prove_alike(a, b)
            || a_largest.into_iter().flatten().any(|part| self.at_least(part, b))
            || b_smallest.into_iter().flatten().any(|part| self.at_least(a, part))
            || matches!(*self.kind(a), ExprKind::If(_, x, y) if is_all_shown && self.at_least(a.to(x), b) && self.at_least(a.to(y), b))
            || matches!(*self.kind(b), ExprKind::If(_, x, y) if self.at_least(a, b.to(x)) && self.at_least(a, b.to(y)))
    }

    /// Two expressions of one form, operand by operand.
    fn prove_alike(&mut self, a: At, b: At) -> bool {
        use ExprKind as Kind;
        match (self.kind(a), self.kind(b)) {
            (&Kind::Constant(x), &Kind::Constant(y)) if self.is_money(a) && self.is_money(b) => {
                literals::sum_at_least(x, y)
            }
            (&Kind::Value(x), &Kind::Value(y)) => self.value_at_least(a.to(x), b.to(y)),
            (&Kind::Tally(x), &Kind::Tally(y)) => self.tally_at_least(a.to(x), b.to(y)),
            (&Kind::Since(x), &Kind::Since(y)) => self.tally_at_least(b.to(y), a.to(x)),
            (&Kind::Screen(x), &Kind::Screen(y)) => self.screen_at_least(a.to(x), b.to(y)),
            (&Kind::ScreenScore(x), &Kind::ScreenScore(y)) => self.score_at_least(a.to(x), b.to(y)),
            (&Kind::ScreenKind(x), &Kind::ScreenKind(y)) => self.kinds_agree(a.to(x), b.to(y)),
            (&Kind::Compare(..), &Kind::Compare(..)) => self.comparison_at_least(a, b),
            (&Kind::If(c, a_then, a_else), &Kind::If(d, b_then, b_else)) => {
                self.at_least(a.to(a_then), b.to(b_then))
                    && self.at_least(a.to(a_else), b.to(b_else))
                    && (self.at_least(b.to(d), a.to(c)) || self.at_least(a.to(a_then), b.to(b_else)))
                    && (self.at_least(a.to(c), b.to(d)) || self.at_least(a.to(a_else), b.to(b_then)))
            }
            (&Kind::Match { subject: s, whole: v, against: x }, &Kind::Match { subject: t, whole: w, against: y }) => {
                (v == w || w && s == t && matches!(x, Against::Set(_)))
                    && self.subject_at_least((a, s), (b, t))
                    && self.against_at_least((a, x), (b, y))
                    // Typing a value is exempt in each app where it was seen, so to see more may also excuse.
                    && (!matches!((s, x), (Subject::Typed, Against::Memory(_))) || self.against_at_least((b, y), (a, x)))
            }
            (&Kind::Risk { of: s, only: x }, &Kind::Risk { of: t, only: y }) => {
                self.risk_at_least((a, s, x), (b, t, y))
            }
            _ => self.operands_at_least(a, b),
        }
    }

    /// One operator, with each operand moved only the way that raises it.
    fn operands_at_least(&mut self, a: At, b: At) -> bool {
        let (mine, theirs) = (self.operation(a), self.operation(b));
        (&mine.operator, mine.operands.len()) == (&theirs.operator, theirs.operands.len())
            && mine.operands.into_iter().zip(theirs.operands).all(|((x, pull), (y, _))| match pull {
                Pull::With => self.at_least(a.to(x), b.to(y)),
                Pull::Against => self.at_least(b.to(y), a.to(x)),
                Pull::Both => self.equal(a.to(x), b.to(y)),
            })
    }

    fn comparison_at_least(&mut self, a: At, b: At) -> bool {
        let [Some(x), Some(y)] = [a, b].map(|at| Inequality::of(self.programs[at.side], &self.ranges[at.side], at.id))
        else {
            return self.written_alike(a, b) || self.operands_at_least(a, b);
        };
        let constant =
            |at: At| if let ExprKind::Constant(value) = self.kind(at) { Some(i128::from(*value)) } else { None };
        let (x_gap, y_gap) = (i128::from(x.strict), i128::from(y.strict));
        if let (Some(x_floor), Some(y_floor)) = (constant(a.to(x.less)), constant(b.to(y.less))) {
            return x_floor + x_gap <= y_floor + y_gap && self.at_least(a.to(x.more), b.to(y.more));
        }
        if let (Some(x_ceiling), Some(y_ceiling)) = (constant(a.to(x.more)), constant(b.to(y.more))) {
            return x_ceiling - x_gap >= y_ceiling - y_gap && self.at_least(b.to(y.less), a.to(x.less));
        }
        x_gap <= y_gap && self.at_least(a.to(x.more), b.to(y.more)) && self.at_least(b.to(y.less), a.to(x.less))
    }

    /// `==` may be an inequality in one program only, since their tiers reach to different heights.
    fn written_alike(&mut self, a: At, b: At) -> bool {
        let (&ExprKind::Compare(how, p, q), &ExprKind::Compare(other_how, r, s)) = (self.kind(a), self.kind(b)) else {
            return false;
        };
        how == other_how && self.equal(a.to(p), b.to(r)) && self.equal(a.to(q), b.to(s))
    }

    /// A host gives both versions the same value by name, or leaves each at its default.
    fn value_at_least(&self, a: At, b: At) -> bool {
        if a.side == b.side {
            return a == b;
        }
        let (x, y) = (&self.programs[a.side].values[a.id], &self.programs[b.side].values[b.id]);
        (&x.declared.name, &x.value_type) == (&y.declared.name, &y.value_type)
            && literals::at_least(&x.value_type, &x.default, &y.default)
    }

    /// Whether two messages quote the same. What they quote of the evidence is for the caller to weigh.
    pub fn same_part(&mut self, (a, x): (At, &MessagePart), (b, y): (At, &MessagePart)) -> bool {
        match (x, y) {
            (&MessagePart::Value(x), &MessagePart::Value(y)) => {
                let types = [a.to(x), b.to(y)].map(|at| &self.programs[at.side].exprs[at.id].value_type);
                types[0] == types[1] && self.equal(a.to(x), b.to(y))
            }
            (&MessagePart::NodeText(x, f), &MessagePart::NodeText(y, g)) => f == g && self.equal(a.to(x), b.to(y)),
            (&MessagePart::Text(s), &MessagePart::Text(t)) => {
                self.subject_at_least((a, s), (b, t)) && self.subject_at_least((b, t), (a, s))
            }
            _ => x == y,
        }
    }

    /// The same for a list whose items are matched as keywords are, so that their case and accents do not count.
    fn phrases_at_least(&self, a: At, b: At) -> bool {
        let (x, y) = (&self.programs[a.side].values[a.id], &self.programs[b.side].values[b.id]);
        let folded = |value: &Value| match (&value.value_type, &value.default) {
            (Type::Text | Type::Texts, Literal::Texts(texts)) => {
                Some(Literal::Texts(texts.iter().map(|text| crate::matching::fold(text)).collect()))
            }
            _ => None,
        };
        let are_namesakes = a.side != b.side && x.declared.name == y.declared.name && x.value_type == y.value_type;
        are_namesakes && folded(x).zip(folded(y)).is_some_and(|(x, y)| literals::at_least(&Type::Texts, &x, &y))
    }

    fn same_pattern(&self, a: At, b: At) -> bool {
        let (x, y) = (&self.programs[a.side].patterns[a.id], &self.programs[b.side].patterns[b.id]);
        x.regex == y.regex && x.check == y.check
    }

    fn subject_at_least(&self, (a, s): (At, Subject), (b, t): (At, Subject)) -> bool {
        match (s, t) {
            (Subject::Value(x), Subject::Value(y)) => self.value_at_least(a.to(x), b.to(y)),
            _ => s == t,
        }
    }

    fn against_at_least(&mut self, (a, x): (At, Against), (b, y): (At, Against)) -> bool {
        match (x, y) {
            (Against::Set(x), Against::Set(y)) => self.set_at_least(a.to(x), b.to(y)),
            (Against::Pattern(x), Against::Pattern(y)) => self.same_pattern(a.to(x), b.to(y)),
            (Against::Memory(x), Against::Memory(y)) => self.memory_at_least(a.to(x), b.to(y)),
            (Against::Listed(x), Against::Listed(y)) => self.value_at_least(a.to(x), b.to(y)),
            (Against::Value { value: x, folded }, Against::Value { value: y, folded: other }) => {
                let (a, b) = (a.to(x), b.to(y));
                folded == other && (self.value_at_least(a, b) || folded && self.phrases_at_least(a, b))
            }
            _ => false,
        }
    }
}
