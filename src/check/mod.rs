//! Tree to checked program: imports, names, types, locale packs and locks.

pub mod analysis;
pub mod built_ins;
mod checker;
mod declarations;
mod flow;
mod graph;
mod host_names;
mod imports;
pub mod lints;
mod locks;
mod lower;
mod messages;
mod names;
mod pack_file;
mod packs;
pub mod program;
mod released;
mod rules;
mod sets;
mod sources;
mod suggest;
mod test_blocks;
pub(crate) mod values;

use std::collections::HashSet;
use std::sync::OnceLock;

use self::checker::Checker;
#[cfg(feature = "lsp")]
pub(crate) use self::lower::parameter_types;
use self::program::Program;
pub use self::sources::Sources;
#[cfg(feature = "cli")]
pub(crate) use self::{graph::operands, pack_file::locale_tag, packs::Coverage, sets::MAX_KEYWORD_BYTES};
use crate::diagnostic::{Diagnostic, FileId, Files, Lines, Severity, SourceFile, Span};
use crate::syntax::ast;

/// More errors than anybody reads. Stopping here keeps a hopeless file quick to refuse.
const MAX_ERRORS: usize = 100;

/// What checking a policy found.
#[derive(Debug)]
pub struct Checked {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files: Files,
    /// The root comes first, and a tree's position is its file's id.
    pub(crate) trees: Vec<(FileId, ast::File)>,
    /// Each use of a name, with that name in its declaration.
    pub(crate) references: Vec<(Span, Span)>,
    /// The shipped declarations that are newer than the first release, and so yield to a user's.
    gained: HashSet<Span>,
    program: Option<Program>,
    lines: OnceLock<Lines>,
}

/// Checks a policy with all that it imports. `root` is a path for `sources` to read, or `std.NAME`.
pub fn check(root: &str, sources: &dyn Sources) -> Checked {
    let imports::Loaded { mut files, modules, trees, mut diagnostics, mut references } = imports::load(root, sources);
    let mut checker = Checker::new(&modules, &trees);
    checker.run(sources, &mut files);
    diagnostics.append(&mut checker.diagnostics);
    references.append(&mut checker.references);
    references.sort_unstable();
    references.dedup();
    let gained = checker.names.gained;
    let program = diagnostics.iter().all(|found| found.severity != Severity::Error).then_some(checker.program);
    Checked {
        diagnostics: in_reading_order(diagnostics),
        files,
        trees,
        references,
        gained,
        program,
        lines: OnceLock::new(),
    }
}

fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|found| found.span);
    diagnostics.dedup_by(|a, b| a.span == b.span && a.message == b.message);
    if let Some(next) = diagnostics.get(MAX_ERRORS).map(|found| found.span) {
        diagnostics.truncate(MAX_ERRORS);
        let message = format!("stopped after {MAX_ERRORS} errors");
        diagnostics.push(Diagnostic::error("too_many_errors", next, message, "mend those above and check again"));
    }
    diagnostics
}

impl Checked {
    /// Errors and warnings, by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that were read, the root first. A [`Span`]'s `file` is a position here.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Whether anything stands in the way of a bundle.
    pub fn has_errors(&self) -> bool {
        self.program.is_none()
    }

    /// Draws a diagnostic with its lines of source, in ANSI colours if `color`.
    pub fn render(&self, diagnostic: &Diagnostic, color: bool) -> String {
        diagnostic.render(&self.files, self.lines.get_or_init(|| Lines::of(&self.files)), color)
    }

    /// The line in which a span starts, from 1.
    #[doc(hidden)]
    pub fn line(&self, span: Span) -> usize {
        self.lines.get_or_init(|| Lines::of(&self.files)).number(span)
    }

    /// Absent if there are errors.
    #[doc(hidden)]
    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }
}
