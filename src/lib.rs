//! The policyc compiler: policies in, bundles out, and readers for the screens that bundles judge.

mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
#[doc(hidden)]
pub mod diff;
mod dumps;
mod emit;
mod file_system;
#[doc(hidden)]
pub mod json;
#[cfg(feature = "lsp")]
mod lsp;
#[doc(hidden)]
pub mod run;
mod shipped;
mod syntax;

pub use check::{Checked, Sources, check};
#[doc(hidden)]
pub use check::{lints, program};
pub use diagnostic::{Diagnostic, Fix, Severity, SourceFile, Span};
#[doc(hidden)]
pub use dumps::{MAX_DUMP_BYTES, read_screen_for_guard};
pub use dumps::{ReadError, read_screen, screen_json};
pub use emit::BuildOptions;
#[doc(hidden)]
pub use file_system::FileSystem;
pub use policy_runtime as runtime;
pub use syntax::format;
#[doc(hidden)]
pub use syntax::{ast, parse};
