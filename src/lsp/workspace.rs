//! The open documents laid over the files on disk, and what checking them found.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::{env, fs};

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, InitializeParams, Location,
    TextDocumentPositionParams, Uri,
};

use super::place::{Lines, path_of, portable, uri_of};
use crate::{BuildOptions, Checked, FileSystem, SourceFile, Sources, Span, file_system};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

pub struct Workspace {
    folders: Vec<PathBuf>,
    /// By path.
    documents: BTreeMap<String, Document>,
    results: RefCell<HashMap<String, Rc<Checked>>>,
    /// The latest results without errors, which still know the translations while a line is half typed.
    sound: RefCell<HashMap<String, Rc<Checked>>>,
}

impl Workspace {
    pub fn new(parameters: &InitializeParams) -> Self {
        #[allow(deprecated, reason = "editors without workspace folders still send it")]
        let uris = parameters.workspace_folders.iter().flatten().map(|it| &it.uri).chain(&parameters.root_uri);
        let folders = BTreeSet::from_iter(uris.map(|uri| PathBuf::from(path_of(uri)))).into_iter().collect();
        Self { folders, documents: BTreeMap::new(), results: RefCell::default(), sound: RefCell::default() }
    }

    pub fn open(&mut self, parameters: DidOpenTextDocumentParams) {
        let item = parameters.text_document;
        self.documents.insert(path_of(&item.uri), Document { uri: item.uri, version: item.version, text: item.text });
    }

    pub fn change(&mut self, parameters: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get_mut(&path_of(&parameters.text_document.uri)) else { return };
        document.version = parameters.text_document.version;
        for change in parameters.content_changes {
            let lines = Lines::of(&document.text);
            let bytes = change.range.map(|range| (lines.offset(range.start), lines.offset(range.end)));
            let (start, end) = bytes.unwrap_or((0, document.text.len()));
            document.text.replace_range(start..end.max(start), &change.text);
        }
    }

    pub fn close(&mut self, parameters: DidCloseTextDocumentParams) {
        let path = path_of(&parameters.text_document.uri);
        self.documents.remove(&path);
        self.sound.get_mut().remove(&path);
    }

    pub fn forget_results(&mut self) {
        self.results.get_mut().clear();
    }

    pub fn document(&self, path: &str) -> Option<&Document> {
        self.documents.get(path)
    }

    /// An open document, unless it is a locale pack.
    pub fn policy(&self, uri: &Uri) -> Option<&Document> {
        let path = path_of(uri);
        self.documents.get(&path).filter(|_| !is_pack(&path))
    }

    pub fn open_policies(&self) -> impl Iterator<Item = &str> {
        self.documents.keys().map(String::as_str).filter(|path| !is_pack(path))
    }

    /// The open policies, and those in the editor's folders, or beside `near` if it lies outside them.
    pub fn all_policies(&self, near: &str) -> BTreeSet<String> {
        let found =
            file_system::find(&self.folders, &["policy"]).into_iter().flatten().filter_map(|path| portable(&path));
        let siblings = near.rsplit_once('/').into_iter().flat_map(|(folder, _)| {
            let names = FileSystem.list(folder).into_iter().flatten().filter(|name| name.ends_with(".policy"));
            names.map(move |name| format!("{folder}/{name}"))
        });
        found.chain(siblings).chain(self.open_policies().map(str::to_owned)).collect()
    }

    /// Everything that `policyc check` would say of the policy at `path`.
    pub fn checked(&self, path: &str) -> Rc<Checked> {
        let check = || {
            let mut checked = self.resolved(path);
            checked.lint();
            if !checked.has_errors() {
                checked.diagnostics.extend(checked.build(&BuildOptions::default()).err().unwrap_or_default());
            }
            Rc::new(checked)
        };
        let checked = self.results.borrow_mut().entry(path.to_owned()).or_insert_with(check).clone();
        if !checked.has_errors() {
            self.sound.borrow_mut().insert(path.to_owned(), checked.clone());
        }
        checked
    }

    /// Names and types only, which is quicker.
    pub fn resolved(&self, path: &str) -> Checked {
        let copied =
            shipped_folder().and_then(|folder| Some(path.strip_prefix(&folder)?.strip_suffix(".policy")?.to_owned()));
        crate::check(copied.as_deref().unwrap_or(path), self)
    }

    pub fn last_sound(&self, uri: &Uri) -> Option<Rc<Checked>> {
        self.sound.borrow().get(&path_of(uri)).cloned()
    }

    /// The checked policy under the cursor, and the cursor's offset in its first file.
    pub fn at(&self, cursor: &TextDocumentPositionParams) -> Option<(Rc<Checked>, usize)> {
        self.policy(&cursor.text_document.uri)?;
        let checked = self.checked(&path_of(&cursor.text_document.uri));
        let offset = Lines::of(&checked.files[0].text).offset(cursor.position);
        Some((checked, offset))
    }

    /// For an open document this is the editor's own spelling, which it may compare letter by letter.
    pub fn uri(&self, file: &SourceFile) -> Option<Uri> {
        let path = if file.shipped { copy_of(file)? } else { file.name.clone() };
        self.documents.get(&path).map(|document| document.uri.clone()).or_else(|| uri_of(&path))
    }

    /// `spans` are sorted, so that each file's lines are counted once.
    pub fn locations(&self, checked: &Checked, spans: &[Span]) -> Vec<Location> {
        let mut locations = Vec::new();
        for spans in spans.chunk_by(|a, b| a.file == b.file) {
            let file = &checked.files[spans[0].file];
            let (Some(uri), lines) = (self.uri(file), Lines::of(&file.text)) else { continue };
            locations.extend(spans.iter().map(|span| Location::new(uri.clone(), lines.range(span.start..span.end))));
        }
        locations
    }
}

impl Sources for Workspace {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        self.documents.get(path).map_or_else(|| FileSystem.read(path), |document| Ok(Some(document.text.clone())))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let open = self.documents.keys().filter_map(|path| path.rsplit_once('/')).filter(|(own, _)| *own == folder);
        let names = FileSystem.list(folder)?.into_iter().chain(open.map(|(_, name)| name.to_owned()));
        Ok(BTreeSet::from_iter(names).into_iter().collect())
    }
}

pub fn is_pack(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".toml")
}

/// Where copies of shipped files are kept for editors to open. Ends in `/`.
fn shipped_folder() -> Option<String> {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    let cache = cache.or_else(|| Some(variable("HOME")?.join(".cache")))?;
    Some(format!("{}/", portable(&cache.join("policyc").join(env!("CARGO_PKG_VERSION")))?))
}

fn copy_of(file: &SourceFile) -> Option<String> {
    let name = if is_pack(&file.name) { file.name.clone() } else { format!("{}.policy", file.name) };
    let path = shipped_folder()? + &name;
    if !fs::read(&path).is_ok_and(|bytes| bytes == file.text.as_bytes()) {
        fs::create_dir_all(path.rsplit_once('/')?.0).ok()?;
        file_system::replace(path.as_ref(), file.text.as_bytes()).ok()?;
    }
    Some(path)
}
