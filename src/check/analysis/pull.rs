//! Which way each set, tier and setting pulls on a rule: whether more of it makes the rule fire more, or less.

mod traces;

use std::collections::HashMap;

use policy_runtime::Tier;

pub(crate) use self::traces::Traces;
use super::operations::Pull;
use super::order::{self, At, Order};
use crate::check::program::*;
use crate::diagnostic::Span;
use crate::syntax::ast::SetKind;

/// Something that a rule depends on. "More" of it is a greater value, a condition that holds more often, a set
/// that matches more, or a list with more texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lever {
    Expr(ExprId),
    Set(SetId),
    Pattern(PatternId),
    Value(ValueId),
    Element(ElementId),
    Screen(ScreenId),
    Tally(TallyId),
    Memory(MemoryId),
    /// The tier of a set that `risk` names.
    SetTier(SetId),
    /// All the tiered sets of a kind, whichever they are. For apps, "more" is a higher tier for some app.
    TieredSets(SetKind),
    TieredElements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Way {
    Up,
    Down,
}

impl Way {
    pub fn reversed(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

/// For each lever and way to move it, a rule that this may loosen.
pub(crate) struct Pulls(HashMap<(Lever, Way), usize>);

impl Pulls {
    /// `order` must hold `program` on `side`. Only the tiered declarations that `counts` accepts are followed.
    pub fn on(
        rules: &[usize],
        program: &Program,
        side: usize,
        order: &mut Order,
        counts: &dyn Fn(Span) -> bool,
    ) -> Self {
        let mut walk = Walk { program, side, order, counts, pending: Vec::new() };
        let mut loosens = HashMap::new();
        for &id in rules {
            walk.start(&program.rules[id]);
            while let Some((lever, way)) = walk.pending.pop() {
                if let std::collections::hash_map::Entry::Vacant(entry) = loosens.entry((lever, way)) {
                    entry.insert(id);
                    walk.follow(lever, way);
                }
            }
        }
        Self(loosens)
    }

    /// A rule that may fire less often if the lever moves that way.
    pub fn loosened_by(&self, lever: Lever, way: Way) -> Option<usize> {
        self.0.get(&(lever, way)).copied()
    }

    pub fn levers(&self) -> impl Iterator<Item = Lever> {
        self.0.keys().map(|(lever, _)| *lever)
    }
}

/// Each step pushes the moves that could bring about the move at hand.
struct Walk<'w, 'a> {
    program: &'w Program,
    side: usize,
    order: &'w mut Order<'a>,
    counts: &'w dyn Fn(Span) -> bool,
    pending: Vec<(Lever, Way)>,
}

impl Walk<'_, '_> {
    fn push(&mut self, lever: Lever, way: Way) {
        self.pending.push((lever, way));
    }

    fn exprs(&mut self, exprs: &[ExprId], way: Way) {
        self.pending.extend(exprs.iter().map(|&id| (Lever::Expr(id), way)));
    }

    fn operand(&mut self, id: ExprId, pull: Pull, way: Way) {
        if pull != Pull::Against {
            self.push(Lever::Expr(id), way);
        }
        if pull != Pull::With {
            self.push(Lever::Expr(id), way.reversed());
        }
    }

    fn start(&mut self, rule: &Rule) {
        self.exprs(&rule.when, Way::Down);
        self.exprs(&rule.unless, Way::Up);
        self.exprs(rule.wait.as_slice(), Way::Down);
        self.exprs(rule.up_to.as_slice(), Way::Up);
        rule.about.iter().for_each(|about| self.quoted(rule, &about.value));
        // A yes to something harmless would be remembered, and then excuse what the rule was written for.
        if rule.once.is_some() {
            self.conditions_either_way(rule);
        }
        // Any other question may get a lower score from the judge.
        if rule.review.is_some() {
            let wordings = rule.message.iter().chain(rule.translations.iter().map(|(_, message)| message));
            wordings.flatten().for_each(|part| self.quoted(rule, part));
        }
    }

    fn conditions_either_way(&mut self, rule: &Rule) {
        rule.when.iter().chain(&rule.unless).for_each(|&clause| self.operand(clause, Pull::Both, Way::Up));
    }

    /// What is quoted has no loose way and no tight one: any change to it counts.
    fn quoted(&mut self, rule: &Rule, part: &MessagePart) {
        match *part {
            MessagePart::Literal(_) => {}
            MessagePart::Value(id) | MessagePart::NodeText(id, _) => self.operand(id, Pull::Both, Way::Up),
            MessagePart::Text(subject) => {
                self.follow_subject(subject, Way::Up);
                self.follow_subject(subject, Way::Down);
            }
            MessagePart::EvidenceSet | MessagePart::EvidenceWord => self.conditions_either_way(rule),
        }
    }

    fn follow(&mut self, lever: Lever, way: Way) {
        let program = self.program;
        match lever {
            Lever::Expr(id) => self.follow_expr(id, way),
            Lever::Set(id) => self.pending.extend(program.sets[id].includes.iter().map(|&it| (Lever::Set(it), way))),
            Lever::Element(id) => self.exprs(&[program.elements[id].condition], way),
            Lever::Screen(id) => {
                for signal in &program.screens[id].signals {
                    self.exprs(&[signal.condition], if signal.weight < 0 { way.reversed() } else { way });
                }
            }
            Lever::Tally(id) => {
                self.exprs(program.tallies[id].condition.as_slice(), way);
                self.exprs(program.tallies[id].sum.as_slice(), way);
                if let Scope::Within(window) = program.tallies[id].scope {
                    self.exprs(&[window], way);
                }
            }
            Lever::Memory(id) => {
                let memory = &program.memories[id];
                self.push(Lever::Pattern(memory.pattern), way);
                self.exprs(&[memory.nodes], way);
                self.exprs(memory.when.as_slice(), way);
            }
            // A new glob can lower an app's tier as well as raise it, so those who ask weigh each one.
            Lever::TieredSets(SetKind::Apps) | Lever::Pattern(_) | Lever::Value(_) | Lever::SetTier(_) => {}
            Lever::TieredSets(kind) => {
                for (id, set) in program.sets.iter().enumerate() {
                    if set.kind == kind && set.tier > Tier::None && (self.counts)(set.declared.span) {
                        self.push(Lever::Set(id), way);
                    }
                }
            }
            Lever::TieredElements => {
                for (id, element) in program.elements.iter().enumerate() {
                    if element.tier > Tier::None && (self.counts)(element.declared.span) {
                        self.push(Lever::Element(id), way);
                    }
                }
            }
        }
    }

    fn follow_expr(&mut self, id: ExprId, way: Way) {
        use ExprKind as Kind;
        for (operand, pull) in self.operands(id) {
            self.operand(operand, pull, way);
        }
        match self.program.exprs[id].kind {
            Kind::Value(value) => self.push(Lever::Value(value), way),
            Kind::Element(element) => self.push(Lever::Element(element), way),
            Kind::Tally(tally) => self.push(Lever::Tally(tally), way),
            Kind::Since(tally) => self.push(Lever::Tally(tally), way.reversed()),
            Kind::Screen(screen) | Kind::ScreenScore(screen) => self.push(Lever::Screen(screen), way),
            Kind::ScreenKind(screen) => {
                self.pending.extend([Way::Up, Way::Down].map(|way| (Lever::Screen(screen), way)))
            }
            Kind::Match { subject, against, .. } => {
                self.follow_subject(subject, way);
                match against {
                    Against::Set(set) => self.push(Lever::Set(set), way),
                    Against::Pattern(pattern) => self.push(Lever::Pattern(pattern), way),
                    Against::Memory(memory) => {
                        self.push(Lever::Memory(memory), way);
                        // Typing a value is exempt in each app where it was seen, so to see more may also excuse.
                        if subject == Subject::Typed {
                            self.push(Lever::Memory(memory), way.reversed());
                        }
                    }
                    Against::Value { value, .. } | Against::Listed(value) => self.push(Lever::Value(value), way),
                }
            }
            Kind::Risk { of, only } => self.follow_risk(of, only, way),
            _ => {}
        }
    }

    /// The condition of an `if` pulls one way where one branch is never less than the other.
    fn operands(&mut self, id: ExprId) -> Vec<(ExprId, Pull)> {
        let at = At { side: self.side, id };
        let mut operands = self.order.operation(at).operands;
        if let ExprKind::If(_, then, otherwise) = self.program.exprs[id].kind {
            if self.order.at_least(at.to(then), at.to(otherwise)) {
                operands[0].1 = Pull::With;
            } else if self.order.at_least(at.to(otherwise), at.to(then)) {
                operands[0].1 = Pull::Against;
            }
        }
        operands
    }

    fn follow_subject(&mut self, subject: Subject, way: Way) {
        if let Subject::Value(value) = subject {
            self.push(Lever::Value(value), way);
        }
    }

    fn follow_risk(&mut self, of: RiskOf, only: Option<Tiered>, way: Way) {
        if let RiskOf::Text(subject) = of {
            self.follow_subject(subject, way);
        }
        match only {
            Some(Tiered::Set(set)) => self.pending.extend([(Lever::Set(set), way), (Lever::SetTier(set), way)]),
            Some(Tiered::Element(element)) => self.push(Lever::Element(element), way),
            None | Some(Tiered::AllBut(_)) => {
                let kinds = [SetKind::Keywords, SetKind::Ids, SetKind::Apps].into_iter();
                self.pending
                    .extend(kinds.filter(|&kind| order::adds_to(kind, of)).map(|it| (Lever::TieredSets(it), way)));
                if matches!(of, RiskOf::This | RiskOf::Nodes(_)) {
                    self.push(Lever::TieredElements, way);
                }
            }
        }
    }
}
