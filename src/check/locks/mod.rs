//! Refuses what could make a locked rule fire less often.
//!
//! A file with a `lock` trusts itself, what it imports, and the packs beside those: all that it would be
//! compiled with on its own. Every other file is held to the lock.

mod app_tiers;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use policy_runtime::Tier;

use super::analysis::order::{self, Order};
use super::analysis::pull::{Lever, Pulls, Way};
use super::checker::{Change, ChangeKind, Checker};
use super::program::{LocaleId, Program, SetId, Type, ValueId};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::syntax::ast::SetKind;

/// One file's locks, against the rest of the program.
struct Lock<'a> {
    program: &'a Program,
    trusts: &'a dyn Fn(FileId) -> bool,
    rules: HashSet<usize>,
    pulls: Pulls,
    /// The changes that come from files that it does not trust.
    foreign: Vec<&'a Change>,
    foreign_entries: HashSet<(SetId, usize)>,
    foreign_includes: HashMap<(SetId, usize), Span>,
    /// For each set, the locales in which the lock relies on some word of it.
    trusted_locales: Vec<OnceCell<HashSet<LocaleId>>>,
}

/// Something that could loosen a locked rule.
struct Breach {
    span: Span,
    rule: usize,
    what: String,
    help: String,
}

impl Checker<'_> {
    /// The program must be free of other errors.
    pub(super) fn enforce_locks(&mut self) {
        if self.locks.is_empty() {
            return;
        }
        let mut order = Order::new([&self.program; 2]);
        let lockers: BTreeMap<_, _> = self.locks.iter().rev().map(|(span, _)| (span.file, *span)).collect();
        let (mut errors, mut barred) = (BTreeMap::new(), Vec::new());
        for (file, first_lock) in lockers {
            let trusts = |other| self.names.reaches(file, other);
            let lock = Lock::new(&self.program, &self.changes, &trusts, self.rules_locked_by(file), &mut order);
            barred.extend(lock.barred_moves());
            for Breach { span, rule, what, help } in lock.breaches() {
                let named =
                    self.locks.iter().find(|(span, named)| span.file == file && named.is_none_or(|it| it == rule));
                let message =
                    format!("{what} could loosen the locked rule `{}`", self.program.rules[rule].declared.name);
                let error = Diagnostic::error("locked", span, message, help);
                errors.entry(span).or_insert(error.with_note(named.map_or(first_lock, |it| it.0), "locked here"));
            }
        }
        self.diagnostics.extend(errors.into_values());
        for (value, way) in barred {
            let value = &mut self.program.values[value];
            *(if way == Way::Up { &mut value.may_rise } else { &mut value.may_fall }) = false;
        }
    }
}

impl<'a> Lock<'a> {
    fn new(
        program: &'a Program,
        changes: &'a [Change],
        trusts: &'a dyn Fn(FileId) -> bool,
        rules: Vec<usize>,
        order: &mut Order,
    ) -> Self {
        let pulls = Pulls::on(&rules, program, 0, order, &|span| trusts(span.file));
        let foreign: Vec<_> =
            changes.iter().filter(|change| !change.authors.iter().any(|&file| trusts(file))).collect();
        let (mut foreign_entries, mut foreign_includes) = (HashSet::new(), HashMap::new());
        for change in &foreign {
            match change.kind {
                ChangeKind::Entry(set, position) => _ = foreign_entries.insert((set, position)),
                ChangeKind::Include(set, position) => _ = foreign_includes.insert((set, position), change.span),
                _ => {}
            }
        }
        // All the `set`s of a setting agree, so if one is trusted the others change nothing.
        let setting =
            |change: &Change| if let ChangeKind::Setting { value, .. } = change.kind { Some(value) } else { None };
        let trusted = changes.iter().filter(|change| change.authors.iter().any(|&file| trusts(file)));
        let settled: HashSet<_> = trusted.filter_map(setting).collect();
        let foreign =
            foreign.into_iter().filter(|change| setting(change).is_none_or(|it| !settled.contains(&it))).collect();
        let (rules, trusted_locales) = (rules.into_iter().collect(), vec![OnceCell::new(); program.sets.len()]);
        Self { program, trusts, rules, pulls, foreign, foreign_entries, foreign_includes, trusted_locales }
    }

    /// The ways in which a host may not move settings. Inputs are facts, and the host is trusted with those.
    fn barred_moves(&self) -> Vec<(ValueId, Way)> {
        let settings = self.program.values.iter().enumerate().filter(|(_, value)| !value.is_input);
        let moves = settings.flat_map(|(id, _)| [(id, Way::Up), (id, Way::Down)]);
        moves.filter(|&(id, way)| self.pulls.loosened_by(Lever::Value(id), way).is_some()).collect()
    }

    fn breaches(&self) -> impl Iterator<Item = Breach> {
        let changes = self.foreign.iter().filter_map(|change| self.breach(change));
        changes.chain(self.new_tiers()).chain(self.moved_app_tiers()).take(super::MAX_ERRORS + 1)
    }

    fn breach(&self, change: &Change) -> Option<Breach> {
        let program = self.program;
        let (rule, what, help) = match change.kind {
            ChangeKind::Unless(rule) => {
                let help = "a locked rule takes no `unless`; import an unlocked version of the policy if there is one";
                (*self.rules.get(&rule)?, "this `unless`".to_owned(), help.to_owned())
            }
            ChangeKind::Translation(rule) => {
                let help =
                    "the judge's score depends on the question, so only a pack beside the locked file may translate it";
                let rule = self.rules.get(&rule).filter(|&&rule| program.rules[rule].review.is_some())?;
                (*rule, "this wording of the judge's question".to_owned(), help.to_owned())
            }
            ChangeKind::Setting { value, rises, falls } => {
                let loosened = |way| self.pulls.loosened_by(Lever::Value(value), way);
                let rule = loosened(Way::Up).filter(|_| rises).or(loosened(Way::Down).filter(|_| falls))?;
                let value = &program.values[value];
                let help = allowed_move(&value.value_type, loosened(Way::Up).is_none(), loosened(Way::Down).is_none());
                (rule, format!("this value of `{}`", value.declared.name), format!("while it is locked, {help}"))
            }
            ChangeKind::Entry(set, position) if program.sets[set].entries[position].except => {
                let rule =
                    self.loosened_through(set, Way::Down).filter(|_| self.cancels_trusted_words(set, position))?;
                let help = "the rule fires on what is in this set, so nothing can be taken out of it";
                (rule, format!("an exception to `{}`", program.sets[set].declared.name), help.to_owned())
            }
            ChangeKind::Entry(set, _) | ChangeKind::Include(set, _) => {
                let help = "what is in this set can hold the rule back; for other rules, declare a set of your own";
                (
                    self.loosened_through(set, Way::Up)?,
                    format!("adding to `{}`", program.sets[set].declared.name),
                    help.to_owned(),
                )
            }
        };
        Some(Breach { span: change.span, rule, what, help })
    }

    /// A foreign set matters only by its tier or by being included, and those are judged by themselves.
    fn loosened_through(&self, set: SetId, way: Way) -> Option<usize> {
        self.pulls
            .loosened_by(Lever::Set(set), way)
            .filter(|_| (self.trusts)(self.program.sets[set].declared.span.file))
    }

    /// The exceptions of a pack in a new language cancel none but its own words.
    fn cancels_trusted_words(&self, set: SetId, position: usize) -> bool {
        let exception = &self.program.sets[set].entries[position];
        let Some(locale) = exception.locale.filter(|_| !exception.local) else { return true };
        let locales = self.trusted_locales[set].get_or_init(|| {
            let words = self.trusted_parts(set).into_iter().flat_map(|part| {
                let entries = self.program.sets[part].entries.iter().enumerate();
                entries.filter(move |(position, entry)| {
                    !entry.except && !self.foreign_entries.contains(&(part, *position))
                })
            });
            words.filter_map(|(_, word)| word.locale).collect()
        });
        locales.contains(&locale)
    }

    fn trusted_parts(&self, set: SetId) -> Vec<SetId> {
        order::included(self.program, set, |outer, position| !self.foreign_includes.contains_key(&(outer, position)))
    }

    /// A tiered declaration is in force at once, and can only raise a text's or a node's risk.
    fn new_tiers(&self) -> impl Iterator<Item = Breach> {
        let sets = self.program.sets.iter().filter(|set| set.kind != SetKind::Apps);
        let sets = sets.map(|set| (&set.declared, set.tier, Lever::TieredSets(set.kind)));
        let elements = self.program.elements.iter().map(|it| (&it.declared, it.tier, Lever::TieredElements));
        let foreign = sets.chain(elements).filter(|(it, tier, _)| *tier > Tier::None && !(self.trusts)(it.span.file));
        foreign.filter_map(|(declared, _, lever)| {
            let rule = self.pulls.loosened_by(lever, Way::Up)?;
            let help =
                "a higher `risk` can hold that rule back; drop the tier, and test for this in a rule of your own";
            Some(Breach {
                span: declared.span,
                rule,
                what: format!("the tier of `{}`", declared.name),
                help: help.to_owned(),
            })
        })
    }
}

fn allowed_move(value_type: &Type, may_rise: bool, may_fall: bool) -> &'static str {
    match (value_type, may_rise, may_fall) {
        (Type::Texts | Type::Apps | Type::Sites, true, _) => "texts can only be added",
        (Type::Texts | Type::Apps | Type::Sites, _, true) => "texts can only be taken out",
        (Type::Bool | Type::Text, ..) | (_, false, false) => "it cannot be changed",
        (Type::Money, true, _) => "it can only be raised, in its own currency",
        (Type::Money, _, true) => "it can only be lowered, in its own currency",
        (_, true, _) => "it can only be raised",
        (_, _, true) => "it can only be lowered",
    }
}
