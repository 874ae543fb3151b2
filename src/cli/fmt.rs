//! `policyc fmt`

use std::path::{Path, PathBuf};

use super::{Exit, Failure, files, output};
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
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let mut exit = Exit::Success;
    for path in files::find_policies(&args.paths) {
        exit = exit.max(path.and_then(|path| format(&path, args.check)).unwrap_or_else(|failure| failure.report()));
    }
    Ok(exit)
}

fn format(path: &Path, check: bool) -> Result<Exit, Failure> {
    let bytes = files::read(path)?;
    let (text, _, false) = encoding_rs::UTF_8.decode(&bytes) else {
        return Err(Failure::unreadable(path, "it is not valid Unicode text").with_help("save it as UTF-8"));
    };
    let name = path.display().to_string();
    let formatted = crate::format(&text).map_err(|errors| syntax_errors(&name, &text, &errors))?;
    let changed = formatted != text;
    if check && changed {
        let line = text.lines().zip(formatted.lines()).take_while(|(old, new)| old == new).count() + 1;
        output::print(&format!("{}:{line}: not formatted; run `policyc fmt`\n", printable(&name)))?;
    } else if !check && name == "-" {
        output::print(&formatted)?;
    } else if changed {
        files::write(path, formatted.as_bytes())?;
        output::print(&format!("formatted {}\n", printable(&name)))?;
    }
    Ok(Exit::success_if(!(check && changed)))
}

fn syntax_errors(name: &str, text: &str, errors: &[Diagnostic]) -> Failure {
    let files = vec![SourceFile { name: name.to_owned(), text: text.to_owned().into(), shipped: false }];
    let lines = Lines::of(&files);
    Failure::Diagnostics(
        errors.iter().map(|error| error.render(&files, &lines, output::stderr_style().color)).collect(),
    )
}
