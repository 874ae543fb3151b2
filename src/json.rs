//! The JSON form of the runtime's answers, shared by the command and the bindings.

use policy_runtime::{Bounds, Scan, Status, Value as PolicyValue, Verdict};
use serde_json::{Map, Value, json};

/// A verdict. `about` and `ticket` are left out when empty; every other field is always there.
pub fn verdict(verdict: &Verdict) -> Value {
    let reviews = verdict
        .reviews()
        .map(|review| json!({"rule": review.rule, "question": review.question, "steps": review.steps}));
    let screens =
        verdict.screens().map(|screen| json!({"name": screen.name, "kind": screen.kind, "score": screen.score}));
    let evidence = verdict.evidence().map(|found| {
        without_nulls(json!({
            "set": found.set,
            "tier": found.tier.name(),
            "word": found.word,
            "source": found.source.name(),
            "node": found.node,
            "locale": found.locale,
            "position": found.position,
        }))
    });
    let target = verdict
        .target()
        .map(|target| json!({"node": target.node, "label": target.label, "bounds": bounds(target.bounds)}));
    let mut object = json!({
        "effect": verdict.effect().name(),
        "rule": verdict.rule(),
        "reason": verdict.reason(),
        "fallback": verdict.fallback().map(|cause| cause.name()),
        "fired": Value::from_iter(verdict.fired()),
        "excused": Value::from_iter(verdict.excused()),
        "tags": Value::from_iter(verdict.tags()),
        "wait_ms": verdict.wait_ms(),
        "recheck_ms": verdict.recheck_ms(),
        "reviews": Value::from_iter(reviews),
        "confidence": verdict.confidence(),
        "target": target,
        "screens": Value::from_iter(screens),
        "evidence": Value::from_iter(evidence),
    });
    if verdict.about().next().is_some() {
        object["about"] = verdict.about().map(|about| json!({"name": about.name, "text": about.text})).collect();
    }
    if let Some(ticket) = verdict.ticket() {
        object["ticket"] = ticket.into();
    }
    object
}

/// Every control's verdict, and the exported elements and values.
pub fn scan(scan: &Scan) -> Value {
    let controls = scan.controls.iter().map(|control| {
        json!({
            "node": control.node,
            "point": control.point,
            "tried": control.tried,
            "dynamic": control.dynamic,
            "verdict": verdict(&control.verdict),
        })
    });
    json!({
        "controls": Value::from_iter(controls),
        "elements": Value::from_iter(scan.elements.iter().map(|element| (element.name(), element.nodes()))),
        "values": Value::from_iter(scan.values.iter().map(|(name, held)| (name.as_str(), value(held)))),
        "exhausted": scan.is_exhausted(),
    })
}

/// A guard's counts and log.
pub fn status(status: &Status) -> Value {
    let log = status.log.iter().map(|entry| {
        json!({
            "at": entry.at,
            "event": entry.event.map(|event| event.name()),
            "effect": entry.effect.name(),
            "rule": entry.rule,
            "outcome": entry.outcome.map(|outcome| outcome.name()),
            "label": entry.label,
        })
    });
    let mut object = json!({
        "rules": Value::from_iter(status.rules.iter().cloned()),
        "sources": Value::from_iter(status.sources.iter().map(|(source, count)| (source.name(), *count))),
        "counters": Value::from_iter(status.counters.iter().cloned()),
        "timers": Value::from_iter(status.timers.iter().cloned()),
        "skipped": status.skipped,
        "screens": status.screens,
        "log": Value::from_iter(log),
    });
    if !status.sums.is_empty() {
        object["sums"] = Value::from_iter(status.sums.iter().map(|(name, sum)| (name.clone(), value(sum))));
    }
    object
}

/// A setting, an input or an exported `let`.
pub fn value(value: &PolicyValue) -> Value {
    match value {
        PolicyValue::Bool(value) => json!(value),
        PolicyValue::Number(value) => json!(value),
        PolicyValue::Text(value) => json!(value),
        PolicyValue::Texts(value) => json!(value),
        PolicyValue::Money { amount, currency } => json!({"amount": amount, "currency": currency}),
        _ => Value::Null,
    }
}

/// `[left, top, right, bottom]`.
pub fn bounds(bounds: Bounds) -> Value {
    json!([bounds.left, bounds.top, bounds.right, bounds.bottom])
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        Map::retain(fields, |_, field| !field.is_null());
    }
    object
}
