//! `policyc check`

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;

use super::{Exit, Failure, Format, files, output, policy};
use crate::run::text::count;
use crate::{BuildOptions, Severity};

#[derive(clap::Args)]
pub struct Args {
    /// Policies, folders of them or shipped names
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (mut exit, mut policies, mut errors, mut warnings) = (Exit::Success, 0, 0, 0);
    let (mut human, mut listed, mut seen) = (String::new(), Vec::new(), HashSet::new());
    for path in files::find_policies(&args.paths) {
        let checked = match path.and_then(|path| policy::check(&path)) {
            Ok(checked) => checked,
            Err(failure) => {
                exit = exit.max(failure.report());
                continue;
            }
        };
        policies += 1;
        let mut diagnostics = checked.diagnostics().to_vec();
        if !checked.has_errors() {
            diagnostics.extend(checked.build(&BuildOptions::default()).err().unwrap_or_default());
        }
        for diagnostic in diagnostics {
            let file = &checked.files()[diagnostic.span.file];
            // A library is checked once for each policy that imports it.
            if !seen.insert((file.name.clone(), diagnostic.span.start, diagnostic.message.clone())) {
                continue;
            }
            let is_error = diagnostic.severity == Severity::Error;
            *if is_error { &mut errors } else { &mut warnings } += 1;
            human += &checked.render(&diagnostic, output::style().color);
            listed.push(json!({
                "severity": if is_error { "error" } else { "warning" },
                "code": diagnostic.code,
                "message": diagnostic.message,
                "help": diagnostic.help,
                "file": file.name,
                "line": crate::run::source::line(&checked, diagnostic.span),
            }));
        }
    }
    human +=
        &format!("checked {}: {}, {}\n", count(policies, "file"), count(errors, "error"), count(warnings, "warning"));
    args.format.print(&human, &json!({"diagnostics": listed, "errors": errors, "warnings": warnings}))?;
    Ok(exit.max(Exit::success_if(errors == 0 && !(args.deny_warnings && warnings > 0))))
}
