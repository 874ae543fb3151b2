//! `policyc sign`

use std::path::PathBuf;

use serde_json::json;

use super::overwrite::{self, Kind};
use super::{Exit, Failure, Format, files, keys};

#[derive(clap::Args)]
pub struct Args {
    /// A bundle from `policyc build`
    bundle: PathBuf,
    /// The secret key from `policyc keygen`, or - for standard input
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Where to write the signed bundle [default: in place]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let secret = keys::read_secret(&args.key)?;
    let signed = crate::emit::sign(&files::read(&args.bundle)?, &secret)
        .map_err(|error| Failure::unreadable(&args.bundle, error).with_help("sign what `policyc build` writes"))?;
    let path = args.output.unwrap_or(args.bundle);
    overwrite::check(&path, Kind::Bundle, [&args.key])?;
    files::write(&path, &signed)?;

    let (file, public) = (path.display().to_string(), keys::hex(&keys::public_of(&secret)));
    args.format
        .print(&format!("signed {file} for the public key {public}\n"), &json!({"file": file, "public_key": public}))?;
    Ok(Exit::Success)
}
