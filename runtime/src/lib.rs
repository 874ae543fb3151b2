//! The on-device evaluator for policyc bundles.

#![no_std]

extern crate alloc;

mod action;
mod screen;
mod terms;

pub use action::{Action, Place};
pub use screen::{Bounds, Node, NodeSpec, Screen, ScreenBuilder, ScreenLimit};
pub use terms::{Attribute, Direction, Effect, Event, Fallback, Flag, Outcome, Source, Tier};
