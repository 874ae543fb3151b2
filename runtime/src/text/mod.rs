//! Matching one text against a bundle's tables, in place.

pub mod fold;
pub mod glob;
pub mod index;
pub mod lanes;
pub mod lookups;
pub mod matcher;
pub mod names;
pub mod pattern;
mod prefixes;
mod recall;
pub mod sieve;
pub mod site;
mod vector;
pub mod words;
