//! Writing to the terminal. `println!` is not used, as it panics on a closed pipe or a full disk.

use std::io::{IsTerminal, Write, stderr, stdout};

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::run::text::{Style, printable, printable_json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// Writes to standard output at once. Adds no line end.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

/// Writes one line of JSON.
pub fn print_json(value: &serde_json::Value) -> Result<(), Failure> {
    print(&format!("{}\n", printable_json(&value.to_string())))
}

impl Format {
    /// Prints a result in this format.
    pub fn print(self, human: &str, json: &serde_json::Value) -> Result<(), Failure> {
        match self {
            Self::Human => print(human),
            Self::Json => print_json(json),
        }
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn note(text: &str) {
    let _ = stderr().write_all(text.as_bytes());
}

/// Says on standard error that something is likely a mistake, though the command goes on.
pub fn warn(message: &str, help: &str) {
    note(&format!("{}: {}\nhelp: {}\n", stderr_style().bold("warning"), printable(message), printable(help)));
}

/// The style for standard output.
pub fn style() -> Style {
    style_for(&stdout())
}

pub fn stderr_style() -> Style {
    style_for(&stderr())
}

fn style_for(stream: &impl IsTerminal) -> Style {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    Style { color: stream.is_terminal() && !refused && !dumb }
}

/// A bar on standard error, drawn only on a terminal and cleared when dropped.
pub fn progress(total: usize, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
