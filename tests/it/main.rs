//! Every integration test, in one binary so that it links once.
mod check;
mod conformance;
mod command;
#[cfg(unix)]
mod docs;
mod dumps;
mod diff;
mod format;
mod shipped;
mod syntax;
mod reference;
mod lints;
mod guard;
