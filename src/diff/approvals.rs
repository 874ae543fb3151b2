//! Changes to what a person's yes is about, and to how far it reaches.

use super::rules::Side;
use super::{Change, Pull};
use crate::check::analysis::order::Order;
use crate::program::{About, ExprId, Once};

pub(super) fn compare(old: &Side, new: &Side, order: &mut Order, changes: &mut Vec<Change>) {
    about(old, new, order, changes);
    if old.rule.once != new.rule.once {
        // No scope lies within another: a yes for this screen outlasts the day, and one for the day leaves the screen.
        let pull = if new.rule.once.is_some() { Pull::Looser } else { Pull::Tighter };
        let (before, after) = (how_often(old.rule.once), how_often(new.rule.once));
        changes.push(pull.because(format!("it goes from asking {before} to asking {after}")));
    } else if old.rule.once.is_some() {
        changes.extend(up_to(old, new, order));
        if old.rule.events != new.rule.events || !old.fires_whenever(new, order) {
            changes.push(Pull::Either.because("it may ask about more, and `once` lets a yes to that excuse the rest"));
        }
    }
}

fn how_often(once: Option<Once>) -> &'static str {
    match once {
        None => "every time",
        Some(Once::PerApp) => "once per app",
        Some(Once::PerScreen) => "once per screen",
        Some(Once::PerDay) => "once per day",
        Some(Once::PerTask) => "once per task",
    }
}

fn up_to(old: &Side, new: &Side, order: &mut Order) -> Option<Change> {
    let (rises, falls) = match (old.rule.up_to, new.rule.up_to) {
        (Some(before), Some(after)) => {
            let (before, after) = (old.version.at(before), new.version.at(after));
            (!order.at_least(before, after), !order.at_least(after, before))
        }
        (before, after) => (before.is_some(), after.is_some()),
    };
    let reach = |side: &Side, most: Option<ExprId>| match most {
        Some(most) => format!("up to {}", side.version.number(most)),
        None => "any number".to_owned(),
    };
    let (before, after) = (reach(old, old.rule.up_to), reach(new, new.rule.up_to));
    let text = format!("the actions that one yes allows go from {before} to {after}");
    (rises || falls).then(|| Pull::new(rises, falls).because(text))
}

/// A value stays if one that reads the same does, under whatever name.
fn about(old: &Side, new: &Side, order: &mut Order, changes: &mut Vec<Change>) {
    let mut only_in = |these: &Side, others: &Side| -> Vec<String> {
        let mut stays = |value: &About| {
            let mut twins = others.rule.about.iter();
            twins.any(|twin| order.same_part((these.version.at(0), &value.value), (others.version.at(0), &twin.value)))
        };
        these.rule.about.iter().filter(|value| !stays(value)).map(|value| value.name.clone()).collect()
    };
    let (lost, gained) = (only_in(old, new), only_in(new, old));
    for name in &lost {
        changes.push(match gained.contains(name) {
            true => Pull::Either.because(format!("`{name}`, which a yes is about, may read something else")),
            false => Pull::Looser.because(format!("a yes is no longer about `{name}`")),
        });
    }
    let new_names = gained.iter().filter(|name| !lost.contains(name));
    changes.extend(new_names.map(|name| Pull::Tighter.because(format!("a yes is now also about `{name}`"))));
}
