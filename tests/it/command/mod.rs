//! The command, run as a user would run it.

mod apk;
mod authoring;
mod eval;
mod files;
mod locales;
mod lsp;
mod money;
mod parameters;
mod scan;
mod serve;
mod signing;
mod tasks;
mod test_blocks;
mod vary;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const SHOP: &str = r#"policy shop fallback confirm

keywords money: critical { "pay" }
keywords loss: high { "remove" }
pattern card { /\d{16}/ check luhn }

/// Lets a tester through.
setting trusted = false
input bedtime = 22:00

/// Asks before spending.
rule ask_first on tap, long_press {
  when risk(target) >= critical
  unless trusted
  confirm "Tap “{target.label}”?"
}
rule careful on tap, swipe { when risk(target) == high, warn }
rule card_leak on type, say { when typed has card or argument has card, block "That looks like a card number" }
rule asleep on launch { when clock >= bedtime, block }
rule second_look on shell { review above 0.5 else confirm "Is this safe?" }
"#;

/// A scratch folder that holds `shop.policy` and `checkout.xml`.
struct Folder(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("shop.policy", SHOP);
        folder.write("checkout.xml", include_str!("../../../examples/screens/checkout.xml"));
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Arguments are separated by spaces, and `~` is a space inside one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_policyc"));
        command.current_dir(self.0.path()).args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Each command line with its output and status, for a snapshot.
    fn transcript(&self, lines: &[&str]) -> String {
        let run = |line: &&str| {
            let Ran { status, out, err } = self.run(line);
            format!("$ policyc {line}\n{out}{err}[exit {status}]\n")
        };
        lines.iter().map(run).collect::<Vec<_>>().join("\n")
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }

    #[track_caller]
    fn assert(&self, status: i32, part: &str) {
        let all = format!("{}{}", self.out, self.err);
        assert!(
            self.status == status && all.contains(part),
            "wanted {status} and {part:?}, got {}:\n{all}",
            self.status
        );
    }
}
