//! What authors do with a bundle: tests, scans, explanations and reports. Nothing here touches a file.

pub mod budget;
pub mod replay;
mod replay_summary;
#[cfg(feature = "cli")]
pub(crate) mod explain;
#[cfg(feature = "cli")]
pub(crate) mod find;
#[cfg(feature = "cli")]
mod probe;
#[cfg(feature = "cli")]
pub(crate) mod report;
#[cfg(feature = "cli")]
pub(crate) mod scan;
#[cfg(feature = "cli")]
pub(crate) mod secrets;
#[cfg(feature = "cli")]
pub(crate) mod source;
#[cfg(feature = "cli")]
pub(crate) mod test;
#[cfg(feature = "cli")]
pub(crate) mod findings;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
pub mod text;
#[cfg(feature = "cli")]
pub(crate) mod why_not;
