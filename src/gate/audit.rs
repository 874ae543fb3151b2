//! One line for each decision: what was to be done, under which rule, and who or what approved.

use policy_runtime::Guard;
use serde_json::{Value, json};

use super::Decision;
use super::checking::Call;
use super::words::one_line;
use crate::mask::Masker;

const LONGEST_LABEL: usize = 80;

/// It holds no ticket, no typed text and no argument.
pub fn line(decision: &Decision, call: &Call, task: &str, guard: &Guard, masker: &mut Masker, now: i64) -> Value {
    let Decision { verdict, outcome, .. } = decision;
    let target = verdict.target().or_else(|| call.readings.iter().find_map(|reading| reading.verdict.target()));
    let node = target.and_then(|target| guard.screen()?.node(target.node));
    // A ticket lifts the rules that asked for it, but they are what the yes was for.
    let rule = verdict.rule().or(call.lifted_rule.as_deref());
    json!({
        "time": now,
        "task": masker.mask(task),
        "bundle": guard.bundle().name(),
        "serial": guard.bundle().serial(),
        "action": decision.act.kind(),
        "app": guard.screen().map(|screen| screen.app()),
        "target": node.map(|node| one_line(&masker.mask_node(node.label(), node), LONGEST_LABEL)),
        "effect": verdict.effect().name(),
        "rule": rule,
        "fallback": verdict.fallback().map(|cause| cause.name()),
        "excused": Value::from_iter(verdict.excused()),
        "sent": outcome.is_ok(),
        "approved_by": outcome.ok().map(|approver| approver.name()),
        "refused": outcome.err().map(|cause| cause.name()),
    })
}
