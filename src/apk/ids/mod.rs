//! Whether an app still has the ids that a policy names for it. An id is dead only if nothing else explains its absence.

mod named;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use self::named::Scope;
use super::App;
use crate::check::analysis::globs::covers;
use crate::check::analysis::order::included;
use crate::check::program::{Entry, Program};
use crate::diagnostic::{FileId, Span};
use crate::syntax::ast::SetKind;

/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const NEAR: f64 = 0.5;
/// And for it to show that the id was renamed, where it might have been a tag.
const RENAMED: f64 = 0.7;
/// Compose's library declares this id in every app that has it.
const COMPOSE_ID: &str = "compose_view_saveable_id_tag";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Dead,
    Unknown(Doubt),
    Alive,
}

/// Why an id that the table lacks may still be sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Obfuscated,
    InCode,
    Tag,
    Compose,
    OtherApps,
}

impl Doubt {
    /// Its name in JSON, and its wording.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Obfuscated => ("obfuscated", "the app's names were collapsed by an obfuscator"),
            Self::InCode => ("in_code", "the app's code has the name, as it would a Compose tag"),
            Self::Tag => ("tag", "it is written like a tag, not like a resource"),
            Self::Compose => ("compose", "the app uses Compose, so it may be a tag"),
            Self::OtherApps => ("other_apps", "the policy names it for other apps too"),
        }
    }
}

pub struct Finding<'a> {
    pub id: &'a str,
    pub span: Span,
    pub status: Status,
    /// For a missing id, the most similar name that the app has and the policy does not use.
    pub nearest: Option<&'a str>,
}

fn id_entries(program: &Program) -> impl Iterator<Item = &Entry> {
    let sets = program.sets.iter().filter(|set| set.kind == SetKind::Ids);
    sets.flat_map(|set| &set.entries).filter(|entry| !entry.except)
}

/// The package, if an id has one, and the name.
fn split(id: &str) -> (Option<&str>, &str) {
    id.split_once(":id/").map_or((None, id), |(package, name)| (Some(package), name))
}

/// The ids that may be tags, and so are worth looking for in an app's code.
pub fn sought_in_code(program: &Program) -> Vec<&str> {
    let ids = id_entries(program).map(|entry| entry.text.as_str());
    Vec::from_iter(BTreeSet::from_iter(ids.filter(|id| split(id).0.is_none() && !id.contains('*'))))
}

/// Every id that the policy names for this app, once, in alphabetical order.
pub fn check<'a>(program: &'a Program, is_shipped: impl Fn(FileId) -> bool, app: &'a App) -> Vec<Finding<'a>> {
    let names = Names::new(program, app);
    // Whoever checks a policy that tests no app against an APK has written it for that app.
    let mut own_exprs = program.exprs.iter().filter(|expr| !is_shipped(expr.span.file));
    let is_for_one_app = own_exprs.all(|expr| named::apps_tested(program, &expr.kind).is_none());

    // For each id, where it is written, and whether this very app is meant to have it.
    let mut named = BTreeMap::<&str, (Span, bool)>::new();
    for (set, scope) in named::sets_for(program, &app.package) {
        let entries = included(program, set, |_, _| true).into_iter().flat_map(|set| &program.sets[set].entries);
        let entries: Vec<_> = entries.filter(|entry| !entry.except && names.may_have(&entry.text)).collect();
        // Each app of a kind has one of the list.
        let lacks_all = entries.len() > 1 && !entries.iter().any(|entry| names.has(&entry.text));
        for entry in entries {
            let is_meant = split(&entry.text).0.is_some_and(|package| !package.starts_with('*'))
                || match scope {
                    Scope::Own => true,
                    Scope::Kind => lacks_all,
                    Scope::Any => is_for_one_app && !is_shipped(entry.span.file) && !entry.text.contains('*'),
                    Scope::Several | Scope::Others => false,
                };
            let known = named.entry(&entry.text).or_insert((entry.span, is_meant));
            if is_meant && !known.1 {
                *known = (entry.span, true);
            }
        }
    }
    // An id that has the package written out is the app's, even if no rule reads it yet.
    for entry in id_entries(program).filter(|entry| split(&entry.text).0 == Some(app.package.as_str())) {
        named.entry(&entry.text).or_insert((entry.span, true));
    }
    named.into_iter().map(|(id, (span, is_meant))| names.judge(id, span, is_meant)).collect()
}

/// The names of an app's ids.
struct Names<'a> {
    app: &'a App,
    /// Each with its package first.
    all: BTreeSet<(&'a str, &'a str)>,
    packages: BTreeSet<&'a str>,
    /// Those that the policy does not write out.
    unused: BTreeSet<&'a str>,
    is_obfuscated: bool,
    has_compose: bool,
}

impl<'a> Names<'a> {
    fn new(program: &Program, app: &'a App) -> Self {
        let all: BTreeSet<_> = app.ids.iter().map(|id| (&*id.package, &*id.name)).collect();
        let used: HashSet<_> = id_entries(program).map(|entry| split(&entry.text).1).collect();
        let names = || all.iter().map(|(_, name)| *name);
        // Obfuscators give many ids one name, or one that no compiler takes, or count through `a`, `b`, … `aa`.
        let short = names().filter(|name| name.len() <= 3).count();
        // Android's own table repeats some names, but each under another type's number.
        let distinct: HashSet<_> = app.ids.iter().map(|id| (id.resource >> 16, &id.name)).collect();
        let is_obfuscated =
            distinct.len() < app.ids.len() || !names().all(is_resource_name) || 2 * short > all.len().max(2);
        Self {
            app,
            packages: all.iter().map(|(package, _)| *package).chain([app.package.as_str()]).collect(),
            unused: names().filter(|name| !used.contains(name) && is_resource_name(name)).collect(),
            is_obfuscated,
            has_compose: app.has_compose || names().any(|name| name == COMPOSE_ID),
            all,
        }
    }

    /// Whether the id has no package, or one of the app's.
    fn may_have(&self, id: &str) -> bool {
        split(id).0.is_none_or(|wanted| self.packages.iter().any(|package| covers(wanted, package)))
    }

    fn has(&self, id: &str) -> bool {
        let (wanted, name) = split(id);
        let is_wanted = |package: &str| wanted.is_none_or(|wanted| covers(wanted, package));
        if name.contains('*') {
            self.all.iter().any(|(package, own)| is_wanted(package) && covers(name, own))
        } else {
            self.packages.iter().any(|package| is_wanted(package) && self.all.contains(&(*package, name)))
        }
    }

    fn judge(&self, id: &'a str, span: Span, is_meant: bool) -> Finding<'a> {
        if self.has(id) {
            return Finding { id, span, status: Status::Alive, nearest: None };
        }
        let (package, name) = split(id);
        let name = name.replace('*', "");
        let nearest = is_meant.then(|| self.nearest(&name)).flatten();
        // A tag has no package.
        let may_be_tag = package.is_none();
        let doubts = [
            (Doubt::OtherApps, !is_meant),
            (Doubt::InCode, self.app.names_in_code.contains(id)),
            (Doubt::Tag, may_be_tag && !(is_resource_name(&name) && name.contains(char::is_lowercase))),
            (Doubt::Obfuscated, self.is_obfuscated),
            (Doubt::Compose, may_be_tag && self.has_compose && nearest.is_none_or(|(likeness, _)| likeness < RENAMED)),
        ];
        let status = doubts.iter().find(|(_, holds)| *holds).map_or(Status::Dead, |(doubt, _)| Status::Unknown(*doubt));
        Finding { id, span, status, nearest: nearest.map(|(_, name)| name) }
    }

    /// By edits, or by shared pairs of letters, which forgives words that were added or moved.
    fn nearest(&self, name: &str) -> Option<(f64, &'a str)> {
        let likeness = |other| strsim::sorensen_dice(name, other).max(strsim::normalized_levenshtein(name, other));
        let near = self.unused.iter().map(|other| (likeness(*other), *other)).filter(|(likeness, _)| *likeness >= NEAR);
        near.min_by(|a, b| b.0.total_cmp(&a.0))
    }
}

fn is_resource_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_alphanumeric() || "_.-$".contains(letter))
}
