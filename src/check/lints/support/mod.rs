//! What lints share: the program with its analyses, and where a warning may be reported.

pub mod allow;
pub mod edits;
pub mod entries;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use self::allow::Allowed;
use self::entries::Entries;
use crate::check::Checked;
use crate::check::analysis::solver::Solver;
use crate::check::program::{Against, Entry, ExprKind, Program, Set, SetId, Subject, Type};
use crate::check::sets::has_alternatives;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::syntax::ast::{self, ItemKind, Name};

/// More than anybody reads. Stopping here keeps a hopeless file quick to report.
const MAX_WARNINGS: usize = 1_000;

pub struct Context<'a> {
    pub checked: &'a Checked,
    pub program: &'a Program,
    pub solver: Solver<'a>,
    pub entries: Entries<'a>,
    pub allowed: Allowed<'a>,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl<'a> Context<'a> {
    pub fn new(checked: &'a Checked, program: &'a Program) -> Self {
        let (solver, entries, allowed) = (Solver::new(program), Entries::new(program), Allowed::find(checked));
        Self { checked, program, solver, entries, allowed, warnings: RefCell::default() }
    }

    /// Whether the author can change this file: it is theirs, or it is what they asked about.
    pub fn owns(&self, file: FileId) -> bool {
        file == 0 || !self.checked.files[file].shipped
    }

    /// A shipped policy answers for the shipped packs' words in its sets.
    pub fn owns_entry(&self, set: &Set, entry: &Entry) -> bool {
        let in_shipped_root = set.declared.span.file == 0 && self.checked.files[0].shipped;
        self.owns(entry.span.file) || entry.locale.is_some() && in_shipped_root
    }

    pub fn text(&self, file: FileId) -> &'a str {
        &self.checked.files[file].text
    }

    pub fn own_trees(&self) -> impl Iterator<Item = (FileId, &'a ast::File)> {
        self.checked.trees.iter().filter(|(file, _)| self.owns(*file)).map(|(file, tree)| (*file, tree))
    }

    /// The tests in the author's files, each with its file.
    pub fn own_tests(&self) -> impl Iterator<Item = (FileId, &'a ast::Test)> {
        let items = self.own_trees().flat_map(|(file, tree)| tree.items.iter().map(move |item| (file, item)));
        items.filter_map(|(file, item)| if let ItemKind::Test(test) = &item.kind { Some((file, test)) } else { None })
    }

    /// The entries that the author can change, each with its set.
    pub fn own_entries(&self) -> impl Iterator<Item = (&'a Set, &'a Entry)> {
        let entries = self.program.sets.iter().flat_map(|set| set.entries.iter().map(move |entry| (set, entry)));
        entries.filter(|(set, entry)| self.owns_entry(set, entry))
    }

    /// The items that the author's declarations and `set`s give to the settings and inputs of a type, as entries.
    pub fn own_list_items(&self, list_type: &Type) -> Vec<Entry> {
        let lists = self.program.values.iter().filter(|value| value.value_type == *list_type);
        let mut names: HashSet<Span> = lists.map(|value| value.declared.span).collect();
        let uses = self.checked.references.iter().filter(|(_, name)| names.contains(name));
        names.extend(uses.map(|(place, _)| *place).collect::<Vec<_>>());
        let values = self.own_trees().flat_map(|(_, tree)| &tree.items).filter_map(|item| match &item.kind {
            ItemKind::Value { name, default, .. } => names.contains(&name.span).then_some(default),
            ItemKind::Assign { name, value } => {
                name.value.iter().any(|word| names.contains(&word.span)).then_some(value)
            }
            _ => None,
        });
        let items = values.flat_map(|value| match &value.value {
            ast::ExprKind::List(items) => items.as_slice(),
            _ => std::slice::from_ref(value),
        });
        let entry = |item: &ast::Expr| {
            let ast::ExprKind::Text(text) = &item.value else { return None };
            Some(Entry {
                text: text.clone(),
                except: false,
                locale: None,
                local: false,
                whole: false,
                exact_accents: false,
                span: item.span,
            })
        };
        items.filter_map(entry).collect()
    }

    /// The sets of globs that some condition compares a subject with.
    pub fn glob_sets_for(&self, subject: Subject) -> BTreeSet<SetId> {
        let sets = self.program.exprs.iter().filter_map(|expr| match expr.kind {
            ExprKind::Match { subject: tested, against: Against::Set(set), .. } if tested == subject => Some(set),
            _ => None,
        });
        sets.filter(|&set| self.program.sets[set].kind == ast::SetKind::Apps).collect()
    }

    /// The globs that the author compares a subject with, each once.
    pub fn own_globs_for(&self, subject: Subject) -> impl Iterator<Item = &'a Entry> {
        let globs = self.glob_sets_for(subject).into_iter().flat_map(|set| &self.program.sets[set].entries);
        globs.filter(|entry| self.owns(entry.span.file))
    }

    /// The declaration that holds a span.
    pub fn item_at(&self, span: Span) -> Option<&'a ast::Item> {
        let items = &self.checked.trees.get(span.file)?.1.items;
        items
            .get(items.partition_point(|item| item.span.end <= span.start))
            .filter(|item| item.span.start <= span.start)
    }

    /// Adds a warning, unless a comment allows it.
    pub fn report(&self, mut warning: Diagnostic) {
        // A fix for one spelling would rewrite the entry, with all its other spellings.
        let written = self.text(warning.span.file).get(warning.span.start..warning.span.end).unwrap_or_default();
        if written.starts_with('"') && has_alternatives(written) {
            warning.fix = None;
        }
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() > MAX_WARNINGS || self.allowed.covers(warning.code, warning.span) {
            return;
        }
        let full = || {
            Diagnostic::warning(
                "too_many_warnings",
                warning.span,
                "stopped after 1,000 warnings",
                "mend the others and check again",
            )
        };
        let warning = if warnings.len() == MAX_WARNINGS { full() } else { warning };
        warnings.push(warning);
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings.into_inner()
    }
}

/// The name that a declaration gives.
pub fn declared_name(item: &ast::Item) -> Option<&Name> {
    item.kind.name()
}

/// An entry as a message quotes it.
pub fn shown(entry: &Entry) -> String {
    format!("`{}`", edits::quoted(&entry.text))
}
