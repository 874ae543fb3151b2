//! The on-device evaluator for policyc bundles.
//!
//! Load a [`Bundle`], start a [`Guard`] for each run, give it each [`Screen`], and ask it about each [`Action`].
//! It has no clock, does no I/O and never panics, and every answer takes time linear in the screen.
//!
//! ```no_run
//! use policy_runtime::{Action, Bounds, Bundle, Flag, Guard, NodeSpec, Outcome, Screen};
//!
//! # let now = 0;
//! let bundle = Bundle::load(std::fs::read("assistant.bundle")?)?;
//! let mut guard = Guard::new(&bundle);
//!
//! let mut button = NodeSpec::new(Bounds::new(40, 2000, 1040, 2150));
//! button.text = "Pay now";
//! button.set(Flag::Clickable, true);
//! let mut screen = Screen::builder("com.shop");
//! screen.open(&button);
//! guard.observe(&screen.finish(), now);
//!
//! let tap = Action::tap(540, 2050);
//! if guard.check(&tap, now).effect().goes_ahead() {
//!     guard.record(&tap, Outcome::Performed, now);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]

extern crate alloc;

mod action;
mod bundle;
mod checksum;
mod export;
mod guard;
mod hash;
mod history;
/// For the compiler, which pins this crate's version. It is not part of the stable API.
#[doc(hidden)]
pub mod layout;
mod locale;
mod machine;
mod money;
mod outline;
mod screen;
/// For the gate, which pins this crate's version. It is not part of the stable API.
#[doc(hidden)]
pub mod shell;
mod sorted;
mod terms;
mod text;
mod value;
mod verdict;

pub use action::{Action, Place};
pub use bundle::{Bundle, LoadError, RuleInfo, SetInfo, ValueInfo};
#[doc(hidden)]
pub use export::Export;
pub use guard::{Control, Exported, Guard, LogEntry, Needs, Scan, Status, TaskError};
pub use history::RestoreError;
pub use screen::{Bounds, Node, NodeSpec, Screen, ScreenBuilder, ScreenLimit};
pub use terms::{Attribute, Direction, Effect, Event, Fallback, Flag, Outcome, Source, Tier};
pub use value::{SetError, Value};
pub use verdict::{About, Evidence, Review, ScreenMatch, Target, Verdict};
