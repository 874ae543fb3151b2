//! What authors do with a bundle: tests, scans, explanations and reports. Nothing here touches a file.

pub mod budget;
#[cfg(feature = "cli")]
pub(crate) mod changes;
#[cfg(feature = "cli")]
pub(crate) mod explain;
#[cfg(feature = "cli")]
mod extent;
#[cfg(feature = "cli")]
pub(crate) mod find;
#[cfg(feature = "cli")]
pub(crate) mod findings;
#[cfg(feature = "cli")]
pub(crate) mod probe;
pub mod replay;
mod replay_summary;
#[cfg(feature = "cli")]
pub(crate) mod report;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
#[cfg(feature = "cli")]
pub(crate) mod scan;
#[cfg(feature = "cli")]
pub(crate) mod secrets;
pub mod serve;
#[cfg(feature = "cli")]
pub(crate) mod source;
#[cfg(feature = "cli")]
pub(crate) mod test;
pub mod text;
#[cfg(feature = "cli")]
pub(crate) mod why_not;
