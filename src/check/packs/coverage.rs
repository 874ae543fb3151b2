//! What each locale leaves untranslated.
//!
//! A concept is a public set of keywords that is declared with words of its own. A set that only gathers others is none.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::check::Checked;
use crate::check::pack_file::{self, Pack};
use crate::check::program::{Declared, Entry, Program, Set};
use crate::check::sources;
use crate::syntax::ast::SetKind;

/// How far the packs of one locale go.
#[derive(Debug, Default)]
pub struct Coverage<'a> {
    /// The user has a pack for this locale.
    pub is_own: bool,
    /// Concepts that have no word, and no reason for that.
    pub concepts: Vec<&'a Declared>,
    /// Rules whose message is not translated.
    pub messages: Vec<&'a Declared>,
    /// The concepts that need no word, each with the pack's reason.
    pub not_needed: BTreeMap<&'a str, String>,
}

impl Coverage<'_> {
    /// The names of all that is lacking.
    pub fn gaps(&self) -> impl Iterator<Item = &str> {
        self.concepts.iter().chain(&self.messages).map(|declared| declared.name.as_str())
    }
}

/// The sets that a pack can add to.
pub(super) fn public_keywords(program: &Program) -> impl Iterator<Item = &Set> {
    let is_public = |name: &str| !name.is_empty() && !name.starts_with('_');
    program.sets.iter().filter(move |set| set.kind == SetKind::Keywords && is_public(unqualified(&set.declared.name)))
}

/// The words and exceptions in the set's declaration, without those of packs and of `extend` elsewhere.
pub(super) fn declared_entries(set: &Set) -> impl Iterator<Item = &Entry> {
    set.entries.iter().filter(|entry| entry.span.file == set.declared.span.file)
}

pub(super) fn is_concept(set: &Set) -> bool {
    declared_entries(set).any(|entry| !entry.except)
}

pub(super) fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Checked {
    /// The coverage of every locale that has a pack, by its tag. There is none if the policy has errors.
    pub(crate) fn coverage(&self) -> BTreeMap<String, Coverage<'_>> {
        let Some(program) = self.program() else { return BTreeMap::new() };
        let concepts: Vec<_> = public_keywords(program).filter(|set| is_concept(set)).collect();
        let mut locales = BTreeMap::<String, Coverage>::new();
        for file in &self.files[self.trees.len()..] {
            let stem = sources::stem(sources::split(&file.name).1, "toml");
            let Some(tag) = stem.and_then(pack_file::locale_tag) else { continue };
            let coverage = locales.entry(tag).or_default();
            coverage.is_own |= !file.shipped;
            for (key, keywords) in toml::from_str::<Pack>(&file.text).unwrap_or_default().keywords {
                let Some(reason) = keywords.not_needed else { continue };
                let named = concepts.iter().filter(|set| unqualified(&set.declared.name) == unqualified(key.get_ref()));
                coverage.not_needed.extend(named.map(|set| (set.declared.name.as_str(), reason.get_ref().clone())));
            }
        }
        for set in concepts {
            let words = set.entries.iter().filter(|entry| !entry.except);
            let translated: BTreeSet<_> = words.filter_map(|entry| Some(&program.locales[entry.locale?])).collect();
            for (tag, coverage) in &mut locales {
                if !translated.contains(tag) && !coverage.not_needed.contains_key(set.declared.name.as_str()) {
                    coverage.concepts.push(&set.declared);
                }
            }
        }
        for rule in program.rules.iter().filter(|rule| rule.message.is_some()) {
            let translated: HashSet<_> =
                rule.translations.iter().map(|(locale, _)| &program.locales[*locale]).collect();
            let lacking = locales.iter_mut().filter(|(tag, _)| !translated.contains(tag));
            lacking.for_each(|(_, coverage)| coverage.messages.push(&rule.declared));
        }
        locales
    }
}
