//! `policyc diff`

use std::path::PathBuf;

use policy_runtime::Bundle;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::host::Host;
use super::{Exit, Failure, Format, files, output, policy};
use crate::BuildOptions;
use crate::diff::screens::Shift;
use crate::diff::{Diff, Status};
use crate::run::changes::Changes;
use crate::run::scan::Scanned;
use crate::run::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// The policy as it was: a .policy file or a shipped name
    old: PathBuf,
    /// The policy as it is to be
    new: PathBuf,
    /// Also list the controls whose effect changes on these screen dumps, or on those in this folder
    #[arg(long, value_name = "DIR")]
    screens: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    host: Host,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (old, new) = (policy::compile(&args.old)?, policy::compile(&args.new)?);
    let diff = Diff::between(&old, &new).ok_or_else(|| Failure::new("a policy with errors cannot be compared"))?;
    let (mut human, mut json) = (diff.draw(output::style()), diff.to_json());
    let mut exit = Exit::success_if(diff.status() == Status::NotLooser);

    if !args.screens.is_empty() {
        let options = BuildOptions::default();
        let bundles = [policy::build(&old, &options)?, policy::build(&new, &options)?];
        let (mut screens, mut shifts, mut errors) = (0, Vec::new(), Vec::new());
        for result in scan_with_both(&args, &bundles)? {
            match result {
                Ok(found) => {
                    screens += 1;
                    shifts.extend(found);
                }
                Err(failure) => {
                    exit = failure.report();
                    errors.push(failure.to_string());
                }
            }
        }
        let weaker = shifts.iter().filter(|shift| shift.is_looser()).count();
        human.extend(shifts.iter().map(|shift| shift.draw(output::style())));
        human += &format!(
            "{}: {} weaker, {} stronger\n",
            count(screens, "screen"),
            count(weaker, "verdict"),
            shifts.len() - weaker
        );
        json["screens"] =
            json!({"read": screens, "changes": Value::from_iter(shifts.iter().map(Shift::to_json)), "errors": errors});
    }
    args.format.print(&(human + &diff.draw_summary()), &json)?;
    Ok(exit)
}

/// What changes on each screen, in order of name.
fn scan_with_both(args: &Args, [old, new]: &[Bundle; 2]) -> Result<Vec<Result<Vec<Shift>, Failure>>, Failure> {
    // A wrong --set is reported once, not for every screen.
    args.host.guard(old)?;
    args.host.guard(new)?;
    let now = args.host.now().unix_ms;
    let compare = |path: PathBuf| {
        let Some(screen) = files::read_found_screen(&path, &args.screens)? else { return Ok(None) };
        let mut scanned = Scanned::new(path.display().to_string(), screen, args.host.guard(new)?, now);
        scanned.changes = Some(Changes::between(&scanned, args.host.guard(old)?, now));
        Ok(Some(Shift::all(&scanned)))
    };
    let paths = files::find_screens(&args.screens);
    let progress = output::progress(paths.len(), "screens");
    let compared = paths.into_par_iter().map(|path| path.and_then(compare)).inspect(|_| progress.inc(1));
    let compared: Vec<_> = compared.filter_map(Result::transpose).collect();
    if compared.is_empty() { Err(files::no_screens()) } else { Ok(compared) }
}
