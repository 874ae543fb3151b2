//! Which declaration a name means.
//!
//! A file's own names come first, then those that its imports pass on, then the built-in ones. Rules have
//! names of their own, so a rule and a screen may share one. Among imports, a name that the shipped files have
//! gained since the first release comes last.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::checker::Checker;
use super::imports::{Module, closure};
use super::program::{ElementId, MemoryId, PatternId, ScreenId, SetId, TallyId, ValueId};
use super::released;
use super::suggest::{either, nearest, suggesting};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::syntax::ast::{Name, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Values,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Set(SetId),
    Pattern(PatternId),
    Element(ElementId),
    Screen(ScreenId),
    /// A position in [`Checker::lets`].
    Let(usize),
    /// A `let` or an element with parameters.
    Template(usize),
    Tally(TallyId),
    Memory(MemoryId),
    Value(ValueId),
    Rule(usize),
    /// Its declaration has an error, which is enough to report.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symbol {
    pub meaning: Meaning,
    /// The name where it is declared.
    pub span: Span,
}

pub(super) struct Names<'a> {
    modules: &'a [Module],
    closures: Vec<Vec<bool>>,
    declared: HashMap<(Space, &'a str), Vec<Symbol>>,
    /// Answers for names that several files declare, which take a walk over the imports.
    contested: RefCell<HashMap<(FileId, Space, String), Vec<Symbol>>>,
    /// The shipped declarations that the user's `use` lines did not bring in the first release.
    pub gained: HashSet<Span>,
}

impl<'a> Names<'a> {
    pub fn new(modules: &'a [Module]) -> Self {
        let closures = (0..modules.len()).map(|file| closure(modules, file)).collect();
        Self { modules, closures, declared: HashMap::new(), contested: RefCell::default(), gained: HashSet::new() }
    }

    /// Whether `other` is `file` or one of its imports, however indirect.
    pub fn reaches(&self, file: FileId, other: FileId) -> bool {
        self.closures[file].get(other) == Some(&true)
    }

    /// Fails with the earlier declaration if the file has one.
    pub fn declare(&mut self, space: Space, name: &'a Name, meaning: Meaning) -> Result<(), Symbol> {
        let symbols = self.declared.entry((space, &name.value)).or_default();
        if let Some(earlier) = symbols.iter().find(|symbol| symbol.span.file == name.span.file) {
            return Err(*earlier);
        }
        symbols.push(Symbol { meaning, span: name.span });
        Ok(())
    }

    /// Finds [`Self::gained`], once all is declared. A name that has only moved to another shipped file is not new.
    pub fn find_gained(&mut self) {
        let is_shipped = |file: &FileId| self.modules[*file].folder.is_none();
        let imported = self.modules.iter().filter(|module| module.folder.is_some()).flat_map(|module| &module.imports);
        let entrances: HashSet<_> = imported.copied().chain([0]).filter(is_shipped).collect();
        let mut gained = HashSet::new();
        for (&(space, name), symbols) in &self.declared {
            let offered_before = |symbol: &Symbol| {
                let mut offering = entrances.iter().filter(|&&file| released::offered(self.stem(file), space, name));
                offering.any(|&file| self.nearest_declarations(file, symbols).contains(symbol))
            };
            let shipped = symbols.iter().filter(|symbol| is_shipped(&symbol.span.file));
            gained.extend(shipped.filter(|symbol| !offered_before(symbol)).map(|symbol| symbol.span));
        }
        self.gained = gained;
    }

    pub fn stem(&self, file: FileId) -> &'a str {
        self.modules[file].path.last().map_or("", String::as_str)
    }

    /// Whether in `file` the declaration gives way to any other. A shipped file means the same whoever imports it.
    pub fn yields(&self, file: FileId, declaration: Span) -> bool {
        self.modules[file].folder.is_some() && self.gained.contains(&declaration)
    }

    fn without_yielding(&self, file: FileId, mut found: Vec<Symbol>) -> Vec<Symbol> {
        if found.iter().any(|symbol| !self.yields(file, symbol.span)) {
            found.retain(|symbol| !self.yields(file, symbol.span));
        }
        found
    }

    /// Every declaration of a name, in any file.
    pub fn all<'s>(&'s self, space: Space, name: &'s str) -> &'s [Symbol] {
        let declared: &HashMap<(Space, &str), _> = &self.declared;
        declared.get(&(space, name)).map_or(&[], Vec::as_slice)
    }

    /// What `name` may mean in `file`. More than one answer is a clash.
    pub fn visible(&self, file: FileId, space: Space, name: &str) -> Vec<Symbol> {
        let symbols = self.all(space, name);
        let in_file = |file| symbols.iter().copied().find(|symbol| symbol.span.file == file);
        if name.starts_with('_') || in_file(file).is_some() {
            return in_file(file).into_iter().collect();
        }
        if symbols.len() < 2 {
            return symbols.iter().copied().filter(|symbol| self.reaches(file, symbol.span.file)).collect();
        }
        let walk = || self.without_yielding(file, self.nearest_declarations(file, symbols));
        self.contested.borrow_mut().entry((file, space, name.to_owned())).or_insert_with(walk).clone()
    }

    /// Those of `symbols` that no other hides on the way from `file`.
    fn nearest_declarations(&self, file: FileId, symbols: &[Symbol]) -> Vec<Symbol> {
        let (mut found, mut seen, mut pending) = (Vec::new(), vec![false; self.modules.len()], vec![file]);
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut seen[next], true) {
                match symbols.iter().find(|symbol| symbol.span.file == next) {
                    Some(symbol) => found.push(*symbol),
                    None => pending.extend(self.modules[next].imports.iter().rev()),
                }
            }
        }
        found
    }

    /// The imports of `file` that `qualifier` names: by their whole path, or else by its end.
    pub fn imports_called(&self, file: FileId, qualifier: &[&str]) -> Vec<FileId> {
        let ends_so =
            |path: &[String]| path.len() >= qualifier.len() && path[path.len() - qualifier.len()..] == *qualifier;
        let imports = (0..self.modules.len()).filter(|&other| other != file && self.reaches(file, other));
        let (whole, ends): (Vec<_>, Vec<_>) = imports
            .filter(|&other| ends_so(&self.modules[other].path))
            .partition(|&other| self.modules[other].path.len() == qualifier.len());
        if whole.is_empty() { ends } else { whole }
    }

    /// What a name, with or without a qualifier, may mean in `file`.
    pub fn qualified(&self, file: FileId, space: Space, words: &[&str]) -> Vec<Symbol> {
        match words {
            [name] => self.visible(file, space, name),
            [qualifier @ .., name] if !name.starts_with('_') && !self.all(space, name).is_empty() => {
                let imports = self.imports_called(file, qualifier).into_iter();
                let mut found: Vec<_> = imports.flat_map(|import| self.visible(import, space, name)).collect();
                found.dedup();
                self.without_yielding(file, found)
            }
            _ => Vec::new(),
        }
    }

    /// The names that `file` can use, of the meanings that `wanted` accepts.
    pub fn usable(&self, file: FileId, space: Space, wanted: impl Fn(Meaning) -> bool) -> Vec<&'a str> {
        let usable = |name: &str, symbol: &Symbol| {
            let home = symbol.span.file;
            wanted(symbol.meaning) && (home == file || !name.starts_with('_') && self.reaches(file, home))
        };
        let declared = self.declared.iter().filter(|((found, _), _)| *found == space);
        declared.filter(|((_, name), all)| all.iter().any(|it| usable(name, it))).map(|((_, name), _)| *name).collect()
    }
}

pub(super) fn words(path: &[Name]) -> Vec<&str> {
    path.iter().map(|word| word.value.as_str()).collect()
}

impl Checker<'_> {
    /// The declaration that a whole path names in the present file.
    pub(super) fn resolve(&mut self, space: Space, path: &Path) -> Option<Meaning> {
        let found = self.names.qualified(self.file, space, &words(&path.value));
        if found.is_empty() {
            return self.unknown(space, &path.value, &[]);
        }
        self.choose(&path.value, &found)
    }

    /// The one meaning of a name that was found.
    pub(super) fn choose(&mut self, path: &[Name], found: &[Symbol]) -> Option<Meaning> {
        let name = path.last()?;
        if let [symbol] = found {
            self.references.push((name.span, symbol.span));
            return Some(symbol.meaning).filter(|meaning| *meaning != Meaning::Broken);
        }
        let homes = found.iter().map(|symbol| self.modules[symbol.span.file].path.join("."));
        let choices: Vec<_> = homes.map(|home| format!("{home}.{}", name.value)).collect();
        let message = format!("more than one import declares `{}`", name.value);
        let error = Diagnostic::error("ambiguous_name", name.span, message, format!("write {}", either(&choices)));
        self.report(found.iter().fold(error, |error, symbol| error.with_note(symbol.span, "declared here")))
    }

    /// Reports a path that names nothing. `built_in` is what else may stand there.
    pub(super) fn unknown<T>(&mut self, space: Space, path: &[Name], built_in: &[&str]) -> Option<T> {
        if self.modules[self.file].incomplete || self.has_enough_errors() {
            return None;
        }
        let (name, qualifier) = path.split_last()?;
        let (home, built_in) = match qualifier {
            [] => (self.file, built_in),
            _ => match self.names.imports_called(self.file, &words(qualifier)).first() {
                Some(&import) => (import, &[][..]),
                None => {
                    let message = format!("no import is called `{}`", words(qualifier).join("."));
                    let help = "after `use std.danger`, its names are `stake` or `danger.stake`";
                    return self.error("unknown_name", qualifier[0].span, message, help);
                }
            },
        };
        let noun = if space == Space::Rules { "rule" } else { "name" };
        let message = format!("unknown {noun} `{}`", words(path).join("."));
        let error = Diagnostic::error("unknown_name", name.span, message, "declare it, or `use` the file that does");
        let error = match self.names.all(space, &name.value).first() {
            Some(symbol) if name.value.starts_with('_') => {
                let help = "a name that starts with `_` is private to its file".to_owned();
                Diagnostic { code: "private_name", help, ..error }.with_note(symbol.span, "declared here")
            }
            Some(symbol) => error.with_note(symbol.span, "declared here, in a file that is not imported"),
            None if space == Space::Values && !self.names.visible(home, Space::Rules, &name.value).is_empty() => {
                let help = "that is a rule, which has no value; name its condition with `let` to share it".to_owned();
                Diagnostic { help, ..error }
            }
            None => {
                let known = self.names.usable(home, space, |_| true).into_iter().chain(built_in.iter().copied());
                suggesting(error, name.span, nearest(&name.value, known))
            }
        };
        self.report(error)
    }
}
