//! The policyc compiler: policies in, bundles out, and readers for the screens that bundles judge.

mod check;
mod diagnostic;
mod shipped;
mod syntax;

pub use diagnostic::{Diagnostic, Fix, Severity, SourceFile, Span};
pub use policy_runtime as runtime;
