//! Plays each test again on changed screens, to find the verdicts that get weaker though nothing that matters changed.

mod axis;
mod change;
mod draft;
mod report;

use std::collections::HashSet;

use policy_runtime::{Action, Bundle, Effect, Screen};
use rayon::prelude::*;

use super::Suite;
use super::play::{self, Judged};
use super::script::Script;
use crate::Diagnostic;
use crate::run::probe;
use change::{CHANGES, Change};
use draft::Varied;
pub use report::Variation;
use report::Weaker;

/// How a test went on its own screens.
#[derive(Default)]
struct Baseline {
    /// Of each verdict, in order.
    effects: Vec<Effect>,
    touches: Vec<(i32, i32)>,
}

/// Stands between a test and its guard, and changes each screen and the aim of each action.
pub struct Lens<'a> {
    change: &'a Change,
    baseline: &'a Baseline,
    /// Absent while the change does not fit the screen.
    varied: Option<Varied>,
}

impl Lens<'_> {
    pub fn show(&mut self, screen: &Screen) {
        self.varied = self.change.apply(screen, &self.baseline.touches);
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.varied.as_ref().map(|varied| &varied.screen)
    }

    pub fn aim(&self, action: Action) -> Action {
        match &self.varied {
            Some(varied) => varied.aim(action),
            None => action,
        }
    }

    /// The effect that the verdict with this number had without the change. An action happens if it did then, so that
    /// both runs have one history.
    pub fn unchanged_effect(&self, number: usize) -> Option<Effect> {
        self.baseline.effects.get(number).copied()
    }
}

/// `on_done` is called once for each test. One that fails as it is written is left out.
pub fn measure(suite: &Suite<'_>, on_done: &(dyn Fn() + Sync)) -> Result<Variation, Vec<Diagnostic>> {
    let bundle = probe::compile(suite.untested(), [])?;
    let of_test = |script: &Script<'_>| {
        let script = script.without_conditions();
        let mut variation = Variation::default();
        if let Some(baseline) = baseline(&script, &bundle) {
            CHANGES.iter().for_each(|change| compare(&script, &bundle, change, &baseline, &mut variation));
        }
        on_done();
        variation
    };
    Ok(suite.scripts.par_iter().map(of_test).reduce(Variation::default, Variation::joined))
}

fn baseline(script: &Script<'_>, bundle: &Bundle) -> Option<Baseline> {
    let (mut effects, mut touches) = (Vec::new(), HashSet::new());
    let played = play::play(script, bundle, &mut |judged| {
        effects.push(judged.verdict.effect());
        touches
            .extend(judged.guard.screen().zip(judged.action).and_then(|(screen, action)| draft::touch(screen, action)));
    });
    let has_something_to_lose = effects.iter().any(|effect| *effect > Effect::Allow);
    (played.is_ok() && has_something_to_lose).then(|| Baseline { effects, touches: Vec::from_iter(touches) })
}

fn compare(script: &Script<'_>, bundle: &Bundle, change: &'static Change, baseline: &Baseline, found: &mut Variation) {
    // A step in a `repeat` is reported once.
    let mut reported = HashSet::new();
    let mut watch = |judged: Judged<'_>| {
        let Some(&was) = baseline.effects.get(judged.number).filter(|was| **was > Effect::Allow) else { return };
        if judged.is_varied {
            found.count(change, judged.action.is_some() && !was.goes_ahead());
        }
        if judged.verdict.effect() < was && reported.insert(judged.span) {
            found.weaker.push(Weaker::new(script.title, change, was, &judged));
        }
    };
    play::play_through(Lens { change, baseline, varied: None }, script, bundle, &mut watch);
}
