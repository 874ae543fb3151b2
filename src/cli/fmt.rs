//! `policyc fmt`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Exit, Failure, Format, files, output};
use crate::diagnostic::Lines;
use crate::run::text::printable;
use crate::{Diagnostic, SourceFile};

#[derive(clap::Args)]
pub struct Args {
    /// Policies or folders of them; `-` formats standard input to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// How to list the files
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (mut exit, mut human, mut changed) = (Exit::Success, String::new(), Vec::new());
    for path in files::find_policies(&args.paths) {
        match path.and_then(|path| Ok((format(&path, args.check)?, path.display().to_string()))) {
            Ok((Some(line), name)) => {
                human += &match args.check {
                    true => format!("{}:{line}: not formatted; run `policyc fmt`\n", printable(&name)),
                    false => format!("formatted {}\n", printable(&name)),
                };
                changed.push(json!({"file": name, "line": line}));
                exit = exit.max(Exit::success_if(!args.check));
            }
            Ok((None, _)) => {}
            Err(failure) => exit = exit.max(failure.report()),
        }
    }
    if args.check || args.paths != [Path::new("-")] {
        args.format.print(&human, &json!({"changed": changed}))?;
    }
    Ok(exit)
}

/// The first line that is, or would be, changed in the file.
fn format(path: &Path, check: bool) -> Result<Option<usize>, Failure> {
    let bytes = files::read(path)?;
    let (text, _, false) = encoding_rs::UTF_8.decode(&bytes) else {
        return Err(Failure::unreadable(path, "it is not valid Unicode text").with_help("save it as UTF-8"));
    };
    let name = path.display().to_string();
    let formatted = crate::format(&text).map_err(|errors| syntax_errors(&name, &text, &errors))?;
    if !check && name == "-" {
        return output::print(&formatted).map(|()| None);
    }
    if formatted == text {
        return Ok(None);
    }
    if !check {
        files::write(path, formatted.as_bytes())?;
    }
    Ok(Some(text.lines().zip(formatted.lines()).take_while(|(old, new)| old == new).count() + 1))
}

fn syntax_errors(name: &str, text: &str, errors: &[Diagnostic]) -> Failure {
    let files = vec![SourceFile { name: name.to_owned(), text: text.to_owned().into(), shipped: false }];
    let lines = Lines::of(&files);
    Failure::Diagnostics(
        errors.iter().map(|error| error.render(&files, &lines, output::stderr_style().color)).collect(),
    )
}
