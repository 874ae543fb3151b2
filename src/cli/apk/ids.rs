//! `policyc apk ids`

use serde_json::{Value, json};

use super::{Inputs, read_apps};
use crate::Checked;
use crate::apk::ids::{self, Finding, Status};
use crate::cli::{Exit, Failure, Format, output, policy};
use crate::run::text::{count, printable};

pub(super) fn run(inputs: &Inputs, format: Format) -> Result<Exit, Failure> {
    let checked = policy::check(&inputs.policy)?;
    let program = checked.program().ok_or_else(|| policy::errors(&checked, checked.diagnostics()))?;
    let (mut human, mut listed) = (String::new(), Vec::new());
    for app in &read_apps(&inputs.apks, &ids::sought_in_code(program))? {
        let mut findings = ids::check(program, |file| checked.files()[file].shipped, app);
        if findings.is_empty() {
            let help = "name its ids beside a test such as `app is \"PACKAGE\"`, or as `PACKAGE:id/NAME`";
            output::warn(&format!("the policy names no id for `{}`", app.package), help);
        }
        findings.sort_by_key(|finding| finding.status);
        human += &format!("{}\n", output::style().bold(&printable(&app.package)));
        for finding in &findings {
            human += &describe(&checked, finding);
            listed.push((key(finding.status), to_json(&checked, &app.package, finding)));
        }
    }
    let under = |key| Vec::from_iter(listed.iter().filter(|(own, _)| *own == key).map(|(_, finding)| finding));
    let (alive, dead, unknown) = (under("alive"), under("dead"), under("unknown"));
    let total = count(listed.len(), "id");
    human += &format!("checked {total}: {} alive, {} dead, {} unknown\n", alive.len(), dead.len(), unknown.len());
    format.print(&human, &json!({"alive": alive, "dead": dead, "unknown": unknown}))?;
    Ok(Exit::success_if(dead.is_empty()))
}

fn key(status: Status) -> &'static str {
    match status {
        Status::Alive => "alive",
        Status::Dead => "dead",
        Status::Unknown(_) => "unknown",
    }
}

/// The file and the line in which the policy names the id.
fn place<'a>(checked: &'a Checked, finding: &Finding<'_>) -> (&'a str, usize) {
    let file = &checked.files()[finding.span.file];
    (&file.name, 1 + memchr::memchr_iter(b'\n', &file.text.as_bytes()[..finding.span.start]).count())
}

fn describe(checked: &Checked, finding: &Finding<'_>) -> String {
    let (style, mark, (file, line)) = (output::style(), format!("{:7}", key(finding.status)), place(checked, finding));
    let (mark, note) = match finding.status {
        Status::Alive => (style.good(&mark), String::new()),
        Status::Dead => (style.bad(&mark), format!("  {file}:{line}")),
        Status::Unknown(doubt) => (mark, format!("  {}", doubt.describe().1)),
    };
    let nearest = finding.nearest.map(|name| format!("; the nearest name is `{name}`")).unwrap_or_default();
    format!("  {mark} {}{}\n", printable(finding.id), style.dim(&printable(&(note + &nearest))))
}

fn to_json(checked: &Checked, package: &str, finding: &Finding<'_>) -> Value {
    let (file, line) = place(checked, finding);
    let reason = if let Status::Unknown(doubt) = finding.status { Some(doubt.describe().0) } else { None };
    json!({"id": finding.id, "package": package, "nearest": finding.nearest, "reason": reason, "file": file, "line": line})
}
