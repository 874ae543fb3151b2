//! `scan --html`: one page that needs no other file. It is made a screen at a time, and never held whole.
//!
//! The page only shows and selects. Reasons, commands, tests and changes to the policy are all worked out here.

mod drawing;
mod html;
mod ledger;
mod likeness;
mod mend;
mod setup;
mod spelling;
mod touch;
mod trial;
mod why;

use policy_runtime::{Effect, Event};
use serde_json::json;

pub use self::drawing::Drawing;
pub use self::html::{opening, screenshot};
pub use self::ledger::Ledger;
use self::mend::Draft;
pub use self::setup::{Given, Setup};
use self::spelling::shown;
pub use self::trial::Disk;
use self::why::Explainer;
use super::scan::Scanned;

/// Changes are checked this many decisions at a time, which bounds the policy that is compiled for it.
const DECISIONS_IN_A_TRIAL: usize = 500;

pub struct Report<'a> {
    setup: Setup<'a>,
    of_touches: Explainer<'a>,
    of_screens: Explainer<'a>,
    /// The end of every command that the page offers.
    flags: String,
}

impl<'a> Report<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        let (of_touches, of_screens) = rayon::join(
            || Explainer::new(&setup, &[Event::Tap, Event::LongPress]),
            || Explainer::new(&setup, &[Event::Screen, Event::Visit]),
        );
        Self { flags: setup.flags(), setup, of_touches, of_screens }
    }

    pub fn draw(&self, scanned: &Scanned) -> Drawing {
        Drawing::new(self, scanned)
    }

    /// Writes the rest of the page. `scanned` counts the screens, and `errors` are about the files that were not read.
    pub fn finish<E>(
        &self,
        ledger: Ledger,
        disk: &Disk<'_>,
        scanned: usize,
        errors: &[String],
        write: &mut dyn FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let draft = Draft::new(&self.setup, disk);
        if let Ok(draft) = &draft {
            for decisions in ledger.into_decisions().chunks(DECISIONS_IN_A_TRIAL) {
                write(&html::record("mends", &trial::mends(draft, decisions, disk)))?;
            }
        }
        let effects = Effect::ALL.iter().map(|effect| {
            json!({"name": effect.name(), "held": !effect.goes_ahead(), "prompts": *effect >= Effect::Confirm})
        });
        let run = json!({
            "policy": shown(&self.setup.policy),
            "against": self.setup.against.as_deref().map(shown),
            "conditions": self.setup.conditions(),
            "effects": Vec::from_iter(effects),
            "scanned": scanned,
            "errors": Vec::from_iter(errors.iter().map(|error| shown(error))),
            "draft": draft.as_ref().ok().map(|draft| draft.describe(&self.flags)),
            "no_draft": draft.as_ref().err().map(|cause| shown(cause)),
        });
        write(&(html::record("run", &run) + html::closing()))
    }
}
