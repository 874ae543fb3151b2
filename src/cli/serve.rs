//! `policyc serve`

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use policy_runtime::Guard;

use super::host::Host;
use super::overwrite::{self, Kind};
use super::time::Moment;
use super::{Exit, Failure, files, output, policy};
use crate::run::replay::TraceReader;
use crate::run::serve::Server;

#[derive(clap::Args)]
#[command(mut_arg("now", |now| now.help("The time until a line gives one [default: the system clock]")))]
pub struct Args {
    /// A .policy file, a .bundle file or a shipped name
    policy: PathBuf,
    /// Append one JSON line for each decision to this file
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// Keep the run in this file, and go on from it if it exists, so that counters and tickets outlast the process
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    host: Host,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let mut audit = args.audit.as_deref().map(|path| Audit::open(path, &args)).transpose()?;
    let mut server = Server::new(start(&args)?, args.host.now.map(|now| now.unix_ms), audit.is_some());
    let mut lines = TraceReader::new(io::stdin().lock());
    let mut saved = Vec::new();
    while let Some(line) = lines.next_text() {
        // Joined to `.`, a file called `-` is not taken for standard input.
        let read_file = |name: &str| {
            files::read(Path::new(if name == "-" { "./-" } else { name })).map_err(|failure| failure.to_string())
        };
        let answer = server.answer(line, Moment::now().unix_ms, read_file);
        // Both files come before the answer, so no action is sent that a kill could keep out of them.
        if let Some(audit) = &mut audit {
            audit.append(&server.take_audit())?;
        }
        if let Some(path) = &args.state {
            let state = server.guard().save();
            if state != saved {
                files::write(path, &state)?;
                saved = state;
            }
        }
        output::print_json(&answer)?;
    }
    Ok(Exit::success_if(true))
}

fn start(args: &Args) -> Result<Guard, Failure> {
    let mut guard = args.host.guard(&policy::load(&args.policy)?)?;
    let mut salt = [0; 32];
    getrandom::fill(&mut salt).map_err(|error| Failure::new(format!("the system gave no random bytes: {error}")))?;
    guard.set_salt(salt);
    if let Some(path) = args.state.as_deref().filter(|path| path.exists()) {
        let help = "name a file that `serve --state` wrote, or one that does not exist yet";
        guard.restore(&files::read(path)?).map_err(|error| Failure::unreadable(path, error).with_help(help))?;
    }
    Ok(guard)
}

struct Audit<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Audit<'a> {
    fn open(path: &'a Path, args: &Args) -> Result<Self, Failure> {
        overwrite::check(path, Kind::Data, [&args.policy].into_iter().chain(&args.state))?;
        let unwritable = |error| files::unwritable(path, &error);
        let mut file = OpenOptions::new().create(true).read(true).append(true).open(path).map_err(unwritable)?;
        // A full disk or a power cut may have left half a line, which must not spoil the next.
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() && file.read(&mut last).is_ok() && last != [b'\n'] {
            file.write_all(b"\n").map_err(unwritable)?;
        }
        Ok(Self { path, file })
    }

    fn append(&mut self, lines: &[String]) -> Result<(), Failure> {
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        self.file.write_all(text.as_bytes()).map_err(|error| files::unwritable(self.path, &error))
    }
}
