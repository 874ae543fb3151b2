//! `policyc build`

use std::path::PathBuf;

use serde_json::json;

use super::overwrite::{self, Kind};
use super::time::{self, Moment};
use super::{Exit, Failure, Format, files, output, policy};
use crate::run::text::count;
use crate::{BuildOptions, Checked};

#[derive(clap::Args)]
pub struct Args {
    /// A .policy file or a shipped name
    policy: PathBuf,
    /// Where to write the bundle
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep only these locale packs [default: all]
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    locales: Option<Vec<String>>,
    /// A number that grows with each release, so that devices can refuse older bundles
    #[arg(long, default_value_t = 0)]
    serial: u64,
    /// When the bundle stops being valid: 2030-06-01, 2030-06-01T12:00Z or Unix milliseconds
    #[arg(long, value_name = "TIME", value_parser = time::parse_dated)]
    expires: Option<i64>,
    /// The bundle format to write [default: the oldest that holds the policy]
    #[arg(long, value_name = "N")]
    format_version: Option<u16>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    if files::has_extension(&args.output, &["policy"]) {
        return Err(Failure::new(format!("`{}` would be taken for a source", args.output.display()))
            .with_help("end the bundle's name in .bundle"));
    }
    let options = BuildOptions {
        locales: args.locales,
        serial: args.serial,
        expires: args.expires,
        format_version: args.format_version,
    };
    let checked = policy::compile(&args.policy)?;
    let bundle = policy::build(&checked, &options)?;
    let sources = checked.files().iter().filter(|file| !file.shipped).map(|file| &file.name);
    overwrite::check(&args.output, Kind::Bundle, sources)?;
    files::write(&args.output, bundle.as_bytes())?;
    policy::warn_if_empty(&bundle);
    warn(&checked, &options);

    let (file, bytes) = (args.output.display().to_string(), bundle.as_bytes().len());
    let (rules, packs) = (count(bundle.rules().count(), "rule"), count(bundle.locales().count(), "locale"));
    args.format.print(
        &format!("wrote {file}: {rules}, {packs}, {}\n", count(bytes, "byte")),
        &json!({
            "file": file,
            "name": bundle.name(),
            "bytes": bytes,
            "serial": args.serial,
            "expires": args.expires,
            "format": bundle.format_version(),
        }),
    )?;
    Ok(Exit::Success)
}

/// Of flags that make a sound bundle, but hardly the one that was meant.
fn warn(checked: &Checked, options: &BuildOptions) {
    for warning in checked.program().into_iter().flat_map(|program| options.locale_warnings(program)) {
        output::warn(&warning.message, &warning.help);
    }
    if let Some(expires) = options.expires.filter(|expires| *expires <= Moment::now().unix_ms) {
        let message =
            format!("the bundle expired at {}, so every action gets at least the fallback", time::format(expires));
        output::warn(&message, "give `--expires` a time in the future");
    }
}
