//! `policyc replay`

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use policy_runtime::Verdict;
use serde_json::json;

use super::host::Host;
use super::{Exit, Failure, Format, droidbot_run, files, output, policy};
use crate::run::budget::Budget;
use crate::run::explain;
use crate::run::replay::{Replay, Step, TraceEvent, TraceReader};
use crate::run::secrets::excerpt;
use crate::run::text::printable;

#[derive(clap::Args)]
#[command(mut_arg("now", |now| now.help("The time until the trace gives one [default: 0]")))]
pub struct Args {
    /// A .policy file, a .bundle file or a shipped name
    policy: PathBuf,
    /// A file of one JSON event a line, a DroidBot output folder, or - to answer standard input line by line
    trace: PathBuf,
    /// Fail if more than this share of the actions get confirm, block or stop, as in 5%
    #[arg(long, value_name = "PERCENT")]
    max_prompts: Option<Budget>,
    /// How to print the verdicts, and the summary on standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    host: Host,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let guard = args.host.guard(&policy::load(&args.policy)?)?;
    let mut replay = Replay::new(guard, args.host.now.map_or(0, |now| now.unix_ms));
    let unreadable = |cause: &dyn std::fmt::Display| Failure::unreadable(&args.trace, cause);
    let events: Box<dyn Iterator<Item = Result<(usize, TraceEvent), Failure>>> = if args.trace.is_dir() {
        Box::new(droidbot_run::events(&args.trace)?)
    } else {
        let input = open(&args.trace).map_err(|error| unreadable(&error))?;
        Box::new(TraceReader::new(input).map(|event| event.map_err(|error| unreadable(&error))))
    };
    let folder = args.trace.parent().unwrap_or(Path::new(""));
    for event in events {
        let (line, event) = event?;
        // Joined to `.`, a file called `-` is not taken for standard input.
        let read_file = |name: &str| {
            files::read(&folder.join(if name == "-" { "./-" } else { name })).map_err(|failure| failure.to_string())
        };
        let verdict =
            replay.step(&event, read_file).map_err(|error| unreadable(&format_args!("line {line}: {error}")))?;
        match args.format {
            Format::Json => output::print_json(&crate::json::verdict(&verdict))?,
            Format::Human => output::print(&describe(line, &event.step, &verdict, &replay))?,
        }
    }
    Ok(summarize(&replay, &args))
}

fn open(trace: &Path) -> io::Result<Box<dyn BufRead>> {
    Ok(if trace == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(trace)?))
    })
}

/// One line, without what was typed or the argument.
fn describe(line: usize, step: &Step, verdict: &Verdict, replay: &Replay) -> String {
    let guard = replay.guard();
    let what = match step {
        Step::Set { .. } => return format!("{line:>4}  set\n"),
        Step::Task(_) => return format!("{line:>4}  task\n"),
        Step::Away => return format!("{line:>4}  away\n"),
        Step::Reset => return format!("{line:>4}  reset\n"),
        Step::Screen(_) | Step::ScreenFile(..) => {
            format!("screen {}", guard.screen().map_or("", |screen| screen.app()))
        }
        Step::Action(action, _) => {
            let kind = action.event().map_or("unknown action", |event| event.name());
            let label = verdict.target().map(|target| excerpt(target.label, guard)).filter(|label| !label.is_empty());
            label.map_or_else(|| kind.to_owned(), |label| format!("{kind} “{label}”"))
        }
    };
    let cause = verdict.fallback().map(|cause| format!(" ({cause})")).unwrap_or_default();
    format!(
        "{line:>4}  {} => {}{cause}\n",
        printable(what.trim_end()),
        explain::headline(verdict, guard, output::style())
    )
}

fn summarize(replay: &Replay, args: &Args) -> Exit {
    let summary = replay.summary();
    let (interruptions, noun) = summary.interruptions();
    output::note(&match args.format {
        Format::Human => {
            summary.describe()
                + &args.max_prompts.map(|budget| interruptions.describe(budget, noun)).unwrap_or_default()
        }
        Format::Json => {
            let mut json = summary.json();
            json["budget"] = json!(args.max_prompts.map(|budget| interruptions.json(budget)));
            format!("{json}\n")
        }
    });
    Exit::success_if(args.max_prompts.is_none_or(|budget| interruptions.is_within(budget)))
}
