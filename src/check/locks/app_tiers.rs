//! The most specific glob gives an app its tier, so a new one can move that either way.

use policy_runtime::Tier;

use super::{Breach, Lock};
use crate::check::analysis::pull::{Lever, Way};
use crate::check::analysis::{globs, order};
use crate::check::program::Entry;
use crate::diagnostic::Span;
use crate::syntax::ast::SetKind;

/// Past this many pairs of globs, those that are left are taken to clash.
const MAX_COMPARISONS: usize = 5_000_000;

struct Ranked<'a> {
    entry: &'a Entry,
    tier: Tier,
    /// Where a foreign file brings it in.
    foreign: Option<Span>,
}

impl Lock<'_> {
    pub(super) fn moved_app_tiers(&self) -> Vec<Breach> {
        let loosened = |way| self.pulls.loosened_by(Lever::TieredSets(SetKind::Apps), way);
        let (by_raising, by_lowering) = (loosened(Way::Up), loosened(Way::Down));
        let Some(by_either) = by_lowering.or(by_raising) else { return Vec::new() };
        let ranked = self.ranked_apps();
        // Nothing is more specific than an app's whole name.
        let wide: Vec<_> = ranked
            .iter()
            .filter(|it| it.foreign.is_none() && !it.entry.except && it.entry.text.contains('*'))
            .collect();
        let mut comparisons = 0;
        let judge = |new: &Ranked| {
            let (span, glob) = (new.foreign?, new.entry.text.as_str());
            comparisons += wide.len();
            let beats = |old: &Ranked| globs::specificity(glob) > globs::specificity(&old.entry.text);
            let lowers = |old: &Ranked| old.tier > new.tier && beats(old) && globs::overlap(glob, &old.entry.text);
            let (rule, what, help) = if new.entry.except {
                (by_either, "this exception".to_owned(), "it would move apps to another tier; remove it".to_owned())
            } else if let Some(rule) = by_raising {
                let help = "a higher `risk(app)` can hold that rule back; use a set with no tier in a rule of your own";
                (rule, format!("the tier of `{glob}`"), help.to_owned())
            } else {
                let is_spent = comparisons > MAX_COMPARISONS;
                let old = wide.iter().find(|old| is_spent || lowers(old))?;
                let help = format!(
                    "such apps are `{}` now, by `{}`; give this that tier or a higher one",
                    old.tier, old.entry.text
                );
                (by_either, format!("making `{glob}` `{}`", new.tier), help)
            };
            Some(Breach { span, rule, what, help })
        };
        ranked.iter().filter_map(judge).collect()
    }

    /// The entries of the tiered sets of apps, but for the exceptions that cancel only foreign globs.
    fn ranked_apps(&self) -> Vec<Ranked<'_>> {
        let sets = &self.program.sets;
        let mut ranked = Vec::new();
        for (id, set) in sets.iter().enumerate().filter(|(_, set)| set.kind == SetKind::Apps && set.tier > Tier::None) {
            let tier = set.tier;
            let is_trusted = (self.trusts)(set.declared.span.file);
            // The sets that foreign files bring in whole, and where they do.
            let mut brought_in = if is_trusted { Vec::new() } else { vec![(id, set.declared.span)] };
            for part in if is_trusted { self.trusted_parts(id) } else { Vec::new() } {
                for (position, entry) in sets[part].entries.iter().enumerate() {
                    let foreign = self.foreign_entries.contains(&(part, position)).then_some(entry.span);
                    ranked.push(Ranked { entry, tier, foreign });
                }
                let includes = sets[part].includes.iter().enumerate();
                brought_in.extend(
                    includes.filter_map(|(at, &inner)| Some((inner, *self.foreign_includes.get(&(part, at))?))),
                );
            }
            for (outer, doorway) in brought_in {
                let entries =
                    order::included(self.program, outer, |_, _| true).into_iter().flat_map(|it| &sets[it].entries);
                for entry in entries.filter(|entry| !entry.except) {
                    let place = if (self.trusts)(entry.span.file) { doorway } else { entry.span };
                    ranked.push(Ranked { entry, tier, foreign: Some(place) });
                }
            }
        }
        ranked
    }
}
