//! Small changes to the root file's logic, to find those that no test notices.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::trial::Trials;
use super::{Audit, Gap, Suite, clauses};
use crate::check::analysis::order::Order;
use crate::check::analysis::pull::{Lever, Traces};
use crate::check::program::{
    Arithmetic, Comparison, Expr, ExprId, ExprKind, Function, MemoryId, Program, ScreenId, TallyId, Type,
};
use crate::run::source::{self, ROOT};
use crate::syntax::ast;
use crate::{Diagnostic, Span};

const SHARES_PER_CORE: usize = 4;

type Edit = Box<dyn Fn(&mut Program) + Sync>;

/// One change to the source.
pub struct Mutant {
    span: Span,
    description: String,
    /// One for each call, if the change is inside a declaration with parameters.
    edits: Vec<Edit>,
    parts: Vec<Part>,
}

/// A part of the program that an edit rewrites. Beyond that, an edit only adds expressions.
#[derive(Clone, Copy)]
enum Part {
    Rule(usize),
    Expr(ExprId),
    Screen(ScreenId),
    Tally(TallyId),
    Memory(MemoryId),
}

impl Part {
    fn restore(self, changed: &mut Program, original: &Program) {
        match self {
            Self::Rule(id) => changed.rules[id].clone_from(&original.rules[id]),
            Self::Expr(id) => changed.exprs[id].clone_from(&original.exprs[id]),
            Self::Screen(id) => changed.screens[id].clone_from(&original.screens[id]),
            Self::Tally(id) => changed.tallies[id].clone_from(&original.tallies[id]),
            Self::Memory(id) => changed.memories[id].clone_from(&original.memories[id]),
        }
    }

    /// The rules whose firing may depend on it.
    fn reach(self, traces: &Traces) -> Vec<usize> {
        traces.rules_moved_by(match self {
            Self::Rule(id) => return vec![id],
            Self::Expr(id) => Lever::Expr(id),
            Self::Screen(id) => Lever::Screen(id),
            Self::Tally(id) => Lever::Tally(id),
            Self::Memory(id) => Lever::Memory(id),
        })
    }
}

/// Runs the tests against each mutant, on every core. `on_done` is called once for each.
pub fn measure(suite: &Suite<'_>, mutants: &[Mutant], on_done: &(dyn Fn() + Sync)) -> Result<Audit, Vec<Diagnostic>> {
    if mutants.is_empty() {
        return Ok(Audit { total: 0, gaps: Vec::new() });
    }
    let (original, trials) = (suite.program, Trials::new(suite)?);
    let traces = Traces::new(original, 0, &mut Order::new([original; 2]));
    let try_out = |program: &mut Program, mutant: &Mutant| {
        let reached = mutant.parts.iter().flat_map(|part| part.reach(&traces)).collect();
        mutant.edits.iter().for_each(|edit| edit(program));
        let message = match trials.pass(program, mutant.span, &reached) {
            Ok(passes) => passes.then(|| mutant.description.clone()),
            // No test has noticed it, so it must not count as if one had.
            Err(_) => Some(format!("{}, which could not be compiled", mutant.description)),
        };
        mutant.parts.iter().for_each(|part| part.restore(program, original));
        program.exprs.truncate(original.exprs.len());
        on_done();
        message.map(|message| Gap { span: mutant.span, message })
    };
    // Each share of the work has one copy of the program.
    let share = mutants.len().div_ceil(SHARES_PER_CORE * rayon::current_num_threads());
    let gaps = mutants.par_chunks(share).flat_map_iter(|mutants| {
        let mut program = suite.untested();
        mutants.iter().filter_map(move |mutant| try_out(&mut program, mutant))
    });
    Ok(Audit { total: mutants.len(), gaps: gaps.collect() })
}

/// In the order of the source.
pub fn mutants(suite: &Suite<'_>) -> Vec<Mutant> {
    let mut maker = Maker { suite, mutants: Vec::new(), positions: HashMap::new() };
    maker.rules();
    maker.clauses();
    maker.screens();
    maker.tallies();
    maker.memories();
    maker.expressions();
    maker.mutants.sort_by_key(|mutant| mutant.span);
    maker.mutants
}

struct Maker<'a> {
    suite: &'a Suite<'a>,
    mutants: Vec<Mutant>,
    positions: HashMap<(Span, String), usize>,
}

impl Maker<'_> {
    fn add(
        &mut self,
        span: Span,
        description: String,
        parts: impl IntoIterator<Item = Part>,
        edit: impl Fn(&mut Program) + Sync + 'static,
    ) {
        let position = *self.positions.entry((span, description.clone())).or_insert_with(|| {
            self.mutants.push(Mutant { span, description, edits: Vec::new(), parts: Vec::new() });
            self.mutants.len() - 1
        });
        self.mutants[position].parts.extend(parts);
        self.mutants[position].edits.push(Box::new(edit));
    }

    fn quote(&self, span: Span) -> String {
        source::quote(self.suite.checked, span)
    }

    fn rules(&mut self) {
        let rules = self.suite.program.rules.iter().enumerate();
        for (index, rule) in rules.filter(|(_, rule)| rule.declared.span.file == ROOT) {
            let (name, span) = (&rule.declared.name, rule.declared.span);
            self.add(span, format!("drop rule `{name}`"), [Part::Rule(index)], move |program| {
                program.rules[index].events.clear()
            });
            if rule.once.is_some() {
                self.approvals(index);
            }
            let Some(review) = rule.review else { continue };
            for above in [0.0, 1.0].into_iter().filter(|above| *above != review.above) {
                self.add(
                    span,
                    format!("move the `review` threshold of `{name}` to {above}"),
                    [Part::Rule(index)],
                    move |program| {
                        program.rules[index].review.iter_mut().for_each(|review| review.above = above);
                    },
                );
            }
        }
    }

    /// Without `once`, an `about` changes no effect, so no test could notice its loss.
    fn approvals(&mut self, index: usize) {
        let program = self.suite.program;
        let rule = &program.rules[index];
        let name = &rule.declared.name;
        self.add(rule.declared.span, format!("drop `once` from `{name}`"), [Part::Rule(index)], move |program| {
            (program.rules[index].once, program.rules[index].up_to) = (None, None);
        });
        for (position, about) in rule.about.iter().enumerate() {
            self.add(
                about.span,
                format!("drop `{}` from the `about` of `{name}`", about.name),
                [Part::Rule(index)],
                move |program| {
                    program.rules[index].about.remove(position);
                },
            );
        }
        let Some(most) = rule.up_to else { return };
        for (step, word) in [(1, "more"), (-1, "fewer")] {
            let written = program.exprs[most].clone();
            if written.kind == ExprKind::Constant(1) && step < 0 {
                continue;
            }
            self.add(
                rule.declared.span,
                format!("let a yes to `{name}` allow one action {word}"),
                [Part::Rule(index)],
                move |program| {
                    let step_id = program.exprs.len();
                    program.exprs.push(Expr { kind: ExprKind::Constant(step), ..written.clone() });
                    program
                        .exprs
                        .push(Expr { kind: ExprKind::Arithmetic(Arithmetic::Add, most, step_id), ..written.clone() });
                    program.rules[index].up_to = Some(step_id + 1);
                },
            );
        }
    }

    fn memories(&mut self) {
        let memories = self.suite.program.memories.iter().enumerate();
        for (index, memory) in memories.filter(|(_, memory)| memory.declared.span.file == ROOT) {
            let (name, span, nodes) = (&memory.declared.name, memory.declared.span, memory.nodes);
            if memory.when.is_some() {
                self.add(span, format!("drop the `when` of `{name}`"), [Part::Memory(index)], move |program| {
                    program.memories[index].when = None
                });
            }
            self.add(span, format!("let `{name}` remember the other nodes"), [Part::Memory(index)], move |program| {
                program.exprs.push(Expr { kind: ExprKind::Not(nodes), value_type: Type::Bool, span });
                program.memories[index].nodes = program.exprs.len() - 1;
            });
        }
    }

    fn clauses(&mut self) {
        for clause in clauses::clauses(self.suite.checked, self.suite.program) {
            let text = format!("`{} {}`", clause.keyword(), self.quote(clause.span));
            let clauses::Clause { rule, is_unless, position, condition, span } = clause;
            self.add(span, format!("drop {text}"), [Part::Rule(rule)], move |program| {
                conditions(program, rule, is_unless).remove(position);
            });
            self.add(span, format!("flip {text}"), [Part::Rule(rule)], move |program| {
                program.exprs.push(Expr { kind: ExprKind::Not(condition), value_type: Type::Bool, span });
                conditions(program, rule, is_unless)[position] = program.exprs.len() - 1;
            });
        }
    }

    fn screens(&mut self) {
        let screens = self.suite.program.screens.iter().enumerate();
        for (index, screen) in screens.filter(|(_, screen)| screen.declared.span.file == ROOT) {
            let name = &screen.declared.name;
            for (position, signal) in screen.signals.iter().enumerate() {
                let description = format!("drop `{}` from screen `{name}`", self.quote(signal.span));
                self.add(signal.span, description, [Part::Screen(index)], move |program| {
                    program.screens[index].signals.remove(position);
                });
            }
            if screen.signals.len() < 2 {
                continue;
            }
            // Moving `needs` by one changes nothing unless some signals add up to the score in between.
            let scores = reachable_scores(screen.signals.iter().map(|signal| signal.weight));
            let (lower, higher) = (screen.needs.saturating_sub(1), screen.needs.saturating_add(1));
            for (needs, between) in [(lower, lower), (higher, screen.needs)] {
                if scores.contains(&between) {
                    let description = format!("make screen `{name}` need {needs}");
                    self.add(screen.declared.span, description, [Part::Screen(index)], move |program| {
                        program.screens[index].needs = needs
                    });
                }
            }
        }
    }

    fn tallies(&mut self) {
        let tallies = self.suite.program.tallies.iter().enumerate();
        for (index, tally) in tallies.filter(|(_, tally)| tally.declared.span.file == ROOT) {
            if tally.condition.is_some() && !tally.events.is_empty() {
                let description = format!("drop the `when` of counter `{}`", tally.declared.name);
                self.add(tally.declared.span, description, [Part::Tally(index)], move |program| {
                    program.tallies[index].condition = None
                });
            }
        }
    }

    fn expressions(&mut self) {
        let program = self.suite.program;
        // A `let` about a node is checked once for each use, so one span may have several expressions.
        let mut by_span: HashMap<Span, Vec<ExprId>> = HashMap::new();
        for (id, expr) in program.exprs.iter().enumerate() {
            by_span.entry(expr.span).or_default().push(id);
        }
        for written in clauses::expressions(self.suite.checked) {
            // `argument is …` compares the event behind the scenes, which is not the author's logic.
            let is_a_match = |id: &ExprId| matches!(program.exprs[*id].kind, ExprKind::Match { .. });
            if by_span.get(&written.span).is_some_and(|ids| ids.iter().any(is_a_match)) {
                continue;
            }
            self.sums(written, by_span.get(&written.span).map_or(&[], Vec::as_slice));
            let is_counterpart = |id: &ExprId| match (&written.value, &program.exprs[*id].kind) {
                (ast::ExprKind::And(parts), ExprKind::And(operands))
                | (ast::ExprKind::Or(parts), ExprKind::Or(operands)) => parts.len() == operands.len(),
                (ast::ExprKind::Binary(..), ExprKind::Compare(..)) | (ast::ExprKind::If { .. }, ExprKind::If(..)) => {
                    true
                }
                _ => false,
            };
            let ids: Vec<ExprId> =
                by_span.get(&written.span).into_iter().flatten().copied().filter(is_counterpart).collect();
            match (&written.value, ids.first().map(|id| &program.exprs[*id].kind)) {
                (ast::ExprKind::And(parts) | ast::ExprKind::Or(parts), Some(_)) => self.operands(parts, &ids),
                (ast::ExprKind::If { condition, .. }, Some(_)) => self.branches(condition.span, ids),
                (_, Some(ExprKind::Compare(comparison, left, _))) => {
                    self.comparison(written.span, *comparison, *left, &ids)
                }
                _ => {}
            }
        }
    }

    /// Leaves out each side of a `+` or a `max` of money in turn, and flips a comparison.
    fn sums(&mut self, written: &ast::Expr, ids: &[ExprId]) {
        let program = self.suite.program;
        let calls = |wanted: &[Function]| {
            let is_wanted =
                |id: &ExprId| matches!(&program.exprs[*id].kind, ExprKind::Call(it, _) if wanted.contains(it));
            ids.iter().copied().filter(is_wanted).collect::<Vec<_>>()
        };
        let parts = match &written.value {
            ast::ExprKind::Binary(_, left, right) => vec![&**left, &**right],
            ast::ExprKind::Call { arguments, .. } if arguments.len() == 2 => arguments.iter().collect(),
            _ => return,
        };
        let combined = calls(&[Function::AddSums, Function::MaxSums]);
        for (position, part) in parts.iter().enumerate().filter(|_| !combined.is_empty()) {
            self.edit_all(part.span, format!("drop `{}`", self.quote(part.span)), combined.clone(), move |kind| {
                if let ExprKind::Call(_, operands) = kind {
                    *kind = ExprKind::Call(Function::MaxSums, vec![operands[1 - position]; 2]);
                }
            });
        }
        let compared = calls(&[Function::AtMost, Function::Exceeds]);
        if !compared.is_empty() {
            self.add(
                written.span,
                format!("flip `{}`", self.quote(written.span)),
                Vec::from_iter(compared.iter().copied().map(Part::Expr)),
                move |program| {
                    for &id in &compared {
                        program.exprs.push(program.exprs[id].clone());
                        program.exprs[id].kind = ExprKind::Not(program.exprs.len() - 1);
                    }
                },
            );
        }
    }

    fn operands(&mut self, parts: &[ast::Expr], ids: &[ExprId]) {
        for (position, part) in parts.iter().enumerate() {
            let description = format!("drop `{}`", self.quote(part.span));
            self.edit_all(part.span, description, ids.to_vec(), move |kind| {
                if let ExprKind::And(operands) | ExprKind::Or(operands) = kind {
                    operands.remove(position);
                }
            });
        }
    }

    fn branches(&mut self, condition: Span, ids: Vec<ExprId>) {
        self.edit_all(condition, format!("flip `if {}`", self.quote(condition)), ids, |kind| {
            if let ExprKind::If(_, then, otherwise) = kind {
                std::mem::swap(then, otherwise);
            }
        });
    }

    fn comparison(&mut self, span: Span, comparison: Comparison, left: ExprId, ids: &[ExprId]) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (flipped, shifted) = match comparison {
            Equal => ((NotEqual, "!="), None),
            NotEqual => ((Equal, "=="), None),
            Less => ((GreaterOrEqual, ">="), Some((LessOrEqual, "<="))),
            LessOrEqual => ((Greater, ">"), Some((Less, "<"))),
            Greater => ((LessOrEqual, "<="), Some((GreaterOrEqual, ">="))),
            GreaterOrEqual => ((Less, "<"), Some((Greater, ">"))),
        };
        // One more of a count or a tier is another policy; one more millisecond, or percent of the display, is not.
        let left = &self.suite.program.exprs[left];
        let counts_steps = matches!(left.value_type, Type::Number | Type::Tier | Type::Variants(_))
            && !matches!(left.kind, ExprKind::Measure(_) | ExprKind::Largest(..));
        for (replacement, symbol) in shifted.filter(|_| counts_steps).into_iter().chain([flipped]) {
            self.edit_all(span, format!("use `{symbol}` in `{}`", self.quote(span)), ids.to_vec(), move |kind| {
                if let ExprKind::Compare(comparison, ..) = kind {
                    *comparison = replacement;
                }
            });
        }
    }

    fn edit_all(
        &mut self,
        span: Span,
        description: String,
        ids: Vec<ExprId>,
        edit: impl Fn(&mut ExprKind) + Sync + 'static,
    ) {
        let parts = Vec::from_iter(ids.iter().copied().map(Part::Expr));
        self.add(span, description, parts, move |program| ids.iter().for_each(|id| edit(&mut program.exprs[*id].kind)));
    }
}

fn conditions(program: &mut Program, rule: usize, is_unless: bool) -> &mut Vec<ExprId> {
    let rule = &mut program.rules[rule];
    if is_unless { &mut rule.unless } else { &mut rule.when }
}

/// The sums of some of the weights. There can be exponentially many, so it stops adding at a few thousand.
fn reachable_scores(weights: impl Iterator<Item = i64>) -> BTreeSet<i64> {
    let mut scores = BTreeSet::from([0_i64]);
    for weight in weights {
        if scores.len() < 4096 {
            scores.extend(scores.clone().into_iter().map(|score| score.saturating_add(weight)));
        }
    }
    scores
}
