//! `policyc apk`

mod ids;
mod words;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Exit, Failure, Format};
use crate::apk::{Apk, App};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(clap::Args)]
struct Inputs {
    /// A .policy file or a shipped name
    policy: PathBuf,
    /// The base APK of each app, and its splits
    #[arg(value_name = "APK", required = true)]
    apks: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the ids that a policy names for an app as alive, dead or unknown, and fail if one is dead
    Ids(Inputs),
    /// Write locale packs from an app's own translations of the labels that a policy knows
    Words {
        #[command(flatten)]
        inputs: Inputs,
        /// Where to write the packs; they count once this is the locales/ beside the policy
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    match args.command {
        Command::Ids(inputs) => ids::run(&inputs, args.format),
        Command::Words { inputs, output } => words::run(&inputs, &output, args.format),
    }
}

/// Reads the files, and puts those of one package together. `sought` names are looked for in the code.
fn read_apps(paths: &[PathBuf], sought: &[&str]) -> Result<Vec<App>, Failure> {
    let mut apps = BTreeMap::<String, (App, BTreeMap<String, &Path>)>::new();
    for path in paths {
        let apk = read_apk(path, sought)?;
        let (app, splits) = apps.entry(apk.manifest.package.clone()).or_default();
        if let Some(first) = splits.insert(apk.manifest.split.clone(), path) {
            let (first, second) = (first.display(), path.display());
            return Err(Failure::new(format!("`{first}` and `{second}` are the same part of `{}`", app.package))
                .with_help("name one version of an app at a time"));
        }
        app.add(apk);
    }
    let with_base = |(app, splits): (App, BTreeMap<String, &Path>)| match splits.first_key_value() {
        Some((split, path)) if !split.is_empty() => {
            Err(Failure::new(format!("`{}` is only the split `{split}` of `{}`", path.display(), app.package))
                .with_help("name the app's base APK too; `adb shell pm path PACKAGE` lists all its files"))
        }
        _ => Ok(app),
    };
    apps.into_values().map(with_base).collect()
}

fn read_apk(path: &Path, sought: &[&str]) -> Result<Apk, Failure> {
    // An archive is read from its end, and opening a pipe could wait for ever.
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        return Err(Failure::unreadable(path, "it is not a regular file").with_help("name each APK, as in `app/*.apk`"));
    }
    let file = File::open(path).map_err(|error| Failure::unreadable(path, error))?;
    Apk::read(file, sought).map_err(|error| Failure::unreadable(path, error.cause).with_help(error.help))
}
