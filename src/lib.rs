//! The policyc compiler: policies in, bundles out, and readers for the screens that bundles judge.

// `clippy.toml` lists what counts as I/O.
#![deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::print_stdout, clippy::print_stderr)]

#[cfg(feature = "apk")]
#[doc(hidden)]
pub mod apk;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "it is there for I/O")]
pub mod cli;
mod currencies;
mod diagnostic;
#[doc(hidden)]
pub mod diff;
mod dumps;
mod emit;
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "it is there for I/O")]
mod file_system;
#[doc(hidden)]
pub mod gate;
mod helper_policies;
#[doc(hidden)]
pub mod json;
#[cfg(feature = "lsp")]
#[expect(clippy::disallowed_methods, reason = "it is there for I/O")]
mod lsp;
#[doc(hidden)]
pub mod mask;
mod matching;
mod precompiled;
#[doc(hidden)]
pub mod run;
mod shipped;
mod syntax;
mod unicode;

pub use check::{Checked, Sources, check};
#[doc(hidden)]
pub use check::{analysis, built_ins, lints, program};
pub use diagnostic::{Diagnostic, Fix, Severity, SourceFile, Span};
#[doc(hidden)]
pub use dumps::{MAX_DUMP_BYTES, read_screen_for_guard};
pub use dumps::{ReadError, read_screen, screen_json};
pub use emit::BuildOptions;
#[doc(hidden)]
pub use file_system::{FileSystem, source_text};
pub use policy_runtime as runtime;
#[doc(hidden)]
pub use precompiled::precompiled;
pub use syntax::format;
#[doc(hidden)]
pub use syntax::{ast, parse};
