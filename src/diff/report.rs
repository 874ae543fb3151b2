//! A diff as text and as JSON.

use serde_json::{Value, json};

use super::{Diff, Finding, Status};
use crate::run::text::{Style, count, list, printable};

impl Finding {
    fn draw(&self, title: &str, style: Style) -> String {
        if self.changes.is_empty() {
            return String::new();
        }
        let paint = if self.status == Status::NotLooser { Style::good } else { Style::bad };
        let lines = self.changes.iter().map(|change| {
            format!("  {} {}\n", style.dim(&format!("{:<10}", change.pull.name())), printable(&change.text))
        });
        format!("{}: {}\n{}", style.bold(title), paint(style, self.status.name()), lines.collect::<String>())
    }

    fn to_json(&self) -> Value {
        let changes = self.changes.iter().map(|change| json!({"pull": change.pull.name(), "text": change.text}));
        json!({"status": self.status.name(), "changes": Value::from_iter(changes)})
    }
}

impl Diff {
    /// What changed, the loosest first.
    pub(crate) fn draw(&self, style: Style) -> String {
        let rules = self.rules.iter().map(|(name, finding)| (format!("rule {name}"), finding));
        let mut findings: Vec<_> = rules.chain([("the fallback".to_owned(), &self.fallback)]).collect();
        findings.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.status));
        let mut out: String = findings.iter().map(|(title, finding)| finding.draw(title, style)).collect();
        if !self.unread.is_empty() {
            out += &format!("{}\n", style.bold("changes that affect no rule:"));
            out.extend(self.unread.iter().map(|text| format!("  {}\n", printable(text))));
        }
        out
    }

    pub(crate) fn draw_summary(&self) -> String {
        let statuses = [Status::Looser, Status::Unproven, Status::NotLooser].into_iter().filter_map(|status| {
            let rules = self.rules.values().filter(|finding| finding.status == status).count();
            (rules > 0).then(|| format!("{rules} {}", status.name()))
        });
        let colon = if self.rules.is_empty() { "" } else { ": " };
        let fallback = if self.fallback.status == Status::NotLooser { "" } else { "; the fallback is looser" };
        format!("{}{colon}{}{fallback}\n", count(self.rules.len(), "rule"), list(statuses))
    }

    pub(crate) fn to_json(&self) -> Value {
        let rules = self.rules.iter().map(|(name, finding)| {
            let mut entry = finding.to_json();
            entry["name"] = json!(name);
            entry
        });
        json!({
            "status": self.status().name(),
            "rules": Value::from_iter(rules),
            "fallback": self.fallback.to_json(),
            "unread": self.unread,
        })
    }
}
