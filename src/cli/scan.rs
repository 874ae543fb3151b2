//! `policyc scan`

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::host::Host;
use super::overwrite::{self, Kind};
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
    /// Fail if more than this share of the controls get confirm, block or stop, as in 5%
    #[arg(long, value_name = "PERCENT")]
    max_prompts: Option<Budget>,
    /// Also write a page that draws each screen with its verdicts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
    let judge = |path: PathBuf| -> Result<Option<Scanned>, Failure> {
        let Some(screen) = files::read_found_screen(&path, &args.screens)? else { return Ok(None) };
        Ok(Some(Scanned::new(path.display().to_string(), screen, args.host.guard(&bundle)?, now)))
    };

    let paths = files::find_screens(&args.screens);
    if let Some(page) = &args.html {
        overwrite::check(page, Kind::Page, paths.iter().flatten().chain([&args.policy]))?;
    }
    let mut paths = paths.into_iter();
    let progress = output::progress(paths.len(), "screens");
    let mut results = Results::default();
    while paths.len() > 0 {
        let batch = Vec::from_iter(paths.by_ref().take(BATCH)).into_par_iter();
        let batch: Vec<_> = batch.map(|path| path.and_then(judge)).inspect(|_| progress.inc(1)).collect();
        progress.suspend(|| batch.into_iter().try_for_each(|scanned| results.add(scanned, &args)))?;
    }
    drop(progress);
    results.finish(&args)
}

#[derive(Default)]
struct Results {
    totals: Totals,
    interruptions: Interruptions,
    report: Report,
    json: Vec<Value>,
    errors: Vec<String>,
}

impl Results {
    fn add(&mut self, scanned: Result<Option<Scanned>, Failure>, args: &Args) -> Result<(), Failure> {
        let scanned = match scanned {
            Ok(Some(scanned)) => scanned,
            Ok(None) => {
                self.totals.other_files += 1;
                return Ok(());
            }
            Err(failure) => {
                failure.report();
                self.errors.push(failure.to_string());
                return Ok(());
            }
        };
        self.totals.add(&scanned);
        scanned.scan.controls.iter().for_each(|control| self.interruptions.add(&control.verdict));
        if args.html.is_some() {
            self.report.add(&scanned);
        }
        match args.format {
            Format::Human => output::print(&scanned.draw(args.all, output::style()))?,
            Format::Json => self.json.push(scanned.to_json()),
        }
        Ok(())
    }

    fn finish(self, args: &Args) -> Result<Exit, Failure> {
        let Self { totals, interruptions, report, json, errors } = self;
        if totals.screens == 0 && errors.is_empty() {
            return Err(files::no_screens());
        }
        let mut human = totals.draw();
        human.extend(args.max_prompts.map(|budget| interruptions.describe(budget, "control")));
        if let Some(path) = &args.html {
            files::write(path, report.finish(&args.policy.to_string_lossy(), &errors).as_bytes())?;
            human += &format!("wrote {}\n", path.display());
        }
        let budget = args.max_prompts.map(|budget| interruptions.json(budget));
        let mut json = Value::from_iter([("screens", json)]);
        (json["totals"], json["budget"], json["errors"]) = (totals.to_json(), json!(budget), json!(errors));
        args.format.print(&human, &json)?;

        let within_budget = args.max_prompts.is_none_or(|budget| interruptions.is_within(budget));
        Ok(if errors.is_empty() { Exit::success_if(within_budget) } else { Exit::Trouble })
    }
}
