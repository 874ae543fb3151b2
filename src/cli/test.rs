//! `policyc test`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Exit, Failure, Format, files, output, policy};
use crate::Checked;
use crate::run::source;
use crate::run::test::vary::{self, Variation};
use crate::run::test::{Audit, Suite, TestResult, coverage, mutate};
use crate::run::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    /// Policies, folders of them or shipped names
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Also fail on a rule, an `unless` clause or a signal that no test exercises
    #[arg(long)]
    coverage: bool,
    /// Also drop or flip each clause and threshold, and fail on a change that no test notices
    #[arg(long)]
    mutate: bool,
    /// Also turn, rescale and otherwise change each test's screens, and fail on a verdict that gets weaker
    #[arg(long)]
    vary: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What came of one policy.
struct Report {
    checked: Checked,
    results: Vec<TestResult>,
    coverage: Option<Audit>,
    /// Absent too if a test failed, since it would fail for every mutant.
    mutation: Option<Audit>,
    variation: Option<Variation>,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (mut exit, mut passed, mut failed) = (Exit::Success, 0, 0);
    let (mut policies, mut errors) = (Vec::new(), Vec::new());
    for path in files::find_policies(&args.paths) {
        match path.and_then(|path| Ok((test(&path, &args)?, path))) {
            Ok((report, path)) => {
                failed += report.failures();
                passed += report.results.len() - report.failures();
                exit = exit.max(Exit::success_if(report.is_clean()));
                match args.format {
                    Format::Human => output::print(&report.draw(&path))?,
                    Format::Json => policies.push(report.to_json(&path)),
                }
            }
            Err(failure) => {
                exit = exit.max(failure.report());
                errors.push(failure.to_string());
            }
        }
    }
    let untested =
        if errors.is_empty() { String::new() } else { format!(", {} not tested", count(errors.len(), "file")) };
    args.format.print(
        &format!("{passed} passed, {failed} failed{untested}\n"),
        &json!({"passed": passed, "failed": failed, "policies": policies, "errors": errors}),
    )?;
    if exit == Exit::Success && passed == 0 {
        output::note("error: there are no tests\nhelp: add a `test \"title\" { … }` block to the policy\n");
        return Ok(Exit::Failed);
    }
    Ok(exit)
}

fn test(path: &Path, args: &Args) -> Result<Report, Failure> {
    let checked = policy::compile(path)?;
    let program = checked.program().ok_or_else(|| policy::errors(&checked, checked.diagnostics()))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let read_screen = |file: &str| files::read_screen(&folder.join(file)).map_err(|failure| failure.to_string());
    let suite = Suite::new(&checked, program, &read_screen);
    let rejected = |errors: Vec<_>| policy::errors(&checked, &errors);

    let style = if args.format == Format::Human { output::style() } else { Default::default() };
    let results = suite.run(style).map_err(rejected)?;
    let coverage = args.coverage.then(|| coverage::measure(&suite)).transpose().map_err(rejected)?;
    let mutation = (args.mutate && results.iter().all(|result| result.failure.is_none())).then(|| {
        let mutants = mutate::mutants(&suite);
        let progress = output::progress(mutants.len(), "changes");
        mutate::measure(&suite, &mutants, &|| progress.inc(1))
    });
    let mutation = mutation.transpose().map_err(rejected)?;
    let variation = args.vary.then(|| {
        let progress = output::progress(results.len(), "tests");
        vary::measure(&suite, &|| progress.inc(1))
    });
    let variation = variation.transpose().map_err(rejected)?;
    Ok(Report { checked, results, coverage, mutation, variation })
}

impl Report {
    fn failures(&self) -> usize {
        self.results.iter().filter(|result| result.failure.is_some()).count()
    }

    fn is_clean(&self) -> bool {
        self.failures() == 0
            && self.coverage.iter().chain(&self.mutation).all(|audit| audit.gaps.is_empty())
            && self.variation.iter().all(|variation| variation.weaker.is_empty())
    }

    fn draw(&self, path: &Path) -> String {
        let style = output::style();
        let mark = if self.is_clean() { style.good("ok  ") } else { style.bad("FAIL") };
        let mut out = format!("{mark} {}: {}\n", printable(&path.to_string_lossy()), count(self.results.len(), "test"));
        for (title, failure) in self.results.iter().filter_map(|result| Some((&result.title, result.failure.as_ref()?)))
        {
            let place = source::place(&self.checked, failure.span);
            out += &format!("\n  {} \"{}\"\n", style.bad("✗"), printable(title));
            out += &format!("    {place}: {}\n", style.bold(&printable(&failure.message)));
            out.extend(failure.details.lines().map(|line| format!("      {line}\n")));
        }
        out.extend((self.failures() > 0).then_some("\n"));
        let audits = [
            (&self.coverage, "coverage", "rules, `unless` clauses and signals exercised", ""),
            (&self.mutation, "mutation", "changes noticed", "unnoticed: "),
        ];
        for (audit, name, what, prefix) in audits {
            let Some(Audit { total, gaps }) = audit else { continue };
            out += &format!("  {name}: {} of {total} {what}\n", total - gaps.len());
            out.extend(
                gaps.iter()
                    .map(|gap| format!("    {}: {prefix}{}\n", source::place(&self.checked, gap.span), gap.message)),
            );
        }
        out.extend(self.variation.as_ref().map(|variation| variation.draw(&self.checked, style)));
        out
    }

    fn to_json(&self, path: &Path) -> Value {
        let line = |span| source::line(&self.checked, span);
        let tests = self.results.iter().map(|result| {
            let failure = result.failure.as_ref();
            let failure = failure
                .map(|found| json!({"line": line(found.span), "message": found.message, "details": found.details}));
            json!({"title": result.title, "passed": failure.is_none(), "failure": failure})
        });
        let audit = |audit: &Audit| {
            let gaps = audit.gaps.iter().map(|gap| json!({"line": line(gap.span), "message": gap.message}));
            json!({"total": audit.total, "missed": Value::from_iter(gaps)})
        };
        json!({
            "file": path.to_string_lossy(),
            "tests": Value::from_iter(tests),
            "coverage": self.coverage.as_ref().map(audit),
            "mutation": self.mutation.as_ref().map(audit),
            "variation": self.variation.as_ref().map(|variation| variation.to_json(&self.checked)),
        })
    }
}
