//! What authors do with a bundle: tests, scans, explanations and reports. Nothing here touches a file.

pub mod explain;
pub mod find;
mod probe;
pub mod report;
pub mod scan;
pub mod source;
pub mod test;
pub mod text;
pub mod why_not;
