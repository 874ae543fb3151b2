//! Adds the words and messages of locale packs to the sets and rules that they name.

mod copies;
#[cfg(feature = "cli")]
mod coverage;
#[cfg(feature = "cli")]
mod template;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use toml::Spanned;

#[cfg(feature = "cli")]
pub(crate) use self::coverage::Coverage;
use super::checker::{Change, ChangeKind, Checker};
use super::names::{Meaning, Space, Symbol};
use super::pack_file::{self, Accents, Keywords, Pack};
use super::program::{Entry, LocaleId, SetId};
use super::sources::{self, Sources};
use super::suggest::{nearest, suggesting};
use crate::diagnostic::{Diagnostic, FileId, Files, SourceFile, Span};
use crate::shipped::{PACKS, POLICIES};
use crate::syntax::{self, ast};

/// Parsed once, since an editor checks at every keystroke.
static SHIPPED: LazyLock<Vec<Result<Pack, toml::de::Error>>> =
    LazyLock::new(|| PACKS.iter().map(|(_, text)| toml::from_str(text)).collect());

/// A folder of the user's that has policies in this program.
struct Folder<'a> {
    sources: &'a dyn Sources,
    path: &'a str,
    policies: Vec<FileId>,
    /// The sets and rules of every policy that lies here, whether this program imports it or not.
    neighbours: OnceCell<HashSet<(Space, String)>>,
}

static SHIPPED_NAMES: LazyLock<HashSet<(Space, String)>> =
    LazyLock::new(|| POLICIES.iter().flat_map(|(_, text)| translatable_names(text)).collect());

fn translatable_names(policy: &str) -> Vec<(Space, String)> {
    let names = syntax::parse(0, policy).0.items.into_iter().filter_map(|item| match item.kind {
        ast::ItemKind::Set(set) if set.kind == ast::SetKind::Keywords => Some((Space::Values, set.name.value)),
        ast::ItemKind::Rule(rule) => Some((Space::Rules, rule.name.value)),
        _ => None,
    });
    names.collect()
}

impl Folder<'_> {
    fn declares(&self, space: Space, name: &str) -> bool {
        let neighbours = self.neighbours.get_or_init(|| {
            let beside = sources::list_files(self.sources, self.path, "policy").into_iter().flatten();
            let texts =
                beside.filter_map(|(_, name)| sources::read(self.sources, &format!("{}{name}", self.path)).ok()?);
            texts.flat_map(|text| translatable_names(&text)).collect()
        });
        neighbours.contains(&(space, name.to_owned()))
    }

    /// One `locales/` serves all the policies beside it, so a name may be meant for another of them.
    fn is_meant_for_a_neighbour(&self, space: Space, name: &str) -> bool {
        let name = name.rsplit('.').next().unwrap_or(name);
        self.declares(space, name) || SHIPPED_NAMES.contains(&(space, name.to_owned()))
    }
}

/// One pack being applied.
struct Origin<'a> {
    file: FileId,
    tag: &'a str,
    /// Absent for a shipped pack.
    folder: Option<&'a Folder<'a>>,
    /// A user's copy of a shipped pack, which adds nothing where that pack serves.
    is_copy: bool,
    /// The names of the sets and rules in the user's changed copies of shipped files.
    copied: &'a HashSet<Span>,
}

impl Checker<'_> {
    pub(super) fn apply_packs(&mut self, sources: &dyn Sources, files: &mut Files) {
        let copied = &copies::copied_names(self.trees, files);
        if !copied.is_empty() || self.modules.iter().any(|module| module.standard) {
            for (&(tag, text), pack) in PACKS.iter().zip(SHIPPED.iter()) {
                let name = format!("std/locales/{tag}.toml");
                files.push(SourceFile { name, text: Cow::Borrowed(text), shipped: true });
                let origin = Origin { file: files.len() - 1, tag, folder: None, is_copy: false, copied };
                self.apply_pack(pack, text, &origin);
            }
        }
        let mut folders: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for (file, module) in self.modules.iter().enumerate() {
            if let Some(folder) = &module.folder {
                folders.entry(folder).or_default().push(file);
            }
        }
        // Outer folders come last, so that the root's translations replace its libraries'.
        for (path, policies) in folders.into_iter().rev() {
            self.apply_folder(&Folder { sources, path, policies, neighbours: OnceCell::new() }, copied, files);
        }
        self.sort_locales();
    }

    fn apply_folder(&mut self, folder: &Folder, copied: &HashSet<Span>, files: &mut Files) {
        let locales = format!("{}locales/", folder.path);
        let packs = sources::list_files(folder.sources, &locales, "toml").unwrap_or_else(|cause| {
            let (start, message) = (Span::new(folder.policies[0], 0..0), format!("cannot read `{locales}`: {cause}"));
            self.complain("unreadable_file", start, message, "make the folder readable; its packs add to this policy");
            Vec::new()
        });
        for (stem, name) in packs {
            let (file, name) = (files.len(), format!("{locales}{name}"));
            let start = Span::new(file, 0..0);
            let text = sources::read(folder.sources, &name).and_then(|text| text.ok_or("it links to nothing".into()));
            let text = text.unwrap_or_else(|cause| {
                let help = "a pack is a readable text file of at most 8 MiB";
                self.complain("unreadable_file", start, format!("cannot read `{name}`: {cause}"), help);
                String::new()
            });
            let original = PACKS.iter().position(|(tag, shipped)| *tag == stem && sources::is_copy(&text, shipped));
            match pack_file::locale_tag(&stem) {
                Some(tag) => {
                    let origin = Origin { file, tag: &tag, folder: Some(folder), is_copy: original.is_some(), copied };
                    match original.filter(|&original| PACKS[original].1 == text) {
                        Some(original) => self.apply_pack(&SHIPPED[original], &text, &origin),
                        None => self.apply_pack(&toml::from_str(&text), &text, &origin),
                    }
                }
                None => {
                    let help = "name a pack after its language, as in `fr.toml` or `pt-BR.toml`";
                    self.complain("bad_pack", start, format!("`{stem}` is not a language tag"), help);
                }
            }
            files.push(SourceFile { name, text: Cow::Owned(text), shipped: false });
        }
    }

    fn apply_pack(&mut self, pack: &Result<Pack, toml::de::Error>, text: &str, origin: &Origin) {
        let pack = match pack {
            Ok(pack) => pack,
            Err(error) => return self.diagnostics.push(pack_file::invalid(origin.file, text, error)),
        };
        for (name, keywords) in &pack.keywords {
            self.diagnostics.extend(keywords.misplaced_reason(origin.file));
            for (symbol, authors) in self.bind(Space::Values, name, origin) {
                if let Meaning::Set(set) = symbol.meaning {
                    self.add_words(set, keywords, pack.accents, origin, &authors);
                }
            }
        }
        for (name, text) in &pack.messages {
            for (symbol, authors) in self.bind(Space::Rules, name, origin) {
                if let Meaning::Rule(rule) = symbol.meaning {
                    self.translate(rule, text, origin);
                    let span = Span::new(origin.file, text.span());
                    self.changes.push(Change { kind: ChangeKind::Translation(rule), span, authors });
                }
            }
        }
    }

    fn is_translatable(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Set(set) => self.program.sets[set].kind == ast::SetKind::Keywords,
            Meaning::Rule(rule) => self.program.rules[rule].message.is_some(),
            other => other == Meaning::Broken,
        }
    }

    /// Whether the shipped packs translate this declaration.
    fn is_served(&self, symbol: &Symbol, origin: &Origin) -> bool {
        self.modules[symbol.span.file].standard || origin.copied.contains(&symbol.span)
    }

    /// Copies of the shipped sets that include `name`, where the copy lists all its words itself.
    fn undivided_copies(&self, name: &str, origin: &Origin) -> Vec<Symbol> {
        let is_undivided = |symbol: &&Symbol| match symbol.meaning {
            Meaning::Set(set) => self.is_translatable(symbol.meaning) && self.program.sets[set].includes.is_empty(),
            _ => false,
        };
        let includers = copies::shipped_includers(name).into_iter();
        let symbols = includers.flat_map(|includer| self.names.all(Space::Values, includer));
        symbols.filter(|symbol| origin.copied.contains(&symbol.span)).filter(is_undivided).copied().collect()
    }

    /// What a pack's key names, each with the files in which it means that.
    fn bind(&mut self, space: Space, key: &Spanned<String>, origin: &Origin) -> Vec<(Symbol, Vec<FileId>)> {
        let (name, span) = (key.get_ref().as_str(), Span::new(origin.file, key.span()));
        let Some(folder) = origin.folder else {
            let mut served: Vec<_> = self.names.all(space, name).to_vec();
            served.retain(|symbol| self.is_served(symbol, origin) && self.is_translatable(symbol.meaning));
            if space == Space::Values && !origin.copied.is_empty() {
                served.extend(self.undivided_copies(name, origin));
            }
            return served.into_iter().map(|symbol| (symbol, vec![symbol.span.file])).collect();
        };
        let words: Vec<_> = name.split('.').collect();
        let mut found: Vec<(Symbol, Vec<FileId>)> = Vec::new();
        for &file in &folder.policies {
            for symbol in self.names.qualified(file, space, &words) {
                match found.iter_mut().find(|(known, _)| *known == symbol) {
                    Some((_, authors)) => authors.push(file),
                    None => found.push((symbol, vec![file])),
                }
            }
        }
        // A newer shipped name does not take words that were written for one of the user's own policies.
        let is_gained = |(symbol, _): &(Symbol, _)| self.names.gained.contains(&symbol.span);
        if found.iter().any(is_gained) && (!found.iter().all(is_gained) || folder.declares(space, name)) {
            found.retain(|symbol| !is_gained(symbol));
        }
        let misfit = found.first().map(|(symbol, _)| symbol.span);
        found.retain(|(symbol, _)| self.is_translatable(symbol.meaning));
        if origin.is_copy {
            found.retain(|(symbol, _)| !self.is_served(symbol, origin));
            return found;
        }
        self.references.extend(found.iter().map(|(symbol, _)| (span, symbol.span)));
        if !found.is_empty() || self.modules[0].incomplete || self.has_enough_errors() {
            return found;
        }
        let (code, noun) = match space {
            Space::Values => ("unknown_set", "set of keywords"),
            Space::Rules => ("unknown_message", "rule with a message"),
        };
        let help = "a pack translates the keyword sets and messages of the policies beside its folder";
        let error = Diagnostic::error(code, span, format!("no {noun} is called `{name}`"), help);
        if let Some(declaration) = misfit {
            self.report::<()>(error.with_note(declaration, "this has the name, but nothing to translate"));
        } else if !folder.is_meant_for_a_neighbour(space, name) {
            let known = self.names.usable(folder.policies[0], space, |meaning| self.is_translatable(meaning));
            self.report::<()>(suggesting(error, span, nearest(name, known)));
        }
        found
    }

    fn locale(&mut self, tag: &str) -> LocaleId {
        let locales = &mut self.program.locales;
        locales.iter().position(|known| known == tag).unwrap_or_else(|| {
            locales.push(tag.to_owned());
            locales.len() - 1
        })
    }

    fn add_words(&mut self, set: SetId, keywords: &Keywords, accents: Accents, origin: &Origin, authors: &[FileId]) {
        let locale = Some(self.locale(origin.tag));
        let exact_accents = accents == Accents::Required;
        let lists = [
            (&keywords.words, false, false, false),
            (&keywords.local_words, false, true, false),
            (&keywords.labels, false, false, true),
            (&keywords.local_labels, false, true, true),
            (&keywords.except, true, false, false),
            (&keywords.local_except, true, true, false),
        ];
        for (words, except, local, whole) in lists {
            for word in words {
                let span = Span::new(origin.file, word.span());
                let entry = Entry { text: word.get_ref().clone(), except, locale, local, whole, exact_accents, span };
                for position in self.add_entry(set, entry) {
                    self.changes.push(Change {
                        kind: ChangeKind::Entry(set, position),
                        span,
                        authors: authors.to_vec(),
                    });
                }
            }
        }
    }

    /// Placeholders mean what they would in the rule's own message.
    fn translate(&mut self, rule: usize, text: &Spanned<String>, origin: &Origin) {
        self.file = self.program.rules[rule].declared.span.file;
        match syntax::parse_message(Span::new(origin.file, text.span()), text.get_ref()) {
            Ok(message) => {
                let (locale, message) = (self.locale(origin.tag), self.message(rule, &message));
                let translations = &mut self.program.rules[rule].translations;
                translations.retain(|(earlier, _)| *earlier != locale);
                translations.push((locale, message));
            }
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn sort_locales(&mut self) {
        let program = &mut self.program;
        let as_found = program.locales.clone();
        program.locales.sort();
        let moved: Vec<_> = as_found.iter().map(|tag| program.locales.partition_point(|other| other < tag)).collect();
        for entry in program.sets.iter_mut().flat_map(|set| &mut set.entries) {
            entry.locale = entry.locale.map(|locale| moved[locale]);
        }
        for rule in &mut program.rules {
            rule.translations.iter_mut().for_each(|(locale, _)| *locale = moved[*locale]);
            rule.translations.sort_by_key(|(locale, _)| *locale);
        }
    }
}
