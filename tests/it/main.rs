//! Every integration test, in one binary so that it links once.
mod alternatives;
mod built_ins;
mod check;
mod command;
mod conformance;
mod damaged;
mod diff;
#[cfg(unix)]
mod docs;
mod dumps;
mod format;
mod frozen;
mod gate;
mod guard;
mod keyword_index;
mod layers;
mod lints;
mod masking;
mod packs;
mod reference;
mod replay;
mod seeing;
mod shipped;
mod syntax;
mod tickets;
mod wire;
mod xml;
