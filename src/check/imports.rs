//! Reads and parses the root file and all that it imports.

use std::borrow::Cow;
use std::collections::HashMap;

use super::sources::{self, Sources};
use super::suggest::{either, nearest, suggesting};
use crate::diagnostic::{Diagnostic, FileId, Files, SourceFile, Span};
use crate::shipped::POLICIES;
use crate::syntax::{self, ast};

const MAX_IMPORT_DEPTH: usize = 128;
const MAX_FILES: usize = 1024;

/// One `.policy` file. Its position among the modules is its [`FileId`].
#[derive(Debug)]
pub(super) struct Module {
    /// The path of its first `use`, as in `["std", "danger"]`.
    pub path: Vec<String>,
    /// Ends in a separator unless it is empty. Absent for a shipped file.
    pub folder: Option<String>,
    /// Shipped, or an exact copy of a shipped file: the shipped packs translate it.
    pub standard: bool,
    pub imports: Vec<FileId>,
    /// An import failed, here or further down, so an unknown name proves nothing.
    pub incomplete: bool,
}

#[derive(Default)]
pub(super) struct Loaded {
    pub files: Files,
    pub modules: Vec<Module>,
    pub trees: Vec<(FileId, ast::File)>,
    pub diagnostics: Vec<Diagnostic>,
    pub references: Vec<(Span, Span)>,
}

struct Loader<'a> {
    sources: &'a dyn Sources,
    loaded: Loaded,
    by_name: HashMap<String, FileId>,
    /// The files whose imports are being loaded, outermost first.
    open: Vec<FileId>,
}

pub(super) fn load(root: &str, sources: &dyn Sources) -> Loaded {
    let mut loader = Loader { sources, loaded: Loaded::default(), by_name: HashMap::new(), open: Vec::new() };
    let (folder, file_name) = sources::split(root);
    let stem = sources::stem(file_name, "policy");
    let (file, path) = match root.strip_prefix("std.").filter(|_| stem.is_none() && folder.is_empty()) {
        Some(name) => (shipped(name, Span::default()), vec!["std".to_owned(), name.to_owned()]),
        None => (loader.read(root, Span::default()), vec![stem.unwrap_or(file_name).to_owned()]),
    };
    let file = file.unwrap_or_else(|error| {
        loader.loaded.diagnostics.push(Diagnostic { fix: None, ..*error });
        SourceFile { name: root.to_owned(), text: Cow::Borrowed(""), shipped: false }
    });
    loader.add(file, path);
    loader.loaded
}

fn shipped(name: &str, span: Span) -> Result<SourceFile, Box<Diagnostic>> {
    let full_name = format!("std.{name}");
    if let Some((_, text)) = POLICIES.iter().find(|(stem, _)| *stem == name) {
        return Ok(SourceFile { name: full_name, text: Cow::Borrowed(text), shipped: true });
    }
    let names: Vec<_> = POLICIES.iter().map(|(stem, _)| format!("std.{stem}")).collect();
    let message = format!("no shipped policy is called `{full_name}`");
    let error = Diagnostic::error("missing_file", span, message, format!("use {}", either(&names)));
    let suggestion = nearest(name, POLICIES.iter().map(|(stem, _)| *stem)).map(|stem| format!("std.{stem}"));
    Err(Box::new(suggesting(error, span, suggestion.as_deref())))
}

impl Loader<'_> {
    fn read(&self, path: &str, span: Span) -> Result<SourceFile, Box<Diagnostic>> {
        match sources::read(self.sources, path) {
            Ok(Some(text)) => Ok(SourceFile { name: path.to_owned(), text: Cow::Owned(text), shipped: false }),
            Ok(None) => {
                let help = "check the path; `use a.b` loads `a/b.policy` beside the file that says it";
                Err(Box::new(Diagnostic::error("missing_file", span, format!("there is no file `{path}`"), help)))
            }
            Err(cause) => {
                let help = "a policy is a readable text file of at most 8 MiB";
                Err(Box::new(Diagnostic::error(
                    "unreadable_file",
                    span,
                    format!("cannot read `{path}`: {cause}"),
                    help,
                )))
            }
        }
    }

    fn add(&mut self, file: SourceFile, path: Vec<String>) -> FileId {
        let id = self.loaded.files.len();
        let (tree, mut errors) = syntax::parse(id, &file.text);
        let uses = tree.items.iter().filter_map(|item| match &item.kind {
            ast::ItemKind::Use(path) => Some(path.clone()),
            _ => None,
        });
        let uses: Vec<_> = uses.collect();
        let folder = (!file.shipped).then(|| sources::split(&file.name).0.to_owned());
        let standard = file.shipped || POLICIES.iter().any(|(_, text)| sources::is_copy(&file.text, text));
        self.by_name.insert(file.name.clone(), id);
        self.loaded.diagnostics.append(&mut errors);
        self.loaded.modules.push(Module { path, folder, standard, imports: Vec::new(), incomplete: false });
        self.loaded.files.push(file);
        self.loaded.trees.push((id, tree));

        self.open.push(id);
        for path in &uses {
            if self.loaded.diagnostics.len() > super::MAX_ERRORS {
                self.loaded.modules[id].incomplete = true;
                break;
            }
            match self.import(id, path) {
                Ok(imported) => {
                    self.loaded.references.push((path.span, Span::new(imported, 0..0)));
                    let incomplete = self.loaded.modules[imported].incomplete;
                    let module = &mut self.loaded.modules[id];
                    module.incomplete |= incomplete;
                    if !module.imports.contains(&imported) {
                        module.imports.push(imported);
                    }
                }
                Err(error) => {
                    self.loaded.diagnostics.push(*error);
                    self.loaded.modules[id].incomplete = true;
                }
            }
        }
        self.open.pop();
        id
    }

    fn import(&mut self, from: FileId, path: &ast::Path) -> Result<FileId, Box<Diagnostic>> {
        let words: Vec<_> = path.value.iter().map(|word| word.value.clone()).collect();
        let shipped_name = (words.len() > 1 && words[0] == "std").then(|| words[1..].join("."));
        let folder = self.loaded.modules[from].folder.as_deref().unwrap_or_default();
        let name = if shipped_name.is_some() { words.join(".") } else { format!("{folder}{}.policy", words.join("/")) };

        if let Some(&known) = self.by_name.get(&name) {
            let Some(start) = self.open.iter().position(|&open| open == known) else { return Ok(known) };
            let ring = self.open[start..].iter().chain([&known]).map(|&id| self.loaded.files[id].name.as_str());
            let message = format!("imports go round in a circle: {}", ring.collect::<Vec<_>>().join(" -> "));
            let help = "move what the files share into one that imports neither";
            return Err(Box::new(Diagnostic::error("cycle", path.span, message, help)));
        }
        if self.open.len() >= MAX_IMPORT_DEPTH || self.loaded.files.len() >= MAX_FILES {
            let message = format!("imports are past the limit of {MAX_FILES} files, {MAX_IMPORT_DEPTH} deep");
            return Err(Box::new(Diagnostic::error("limit", path.span, message, "merge some of the files")));
        }
        let file = match shipped_name {
            Some(name) => shipped(&name, path.span)?,
            None => self.read(&name, path.span).map_err(|error| self.suggest_file(*error, &name, &words))?,
        };
        Ok(self.add(file, words))
    }

    fn suggest_file(&self, error: Diagnostic, name: &str, words: &[String]) -> Diagnostic {
        let Some((last, folders)) = words.split_last().filter(|_| error.code == "missing_file") else { return error };
        let siblings = sources::list_files(self.sources, sources::split(name).0, "policy").unwrap_or_default();
        let suggestion = match nearest(last, siblings.iter().map(|(stem, _)| stem.as_str())) {
            Some(stem) => Some([folders, &[stem.to_owned()]].concat().join(".")),
            None => POLICIES.iter().find(|(stem, _)| stem == last).map(|(stem, _)| format!("std.{stem}")),
        };
        let span = error.span;
        suggesting(error, span, suggestion.as_deref())
    }
}

/// For each file, whether it is `file` or something that `file` imports, however indirectly.
pub(super) fn closure(modules: &[Module], file: FileId) -> Vec<bool> {
    let mut reached = vec![false; modules.len()];
    let mut pending = vec![file];
    while let Some(next) = pending.pop() {
        if !std::mem::replace(&mut reached[next], true) {
            pending.extend(&modules[next].imports);
        }
    }
    reached
}
