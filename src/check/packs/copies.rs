//! Tells which of a user's sets and rules are copies of shipped ones, so that the shipped packs serve those too.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::sync::LazyLock;

use crate::diagnostic::{FileId, Files, Span};
use crate::shipped::POLICIES;
use crate::syntax::{self, ast};

/// Fewer declarations with shipped names can be chance.
const FEWEST_SHARED: usize = 4;
/// So many are no chance, however much else the file holds.
const PLENTY_SHARED: usize = 12;

static ORIGINALS: LazyLock<Originals> = LazyLock::new(Originals::read);

/// The first words of each line that may start a shipped declaration, and the start of each test's title.
/// These rule out most files, at a small part of the cost of parsing every shipped one.
static BEGINNINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = POLICIES.iter().flat_map(|(_, text)| text.lines());
    let mut beginnings = HashSet::new();
    for line in lines.filter(|line| line.starts_with(char::is_alphabetic)) {
        match line.strip_prefix("test \"") {
            Some(title) => beginnings.extend([beginning(title)]),
            None => beginnings.extend(line.split(' ').take(3).map(beginning)),
        }
    }
    beginnings
});

/// Up to the first character that may end a name or be written as an escape.
fn beginning(name: &str) -> &str {
    name.split(|it: char| !(it.is_ascii_alphanumeric() || it == '_' || it == ' ')).next().unwrap_or(name)
}

/// What the shipped policies declare.
#[derive(Default)]
struct Originals {
    declarations: HashSet<(Discriminant<ast::ItemKind>, String)>,
    /// Each rule's name with its message, as written.
    messages: HashSet<(String, &'static str)>,
    /// For each set, those that include it.
    includers: HashMap<String, Vec<String>>,
}

impl Originals {
    fn read() -> Self {
        let mut originals = Self::default();
        for (_, text) in POLICIES.iter() {
            syntax::parse(0, text).0.items.iter().for_each(|item| originals.add(item, text));
        }
        originals
    }

    fn add(&mut self, item: &ast::Item, text: &'static str) {
        let Some(name) = name_of(item) else { return };
        self.declarations.insert((discriminant(&item.kind), name.to_owned()));
        match &item.kind {
            ast::ItemKind::Rule(rule) => {
                self.messages.extend(message_of(rule, text).map(|message| (name.to_owned(), message)));
            }
            ast::ItemKind::Set(set) => {
                for entry in &set.entries {
                    if let ast::EntryValue::Set(path) = &entry.value
                        && let Some(included) = path.value.last()
                    {
                        self.includers.entry(included.value.clone()).or_default().push(name.to_owned());
                    }
                }
            }
            _ => {}
        }
    }

    fn declares(&self, item: &ast::Item) -> bool {
        name_of(item).is_some_and(|name| self.declarations.contains(&(discriminant(&item.kind), name.to_owned())))
    }
}

/// The sets and rules of changed copies of shipped files, by the span of their names.
/// A rule whose message was reworded is left out, since the translations no longer say the same.
pub(super) fn copied_names(trees: &[(FileId, ast::File)], files: &Files) -> HashSet<Span> {
    let mut copied = HashSet::new();
    for (file, tree) in trees.iter().filter(|(file, tree)| !files[*file].shipped && is_changed_copy(tree)) {
        copied.extend(tree.items.iter().filter_map(|item| match &item.kind {
            ast::ItemKind::Set(set) => Some(set.name.span),
            ast::ItemKind::Rule(rule) => {
                let message = message_of(rule, &files[*file].text)?;
                let is_same = |(name, original): &(String, &str)| *name == rule.name.value && *original == message;
                ORIGINALS.messages.iter().any(is_same).then_some(rule.name.span)
            }
            _ => None,
        }));
    }
    copied
}

/// The shipped sets that include the one called `name`, however indirectly.
pub(super) fn shipped_includers(name: &str) -> Vec<&'static str> {
    let direct = ORIGINALS.includers.get(name).into_iter().flatten();
    direct.flat_map(|includer| [vec![includer.as_str()], shipped_includers(includer)].concat()).collect()
}

/// It goes by what is declared, so comments, layout, the file's name and the words in its sets may all differ.
fn is_changed_copy(tree: &ast::File) -> bool {
    let named: Vec<_> = tree.items.iter().filter(|item| name_of(item).is_some()).collect();
    let is_enough = |shared: usize| shared >= PLENTY_SHARED || shared >= FEWEST_SHARED && shared * 2 >= named.len();
    let may_be_shared = named.iter().filter_map(|item| name_of(item)).filter(|it| BEGINNINGS.contains(beginning(it)));
    named.len() >= FEWEST_SHARED
        && is_enough(may_be_shared.count())
        && is_enough(named.iter().filter(|item| ORIGINALS.declares(item)).count())
}

/// A declaration's name, or a test's title.
fn name_of(item: &ast::Item) -> Option<&str> {
    match &item.kind {
        ast::ItemKind::Set(ast::Set { name, .. })
        | ast::ItemKind::Rule(ast::Rule { name, .. })
        | ast::ItemKind::Element { name, .. }
        | ast::ItemKind::Let { name, .. }
        | ast::ItemKind::Screen { name, .. }
        | ast::ItemKind::Value { name, .. } => Some(&name.value),
        ast::ItemKind::Test(test) => Some(&test.title.value),
        _ => None,
    }
}

fn message_of<'t>(rule: &ast::Rule, text: &'t str) -> Option<&'t str> {
    rule.message().and_then(|message| text.get(message.span.start..message.span.end))
}
