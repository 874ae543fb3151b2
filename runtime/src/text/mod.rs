//! Matching one text against a bundle's tables, in place.

pub mod fold;
pub mod glob;
pub mod index;
pub mod matcher;
pub mod pattern;
pub mod site;
pub mod words;
