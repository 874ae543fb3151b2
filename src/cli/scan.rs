//! `policyc scan`

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::json;

use super::host::Host;
use super::overwrite::{self, Kind};
use super::report::{self, Page};
use super::{Exit, Failure, Format, files, output, policy};
use crate::BuildOptions;
use crate::run::budget::{Budget, Interruptions};
use crate::run::changes::Changes;
use crate::run::report::{Drawing, Report};
use crate::run::scan::{Scanned, Totals};
use crate::run::text::printable_json;

/// Screens are judged this many at a time and written out at once, so that results come in order and memory stays flat.
const BATCH: usize = 128;

#[derive(clap::Args)]
pub struct Args {
    /// A .policy file, a bundle or a shipped name
    pub policy: PathBuf,
    /// Screen dumps, or folders that are searched for .xml, .uix and .json files
    #[arg(value_name = "SCREEN", required = true)]
    pub screens: Vec<PathBuf>,
    /// List allowed controls too
    #[arg(long)]
    all: bool,
    /// Show only the effects that differ from this older policy's, and fail if one got weaker
    #[arg(long, value_name = "OLD", conflicts_with = "all")]
    pub against: Option<PathBuf>,
    /// Fail if more than this share of the controls get confirm, block or stop, as in 5%
    #[arg(long, value_name = "PERCENT")]
    max_prompts: Option<Budget>,
    /// Also write a page that draws each screen with its verdicts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Draw the page's verdicts over the image beside each dump. Nothing in a picture is masked
    #[arg(long, requires = "html")]
    pub screenshots: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    pub host: Host,
}

/// A screen with all that is to be written about it.
struct Judged {
    scanned: Scanned,
    printed: String,
    drawing: Option<Drawing>,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    // Only a source has clauses to explain, and can be built on.
    let needs_source = args.html.is_some() && policy::is_source(&args.policy);
    let checked = needs_source.then(|| policy::compile(&args.policy)).transpose()?;
    let bundle = match &checked {
        Some(checked) => policy::build(checked, &BuildOptions::default()).inspect(policy::warn_if_empty)?,
        None => policy::load(&args.policy)?,
    };
    let old = args.against.as_deref().map(policy::load).transpose()?.map(|old| (args.host.known_to(&old), old));
    // A wrong --set is reported once, not for every screen.
    args.host.guard(&bundle)?;
    old.iter().try_for_each(|(host, old)| host.guard(old).map(drop))?;

    let paths = files::find_screens(&args.screens);
    if let Some(page) = &args.html {
        overwrite::check(page, Kind::Page, paths.iter().flatten().chain([&args.policy]).chain(&args.against))?;
    }
    let moment = args.host.now();
    let report = args.html.as_ref().map(|_| Report::new(report::setup(&args, &bundle, checked.as_ref(), moment)));
    let page = args.html.as_deref().zip(report.as_ref()).map(|(path, report)| Page::begin(path, report, &args));
    let judge = |path: PathBuf| -> Result<Option<Judged>, Failure> {
        let Some(screen) = files::read_found_screen(&path, &args.screens)? else { return Ok(None) };
        let mut scanned = Scanned::new(path.display().to_string(), screen, args.host.guard(&bundle)?, moment.unix_ms);
        if let Some((host, old)) = &old {
            scanned.changes = Some(Changes::between(&scanned, host.guard(old)?, moment.unix_ms));
        }
        let printed = match args.format {
            _ if scanned.is_unchanged() => return Ok(Some(Judged { scanned, printed: String::new(), drawing: None })),
            Format::Human => scanned.draw(args.all, output::style()),
            Format::Json => printable_json(&scanned.to_json().to_string()).into_owned(),
        };
        Ok(Some(Judged { drawing: report.as_ref().map(|report| report.draw(&scanned)), scanned, printed }))
    };

    let mut paths = paths.into_iter();
    let progress = output::progress(paths.len(), "screens");
    let mut results = Results { page: page.transpose()?, ..Results::default() };
    while paths.len() > 0 {
        let batch = Vec::from_iter(paths.by_ref().take(BATCH)).into_par_iter();
        let batch: Vec<_> = batch.map(|path| path.and_then(judge)).inspect(|_| progress.inc(1)).collect();
        progress.suspend(|| batch.into_iter().try_for_each(|judged| results.add(judged, args.format)))?;
    }
    drop(progress);
    results.finish(&args)
}

/// JSON is printed a screen at a time too. This comes before the first.
const JSON_OPENING: &str = r#"{"screens":["#;

#[derive(Default)]
struct Results<'a> {
    totals: Totals,
    interruptions: Interruptions,
    page: Option<Page<'a>>,
    has_printed: bool,
    errors: Vec<String>,
}

impl Results<'_> {
    fn add(&mut self, judged: Result<Option<Judged>, Failure>, format: Format) -> Result<(), Failure> {
        let Judged { scanned, printed, drawing } = match judged {
            Ok(Some(judged)) => judged,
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
        if let (Some(page), Some(drawing)) = (&mut self.page, drawing) {
            page.add(&scanned.file, drawing)?;
        }
        if format == Format::Json && !printed.is_empty() {
            output::print(if std::mem::replace(&mut self.has_printed, true) { "," } else { JSON_OPENING })?;
        }
        output::print(&printed)
    }

    fn finish(self, args: &Args) -> Result<Exit, Failure> {
        let Self { totals, interruptions, page, has_printed, errors } = self;
        if totals.screens == 0 && errors.is_empty() {
            return Err(files::no_screens());
        }
        let mut human = totals.draw();
        human.extend(args.max_prompts.map(|budget| interruptions.describe(budget, "control")));
        human.extend(page.map(|page| page.finish(totals.screens, &errors)).transpose()?);
        let budget = json!(args.max_prompts.map(|budget| interruptions.json(budget)));
        let opening = if has_printed { "" } else { JSON_OPENING };
        let json =
            format!(r#"{opening}],"totals":{},"budget":{budget},"errors":{}}}"#, totals.to_json(), json!(errors));
        output::print(&if args.format == Format::Json { format!("{}\n", printable_json(&json)) } else { human })?;

        let within_budget = args.max_prompts.is_none_or(|budget| interruptions.is_within(budget));
        let none_weaker = totals.drift.is_none_or(|drift| drift.weaker == 0);
        Ok(if errors.is_empty() { Exit::success_if(within_budget && none_weaker) } else { Exit::Trouble })
    }
}
