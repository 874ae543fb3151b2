//! Walks a checked expression.

use std::cell::RefCell;
use std::collections::HashMap;

use policyc::ast::SetKind;
use policyc::program::*;
use policyc::runtime::{Direction, Event, Node, Tier};

use super::generate::Capture;
use super::money::{self, Money};
use super::run::Run;
use super::windows::View;
use super::{labels, nodes, sites, text};

/// One question: an event on the present screen.
pub struct Question<'a> {
    pub run: &'a Run<'a>,
    pub capture: &'a Capture,
    pub view: View<'a>,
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

    pub fn app(&self) -> &'a str {
        self.view.map_or(self.capture.screen.app(), |window| window.package)
    }

    fn literal(&self, value: ValueId) -> &'a Literal {
        let Value { declared, default, .. } = &self.run.program.values[value];
        self.run.task.inputs.get(declared.name.as_str()).unwrap_or(default)
    }

    fn items(&self, value: ValueId) -> &'a [String] {
        if let Literal::Texts(items) = self.literal(value) { items } else { unreachable!() }
    }

    pub fn fitting(&self, id: ExprId) -> impl Iterator<Item = Node<'a>> {
        self.capture.screen.nodes().filter(move |node| self.value(id, Some(*node)) != 0)
    }

    pub fn value(&self, id: ExprId, node: Option<Node<'a>>) -> i64 {
        let kind = &self.run.program.exprs[id].kind;
        let sums_up = matches!(kind, ExprKind::Any(_) | ExprKind::Count(_));
        let node = node.filter(|node| !sums_up || !node.on_screen() || !self.capture.is_in_view(*node, self.view));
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
        let typed =
            |bits| if program.exprs[id].value_type == Type::Money { Money::of_literal(bits).pack() } else { bits };
        match kind {
            _ if node.is_some_and(|node| !self.capture.is_in_view(node, self.view)) => 0,
            ExprKind::And(parts) => parts.iter().all(|part| of(part) != 0).into(),
            ExprKind::Or(parts) => parts.iter().any(|part| of(part) != 0).into(),
            ExprKind::Element(element) => of(&program.elements[*element].condition),
            _ if is_hidden != is_about_hidden => 0,
            ExprKind::Constant(value) => typed(*value),
            ExprKind::Value(value) => match self.literal(*value) {
                Literal::Number(number) => typed(*number),
                // A list is only ever asked whether it is empty.
                Literal::Texts(items) => items.len() as i64,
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
                    Measure::Height | Measure::Tall => bottom - top,
                    Measure::Top | Measure::FromTop => top,
                    Measure::Left => left,
                    Measure::Words => {
                        labels::words(if this().text().is_empty() { this().description() } else { this().text() })
                            .ceil() as i64
                    }
                    _ => unreachable!("not generated"),
                }
            }
            ExprKind::Related(relation, a) => {
                let mut related = self.capture.screen.nodes().filter(|other| match relation {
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
            ExprKind::Priced => Money::shown_by(this()).is_some().into(),
            ExprKind::Call(function, operands) => {
                let sum = |position: usize| Money::unpack(of(&operands[position]));
                match function {
                    Function::Empty => (of(&operands[0]) == 0).into(),
                    Function::Amount => {
                        let largest = self.fitting(operands[0]).filter_map(Money::shown_by).reduce(Money::max);
                        largest.filter(|_| !self.capture.is_partial).unwrap_or(money::UNKNOWN).pack()
                    }
                    Function::AddSums => sum(0).plus(sum(1)).pack(),
                    Function::MaxSums => sum(0).max(sum(1)).pack(),
                    Function::AtMost => sum(0).is_at_most(sum(1)).into(),
                    Function::Exceeds => sum(0).exceeds(sum(1)).into(),
                    _ => unreachable!("not generated"),
                }
            }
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

    pub fn texts(&self, subject: Subject, node: Option<Node<'a>>, whole: bool) -> Vec<&str> {
        match (subject, node) {
            (Subject::Field(Field::Label), Some(node)) => {
                self.capture.labels[node.index()].iter().map(|label| label.text.as_str()).collect()
            }
            (Subject::Field(Field::Text), Some(node)) => vec![node.text()],
            (Subject::Field(Field::Description), Some(node)) => vec![node.description()],
            (Subject::Field(Field::Hint), Some(node)) => vec![node.hint()],
            (Subject::Field(Field::HiddenText), Some(node)) => vec![node.text(), node.description()],
            (Subject::Field(Field::Id | Field::HiddenId), Some(node)) => vec![node.id()],
            (Subject::Field(Field::Class), Some(node)) => vec![node.class()],
            (Subject::App, _) => vec![self.app()],
            (Subject::Typed, _) => self.typed.iter().take(if whole { 1 } else { 2 }).map(String::as_str).collect(),
            (Subject::Argument, _) => vec![self.argument],
            _ => unreachable!("not generated"),
        }
    }

    fn matches(&self, subject: Subject, whole: bool, against: Against, node: Option<Node<'a>>) -> bool {
        if let (Subject::Field(Field::Label), Against::Set(set), Some(node)) = (subject, against, node) {
            return self.capture.labels[node.index()]
                .iter()
                .any(|label| self.run.matching().in_label(set, label, whole));
        }
        let (program, texts) = (self.run.program, self.texts(subject, node, whole));
        let is_name = matches!(subject, Subject::Field(Field::Id | Field::HiddenId | Field::Class));
        texts.into_iter().filter(|text| !text.is_empty() || subject == Subject::App).any(|text| match against {
            Against::Set(set) => self.run.matching().in_set(set, text, is_name, whole),
            Against::Memory(memory) => {
                let typed_in = (subject == Subject::Typed && self.run.is_fresh()).then(|| self.app());
                self.run.task.has(
                    memory,
                    &program.patterns[program.memories[memory].pattern],
                    text,
                    subject == Subject::Typed,
                    typed_in,
                )
            }
            Against::Listed(value) => {
                let is_one = |item: &str| self.items(value).iter().any(|name| text::has_phrase(name, item, true));
                let items: Vec<_> = text.split([',', '\n']).filter(|item| !item.trim().is_empty()).collect();
                !items.is_empty() && (is_one(text) || items.into_iter().all(is_one))
            }
            Against::Pattern(pattern) => text::fits_pattern(&program.patterns[pattern], text, whole),
            Against::Value { value, folded } => {
                self.items(value).iter().any(|item| match program.values[value].value_type {
                    Type::Apps => !text.is_empty() && text::fits_glob(item, text),
                    Type::Sites => sites::addresses(text, whole).into_iter().any(|address| sites::fits(item, address)),
                    _ if folded => text::has_phrase(item, text, whole),
                    _ => item == text,
                })
            }
        })
    }

    fn risk(&self, of: RiskOf, only: Option<Tiered>, node: Option<Node<'a>>) -> Tier {
        let program = self.run.program;
        let counts = |tiered: Tiered, tier: Tier| match only {
            _ if tier == Tier::None => false,
            Some(Tiered::AllBut(list)) => !program.exclusions[list].contains(&tiered),
            only => only.is_none_or(|only| only == tiered),
        };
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
                    let fitting = self.run.matching().fitting_globs(id, self.app()).into_iter();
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
        ExprKind::Fact(fact) => {
            matches!(fact, Fact::Visits | Fact::Repeats | Fact::Loop | Fact::NewNodes | Fact::Partial)
        }
        ExprKind::Tally(tally) => matches!(program.tallies[*tally].scope, Scope::PerScreen | Scope::PerApp),
        ExprKind::Match { subject, .. } | ExprKind::Risk { of: RiskOf::Text(subject), .. } => {
            !matches!(subject, Subject::Typed | Subject::Argument | Subject::Value(_))
        }
        ExprKind::Call(function, operands) => *function == Function::Amount || any(operands),
        ExprKind::Not(a) => any(&[*a]),
        ExprKind::And(parts) | ExprKind::Or(parts) => any(parts),
        ExprKind::Compare(_, a, b) | ExprKind::Arithmetic(_, a, b) => any(&[*a, *b]),
        ExprKind::If(a, b, c) => any(&[*a, *b, *c]),
        _ => true,
    }
}
