//! The command: one file for each subcommand, and what they share.

mod args;
mod droidbot_run;
mod failure;
mod files;
mod host;
mod output;
mod overwrite;
mod policy;
mod time;

mod apk;
mod build;
mod check;
mod completions;
mod diff;
mod eval;
mod fmt;
mod init;
mod inspect;
mod keygen;
mod keys;
mod locales;
#[cfg(feature = "lsp")]
mod lsp;
mod replay;
mod report;
mod scan;
mod serve;
mod sign;
mod test;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use failure::{Exit, Failure};
use output::Format;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    match args::Cli::parse().command.run() {
        Ok(exit) => exit.into(),
        Err(failure) => failure.report().into(),
    }
}
