//! Keywords and patterns in the form that the runtime matches. The checker compiles them to find those that cannot
//! work, and the emitter to store them.

pub mod host;
pub mod keyword;
pub mod pattern;

pub use keyword::{fold, tokens, validate_keyword};
