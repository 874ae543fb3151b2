//! Keeps an output from replacing a file that the user surely wants to keep.

use std::path::Path;

use policy_runtime::layout::MAGIC;

use super::{Failure, files, keys};

/// The kinds of file that the command reads or writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bundle,
    Page,
    Key,
    Policy,
    Pack,
    Screen,
    Data,
}

const PAGE_OPENING: &str = "<!doctype html>";

const EXTENSIONS: &[(Kind, &[&str])] = &[
    (Kind::Bundle, &["bundle"]),
    (Kind::Key, &["key", "pub"]),
    (Kind::Policy, &["policy"]),
    (Kind::Pack, &["toml"]),
    (Kind::Screen, &["xml", "uix"]),
    (Kind::Data, &["json", "jsonl"]),
];

/// Fails if `output` is one of `inputs` under any name, or holds a known kind of file other than `kind`.
pub fn check(output: &Path, kind: Kind, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
    // Opening a pipe to look at it could wait for ever, and writing to one replaces nothing.
    if !output.is_file() {
        return Ok(());
    }
    let is_output = |input: &Path| input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    let (what, help) = if inputs.into_iter().any(|input| is_output(input.as_ref())) {
        ("an input of this command", "give the output a name of its own")
    } else if let Some(found) = Kind::of(output).filter(|found| *found != kind) {
        (found.noun(), "give the output a name of its own, or delete that file first")
    } else {
        return Ok(());
    };
    Err(Failure::new(format!("`{}` is {what}, so it is not overwritten", output.display())).with_help(help))
}

impl Kind {
    /// By its content where that tells, and else by its name. An empty file has nothing to lose.
    fn of(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        // A report can be far larger than all else that the command holds.
        if files::starts_with(&path, PAGE_OPENING.as_bytes()) {
            return Some(Self::Page);
        }
        let by_name = EXTENSIONS.iter().find(|(_, extensions)| files::has_extension(&path, extensions));
        let by_name = by_name.map(|(kind, _)| *kind);
        match files::read(&path) {
            Ok(bytes) if bytes.is_empty() => None,
            Ok(bytes) => Self::of_content(&bytes).or(by_name),
            Err(_) => by_name,
        }
    }

    fn of_content(bytes: &[u8]) -> Option<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if bytes.starts_with(&MAGIC) {
            Some(Self::Bundle)
        } else if text.starts_with(PAGE_OPENING) {
            Some(Self::Page)
        } else if keys::is_key(&text) {
            Some(Self::Key)
        } else if crate::read_screen(bytes).is_ok() {
            Some(Self::Screen)
        } else {
            None
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Bundle => "a bundle",
            Self::Page => "a web page",
            Self::Key => "a key",
            Self::Policy => "a policy",
            Self::Pack => "a locale pack or another TOML file",
            Self::Screen => "a screen dump",
            Self::Data => "a trace or another JSON file",
        }
    }
}
