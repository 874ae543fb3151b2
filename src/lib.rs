//! The policyc compiler: policies in, bundles out, and readers for the screens that bundles judge.

mod check;
mod diagnostic;
mod dumps;
mod shipped;
mod syntax;

pub use diagnostic::{Diagnostic, Fix, Severity, SourceFile, Span};
#[doc(hidden)]
pub use dumps::{MAX_DUMP_BYTES, read_screen_for_guard};
pub use dumps::{ReadError, read_screen, screen_json};
pub use policy_runtime as runtime;
