//! Writes the empty pack that a translator starts from.

use super::coverage::{declared_entries, is_concept, public_keywords, unqualified};
use crate::check::Checked;
use crate::check::program::{Declared, Set};
use crate::diagnostic::Span;
use crate::syntax::ast::ItemKind;

const HEADER: &str = r#"# Fill each `words` with what buttons say in this language. Translate the meaning, not the English words.
# Words that mean something else in another language go in `local_words`, and harmless phrases around a word in `except`.
# Where the language needs no word, say why instead: not_needed = "apps use the English word"
"#;

impl Checked {
    /// A pack that lists every concept and message, with its meaning and its English. It adds nothing yet.
    pub(crate) fn pack_template(&self) -> String {
        let mut pack = HEADER.to_owned();
        let Some(program) = self.program() else { return pack };
        for set in public_keywords(program).filter(|set| declared_entries(set).next().is_some()) {
            pack += &self.table_for(set);
        }
        pack += "\n# Translate each message, keep its {placeholders}, and take away the `#`.\n[messages]\n";
        for rule in &program.rules {
            if let Some(message) = self.message_of(&rule.declared) {
                pack += &format!("# {} = {message}\n", key(&rule.declared));
            }
        }
        pack
    }

    fn table_for(&self, set: &Set) -> String {
        let mut table = String::from("\n");
        table.extend(set.declared.doc.lines().map(|line| format!("# {}\n", line.trim())));
        table += &format!("[keywords.{}]\n", key(&set.declared));
        if is_concept(set) {
            table += &format!("# English: {}\nwords = []\n", self.english(set, false));
        }
        if declared_entries(set).any(|entry| entry.except) {
            table += &format!("# Harmless in English: {}\nexcept = []\n", self.english(set, true));
        }
        table
    }

    /// The set's words or its exceptions as they are written, with their alternatives.
    fn english(&self, set: &Set, except: bool) -> String {
        let mut spans: Vec<_> = declared_entries(set).filter(|it| it.except == except).map(|it| it.span).collect();
        spans.dedup();
        spans.into_iter().map(|span| self.text_at(span)).collect::<Vec<_>>().join(", ")
    }

    fn message_of(&self, rule: &Declared) -> Option<&str> {
        self.trees[rule.span.file].1.items.iter().find_map(|item| match &item.kind {
            ItemKind::Rule(found) if found.name.span == rule.span => Some(self.text_at(found.message()?.span)),
            _ => None,
        })
    }

    fn text_at(&self, span: Span) -> &str {
        &self.files[span.file].text[span.start..span.end]
    }
}

/// What a pack beside the root calls a declaration. A name that two files use carries its file's.
fn key(declared: &Declared) -> String {
    match unqualified(&declared.name) {
        name if declared.span.file == 0 || name == declared.name => name.to_owned(),
        _ => format!("\"{}\"", declared.name),
    }
}
