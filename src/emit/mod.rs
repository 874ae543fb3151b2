//! Checked program to bundle. The same program gives the same bytes on every machine.

mod container;
mod fold;
mod format;
mod graph;
mod index;
mod lower;
mod needs;
mod pattern;
mod pools;
mod quotes;
mod records;
mod risk;
mod schedule;
mod sets;
mod shared;
#[cfg(feature = "cli")]
mod signature;
mod upgrades;

use std::sync::OnceLock;

use policy_runtime::layout::{Code, Meta, Section, locale_fit};
pub use shared::Shared;
#[cfg(feature = "cli")]
pub use signature::sign;
use zerocopy::IntoBytes;

use crate::check::Checked;
use crate::check::program::{LocaleId, Program};
use crate::currencies;
use crate::diagnostic::{Diagnostic, FileId, Severity, SourceFile, Span};

/// What goes into a bundle beside the policy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The locales whose packs to keep; absent for all.
    pub locales: Option<Vec<String>>,
    /// The publisher's number for this release.
    pub serial: u64,
    /// Unix time in milliseconds.
    pub expires: Option<i64>,
    /// The bundle format to write; absent for the oldest that holds the policy, which the most runtimes can load.
    pub format_version: Option<u16>,
}

impl BuildOptions {
    /// A warning for each of `locales` that fits no pack, such as a misspelt one.
    #[doc(hidden)]
    pub fn locale_warnings(&self, program: &Program) -> Vec<Diagnostic> {
        let known = || program.locales.iter().map(String::as_str).chain(["en"]);
        let warning = |wanted: &String| {
            let message =
                format!("there is no locale pack for `{wanted}`, so the bundle has no words of that language");
            let choices = Vec::from_iter(known().map(|pack| format!("`{pack}`"))).join(", ");
            Diagnostic::warning("unknown_locale", Span::default(), message, format!("choose from {choices}"))
        };
        self.locales.iter().flatten().filter(|wanted| !known().any(|pack| fits(pack, wanted))).map(warning).collect()
    }
}

/// `zh` asks for both Chinese packs, and `pt-BR` for `pt`.
fn fits(pack: &str, wanted: &str) -> bool {
    locale_fit(pack, wanted) > 0 || pack.split('-').next().is_some_and(|language| language.eq_ignore_ascii_case(wanted))
}

type IsShipped<'a> = &'a dyn Fn(FileId) -> bool;

impl BuildOptions {
    fn wants(&self, pack: &str) -> bool {
        self.locales.as_ref().is_none_or(|all| all.iter().any(|wanted| fits(pack, wanted)))
    }
}

/// The packs that a bundle keeps, in its own order.
struct Locales(Vec<LocaleId>);

impl Locales {
    fn choose(program: &Program, options: &BuildOptions) -> Result<Self, Box<Diagnostic>> {
        let kept: Vec<_> =
            (0..program.locales.len()).filter(|locale| options.wants(&program.locales[*locale])).collect();
        if kept.len() > 255 {
            return Err(too_many(Span::default(), "255 locale packs"));
        }
        Ok(Self(kept))
    }

    fn position(&self, locale: LocaleId) -> Option<usize> {
        self.0.binary_search(&locale).ok()
    }
}

fn too_many(span: Span, limit: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(
        "limit",
        span,
        format!("the policy is past the limit of {limit}"),
        "merge some, or split the policy",
    ))
}

impl Checked {
    /// Compiles a bundle, or gives the errors that stand in its way.
    pub fn build(&self, options: &BuildOptions) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let errors = self.diagnostics().iter().filter(|found| found.severity == Severity::Error);
        let program = self.program().ok_or_else(|| errors.cloned().collect::<Vec<_>>())?;
        let is_shipped = |file| self.files.get(file).is_some_and(|file: &SourceFile| file.shipped);
        assemble(program, options, &is_shipped, None).map_err(|error| vec![*error])
    }
}

#[cfg(feature = "cli")]
pub fn emit(program: &Program, shared: Option<&Shared>) -> Result<Vec<u8>, Vec<Diagnostic>> {
    assemble(program, &BuildOptions::default(), &|_| false, shared).map_err(|error| vec![*error])
}

/// For each rule, whether it needs a screen to run.
pub fn rules_read_screen(program: &Program) -> Vec<bool> {
    let mut lowering = lower::Lowering::new(program);
    let reads_screen = |id| {
        let ops = records::RuleOps::lower(&mut lowering, id, &Locales(Vec::new()));
        ops.is_ok_and(|ops| ops.reads_screen(program, &lowering.graph))
    };
    (0..program.rules.len()).map(reads_screen).collect()
}

fn assemble(
    program: &Program,
    options: &BuildOptions,
    is_shipped: IsShipped<'_>,
    shared: Option<&Shared>,
) -> Result<Vec<u8>, Box<Diagnostic>> {
    let locales = Locales::choose(program, options)?;
    let mut lowering = lower::Lowering::new(program);
    let roots = records::Roots::lower(&mut lowering, &locales)?;
    let mut pools = pools::Pools::default();
    let schedule = schedule::Schedule::new(&lowering.graph, &roots, program);
    let own_sets = sets::Sets::gather(program, &schedule, false)?;
    // A few entries are indexed sooner than every set is listed.
    let shared_index = shared.filter(|_| (own_sets.entry_count().min(u16::MAX.into())) > program.sets.len());
    let sets = if shared_index.is_some() { sets::Sets::gather(program, &schedule, true)? } else { own_sets };
    let patterns = pattern::Patterns::gather(program, &schedule);

    let apps = needs::apps(program, &lowering.graph, &roots);
    let [capture, capture_matches, action_matches] = schedule.capture_lists().map(|ops| pools.list(ops));
    let meta = Meta {
        name: pools.text(program.name.as_deref().unwrap_or_default()),
        fallback: program.fallback as u8,
        limited_to_apps: apps.is_some().into(),
        attributes: needs::attributes(program, &schedule).into(),
        apps: pools.texts(apps.iter().flatten()),
        locales: pools.texts(locales.0.iter().map(|locale| &program.locales[*locale])),
        subjects: sets.subjects(&locales).map(Into::into),
        capture,
        capture_matches,
        action_matches,
    };
    let mut code = schedule.code(&sets, &patterns, &mut pools);
    let upgrades = upgrades::extract(&mut code, program, is_shipped);
    let mut sections = vec![
        (Section::Meta, meta.as_bytes().to_vec()),
        (Section::Code, code.as_bytes().to_vec()),
        (Section::Plans, schedule.plans(&mut pools).as_bytes().to_vec()),
        (Section::Sets, sets.records(&mut pools).as_bytes().to_vec()),
    ];
    sections.extend(roots.sections(program, &schedule, &mut pools));
    upgrades::pass_sites_as_texts(&mut sections, program, is_shipped);
    sections.extend((!upgrades.is_empty()).then(|| (Section::Upgrades, upgrades.as_bytes().to_vec())));
    sections.extend(roots.later_sections(program, &schedule, &patterns, &mut pools));
    if needs::money(program, &schedule) {
        let reads_sums = schedule.nodes().any(|node| node.code == Code::Sums);
        sections.push((Section::Currencies, currencies::section(|pack| options.wants(pack), reads_sums)));
    }

    // The tables that follow fit any format, and take less room in a newer one.
    let format = format::choose(&sections, options.format_version)?;
    let own_indexes = OnceLock::new();
    let indexes = shared_index.map_or(&own_indexes, |shared| &shared.indexes).get_or_init(|| sets.indexes(&locales));
    let indexes = indexes.as_ref().map_err(Clone::clone)?;
    let folded = match &indexes.alphabet {
        _ if shared.is_some() || needs::whole_fold_table(program, &schedule) => fold::Need::Everything,
        Some(alphabet) => fold::Need::Keywords(alphabet),
        None if patterns.is_empty() => fold::Need::Nothing,
        None => fold::Need::Patterns,
    };
    sections.push(fold::section(folded, format));
    sections.extend(patterns.sections(
        shared.is_none() && format >= Section::Rows.since().format,
        shared,
        &mut pools,
    )?);
    sections.extend(indexes.sections.clone());
    sections.extend(pools.sections());
    sections.sort_by_key(|(section, _)| *section);
    Ok(container::assemble(&sections, format, options))
}
