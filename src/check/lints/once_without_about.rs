//! A yes to one control that would excuse every other.

use super::Lint;
use super::support::Context;
use crate::check::flow;
use crate::check::program::MessagePart;
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "once_without_about",
    summary: "A yes to one control that would excuse every other.",
    explanation: "`once` remembers a person's yes. If the rule reads the target, they said yes to one control,\n\
        but without `about` that excuses whatever else the rule fires on: a yes to “Delete draft” also\n\
        covers “Delete account”. `about` names the values that must be the same for a yes to count.",
    example: r#"rule deleting on tap, long_press {
  when target.label has "delete"
  confirm once per app
}"#,
    mended: r#"rule deleting on tap, long_press {
  when target.label has "delete"
  about target.label
  confirm once per app
}"#,
    check,
};

fn check(context: &Context<'_>) {
    let rules = context.program.rules.iter().filter(|rule| context.owns(rule.declared.span.file));
    let suspects: Vec<_> = rules.filter(|rule| rule.once.is_some() && rule.about.is_empty()).collect();
    if suspects.is_empty() {
        return;
    }
    let reading = flow::reading_the_target(context.program);
    for rule in suspects {
        let quoted = rule.message.iter().flatten().filter_map(MessagePart::expr);
        let mut read = rule.when.iter().chain(&rule.unless).copied().chain(quoted);
        if let Some(place) = read.find_map(|expr| reading[expr]) {
            let message = format!("a yes to `{}` on one control excuses it on every other", rule.declared.name);
            let help = "say what the yes is about, as in `about target.label`";
            let warning = Diagnostic::warning(LINT.name, rule.declared.span, message, help);
            context.report(warning.with_note(place, "it reads the target here"));
        }
    }
}
