//! Turning a POLICY argument into a checked program or a bundle.

use std::path::Path;

use policy_runtime::{Bundle, LoadError};

use super::{Failure, files, output};
use crate::{BuildOptions, Checked, Diagnostic, FileSystem, Severity, Sources, shipped};

/// Whether it names a `.policy` file or a shipped policy, rather than a bundle.
pub fn is_source(policy: &Path) -> bool {
    shipped_name(policy).is_some() || files::has_extension(policy, &["policy"])
}

/// Loads a `.policy` file, a bundle or a shipped name.
pub fn load(policy: &Path) -> Result<Bundle, Failure> {
    bundle_of(policy).inspect(warn_if_empty)
}

pub fn warn_if_empty(bundle: &Bundle) {
    if bundle.rules().next().is_none() {
        let help = "name the policy that has the rules, not a library that it imports";
        output::warn("the policy has no rule, so it allows everything that it can see", help);
    }
}

fn bundle_of(policy: &Path) -> Result<Bundle, Failure> {
    if let Some(bytes) = policy.to_str().and_then(|name| crate::precompiled(name, &BuildOptions::default())) {
        return loaded(bytes);
    } else if is_source(policy) {
        return build(&compile(policy)?, &BuildOptions::default());
    }
    Bundle::load(files::read(policy).map_err(|failure| suggest_shipped(failure, policy))?).map_err(
        |error| match error {
            LoadError::NotABundle => {
                Failure::new(format!("`{}` is neither a bundle nor a .policy file", policy.display())).with_help(
                    "the policy comes first: a .policy file, a bundle or a shipped name such as std.assistant",
                )
            }
            _ => Failure::unreadable(policy, error),
        },
    )
}

/// Checks a source. Errors in it are in the result; only one that cannot be read is a failure.
pub fn check(policy: &Path) -> Result<Checked, Failure> {
    Ok(crate::check(source_name(policy)?.0, &FileSystem))
}

/// The name of a source that exists, and whether it is a shipped one.
pub fn source_name(policy: &Path) -> Result<(&str, bool), Failure> {
    let name = policy.to_str().ok_or_else(|| Failure::unreadable(policy, "its name is not valid Unicode"))?;
    if let Some(stem) = shipped_name(policy) {
        if shipped::POLICIES.iter().all(|(shipped, _)| *shipped != stem) {
            let names: Vec<String> = shipped::POLICIES.iter().map(|(stem, _)| format!("std.{stem}")).collect();
            let help = format!("the shipped policies are {}", names.join(", "));
            return Err(Failure::new(format!("no shipped policy is called `{name}`")).with_help(help));
        }
    } else if files::has_extension(policy, &["bundle"]) {
        return Err(Failure::new(format!("`{name}` is a bundle, and this needs a source"))
            .with_help("name the .policy file that it was built from"));
    } else if FileSystem.read(name).map_err(|cause| Failure::unreadable(policy, cause))?.is_none() {
        return Err(suggest_shipped(Failure::unreadable(policy, "there is no such file"), policy));
    }
    Ok((name, shipped_name(policy).is_some()))
}

/// Checks a source that must have no errors.
pub fn compile(policy: &Path) -> Result<Checked, Failure> {
    let checked = check(policy)?;
    if checked.has_errors() { Err(errors(&checked, checked.diagnostics())) } else { Ok(checked) }
}

pub fn build(checked: &Checked, options: &BuildOptions) -> Result<Bundle, Failure> {
    loaded(&checked.build(options).map_err(|diagnostics| errors(checked, &diagnostics))?)
}

fn loaded(bytes: &[u8]) -> Result<Bundle, Failure> {
    Bundle::load(bytes).map_err(|error| Failure::new(format!("the compiled bundle does not load: {error}")))
}

/// Draws the errors among `diagnostics`.
pub fn errors(checked: &Checked, diagnostics: &[Diagnostic]) -> Failure {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    Failure::Diagnostics(errors.map(|error| checked.render(error, output::stderr_style().color)).collect())
}

fn shipped_name(policy: &Path) -> Option<&str> {
    let stem = policy.to_str()?.strip_prefix("std.")?;
    (!stem.contains(['.', '/', '\\']) && stem != "policy" && stem != "bundle").then_some(stem)
}

fn suggest_shipped(failure: Failure, policy: &Path) -> Failure {
    match shipped::POLICIES.iter().find(|(stem, _)| policy.file_stem().is_some_and(|own| own == *stem)) {
        Some((stem, _)) => failure.with_help(format!("did you mean the shipped `std.{stem}`?")),
        None => failure,
    }
}
