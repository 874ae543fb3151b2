//! What expressions depend on, through every name: cycles, depth, and who may read the action.

use std::collections::HashMap;

use policy_runtime::Tier;

use super::built_ins::{self, Reads};
use super::checker::Checker;
use super::graph;
use super::program::*;
use crate::diagnostic::{Diagnostic, Span};

/// The vertices are the expressions, then the elements, the screens, and one for all tiered elements.
struct Dependencies {
    edges: Vec<Vec<usize>>,
    first_element: usize,
    first_screen: usize,
    tiered_elements: usize,
}

impl Dependencies {
    fn of(program: &Program) -> Self {
        let first_element = program.exprs.len();
        let first_screen = first_element + program.elements.len();
        let tiered_elements = first_screen + program.screens.len();
        let of_expr = |expr: &Expr| {
            let named = match expr.kind {
                ExprKind::Element(id) | ExprKind::Risk { only: Some(Tiered::Element(id)), .. } => {
                    Some(first_element + id)
                }
                ExprKind::Screen(id) | ExprKind::ScreenKind(id) | ExprKind::ScreenScore(id) => Some(first_screen + id),
                ExprKind::Risk { of: RiskOf::This | RiskOf::Nodes(_), only: None | Some(Tiered::AllBut(_)) } => {
                    Some(tiered_elements)
                }
                _ => None,
            };
            graph::operands(&expr.kind).into_iter().chain(named).collect()
        };
        let mut edges: Vec<Vec<usize>> = program.exprs.iter().map(of_expr).collect();
        edges.extend(program.elements.iter().map(|element| vec![element.condition]));
        edges.extend(program.screens.iter().map(|screen| screen.signals.iter().map(|it| it.condition).collect()));
        let tiered = program.elements.iter().enumerate().filter(|(_, element)| element.tier > Tier::None);
        edges.push(tiered.map(|(id, _)| first_element + id).collect());
        Self { edges, first_element, first_screen, tiered_elements }
    }

    /// For each vertex, the place of some expression under it that `is_source` accepts.
    fn reaching(&self, program: &Program, order: &[usize], is_source: fn(&ExprKind) -> bool) -> Vec<Option<Span>> {
        let mut found = vec![None; self.edges.len()];
        for &vertex in order {
            let own = program.exprs.get(vertex).filter(|expr| is_source(&expr.kind)).map(|expr| expr.span);
            found[vertex] = own.or_else(|| self.edges[vertex].iter().find_map(|&next| found[next]));
        }
        found
    }
}

fn reads_private_text(kind: &ExprKind) -> bool {
    let (ExprKind::Match { subject, .. } | ExprKind::Risk { of: RiskOf::Text(subject), .. }) = kind else {
        return false;
    };
    super::messages::is_private(*subject)
}

fn reads_action(kind: &ExprKind) -> bool {
    reads_private_text(kind)
        || built_ins::of(kind).is_some_and(|row| matches!(row.reads, Reads::Action | Reads::Target))
}

/// For each expression, a place under it that reads the target.
pub(super) fn reading_the_target(program: &Program) -> Vec<Option<Span>> {
    let dependencies = Dependencies::of(program);
    dependencies.reaching(program, &graph::walk(&dependencies.edges).order, |kind| *kind == ExprKind::Target)
}

impl Checker<'_> {
    pub(super) fn check_flow(&mut self) {
        let dependencies = Dependencies::of(&self.program);
        let walk = graph::walk(&dependencies.edges);
        for ring in &walk.cycles {
            self.report_dependency_cycle(&dependencies, ring);
        }
        let too_deep = self.program.exprs.iter().zip(&walk.depths).filter(|(_, depth)| **depth > MAX_DEPTH);
        if let Some((expr, _)) = too_deep.min_by_key(|(_, depth)| **depth) {
            let message =
                format!("this is nested past the limit of {MAX_DEPTH} levels, counting the names that it uses");
            self.complain("limit", expr.span, message, "shorten the chain of `let`s, elements and screens");
        }

        let action = dependencies.reaching(&self.program, &walk.order, reads_action);
        let signals = self.program.screens.iter().flat_map(|screen| &screen.signals).map(|it| ("screen", it.condition));
        let timers = self.program.tallies.iter().filter(|tally| tally.events.is_empty());
        let timers = timers.filter_map(|timer| Some(("timer", timer.condition?)));
        let memories = self.program.memories.iter().flat_map(|memory| [Some(memory.nodes), memory.when]).flatten();
        let memories = memories.map(|condition| ("`remember`", condition));
        for (noun, condition) in signals.chain(timers).chain(memories).collect::<Vec<_>>() {
            let Some(source) = action[condition] else { continue };
            let help = format!("a {noun} looks at the capture alone; ask about the action in a rule or a counter");
            let message = format!("a {noun} cannot depend on the action");
            let error = Diagnostic::error("reads_action", self.program.exprs[condition].span, message, help);
            self.report::<()>(error.with_note(source, "this belongs to an action"));
        }

        let private = dependencies.reaching(&self.program, &walk.order, reads_private_text);
        for (value, span) in std::mem::take(&mut self.quoted) {
            if let Some(source) = private[value] {
                self.report::<()>(super::messages::private_text(span).with_note(source, "it comes from this"));
            }
        }
    }

    fn report_dependency_cycle(&mut self, dependencies: &Dependencies, ring: &[usize]) {
        let program = &self.program;
        let lets: HashMap<_, _> = program.lets.iter().map(|binding| (binding.value, &binding.declared)).collect();
        let declaration = |&vertex: &usize| match vertex {
            _ if vertex == dependencies.tiered_elements => None,
            _ if vertex >= dependencies.first_screen => {
                Some(&program.screens[vertex - dependencies.first_screen].declared)
            }
            _ if vertex >= dependencies.first_element => {
                Some(&program.elements[vertex - dependencies.first_element].declared)
            }
            _ => lets.get(&vertex).copied(),
        };
        let mut declarations: Vec<_> = ring.iter().filter_map(declaration).cloned().collect();
        // The earliest file is the nearest to the root, so the likeliest to be the author's.
        let first = (0..declarations.len()).min_by_key(|&at| declarations[at].span).unwrap_or(0);
        declarations.rotate_left(first);
        let help = match ring.contains(&dependencies.tiered_elements) {
            true => "`risk` asks every tiered element, so one cannot use it; name a set, as in `risk(self, financial)`",
            false => "write one of them without the other",
        };
        self.report_cycle(&declarations, help);
    }

    pub(super) fn report_cycle(&mut self, ring: &[Declared], help: &str) {
        const MOST_SHOWN: usize = 6;
        let Some((first, rest)) = ring.split_first() else { return };
        let error = Diagnostic::error("cycle", first.span, format!("`{}` depends on itself", first.name), help);
        let steps = rest.iter().take(MOST_SHOWN);
        self.report::<()>(
            steps.fold(error, |error, step| error.with_note(step.span, format!("through `{}`", step.name))),
        );
    }
}
