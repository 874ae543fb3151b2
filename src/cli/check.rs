//! `policyc check`

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Exit, Failure, files, output, policy};
use crate::BuildOptions;
use crate::check::lints::{LINTS, Lint};
use crate::run::findings::{Finding, Locator};
use crate::run::sarif;
use crate::run::text::{count, unknown_name_help};

#[derive(clap::Args)]
pub struct Args {
    /// Policies, folders of them or shipped names
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print a lint's page, or list the lints with `all`
    #[arg(long, value_name = "LINT", conflicts_with_all = ["paths", "deny_warnings"])]
    explain: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    if let Some(name) = &args.explain {
        return explain(name, args.format);
    }
    let (mut policies, mut findings, mut troubles) = (0, Vec::new(), Vec::new());
    let mut seen = HashSet::new();
    for path in files::find_policies(&args.paths) {
        let mut checked = match path.and_then(|path| policy::check(&path)) {
            Ok(checked) => checked,
            Err(failure) => {
                failure.report();
                troubles.push(failure.to_string());
                continue;
            }
        };
        policies += 1;
        // Some limits are met only on the way to a bundle.
        let past_limits = (!checked.has_errors()).then(|| checked.build(&BuildOptions::default()).err()).flatten();
        checked.lint();
        let locator = Locator::new(&checked);
        for diagnostic in checked.diagnostics().iter().cloned().chain(past_limits.into_iter().flatten()) {
            let finding = locator.finding(diagnostic);
            // A library is checked once for each policy that imports it.
            if !seen.insert((finding.place.clone(), finding.diagnostic.message.clone())) {
                continue;
            }
            match args.format {
                Format::Human => output::print(&checked.render(&finding.diagnostic, output::style().color))?,
                Format::Github => output::print(&finding.annotation())?,
                Format::Json | Format::Sarif => {}
            }
            findings.push(finding);
        }
    }
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    output::print(&match args.format {
        Format::Human | Format::Github => totals(policies, errors, warnings, &findings),
        Format::Json => {
            let diagnostics = Value::from_iter(findings.iter().map(Finding::json));
            format!(
                "{}\n",
                json!({"diagnostics": diagnostics, "errors": errors, "warnings": warnings, "unreadable": troubles})
            )
        }
        Format::Sarif => format!("{:#}\n", sarif::log(&findings, &troubles)),
    })?;
    let passed = errors == 0 && !(args.deny_warnings && warnings > 0);
    Ok(if troubles.is_empty() { Exit::success_if(passed) } else { Exit::Trouble })
}

fn totals(policies: usize, errors: usize, warnings: usize, findings: &[Finding]) -> String {
    let lint = findings.iter().find_map(|finding| Lint::named(finding.diagnostic.code));
    let hint = lint.map(|lint| format!("for more about a lint, run `policyc check --explain {}`\n", lint.name));
    let (policies, errors, warnings) = (count(policies, "file"), count(errors, "error"), count(warnings, "warning"));
    format!("{}checked {policies}: {errors}, {warnings}\n", hint.unwrap_or_default())
}

fn explain(name: &str, format: Format) -> Result<Exit, Failure> {
    let json = |lint: &Lint| json!({"name": lint.name, "summary": lint.summary, "example": lint.example, "mended": lint.mended, "page": lint.page()});
    let name = name.to_ascii_lowercase().replace('-', "_");
    let (human, json) = match Lint::named(&name) {
        Some(lint) => (lint.page(), json(lint)),
        None if name == "all" => {
            let lines = LINTS.iter().map(|lint| format!("{:<20} {}\n", lint.name, lint.summary));
            (lines.collect(), LINTS.iter().map(json).collect())
        }
        None => {
            let help = unknown_name_help(&name, LINTS.iter().map(|lint| lint.name));
            return Err(Failure::new(format!("there is no lint called `{name}`; errors have no pages")).with_help(help));
        }
    };
    if format == Format::Json { output::print_json(&json) } else { output::print(&human) }?;
    Ok(Exit::Success)
}
