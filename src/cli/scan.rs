//! `policyc scan`

use std::path::PathBuf;

use policy_runtime::Event;
use rayon::prelude::*;
use serde_json::json;

use super::host::Host;
use super::{Exit, Failure, Format, files, output, policy};
use crate::run::budget::{Budget, Interruptions};
use crate::run::report::Report;
use crate::run::scan::{Scanned, Totals};

/// Screens are judged this many at a time, so that results come in order and memory stays flat.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// A .policy file, a bundle or a shipped name
    policy: PathBuf,
    /// Screen dumps, or folders that are searched for .xml, .uix and .json files
    #[arg(value_name = "SCREEN", required = true)]
    screens: Vec<PathBuf>,
    /// List allowed controls too
    #[arg(long)]
    all: bool,
    /// Also write a page that draws each screen with its verdicts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Fail if more than this share of the controls get confirm, block or stop, as in 5%
    #[arg(long, value_name = "PERCENT")]
    max_prompts: Option<Budget>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    host: Host,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let bundle = policy::load(&args.policy)?;
    // A wrong --set is reported once, not for every screen.
    args.host.guard(&bundle)?;
    let now = args.host.now().unix_ms;
    let judge = |path: PathBuf| -> Result<Scanned, Failure> {
        Ok(Scanned::new(path.display().to_string(), files::read_screen(&path)?, args.host.guard(&bundle)?, now))
    };

    let mut paths = files::find_screens(&args.screens).into_iter();
    let progress = output::progress(paths.len(), "screens");
    let (mut totals, mut listed, mut errors) = (Totals::default(), Vec::new(), Vec::new());
    let mut report = args.html.as_ref().map(|_| Report::default());
    // A policy without rules on taps, such as a screen-time blocker, is measured by its screens.
    let judges_taps = bundle.rules().any(|rule| rule.events.contains(&Event::Tap));
    let mut interruptions = Interruptions::default();
    while paths.len() > 0 {
        let batch: Vec<_> = paths.by_ref().take(BATCH).collect();
        let batch: Vec<_> =
            batch.into_par_iter().map(|path| path.and_then(judge)).inspect(|_| progress.inc(1)).collect();
        let mut drawn = String::new();
        for scanned in batch {
            match scanned {
                Ok(scanned) => {
                    totals.add(&scanned);
                    match judges_taps {
                        true => scanned.scan.controls.iter().for_each(|control| interruptions.add(&control.verdict)),
                        false => interruptions.add(&scanned.verdict),
                    }
                    report.iter_mut().for_each(|report| report.add(&scanned));
                    match args.format {
                        Format::Human => drawn += &scanned.draw(args.all, output::style()),
                        Format::Json => listed.push(scanned.to_json()),
                    }
                }
                Err(failure) => {
                    progress.suspend(|| failure.report());
                    errors.push(failure.to_string());
                }
            }
        }
        progress.suspend(|| output::print(&drawn))?;
    }
    drop(progress);
    if let (Some(path), Some(report)) = (&args.html, report) {
        files::write(path, report.finish(&args.policy.to_string_lossy(), &errors).as_bytes())?;
    }

    let (mut human, mut json) =
        (totals.draw(), json!({"screens": listed, "totals": totals.to_json(), "errors": errors}));
    if let Some(budget) = args.max_prompts {
        human += &interruptions.describe(budget, if judges_taps { "control" } else { "screen" });
        json["budget"] = interruptions.json(budget);
    }
    args.format.print(&human, &json)?;
    let is_within_budget = args.max_prompts.is_none_or(|budget| interruptions.is_within(budget));
    Ok(if errors.is_empty() { Exit::success_if(is_within_budget) } else { Exit::Trouble })
}
