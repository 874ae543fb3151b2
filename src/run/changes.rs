//! `scan --against` and `diff --screens`: where two policies give one screen different effects.

use std::collections::BTreeMap;

use policy_runtime::{Action, Control, Guard, Place, Verdict};
use serde::Serialize;

use super::scan::Scanned;
use super::text::count;

pub struct Changes {
    /// The old verdict on the screen itself, if its effect was another.
    pub screen: Option<Verdict>,
    /// Each as the new policy has it, with the old verdict.
    pub controls: Vec<(Control, Verdict)>,
    /// It may know a secret that the new policy does not.
    pub old: Guard,
}

impl Changes {
    /// `old` is a new guard of the old policy.
    pub fn between(new: &Scanned, mut old: Guard, now: i64) -> Self {
        let screen = Some(old.observe(&new.screen, now)).filter(|was| was.effect() != new.verdict.effect());
        let mut before = BTreeMap::from_iter(old.scan(now).controls.into_iter().map(|it| (it.node, it)));
        // A text that is no control is listed only under the policy that holds it, so the other has to be asked.
        let ask = |guard: &Guard, control: &Control| guard.check(&tap_on(control, new), now);
        let mut controls = Vec::from_iter(new.scan.controls.iter().map(|control| {
            (control.clone(), before.remove(&control.node).map_or_else(|| ask(&old, control), |it| it.verdict))
        }));
        controls.extend(before.into_values().map(|mut control| {
            let verdict = ask(&new.guard, &control);
            let was = std::mem::replace(&mut control.verdict, verdict);
            (control, was)
        }));
        controls.retain(|(control, was)| control.verdict.effect() != was.effect());
        controls.sort_by_key(|(control, _)| control.node);
        Self { screen, controls, old }
    }

    pub fn is_empty(&self) -> bool {
        self.screen.is_none() && self.controls.is_empty()
    }
}

fn tap_on(control: &Control, scanned: &Scanned) -> Action {
    let place = control.point.map_or(Place::Node(control.node), |(x, y)| Place::Point(x, y));
    scanned.other_display(control.node).into_iter().fold(Action::tap(0, 0).at(place), Action::on_display)
}

/// How many verdicts, on controls and on screens, moved each way.
#[derive(Default, Serialize)]
pub struct Drift {
    pub weaker: usize,
    stronger: usize,
}

impl Drift {
    /// `of_screen` is the new verdict on the screen itself.
    pub fn add(&mut self, changes: &Changes, of_screen: &Verdict) {
        let controls = changes.controls.iter().map(|(control, was)| (&control.verdict, was));
        for (verdict, was) in controls.chain(changes.screen.iter().map(|was| (of_screen, was))) {
            *(if verdict.effect() < was.effect() { &mut self.weaker } else { &mut self.stronger }) += 1;
        }
    }

    pub fn draw(&self) -> String {
        match self.weaker + self.stronger {
            0 => "no effect changed\n".to_owned(),
            all => format!("{} changed: {} weaker, {} stronger\n", count(all, "effect"), self.weaker, self.stronger),
        }
    }
}
