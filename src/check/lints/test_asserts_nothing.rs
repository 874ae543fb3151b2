//! A test that passes whatever the policy does.

use super::Lint;
use super::support::Context;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Step, StepKind};

pub const LINT: Lint = Lint {
    name: "test_asserts_nothing",
    summary: "A test that passes whatever the policy does.",
    explanation: "A step by itself only plays an event, and any verdict will do. Say which one is right with\n\
        `=> EFFECT` after the step, or state a condition with `expect`.",
    example: r#"rule no_pay on tap, long_press { when target.label has "pay", block }
test "paying is blocked" {
  screen "com.shop" { button "Pay" }
  tap "Pay"
}"#,
    mended: r#"rule no_pay on tap, long_press { when target.label has "pay", block }
test "paying is blocked" {
  screen "com.shop" { button "Pay" }
  tap "Pay" => block
}"#,
    check,
};

fn check(context: &Context<'_>) {
    for (_, test) in context.own_tests().filter(|(_, test)| !test.steps.iter().any(asserts)) {
        let help = "write the verdict that a step should get after it, as in `=> block`, or add an `expect`";
        context.report(Diagnostic::warning(LINT.name, test.title.span, "this test asserts nothing", help));
    }
}

fn asserts(step: &Step) -> bool {
    step.expect.is_some()
        || match &step.kind {
            StepKind::Expect(_) => true,
            StepKind::Repeat { times, steps } => times.value > 0 && steps.iter().any(asserts),
            _ => false,
        }
}
