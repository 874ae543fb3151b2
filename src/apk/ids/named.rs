//! Which ids a policy names for one package, read from the tests of `app` that stand beside them.

use std::collections::{BTreeMap, HashMap, HashSet};

use policy_runtime::Tier;

use crate::check::analysis::globs::covers;
use crate::check::analysis::order::included;
use crate::check::operands;
use crate::check::program::{Against, ExprId, ExprKind, Field, Program, SetId, Subject};
use crate::syntax::ast::SetKind;

/// A list of apps up to this long is taken for the editions of one app, which share their ids.
const MAX_EDITIONS: usize = 8;

/// The apps in which a condition can hold, as seen from one package. The narrowest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    /// Not this one.
    Others,
    /// This one, or its editions.
    Own,
    /// A long list, such as one of browsers, each of which has ids of its own.
    Kind,
    /// This one and unrelated others.
    Several,
    Any,
}

/// Each set of ids that is read in this package, with the narrowest scope in which it is.
pub fn sets_for(program: &Program, package: &str) -> BTreeMap<SetId, Scope> {
    let mut walk = Walk { program, package, scopes: HashMap::new(), pending: Vec::new() };
    walk.start();
    let tiered = program.sets.iter().enumerate().filter(|(_, set)| set.kind == SetKind::Ids && set.tier > Tier::None);
    let mut sets: BTreeMap<_, _> = tiered.map(|(id, _)| (id, Scope::Any)).collect();
    let mut seen = HashSet::new();
    while let Some((id, outer)) = walk.pending.pop() {
        if outer == Scope::Others || walk.scope(id) == Scope::Others || !seen.insert((id, outer)) {
            continue;
        }
        match program.exprs[id].kind {
            ExprKind::Match { against: Against::Set(set), .. } if program.sets[set].kind == SetKind::Ids => {
                sets.entry(set).and_modify(|known| *known = outer.min(*known)).or_insert(outer);
            }
            _ => walk.descend(id, outer),
        }
    }
    sets
}

struct Walk<'a> {
    program: &'a Program,
    package: &'a str,
    scopes: HashMap<ExprId, Scope>,
    /// Each with the scope of the conditions around it.
    pending: Vec<(ExprId, Scope)>,
}

impl Walk<'_> {
    fn push(&mut self, exprs: impl IntoIterator<Item = ExprId>, scope: Scope) {
        self.pending.extend(exprs.into_iter().map(|id| (id, scope)));
    }

    fn start(&mut self) {
        let program = self.program;
        for rule in &program.rules {
            let is_excused = rule.unless.iter().any(|clause| self.always_holds(*clause));
            let scope = if is_excused { Scope::Others } else { self.narrowest(&rule.when) };
            self.push(rule.when.iter().chain(&rule.unless).copied(), scope);
        }
        let counted = program.tallies.iter().map(|tally| [tally.condition, tally.sum]);
        for parts in counted.chain(program.memories.iter().map(|memory| [memory.when, Some(memory.nodes)])) {
            let scope = self.narrowest(parts[0].as_slice());
            self.push(parts.into_iter().flatten(), scope);
        }
        let elements = program.elements.iter().filter(|element| element.export || element.tier > Tier::None);
        self.push(elements.map(|element| element.condition), Scope::Any);
        self.push(program.lets.iter().filter(|named| named.export).map(|named| named.value), Scope::Any);
        self.push(program.screens.iter().flat_map(|screen| &screen.signals).map(|it| it.condition), Scope::Any);
    }

    fn descend(&mut self, id: ExprId, outer: Scope) {
        let program = self.program;
        match &program.exprs[id].kind {
            ExprKind::And(all) => {
                let scope = outer.min(self.scope(id));
                self.push(all.iter().copied(), scope);
            }
            &ExprKind::If(condition, then, otherwise) => {
                let scope = outer.min(self.scope(condition));
                self.pending.extend([(condition, outer), (then, scope)]);
                self.push((!self.always_holds(condition)).then_some(otherwise), outer);
            }
            &ExprKind::Element(element) => self.push([program.elements[element].condition], outer),
            &(ExprKind::Screen(screen) | ExprKind::ScreenKind(screen) | ExprKind::ScreenScore(screen)) => {
                self.push(program.screens[screen].signals.iter().map(|signal| signal.condition), outer);
            }
            other => self.push(operands(other), outer),
        }
    }

    fn narrowest(&mut self, all: &[ExprId]) -> Scope {
        all.iter().map(|id| self.scope(*id)).min().unwrap_or(Scope::Any)
    }

    /// The scope of `a or b or …`.
    fn widest(&mut self, any: &[ExprId]) -> Scope {
        let scopes: Vec<_> = any.iter().map(|id| self.scope(*id)).collect();
        let widest = scopes.iter().copied().max().unwrap_or(Scope::Any);
        let lists_apps = any.iter().all(|id| self.apps_tested(*id).is_some());
        let has_other_branches = widest != Scope::Others && scopes.contains(&Scope::Others) && !lists_apps;
        if has_other_branches { widest.max(Scope::Several) } else { widest }
    }

    fn scope(&mut self, id: ExprId) -> Scope {
        if let Some(known) = self.scopes.get(&id) {
            return *known;
        }
        let program = self.program;
        let scope = match &program.exprs[id].kind {
            ExprKind::And(all) => self.narrowest(all),
            ExprKind::Or(any) => self.widest(any),
            &ExprKind::Not(inner) if self.always_holds(inner) => Scope::Others,
            &(ExprKind::Any(inner) | ExprKind::Related(_, inner)) => self.scope(inner),
            &ExprKind::Element(element) => self.scope(program.elements[element].condition),
            &ExprKind::Screen(screen) if program.screens[screen].needs > 0 => {
                let signals = program.screens[screen].signals.iter().filter(|signal| signal.weight > 0);
                self.widest(&signals.map(|signal| signal.condition).collect::<Vec<_>>())
            }
            _ => self.apps_tested(id).map_or(Scope::Any, |apps| self.scope_of_apps(apps)),
        };
        self.scopes.insert(id, scope);
        scope
    }

    /// The set in `app is SET` or `package is SET`.
    fn apps_tested(&self, id: ExprId) -> Option<SetId> {
        apps_tested(self.program, &self.program.exprs[id].kind)
    }

    fn always_holds(&self, id: ExprId) -> bool {
        self.apps_tested(id).is_some_and(|apps| self.scope_of_apps(apps) != Scope::Others)
    }

    fn scope_of_apps(&self, apps: SetId) -> Scope {
        let sets = &self.program.sets;
        let fits = |set: SetId, except| {
            sets[set].entries.iter().any(|it| it.except == except && covers(&it.text, self.package))
        };
        let holding = included(self.program, apps, |outer, _| !fits(outer, true));
        let listed = || sets[apps].entries.iter().filter(|entry| !entry.except);
        if !holding.into_iter().any(|set| fits(set, false) && !fits(set, true)) {
            Scope::Others
        } else if !sets[apps].includes.is_empty() || listed().any(|entry| entry.text.starts_with('*')) {
            Scope::Several
        } else if listed().count() > MAX_EDITIONS {
            Scope::Kind
        } else {
            Scope::Own
        }
    }
}

pub fn apps_tested(program: &Program, kind: &ExprKind) -> Option<SetId> {
    match *kind {
        ExprKind::Match {
            subject: Subject::App | Subject::Field(Field::Package), against: Against::Set(set), ..
        } => Some(set).filter(|set| program.sets[*set].kind == SetKind::Apps),
        _ => None,
    }
}
