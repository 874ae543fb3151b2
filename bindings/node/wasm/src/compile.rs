//! Checking and building policies.

use std::collections::BTreeMap;

use policyc::{BuildOptions, Checked, Diagnostic, Severity, Sources};
use serde::Deserialize;
use serde_json::{Value, json};

/// The texts of a policy and its imports by path, or `None` to have the host read them.
type Texts = Option<BTreeMap<String, String>>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answers with errors and lints.
    Check { root: String, texts: Texts },
    /// Answers with a bundle and the warnings about its options, or else with the errors and no bytes.
    Build { root: String, texts: Texts, locales: Option<Vec<String>>, serial: u64, expires: Option<i64> },
}

pub fn answer(request: Request, output: &mut Vec<u8>) -> Value {
    match request {
        Request::Check { root, texts } => {
            let mut checked = check(&root, texts);
            checked.lint();
            describe(&checked, checked.diagnostics())
        }
        Request::Build { root, texts, locales, serial, expires } => {
            let mut options = BuildOptions::default();
            (options.locales, options.serial, options.expires) = (locales, serial, expires);
            let checked = check(&root, texts);
            match checked.build(&options) {
                Ok(bytes) => {
                    *output = bytes;
                    let warnings = checked.program().map(|program| options.locale_warnings(program));
                    describe(&checked, &warnings.unwrap_or_default())
                }
                Err(errors) => describe(&checked, &errors),
            }
        }
    }
}

fn check(root: &str, texts: Texts) -> Checked {
    match texts {
        Some(texts) => policyc::check(root, &texts),
        None => policyc::check(root, &HostFiles),
    }
}

fn describe(checked: &Checked, diagnostics: &[Diagnostic]) -> Value {
    let described = diagnostics.iter().map(|diagnostic| {
        let file = checked.files().get(diagnostic.span.file);
        let before = file.and_then(|file| file.text.get(..diagnostic.span.start)).unwrap_or_default();
        json!({
            "severity": if diagnostic.severity == Severity::Warning { "warning" } else { "error" },
            "code": diagnostic.code,
            "message": diagnostic.message,
            "help": diagnostic.help,
            "file": file.map_or("", |file| &file.name),
            "line": before.matches('\n').count() + 1,
            "column": before.chars().rev().take_while(|character| *character != '\n').count() + 1,
            "rendered": checked.render(diagnostic, false),
        })
    });
    described.collect()
}

#[expect(unsafe_code, reason = "an import has to be declared")]
#[link(wasm_import_module = "files")]
unsafe extern "C" {
    /// Reads a file or lists a folder, and gives the length of the result. Its first byte is [`FOUND`], [`ABSENT`] or
    /// neither, and the rest is the content, the names with a `/` after each, or why that failed.
    safe fn look_up(is_folder: bool, path: *const u8, path_length: usize) -> usize;
    /// Copies that result.
    fn take(into: *mut u8);
}

const FOUND: u8 = 0;
const ABSENT: u8 = 1;

struct HostFiles;

impl HostFiles {
    fn fetch(is_folder: bool, path: &str) -> Result<Option<Vec<u8>>, String> {
        let mut result = vec![0; look_up(is_folder, path.as_ptr(), path.len())];
        #[expect(unsafe_code, reason = "the host writes as many bytes as it has just announced")]
        unsafe {
            take(result.as_mut_ptr());
        }
        match result.remove(0) {
            FOUND => Ok(Some(result)),
            ABSENT => Ok(None),
            _ => Err(String::from_utf8_lossy(&result).into_owned()),
        }
    }
}

impl Sources for HostFiles {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Self::fetch(false, path)?.as_deref().map(policyc::source_text).transpose()
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let names = Self::fetch(true, folder)?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&names).split_terminator('/').map(str::to_owned).collect())
    }
}
