//! `policyc keygen`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::files::{self, Access};
use super::{Exit, Failure, Format, keys};

#[derive(clap::Args)]
pub struct Args {
    /// Write NAME.key, the secret key, and NAME.pub
    #[arg(short, long, value_name = "NAME")]
    output: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let [secret_path, public_path] = [".key", ".pub"].map(|extension| with_suffix(&args.output, extension));
    if let Some(path) = [&secret_path, &public_path].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::new(format!("`{}` exists, and keys are never overwritten", path.display()))
            .with_help("choose another name"));
    }
    let mut secret = keys::Key::default();
    getrandom::fill(&mut secret).map_err(|error| Failure::new(format!("cannot get random bytes: {error}")))?;
    let public = keys::hex(&keys::public_of(&secret));

    files::create(&[
        (&secret_path, keys::secret_file(&secret).as_bytes(), Access::Owner),
        (&public_path, format!("{public}\n").as_bytes(), Access::Everyone),
    ])?;

    let (secret_path, public_path) = (secret_path.display().to_string(), public_path.display().to_string());
    args.format.print(
        &format!(
            "wrote {secret_path}: keep it secret and out of version control\nwrote {public_path}: ship it in your app\n"
        ),
        &json!({"secret_file": secret_path, "public_file": public_path, "public_key": public}),
    )?;
    Ok(Exit::Success)
}

/// Adds to the name, where `with_extension` would cut `release.2030` short.
fn with_suffix(name: &Path, suffix: &str) -> PathBuf {
    let mut path = name.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
