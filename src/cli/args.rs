//! The list of subcommands.

use super::{Exit, Failure};

const AFTER_HELP: &str = "\
POLICY is a .policy file, a .bundle file or a shipped name such as std.assistant.

Exit status:
  0  success; for eval, an action that may go ahead
  1  an error in a policy, a failed test or check; for eval, a stronger effect than warn
  2  a wrong call, or a file that cannot be read or written";

/// Compiles, tests and runs policies for software that watches or drives an Android screen.
#[derive(clap::Parser)]
#[command(name = "policyc", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a starter policy with a test and a CI workflow
    Init(super::init::Args),
    /// Report errors and lints in policies
    Check(super::check::Args),
    /// Lay policies out in the standard style
    Fmt(super::fmt::Args),
    /// Run the tests in policies
    Test(super::test::Args),
    /// Judge one action, or one screen, and say why
    Eval(Box<super::eval::Args>),
    /// Judge every control on recorded screens
    Scan(super::scan::Args),
    /// Give a verdict for each event of a trace, or of standard input
    Replay(super::replay::Args),
    /// Put a gate in front of an agent in any language: answer each line of standard input
    Serve(super::serve::Args),
    /// Say what changed between two policies, and fail if a rule may be looser
    Diff(super::diff::Args),
    /// Compile a policy to a bundle
    Build(super::build::Args),
    /// Describe a policy or a bundle
    Inspect(super::inspect::Args),
    /// Start a locale pack, or check that packs cover every concept
    Locales(super::locales::Args),
    /// Check a policy's ids against an app's APK, or learn its translations
    Apk(super::apk::Args),
    /// Make a key pair for signing bundles
    Keygen(super::keygen::Args),
    /// Sign a bundle
    Sign(super::sign::Args),
    /// Check a bundle's signature, serial and expiry
    Verify(super::verify::Args),
    /// Serve an editor over the Language Server Protocol
    #[cfg(feature = "lsp")]
    Lsp(super::lsp::Args),
    /// Print a completion script for a shell
    Completions(super::completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Init(args) => super::init::run(args),
            Self::Check(args) => super::check::run(args),
            Self::Fmt(args) => super::fmt::run(args),
            Self::Test(args) => super::test::run(args),
            Self::Eval(args) => super::eval::run(*args),
            Self::Scan(args) => super::scan::run(args),
            Self::Replay(args) => super::replay::run(args),
            Self::Serve(args) => super::serve::run(args),
            Self::Diff(args) => super::diff::run(args),
            Self::Build(args) => super::build::run(args),
            Self::Inspect(args) => super::inspect::run(args),
            Self::Locales(args) => super::locales::run(args),
            Self::Apk(args) => super::apk::run(args),
            Self::Keygen(args) => super::keygen::run(args),
            Self::Sign(args) => super::sign::run(args),
            Self::Verify(args) => super::verify::run(args),
            #[cfg(feature = "lsp")]
            Self::Lsp(args) => super::lsp::run(args),
            Self::Completions(args) => super::completions::run(args),
        }
    }
}
