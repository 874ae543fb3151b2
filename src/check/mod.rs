//! Tree to checked program.

pub mod program;
