//! Findings as a SARIF 2.1.0 log.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::findings::{Finding, Place};
use super::text::printable;
use crate::check::lints::Lint;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// `troubles` are the files that could not be checked at all.
pub fn log(findings: &[Finding], troubles: &[String]) -> Value {
    let codes: BTreeSet<_> = findings.iter().map(|finding| finding.diagnostic.code).collect();
    let notifications = troubles.iter().map(|trouble| json!({"level": "error", "message": message(trouble)}));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "policyc",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(codes.into_iter().map(rule)),
            }},
            "invocations": [{
                "executionSuccessful": troubles.is_empty(),
                "toolExecutionNotifications": Value::from_iter(notifications),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(findings.iter().map(result)),
        }],
    })
}

fn rule(code: &str) -> Value {
    let Some(lint) = Lint::named(code) else { return json!({"id": code, "defaultConfiguration": {"level": "error"}}) };
    json!({
        "id": code,
        "shortDescription": {"text": lint.summary},
        "fullDescription": {"text": lint.explanation.replace('\n', " ")},
        "help": {"text": lint.page(), "markdown": lint.page()},
        "defaultConfiguration": {"level": "warning"},
    })
}

fn result(finding: &Finding) -> Value {
    let diagnostic = &finding.diagnostic;
    let related =
        finding.notes.iter().enumerate().map(
            |(id, (place, note))| json!({"id": id, "physicalLocation": location(place), "message": message(note)}),
        );
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": finding.level(),
        "message": message(&format!("{}; {}", diagnostic.message, diagnostic.help)),
        "locations": [{"physicalLocation": location(&finding.place)}],
        "relatedLocations": Value::from_iter(related),
    });
    if let Some(fix) = diagnostic.fix.as_ref().filter(|fix| !fix.edits.is_empty()) {
        let mut by_file = BTreeMap::<String, Vec<Value>>::new();
        for (place, text) in &finding.edits {
            let replacement = json!({"deletedRegion": region(place), "insertedContent": {"text": text}});
            by_file.entry(uri(place)).or_default().push(replacement);
        }
        let changes =
            by_file.into_iter().map(|(uri, edits)| json!({"artifactLocation": {"uri": uri}, "replacements": edits}));
        result["fixes"] = json!([{"description": message(&fix.title), "artifactChanges": Value::from_iter(changes)}]);
    }
    result
}

/// Even in plain text, SARIF reads brackets as links and braces as placeholders.
fn message(text: &str) -> Value {
    let text = printable(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(place: &Place) -> Value {
    json!({"artifactLocation": {"uri": uri(place)}, "region": region(place)})
}

fn region(Place { start, end, .. }: &Place) -> Value {
    json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1})
}

fn uri(place: &Place) -> String {
    let path = place.portable_path();
    let is_absolute = std::path::Path::new(&place.file).is_absolute();
    let encode =
        |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) || is_absolute && byte == b':' {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
    let path: String = path.bytes().map(encode).collect();
    if is_absolute { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}
