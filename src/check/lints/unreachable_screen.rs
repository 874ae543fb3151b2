//! A screen that can never be recognised.

use policy_runtime::Event;

use super::Lint;
use super::support::Context;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{ItemKind, ScreenBody};

pub const LINT: Lint = Lint {
    name: "unreachable_screen",
    summary: "A screen that can never be recognised.",
    explanation: "Its signals cannot add up to what it `needs`, or its one condition never holds. Signals that\n\
        can never hold do not count.",
    example: r#"screen checkout needs 8 {
  4 if any (text has "total")
  3 if any (text has "card number")
}"#,
    mended: r#"screen checkout needs 7 {
  4 if any (text has "total")
  3 if any (text has "card number")
}"#,
    check,
};

fn check(context: &Context<'_>) {
    for screen in context.program.screens.iter().filter(|screen| context.owns(screen.declared.span.file)) {
        let can_hold = |condition| context.solver.is_possible(Some(Event::Screen), [(condition, true)]);
        let helping = screen.signals.iter().filter(|signal| signal.weight > 0 && can_hold(signal.condition));
        let most = helping.fold(0, |sum: i64, signal| sum.saturating_add(signal.weight));
        if most >= screen.needs {
            continue;
        }
        let (name, span) = (&screen.declared.name, screen.declared.span);
        context.report(match context.item_at(span).map(|item| &item.kind) {
            Some(ItemKind::Screen { body: ScreenBody::Weighted { needs, .. }, .. }) => {
                let message =
                    format!("the screen `{name}` needs {}, but its signals add up to {most} at most", needs.value);
                let warning =
                    Diagnostic::warning(LINT.name, needs.span, message, "lower `needs`, or add signals or weight");
                if most > 0 { warning.with_fix(format!("need {most}"), needs.span, most.to_string()) } else { warning }
            }
            _ => {
                let message = format!("the condition of the screen `{name}` never holds");
                Diagnostic::warning(LINT.name, span, message, "check its comparisons, and `and` against `or`")
            }
        });
    }
}
