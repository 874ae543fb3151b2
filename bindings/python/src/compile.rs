//! Checking, building and formatting policies.

use std::borrow::Cow;
use std::collections::BTreeMap;

use policyc::{BuildOptions, Checked, Diagnostic, FileSystem, Severity};
use pyo3::prelude::*;

/// Severity, code, message, help, file, line, column and the whole as the command prints it.
type Row = (&'static str, &'static str, String, String, String, usize, usize, String);

/// The texts of a policy and its imports by path, or `None` to read them from disk.
type Texts = Option<BTreeMap<String, String>>;

fn check(root: &str, texts: &Texts) -> Checked {
    match texts {
        Some(texts) => policyc::check(root, texts),
        None => policyc::check(root, &FileSystem),
    }
}

fn rows(checked: &Checked, diagnostics: &[Diagnostic]) -> Vec<Row> {
    let row = |diagnostic: &Diagnostic| {
        let file = checked.files().get(diagnostic.span.file);
        let before = file.and_then(|file| file.text.get(..diagnostic.span.start)).unwrap_or_default();
        (
            if diagnostic.severity == Severity::Warning { "warning" } else { "error" },
            diagnostic.code,
            diagnostic.message.clone(),
            diagnostic.help.clone(),
            file.map(|file| file.name.clone()).unwrap_or_default(),
            before.matches('\n').count() + 1,
            before.chars().rev().take_while(|character| *character != '\n').count() + 1,
            checked.render(diagnostic, false),
        )
    };
    diagnostics.iter().map(row).collect()
}

/// Errors and lints.
#[pyfunction]
pub fn diagnose(py: Python<'_>, root: &str, texts: Texts) -> Vec<Row> {
    py.detach(|| {
        let mut checked = check(root, &texts);
        checked.lint();
        rows(&checked, checked.diagnostics())
    })
}

/// A bundle and the warnings about its options, or else the errors.
#[pyfunction]
pub fn build(
    py: Python<'_>,
    root: &str,
    texts: Texts,
    locales: Option<Vec<String>>,
    serial: u64,
    expires: Option<i64>,
) -> (Option<Cow<'static, [u8]>>, Vec<Row>) {
    let mut options = BuildOptions::default();
    (options.locales, options.serial, options.expires) = (locales, serial, expires);
    if let Some(bytes) = policyc::precompiled(root, &options) {
        return (Some(bytes.into()), Vec::new());
    }
    py.detach(|| {
        let checked = check(root, &texts);
        match checked.build(&options) {
            Ok(bytes) => {
                let warnings = checked.program().map(|program| options.locale_warnings(program));
                (Some(bytes.into()), rows(&checked, &warnings.unwrap_or_default()))
            }
            Err(errors) => (None, rows(&checked, &errors)),
        }
    })
}

/// `None` if the text does not parse.
#[pyfunction]
pub fn format(text: &str) -> Option<String> {
    policyc::format(text).ok()
}
