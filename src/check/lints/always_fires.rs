//! A rule that fires on every one of its events.

use super::Lint;
use super::support::Context;
use crate::check::analysis::solver::occasions;
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "always_fires",
    summary: "A rule that fires on every one of its events.",
    explanation: "It has no condition, or its conditions always hold, so it interrupts every time. Where that\n\
        is meant, as in a rule against all shell commands, say so with an `allow` comment. A\n\
        `review` or a `confirm` with `once` needs no condition.",
    example: "rule risky on tap, long_press {
  when risk(target) >= none
  confirm
}",
    mended: r#"keywords refunds: high { "refund" }
rule risky on tap, long_press {
  when risk(target) >= high
  confirm
}"#,
    check,
};

fn check(context: &Context<'_>) {
    for rule in context.program.rules.iter().filter(|rule| context.owns(rule.declared.span.file)) {
        let is_bare = rule.when.is_empty() && rule.unless.is_empty();
        if is_bare && (rule.review.is_some() || rule.once.is_some()) {
            continue;
        }
        let (when, unless) =
            (rule.when.iter().map(|when| (*when, false)), rule.unless.iter().map(|unless| (*unless, true)));
        if when.chain(unless).any(|way_out| occasions(rule).any(|event| context.solver.is_possible(event, [way_out]))) {
            continue;
        }
        let help = match is_bare {
            true => "add a `when`; if it is meant, write `// allow(always_fires): the reason` above it",
            false => "its conditions hold whatever happens; check their comparisons, and `or` against `and`",
        };
        let message = format!("the rule `{}` always fires", rule.declared.name);
        context.report(Diagnostic::warning(LINT.name, rule.declared.span, message, help));
    }
}
