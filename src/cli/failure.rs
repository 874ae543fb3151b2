//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;

use super::output;
use crate::run::text::printable;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// An error in a policy, a failed test or check, or an effect that holds an action back.
    Failed = 1,
    /// A wrong call, or a file that cannot be read or written.
    Trouble = 2,
}

impl Exit {
    pub fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failed }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command stopped before it had a result.
#[derive(Debug)]
pub enum Failure {
    Trouble {
        message: String,
        help: Option<String>,
    },
    /// A policy has errors, drawn here.
    Diagnostics(String),
    /// Whoever read the output has gone, and wants no message.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Trouble { message: message.to_string(), help: None }
    }

    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot read `{}`: {cause}", path.display()))
    }

    pub fn with_help(self, help: impl Display) -> Self {
        match self {
            Self::Trouble { message, .. } => Self::Trouble { message, help: Some(help.to_string()) },
            other => other,
        }
    }

    /// Prints it on standard error, and gives the status that it calls for.
    pub fn report(&self) -> Exit {
        match self {
            Self::Trouble { message, help } => {
                output::note(&format!("{}: {}\n", output::stderr_style().bad("error"), printable(message)));
                if let Some(help) = help {
                    output::note(&format!("help: {}\n", printable(help)));
                }
                Exit::Trouble
            }
            Self::Diagnostics(drawn) => {
                output::note(drawn);
                Exit::Failed
            }
            Self::ClosedPipe => Exit::Trouble,
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Trouble { message, .. } | Self::Diagnostics(message) => message,
            Self::ClosedPipe => "the output was closed",
        })
    }
}

/// For writes to standard output. Errors on files name their file instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("cannot write the output: {error}")),
        }
    }
}
