//! A rule on `tap` that a long press would get round.

use std::collections::HashMap;

use policy_runtime::{Effect, Event};

use super::Lint;
use super::support::Context;
use crate::check::program::{ExprId, Rule};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Span;
use crate::syntax::ast::ItemKind;

pub const LINT: Lint = Lint {
    name: "missing_long_press",
    summary: "A rule on `tap` that a long press would get round.",
    explanation: "On Android, a long press on a control that has no long-click handler ends as an ordinary\n\
        click. A rule that confirms, blocks, stops or reviews only taps leaves that way open. It is\n\
        not raised if another rule with the same conditions is as strict with `long_press`.",
    example: r#"rule no_pay on tap {
  when target.label has "pay"
  block
}"#,
    mended: r#"rule no_pay on tap, long_press {
  when target.label has "pay"
  block
}"#,
    check,
};

fn check(context: &Context<'_>) {
    let identities =
        |clauses: &[ExprId]| clauses.iter().map(|clause| context.solver.identity(*clause)).collect::<Vec<_>>();
    let conditions = |rule: &Rule| (identities(&rule.when), identities(&rule.unless), rule.review.is_some());
    let mut on_long_press = HashMap::new();
    for rule in context.program.rules.iter().filter(|rule| rule.events.contains(&Event::LongPress)) {
        let strongest = on_long_press.entry(conditions(rule)).or_insert(rule.effect);
        *strongest = rule.effect.max(*strongest);
    }
    for rule in context.program.rules.iter().filter(|rule| context.owns(rule.declared.span.file)) {
        let holds_back = rule.effect >= Effect::Confirm || rule.review.is_some();
        let is_matched = on_long_press.get(&conditions(rule)).is_some_and(|effect| *effect >= rule.effect);
        let Some(tap) = written_tap(context, rule).filter(|_| holds_back && !is_matched) else { continue };
        if context.solver.can_fire(rule, Some(Event::LongPress)) {
            let message = format!("a long press gets round the rule `{}`", rule.declared.name);
            let help = "a long press clicks most controls too; write `on tap, long_press`";
            context.report(Diagnostic::warning(LINT.name, tap, message, help).with_fix(
                "add `long_press`",
                tap,
                "tap, long_press",
            ));
        }
    }
}

fn written_tap(context: &Context<'_>, rule: &Rule) -> Option<Span> {
    let ItemKind::Rule(written) = &context.item_at(rule.declared.span)?.kind else { return None };
    Some(written.events.iter().find(|event| event.value == Event::Tap.name())?.span)
}
