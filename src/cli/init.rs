//! `policyc init`

use std::path::PathBuf;

use serde_json::json;

use super::files::{self, Access};
use super::{Exit, Failure, Format};

/// Each file's path, what it is for, and its text.
const STARTER: &[(&str, &str, &str)] = &[
    ("agent.policy", "a policy with a test", include_str!("starter/agent.policy")),
    ("screens/notes.xml", "a screen to try it on; put dumps of your own beside it", include_str!("starter/notes.xml")),
    (
        ".github/workflows/policy.yml",
        "CI; it installs policyc from the repository variable POLICYC_GIT",
        include_str!("starter/workflow.yml"),
    ),
];

#[derive(clap::Args)]
pub struct Args {
    /// Where to write, made if it is missing [default: here]
    folder: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let folder = args.folder.unwrap_or_default();
    let paths: Vec<PathBuf> = STARTER.iter().map(|(name, ..)| folder.join(name)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::new(format!("`{}` exists, so nothing was written", path.display()))
            .with_help("name a new folder, as in `policyc init my-policy`"));
    }
    let (mut human, mut new_files) = (String::new(), Vec::new());
    for (path, (_, purpose, text)) in paths.iter().zip(STARTER) {
        if let Some(parent) = path.parent() {
            std::fs::create_dir_all(parent).map_err(|error| files::unwritable(parent, &error))?;
        }
        new_files.push((path.as_path(), text.as_bytes(), Access::Everyone));
        human += &format!("wrote {}: {purpose}\n", path.display());
    }
    files::create(&new_files)?;
    human += &format!("next, run `policyc test {}`\n", paths[0].display());
    args.format.print(&human, &json!({"files": Vec::from_iter(paths.iter().map(|path| path.to_string_lossy()))}))?;
    Ok(Exit::Success)
}
