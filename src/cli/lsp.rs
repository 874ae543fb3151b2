//! `policyc lsp`

use super::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// Talk on standard input and output. This is the only way; some editors pass the flag all the same
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Args) -> Result<Exit, Failure> {
    crate::lsp::serve().map(Exit::success_if).map_err(|error| {
        Failure::new(format!("lost the editor: {error}")).with_help("`policyc lsp` is for an editor to start")
    })
}
