//! Sets, patterns and `extend`.

mod alternatives;

use std::ops::Range;

pub(super) use self::alternatives::has_alternatives;
use self::alternatives::{MAX_SPELLINGS, MAX_WRITTEN_BYTES, spell_out};
use super::checker::{ChangeKind, Checker};
use super::graph;
use super::names::{Meaning, Space, words};
use super::program::*;
use super::suggest::{nearest, suggesting};
use crate::diagnostic::{Diagnostic, Span};
use crate::matching;
use crate::syntax::ast::{self, EntryValue, Name, Path, SetKind, Spanned, Text};

const MAX_ENTRIES: usize = 200_000;
pub(crate) const MAX_KEYWORD_BYTES: usize = 128;
pub(super) const MAX_GLOB_BYTES: usize = 255;
const MAX_INCLUDE_DEPTH: usize = 128;

pub(crate) fn kind_name(kind: SetKind) -> &'static str {
    match kind {
        SetKind::Keywords => "keywords",
        SetKind::Ids => "ids",
        SetKind::Apps => "apps",
        SetKind::Sites => "sites",
    }
}

fn policy_entry(text: &Text, except: bool) -> Entry {
    Entry {
        text: text.value.clone(),
        except,
        locale: None,
        local: false,
        whole: false,
        exact_accents: false,
        span: text.span,
    }
}

impl Checker<'_> {
    pub(super) fn declare_set(&mut self, declared: Declared, set: &ast::Set) -> SetId {
        if let Some(tier) = set.tier.as_ref().filter(|_| set.kind == SetKind::Sites) {
            let help = "remove it, and test the set in a rule, as in `argument is banks`";
            self.complain("misplaced_tier", tier.span, "a set of sites has no tier", help);
        }
        let tier = self.tier(set.tier.as_ref());
        self.program.sets.push(Set { declared, kind: set.kind, tier, entries: Vec::new(), includes: Vec::new() });
        self.program.sets.len() - 1
    }

    /// The set of the strings that a condition spells out.
    pub(super) fn inline_set(&mut self, kind: SetKind, texts: &[&Text], span: Span) -> SetId {
        let declared = Declared { name: String::new(), doc: String::new(), span };
        self.program.sets.push(Set {
            declared,
            kind,
            tier: Default::default(),
            entries: Vec::new(),
            includes: Vec::new(),
        });
        let id = self.program.sets.len() - 1;
        for text in texts {
            if self.add_entry(id, policy_entry(text, false)).is_empty() && self.entry_count > MAX_ENTRIES {
                break;
            }
        }
        id
    }

    pub(super) fn declare_pattern(
        &mut self,
        declared: Declared,
        regex: &Spanned<String>,
        check: Option<&Name>,
    ) -> PatternId {
        let checksums = [("luhn", Checksum::Luhn), ("iban", Checksum::Iban)];
        let check = check.and_then(|name| self.one_of(name, "a checksum", &checksums));
        let pattern = Pattern { declared, regex: regex.value.clone(), regex_span: regex.span, check };
        let is_shipped = self.modules[regex.span.file].folder.is_none();
        // Finding that an automaton is too large takes a while, so a few such errors are enough.
        let too_large = self.diagnostics.iter().filter(|error| error.code == "limit").count();
        if !is_shipped
            && too_large < 4
            && !self.has_enough_errors()
            && let Err(error) = matching::pattern::compile(&pattern.source(), false)
        {
            self.report::<()>(*error);
        }
        self.program.patterns.push(pattern);
        self.program.patterns.len() - 1
    }

    pub(super) fn add_entries(&mut self, id: SetId, entries: &[ast::Entry]) {
        for entry in entries {
            match &entry.value {
                EntryValue::Text(text) => {
                    for position in self.add_entry(id, policy_entry(text, entry.except)) {
                        self.record_change(ChangeKind::Entry(id, position), text.span);
                    }
                }
                EntryValue::Set(path) if entry.except => {
                    let help = "list the exceptions in quotes; other sets go before `except`";
                    self.complain("bad_entry", path.span, "an exception is a string, not a set", help);
                }
                EntryValue::Set(path) => {
                    self.include(id, path);
                }
            }
        }
    }

    /// Gives the entry's positions in the set: one for each spelling, where a keyword has alternatives.
    pub(super) fn add_entry(&mut self, id: SetId, entry: Entry) -> Range<usize> {
        let start = self.program.sets[id].entries.len();
        if self.program.sets[id].kind != SetKind::Keywords || !has_alternatives(&entry.text) {
            self.add_spelling(id, entry);
        } else if self.entry_count <= MAX_ENTRIES {
            self.add_alternatives(id, &entry);
        }
        start..self.program.sets[id].entries.len()
    }

    /// Stops at the first spelling with an error, which the others are likely to share.
    fn add_alternatives(&mut self, id: SetId, entry: &Entry) -> Option<()> {
        let Some(spellings) = spell_out(&entry.text) else {
            let message = format!(
                "these alternatives are past the limit of {MAX_SPELLINGS} keywords or {MAX_WRITTEN_BYTES} bytes"
            );
            return self.error("limit", entry.span, message, "write them as several entries");
        };
        spellings.into_iter().try_for_each(|text| self.add_spelling(id, Entry { text, ..entry.clone() }))
    }

    fn add_spelling(&mut self, id: SetId, entry: Entry) -> Option<()> {
        self.entry_count += 1;
        if self.entry_count == MAX_ENTRIES + 1 {
            let message = "the policy is past the limit of 200,000 keywords and other entries";
            self.complain("limit", entry.span, message, "let one entry with `*` stand for many");
        }
        if self.entry_count > MAX_ENTRIES {
            return None;
        }
        let is_keyword = self.program.sets[id].kind == SetKind::Keywords;
        let (noun, limit) = if is_keyword { ("keyword", MAX_KEYWORD_BYTES) } else { ("glob", MAX_GLOB_BYTES) };
        if entry.text.len() > limit {
            let message = format!("this {noun} is past the limit of {limit} bytes");
            return self.error("limit", entry.span, message, "keep the part that tells it apart");
        }
        if is_keyword && let Err(cause) = matching::validate_keyword(&entry.text) {
            let help = "a keyword is one or more words; `*` opens an end of a word, and `...` skips up to three";
            return self.error("bad_keyword", entry.span, format!("`{}` can never match: {cause}", entry.text), help);
        }
        if entry.text.is_empty() {
            return self.error(
                "bad_entry",
                entry.span,
                "an entry cannot be empty",
                "remove it; `\"*\"` matches anything",
            );
        }
        self.program.sets[id].entries.push(entry);
        Some(())
    }

    fn include(&mut self, id: SetId, path: &Path) -> Option<()> {
        let name = words(&path.value).join(".");
        let kind = self.program.sets[id].kind;
        if path.value.len() == 1 && self.names.all(Space::Values, &name).is_empty() {
            return self.bare_word(id, &name, path.span);
        }
        match self.resolve(Space::Values, path)? {
            Meaning::Set(other) if self.program.sets[other].kind == kind => {
                self.record_change(ChangeKind::Include(id, self.program.sets[id].includes.len()), path.span);
                self.program.sets[id].includes.push(other);
                Some(())
            }
            _ => {
                let help = "a set holds strings, and other sets of its own kind";
                self.error("type_mismatch", path.span, format!("`{name}` is not a set of {}", kind_name(kind)), help)
            }
        }
    }

    /// A name in a set that names nothing is a misspelt set, or a word without its quotes.
    fn bare_word(&mut self, id: SetId, word: &str, span: Span) -> Option<()> {
        if self.modules[self.file].incomplete || self.has_enough_errors() {
            return None;
        }
        let sets = &self.program.sets;
        let fits = |meaning| matches!(meaning, Meaning::Set(other) if other != id && sets[other].kind == sets[id].kind);
        let suggestion = nearest(word, self.names.usable(self.file, Space::Values, fits));
        let help = format!("an entry goes in quotes, `\"{word}\"`; a bare name is another set");
        let error = Diagnostic::error("unknown_name", span, format!("unknown set `{word}`"), help);
        self.report(suggesting(error.with_fix("put it in quotes", span, format!("\"{word}\"")), span, suggestion))
    }

    pub(super) fn extend(&mut self, path: &Path, entries: &[ast::Entry], unless: &[ast::Expr]) {
        let name = words(&path.value);
        let is_in = |space| !self.names.qualified(self.file, space, &name).is_empty();
        let is_rule = match (is_in(Space::Rules), is_in(Space::Values)) {
            (true, false) => true,
            (false, true) => false,
            _ => !unless.is_empty(),
        };
        let name = name.join(".");
        match self.resolve(if is_rule { Space::Rules } else { Space::Values }, path) {
            Some(Meaning::Rule(rule)) if entries.is_empty() => {
                for clause in unless {
                    let condition = self.condition(clause);
                    self.program.rules[rule].unless.push(condition);
                    self.record_change(ChangeKind::Unless(rule), clause.span);
                }
            }
            Some(Meaning::Set(set)) if unless.is_empty() => self.add_entries(set, entries),
            Some(Meaning::Rule(_)) => {
                let help = "a rule takes `unless` clauses; to add words, extend a set that it reads";
                self.complain("bad_extend", path.span, format!("`{name}` is a rule, so it takes no entries"), help);
            }
            Some(Meaning::Set(_)) => {
                let help = "a set takes entries, and exceptions after `except`";
                self.complain("bad_extend", path.span, format!("`{name}` is a set, so it takes no `unless`"), help);
            }
            Some(_) => {
                let help = "only rules and sets of keywords, ids, apps or sites can be extended";
                self.complain("bad_extend", path.span, format!("`{name}` cannot be extended"), help);
            }
            None => {}
        }
    }

    pub(super) fn check_includes(&mut self) {
        let edges: Vec<_> = self.program.sets.iter().map(|set| set.includes.clone()).collect();
        let walk = graph::walk(&edges);
        for ring in &walk.cycles {
            let ring: Vec<_> = ring.iter().map(|&set| self.program.sets[set].declared.clone()).collect();
            self.report_cycle(&ring, "take one of these sets out of the other");
        }
        if let Some(deep) = walk.depths.iter().position(|&depth| depth > MAX_INCLUDE_DEPTH) {
            let message = format!("sets are nested past the limit of {MAX_INCLUDE_DEPTH} levels");
            self.complain("limit", self.program.sets[deep].declared.span, message, "include the inner sets directly");
        }
    }
}
