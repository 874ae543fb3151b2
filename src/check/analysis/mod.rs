//! What can be known of a checked program without running it. Locks, lints and `diff` all ask here.
//!
//! | Module | Answers |
//! | --- | --- |
//! | `operations` | which way each operand moves its operation |
//! | `ranges` | which values an expression can take |
//! | `literals` | which of two plain values is more |
//! | `globs`, `shape` | whether one entry of a set covers, or meets, another |
//! | `pull` | which way a set, a tier or a setting pulls on a rule |
//! | `order` | whether one expression is never less than another |
//! | `solver` | whether conditions can hold together |
//!
//! Each errs on one side only. What it has not been told about, such as a new type, can take any value and pulls both
//! ways, so the language can grow without making a lock, a proof or a lint wrong.

pub(crate) mod globs;
mod identities;
pub(crate) mod literals;
pub mod operations;
pub(crate) mod order;
pub(crate) mod pull;
pub mod ranges;
pub(crate) mod shape;
pub(crate) mod solver;
