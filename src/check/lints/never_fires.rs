//! A rule that can never fire.

use super::Lint;
use super::support::Context;
use crate::check::analysis::solver::occasions;
use crate::check::program::{ExprId, Rule};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "never_fires",
    summary: "A rule that can never fire.",
    explanation: "Its conditions contradict each other, ask for a value that cannot occur, or read what its\n\
        events do not have: `back` has no target, and `risk` stays at `none` until a set has a tier.\n\
        Such a rule looks like protection and gives none. Settings and inputs are taken to have any\n\
        value.",
    example: "rule crowded on screen {
  when count clickable > 5 and count clickable < 3
  warn
}",
    mended: "rule crowded on screen {
  when count clickable > 5
  warn
}",
    check,
};

fn check(context: &Context<'_>) {
    for rule in &context.program.rules {
        if occasions(rule).any(|event| context.solver.can_fire(rule, event)) {
            continue;
        }
        let span = |clause: ExprId| context.program.exprs[clause].span;
        // An `extend` of the author's can switch off a shipped rule.
        let own_unless = rule.unless.iter().map(|clause| span(*clause)).rfind(|span| context.owns(span.file));
        let Some(place) = Some(rule.declared.span).filter(|span| context.owns(span.file)).or(own_unless) else {
            continue;
        };
        let message = format!("the rule `{}` can never fire", rule.declared.name);
        let warning = |help| Diagnostic::warning(LINT.name, place, message, help);
        context.report(match culprit(context, rule) {
            Some((clause, true)) => {
                warning("check its numbers, that its sets have entries and tiers, and that the rule's events have what it reads")
                    .with_note(span(clause), "this never holds")
            }
            Some((clause, false)) => warning("narrow the `unless`, or remove the rule").with_note(span(clause), "this always holds"),
            None => warning("its `when` and `unless` clauses rule each other out; every `when` must hold, and no `unless`"),
        });
    }
}

/// A clause that is to blame by itself, and the value that the rule needs of it.
fn culprit(context: &Context<'_>, rule: &Rule) -> Option<(ExprId, bool)> {
    let (when, unless) =
        (rule.when.iter().map(|when| (*when, true)), rule.unless.iter().map(|unless| (*unless, false)));
    when.chain(unless).find(|clause| !occasions(rule).any(|event| context.solver.is_possible(event, [*clause])))
}
