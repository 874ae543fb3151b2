//! `policyc verify`

use std::path::PathBuf;

use policy_runtime::{Bundle, LoadError};
use serde_json::json;

use super::time::{self, Moment};
use super::{Exit, Failure, Format, files, keys};
use crate::run::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// A signed bundle
    bundle: PathBuf,
    /// A trusted public key; repeat it for several
    #[arg(long = "key", value_name = "FILE", required = true)]
    keys: Vec<PathBuf>,
    /// Refuse a bundle with a lower serial
    #[arg(long, value_name = "SERIAL", default_value_t = 0)]
    min_serial: u64,
    /// Check the expiry against this time [default: now]
    #[arg(long, value_name = "TIME", value_parser = time::parse_dated)]
    now: Option<i64>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let keys: Vec<_> = args.keys.iter().map(|path| keys::read_public(path)).collect::<Result<_, _>>()?;
    let now = args.now.unwrap_or_else(|| Moment::now().unix_ms);
    let file = args.bundle.display();
    match Bundle::load_verified(files::read(&args.bundle)?, &keys, args.min_serial, now) {
        Ok(bundle) => {
            let (name, serial, expires) = (bundle.name(), bundle.serial(), bundle.expires());
            let expiry = expires.map_or_else(|| "never".to_owned(), time::format);
            args.format.print(
                &format!("{file} is valid: policy {}, serial {serial}, expires {expiry}\n", printable(name)),
                &json!({"valid": true, "name": name, "serial": serial, "expires": expires}),
            )?;
            Ok(Exit::Success)
        }
        Err(error @ LoadError::NotABundle) => Err(Failure::unreadable(&args.bundle, error)),
        Err(error) => {
            let cause = match error {
                LoadError::Expired { expires } => format!("the bundle expired at {}", time::format(expires)),
                _ => error.to_string(),
            };
            args.format.print(&format!("{file} is refused: {cause}\n"), &json!({"valid": false, "error": cause}))?;
            Ok(Exit::Failed)
        }
    }
}
