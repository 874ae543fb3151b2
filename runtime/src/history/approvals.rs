//! The answers that `once` remembers.

use super::{History, Memory, Moment};
use crate::bundle::Tables;
use crate::layout::{RuleRecord, ScopeKind};

/// How many answers about particular values one scope keeps. Past this the oldest is asked again.
pub const MOST_WITH_VALUES: usize = 32;

#[derive(Clone, Copy)]
pub struct Approval {
    /// The key of the rule.
    pub rule: u64,
    /// The hash of its `about` values; 0 if it has none.
    pub about: u64,
    /// The actions that it has allowed, the first included.
    pub uses: u32,
}

impl RuleRecord {
    /// What approvals know it by.
    pub(crate) fn key(&self, tables: &Tables<'_>) -> u64 {
        crate::hash::hash(self.name.of(tables.strings).unwrap_or_default())
    }
}

impl History {
    /// How many actions a person's yes has allowed so far, if they said yes within this scope.
    pub fn uses_of_yes(&self, rule: u64, about: u64, scope: ScopeKind, moment: Moment) -> Option<u32> {
        let memory = match scope {
            ScopeKind::PerDay => Some(&self.today.1).filter(|_| !moment.is_after(self.today.0)),
            ScopeKind::PerTask => Some(&self.task),
            _ => self.place(scope).map(|(_, memory)| memory),
        };
        memory?.approvals.iter().find(|it| (it.rule, it.about) == (rule, about)).map(|it| it.uses)
    }

    /// Notes that an action went ahead on a yes, which is new or was remembered.
    pub fn use_yes(&mut self, rule: u64, about: u64, scope: ScopeKind, is_new: bool, moment: Moment) {
        if moment.is_after(self.today.0) {
            self.today = (moment.day(), Memory::default());
        }
        let memory = match scope {
            ScopeKind::PerDay => Some(&mut self.today.1),
            ScopeKind::PerTask => Some(&mut self.task),
            _ => self.place_mut(scope),
        };
        let Some(Memory { approvals, .. }) = memory else { return };
        if let Some(known) = approvals.iter_mut().find(|it| (it.rule, it.about) == (rule, about)) {
            known.uses = if is_new { 1 } else { known.uses.saturating_add(1) };
            return;
        }
        let with_values = || approvals.iter().enumerate().filter(|(_, it)| it.about != 0).map(|(at, _)| at);
        if let Some(oldest) = with_values().next().filter(|_| about != 0 && with_values().count() >= MOST_WITH_VALUES) {
            approvals.remove(oldest);
        }
        approvals.push(Approval { rule, about, uses: 1 });
    }
}
