//! Changes to named sets: entries, exceptions, included sets and tiers.

use std::collections::{BTreeSet, HashMap, HashSet};

use policy_runtime::Tier;

use super::declarations::{Edits, moves, tier_change, ways};
use super::version::{Version, pair, some_of};
use super::{NEW, OLD};
use crate::ast::SetKind;
use crate::check::analysis::order::{self, Order};
use crate::check::analysis::pull::{Lever, Way};
use crate::check::analysis::shape::{Shape, required_accents};
use crate::program::{Entry, Program, Set};

pub(super) fn compare<'a>(edits: &mut Edits, versions: &[Version<'a>; 2], order: &mut Order<'a>) {
    let (old_apps, new_apps) = (versions[OLD].at(0), versions[NEW].at(0));
    // Globs outrank one another, so what one change does to apps' tiers depends on all the others.
    let app_ways = ways(order.app_tiers_at_least(new_apps, old_apps), order.app_tiers_at_least(old_apps, new_apps));
    let app_moves = moves(|_| Lever::TieredSets(SetKind::Apps), [0; 2], &app_ways);
    let ranking = versions.each_ref().map(|version| sets_that_rank_apps(version.program));

    for (name, ids) in pair(versions, |it| &it.sets, |it| &it.declared) {
        let sets = [OLD, NEW].map(|side| ids[side].map(|id| &versions[side].program.sets[id]));
        let ranks_apps = [OLD, NEW].into_iter().any(|side| ids[side].is_some_and(|id| ranking[side].contains(&id)));
        let of_apps = || app_moves.iter().copied().filter(|_| ranks_apps);

        let tiers = sets.map(|set| set.map(|set| set.tier));
        let [old_tier, new_tier] = tiers.map(Option::unwrap_or_default);
        if old_tier != new_tier {
            let way = if new_tier > old_tier { Way::Up } else { Way::Down };
            let kinds = sets.iter().flatten().map(|set| set.kind).filter(|kind| *kind != SetKind::Apps);
            let tiered = kinds.flat_map(|kind| moves(|_| Lever::TieredSets(kind), [0; 2], &[way]));
            let named = [OLD, NEW].into_iter().filter_map(|side| Some((side, Lever::SetTier(ids[side]?), way)));
            edits.add(tier_change("set", name, tiers), tiered.chain(named).chain(of_apps()).collect());
        }

        let ([Some(old_id), Some(new_id)], [Some(old), Some(new)]) = (ids, sets) else { continue };
        let mut add = |text, ways: &[Way]| {
            edits.add(text, moves(Lever::Set, [old_id, new_id], ways).into_iter().chain(of_apps()).collect());
        };
        if old.kind != new.kind {
            add(format!("`{name}` is another kind of set"), &[Way::Up, Way::Down]);
        }
        for (except, gain) in [(false, Way::Up), (true, Way::Down)] {
            let (old, new) = (members(versions[OLD].program, old, except), members(versions[NEW].program, new, except));
            for (verb, changed, way) in
                [("gains", only_in(&new, &old), gain), ("loses", only_in(&old, &new), gain.reversed())]
            {
                let noun = match changed.len() {
                    0 => continue,
                    _ if !except => "",
                    1 => "the exception ",
                    _ => "the exceptions ",
                };
                add(format!("`{name}` {verb} {noun}{}", some_of(&changed)), &[way]);
            }
        }
    }
}

fn sets_that_rank_apps(program: &Program) -> HashSet<usize> {
    let tiered = program.sets.iter().enumerate().filter(|(_, set)| set.kind == SetKind::Apps && set.tier > Tier::None);
    tiered.flat_map(|(id, _)| order::included(program, id, |_, _| true)).collect()
}

/// What makes two members of a set the same, however they are spelled.
#[derive(PartialEq, Eq, Hash)]
enum Member<'a> {
    Entry { shape: Shape, accents: Option<String>, locale: Option<&'a str>, local: bool, whole: bool },
    Set(&'a str),
}

/// Each member, with whether it is from a pack and how a report shows it.
type Members<'a> = HashMap<Member<'a>, (bool, String)>;

/// A set's entries, or its exceptions.
fn members<'a>(program: &'a Program, set: &Set, except: bool) -> Members<'a> {
    let member = |entry: &Entry| {
        let locale = entry.locale.map(|locale| program.locales[locale].as_str());
        let local = if entry.local { ", local" } else { "" };
        let whole = if entry.whole { ", as a whole label" } else { "" };
        let accents = if entry.exact_accents { ", accents required" } else { "" };
        let origin = locale.map(|tag| format!(" ({tag}{local}{whole}{accents})")).unwrap_or_default();
        let (shape, accents) = (Shape::new(set.kind, &entry.text), required_accents(entry));
        (
            Member::Entry { shape, accents, locale, local: entry.local, whole: entry.whole },
            (locale.is_some(), format!("\"{}\"{origin}", entry.text)),
        )
    };
    let included = set.includes.iter().filter(|_| !except).map(|&inner| program.sets[inner].declared.name.as_str());
    let included = included.map(|name| (Member::Set(name), (false, format!("the set `{name}`"))));
    set.entries.iter().filter(|entry| entry.except == except).map(member).chain(included).collect()
}

/// As a report shows them, those of packs last.
fn only_in<'a>(these: &Members<'a>, others: &Members<'a>) -> Vec<String> {
    let missing: BTreeSet<_> = these.iter().filter(|(member, _)| !others.contains_key(member)).map(|it| it.1).collect();
    missing.into_iter().map(|(_, shown)| shown.clone()).collect()
}
