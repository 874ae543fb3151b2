//! The policyc compiler: policies in, bundles out, and readers for the screens that bundles judge.

mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
#[doc(hidden)]
pub mod diff;
mod emit;
mod dumps;
mod file_system;
#[doc(hidden)]
pub mod json;
#[cfg(feature = "lsp")]
mod lsp;
#[doc(hidden)]
pub mod run;
mod shipped;
mod syntax;

#[doc(hidden)]
pub use check::{lints, program};
pub use check::{Checked, Sources, check};
pub use diagnostic::{Diagnostic, Fix, Severity, SourceFile, Span};
#[doc(hidden)]
pub use dumps::{MAX_DUMP_BYTES, read_screen_for_guard};
pub use dumps::{ReadError, read_screen, screen_json};
#[doc(hidden)]
pub use file_system::FileSystem;
pub use policy_runtime as runtime;
#[doc(hidden)]
pub use syntax::{ast, parse};
pub use syntax::format;
pub use emit::BuildOptions;
