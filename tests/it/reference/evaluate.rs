//! Walks a checked expression.

use std::cell::RefCell;
use std::collections::HashMap;

use policyc::ast::SetKind;
use policyc::program::*;
use policyc::runtime::{Direction, Event, Node, Screen as Capture, Tier};

use super::run::Run;
use super::{nodes, text};

/// One question: an event on the present screen.
pub struct Question<'a> {
    pub run: &'a Run<'a>,
    pub screen: &'a Capture,
    pub event: Option<Event>,
    pub direction: Option<Direction>,
    pub target: Option<usize>,
    /// All that the field has been given, and this action's part.
    pub typed: [String; 2],
    pub argument: &'a str,
    /// Answers so far, without which nested relations take exponential time.
    pub known: RefCell<HashMap<(ExprId, Option<usize>), i64>>,
}

impl<'a> Question<'a> {
    pub fn holds(&self, id: ExprId) -> bool {
        self.value(id, None) != 0
    }

    fn fitting(&self, id: ExprId) -> impl Iterator<Item = Node<'a>> {
        self.screen.nodes().filter(move |node| self.value(id, Some(*node)) != 0)
    }

    pub fn value(&self, id: ExprId, node: Option<Node<'a>>) -> i64 {
        let kind = &self.run.program.exprs[id].kind;
        let sums_up = matches!(kind, ExprKind::Any(_) | ExprKind::Count(_));
        let node = node.filter(|node| !sums_up || !node.on_screen());
        let key = (id, node.map(Node::index));
        let known = self.known.borrow().get(&key).copied();
        let value = known.unwrap_or_else(|| self.compute(id, node));
        self.known.borrow_mut().insert(key, value);
        value
    }

    fn compute(&self, id: ExprId, node: Option<Node<'a>>) -> i64 {
        let (program, of) = (self.run.program, |id: &ExprId| self.value(*id, node));
        let this = || node.expect("a node's expression outside any element");
        let kind = &program.exprs[id].kind;
        let is_about_hidden =
            matches!(kind, ExprKind::Match { subject: Subject::Field(Field::HiddenText | Field::HiddenId), .. });
        let is_hidden = node.is_some_and(|node| !node.on_screen());
        match kind {
            ExprKind::And(parts) => parts.iter().all(|part| of(part) != 0).into(),
            ExprKind::Or(parts) => parts.iter().any(|part| of(part) != 0).into(),
            ExprKind::Element(element) => of(&program.elements[*element].condition),
            _ if is_hidden != is_about_hidden => 0,
            ExprKind::Constant(value) => *value,
            ExprKind::Value(value) => match program.values[*value].default {
                Literal::Number(number) => number,
                Literal::Texts(_) => unreachable!(),
            },
            ExprKind::Fact(Fact::Event) => self.event.map_or(-1, |event| event as i64),
            ExprKind::Fact(Fact::Direction) => self.direction.map_or(0, |direction| direction as i64 + 1),
            ExprKind::Fact(Fact::NewNodes) => self.run.new_nodes(self.target, self.direction),
            ExprKind::Fact(fact) => self.run.fact(*fact),
            ExprKind::Tally(tally) => self.run.tally(*tally),
            ExprKind::Since(tally) => self.run.since(*tally),
            ExprKind::Screen(screen) => self.reported(*screen).is_some().into(),
            ExprKind::ScreenKind(screen) => self.reported(*screen).flatten().map_or(0, |kind| kind as i64 + 1),
            ExprKind::ScreenScore(screen) => self.signals(*screen).map(|signal| signal.weight).sum(),
            ExprKind::Not(a) => (of(a) == 0).into(),
            ExprKind::Compare(comparison, a, b) => i64::from(match comparison {
                Comparison::Equal => of(a) == of(b),
                Comparison::NotEqual => of(a) != of(b),
                Comparison::Less => of(a) < of(b),
                Comparison::LessOrEqual => of(a) <= of(b),
                Comparison::Greater => of(a) > of(b),
                Comparison::GreaterOrEqual => of(a) >= of(b),
            }),
            ExprKind::Arithmetic(Arithmetic::Add, a, b) => of(a).saturating_add(of(b)),
            ExprKind::Arithmetic(Arithmetic::Subtract, a, b) => of(a).saturating_sub(of(b)),
            ExprKind::Arithmetic(Arithmetic::Max, a, b) => of(a).max(of(b)),
            ExprKind::Arithmetic(Arithmetic::Min, a, b) => of(a).min(of(b)),
            ExprKind::If(condition, then, otherwise) => of(if of(condition) != 0 { then } else { otherwise }),
            ExprKind::Match { subject, whole, against } => self.matches(*subject, *whole, *against, node).into(),
            ExprKind::Target => (self.target == Some(this().index())).into(),
            ExprKind::Flag(flag) => this().has(*flag).into(),
            ExprKind::Tried => self.run.has_tried(this()).into(),
            ExprKind::Dynamic => self.run.is_dynamic(this()).into(),
            ExprKind::Measure(measure) => {
                // The display is 100 by 100, so pixels are percent.
                let bounds = this().bounds();
                let [left, top, right, bottom] =
                    [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| i64::from(edge.clamp(0, 100)));
                match measure {
                    Measure::Area => (right - left) * (bottom - top) / 100,
                    Measure::Width => right - left,
                    Measure::Height => bottom - top,
                    Measure::Top => top,
                    _ => unreachable!("not generated"),
                }
            }
            ExprKind::Related(relation, a) => {
                let mut related = self.screen.nodes().filter(|other| match relation {
                    Relation::Inside => nodes::is_inside(this(), *other),
                    Relation::Holds => nodes::is_inside(*other, this()),
                    Relation::Beside => nodes::is_beside(this(), *other),
                });
                related.any(|other| self.value(*a, Some(other)) != 0).into()
            }
            ExprKind::Any(a) => self.fitting(*a).next().is_some().into(),
            ExprKind::Count(a) => self.fitting(*a).count() as i64,
            ExprKind::Largest(among, value) => {
                self.fitting(*among).map(|node| self.value(*value, Some(node))).max().unwrap_or(0)
            }
            ExprKind::Call(..) | ExprKind::Priced => unreachable!("not generated"),
            ExprKind::Risk { of, only } => self.risk(*of, *only, node) as i64,
        }
    }

    fn signals(&self, screen: ScreenId) -> impl Iterator<Item = &Signal> {
        self.run.program.screens[screen].signals.iter().filter(|signal| self.holds(signal.condition))
    }

    /// If the screen holds, its kind.
    pub fn reported(&self, screen: ScreenId) -> Option<Option<usize>> {
        let score: i64 = self.signals(screen).map(|signal| signal.weight).sum();
        let kind = self.signals(screen).filter_map(|signal| Some((-signal.weight, signal.kind?))).min();
        (score >= self.run.program.screens[screen].needs).then_some(kind.map(|(_, kind)| kind))
    }

    fn matches(&self, subject: Subject, whole: bool, against: Against, node: Option<Node<'a>>) -> bool {
        let program = self.run.program;
        let texts = match (subject, node) {
            (Subject::Field(Field::Label), Some(node)) => nodes::labels(self.screen, node),
            (Subject::Field(Field::Text), Some(node)) => vec![node.text()],
            (Subject::Field(Field::Description), Some(node)) => vec![node.description()],
            (Subject::Field(Field::Hint), Some(node)) => vec![node.hint()],
            (Subject::Field(Field::HiddenText), Some(node)) => vec![node.text(), node.description()],
            (Subject::Field(Field::Id | Field::HiddenId), Some(node)) => vec![node.id()],
            (Subject::Field(Field::Class), Some(node)) => vec![node.class()],
            (Subject::App, _) => vec![self.screen.app()],
            (Subject::Typed, _) => self.typed.iter().take(if whole { 1 } else { 2 }).map(String::as_str).collect(),
            (Subject::Argument, _) => vec![self.argument],
            _ => unreachable!("not generated"),
        };
        let is_name = matches!(subject, Subject::Field(Field::Id | Field::HiddenId | Field::Class));
        texts.into_iter().filter(|text| !text.is_empty() || subject == Subject::App).any(|text| match against {
            Against::Set(set) => self.run.matching().in_set(set, text, is_name, whole),
            Against::Memory(_) | Against::Listed(_) => unreachable!("not generated"),
            Against::Pattern(pattern) => text::fits_pattern(&program.patterns[pattern], text, whole),
            Against::Value { value, folded } => match &program.values[value].default {
                Literal::Texts(items) => {
                    items.iter().any(|item| if folded { text::has_phrase(item, text, whole) } else { item == text })
                }
                Literal::Number(_) => unreachable!(),
            },
        })
    }

    fn risk(&self, of: RiskOf, only: Option<Tiered>, node: Option<Node<'a>>) -> Tier {
        let program = self.run.program;
        let counts = |tiered: Tiered, tier: Tier| tier > Tier::None && only.is_none_or(|only| only == tiered);
        let tiered = |kind: SetKind| {
            program
                .sets
                .iter()
                .enumerate()
                .filter(move |(id, set)| set.kind == kind && counts(Tiered::Set(*id), set.tier))
        };
        let highest = |kind, subject, node| {
            tiered(kind)
                .filter(|(id, _)| self.matches(subject, false, Against::Set(*id), node))
                .map(|(_, set)| set.tier)
                .max()
        };
        let (label, id) = (Subject::Field(Field::Label), Subject::Field(Field::Id));
        let tier = match of {
            RiskOf::This => {
                let elements = program.elements.iter().enumerate().filter(|(id, element)| {
                    counts(Tiered::Element(*id), element.tier) && self.value(element.condition, node) != 0
                });
                let sets = [(SetKind::Keywords, label), (SetKind::Keywords, id), (SetKind::Ids, id)];
                sets.into_iter()
                    .filter_map(|(kind, subject)| highest(kind, subject, node))
                    .chain(elements.map(|(_, element)| element.tier))
                    .max()
            }
            RiskOf::Nodes(among) => self.fitting(among).map(|node| self.risk(RiskOf::This, only, Some(node))).max(),
            RiskOf::NodeText(among, field) => self
                .fitting(among)
                .filter_map(|node| highest(SetKind::Keywords, Subject::Field(field), Some(node)))
                .max(),
            RiskOf::Text(subject) => highest(SetKind::Keywords, subject, node),
            RiskOf::App => {
                let globs = tiered(SetKind::Apps).flat_map(|(id, set)| {
                    let fitting = self.run.matching().fitting_globs(id, self.screen.app()).into_iter();
                    fitting.map(|glob| (glob.text.replace('*', "").len(), !glob.text.contains('*'), set.tier))
                });
                globs.max().map(|(_, _, tier)| tier)
            }
        };
        tier.unwrap_or(Tier::None)
    }
}

/// Whether an expression mentions anything of the screen.
pub fn reads_screen(program: &Program, id: ExprId) -> bool {
    let any = |ids: &[ExprId]| ids.iter().any(|id| reads_screen(program, *id));
    match &program.exprs[id].kind {
        ExprKind::Constant(_) | ExprKind::Value(_) | ExprKind::Since(_) => false,
        ExprKind::Fact(fact) => matches!(fact, Fact::Visits | Fact::Repeats | Fact::Loop | Fact::NewNodes),
        ExprKind::Tally(tally) => matches!(program.tallies[*tally].scope, Scope::PerScreen | Scope::PerApp),
        ExprKind::Match { subject, .. } | ExprKind::Risk { of: RiskOf::Text(subject), .. } => {
            !matches!(subject, Subject::Typed | Subject::Argument | Subject::Value(_))
        }
        ExprKind::Not(a) => any(&[*a]),
        ExprKind::And(parts) | ExprKind::Or(parts) => any(parts),
        ExprKind::Compare(_, a, b) | ExprKind::Arithmetic(_, a, b) => any(&[*a, *b]),
        ExprKind::If(a, b, c) => any(&[*a, *b, *c]),
        _ => true,
    }
}
