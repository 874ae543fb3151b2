//! Runs the examples in the README and in `docs/`, at any depth.
//!
//! - A `policy` block must compile and pass its tests.
//! - In a `console` block each `$` line is run and its output compared, where `…` stands for any text.
//!   A command shown without output must only be a right call. Lines that start with `> ` continue a command.
//! - A `diff` block that starts with `--- FILE` is applied to that file.
//!
//! Each page gets a scratch folder with copies of the examples and policies, so that it can write files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COPIED: &[&str] = &["examples", "policies", "tests/conformance"];

#[test]
fn examples_do_what_the_docs_say() {
    let mut pages = pages_in(&Path::new(ROOT).join("docs"));
    assert!(pages.iter().any(|page| page.ends_with("policies/assistant.md")));
    pages.push(Path::new(ROOT).join("README.md"));
    let failures: Vec<String> = std::thread::scope(|scope| {
        let walks: Vec<_> = pages.iter().map(|page| scope.spawn(move || walk(page))).collect();
        walks.into_iter().flat_map(|walk| walk.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_gap_stands_for_any_text_and_nothing_else_does() {
    assert!(fits("a\n…\nd: … bytes", "a\nb\nc\nd: 12 bytes"));
    assert!(!fits("a\n…\nd", "a\nb\nd\ne") && !fits("a", "a\nb") && !fits("b…", "ab"));
}

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|kind| kind == "md") {
            pages.push(path);
        }
    }
    pages
}

/// What is wrong on one page.
fn walk(page: &Path) -> Vec<String> {
    let scratch = TempDir::new().unwrap();
    COPIED.iter().for_each(|folder| copy(&Path::new(ROOT).join(folder), &scratch.path().join(folder)));
    let mut reader = Reader { folder: scratch.path().to_owned() };

    let text = fs::read_to_string(page).unwrap();
    let (mut lines, mut failures) = (text.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        let Some((indent, kind)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            continue;
        };
        let block = lines.by_ref().map(|(line, _)| line.strip_prefix(indent).unwrap_or(line));
        let block: Vec<&str> = block.take_while(|line| *line != "```").collect();
        let result = match kind {
            "policy" => reader.test_policy(&block.join("\n")),
            "console" => reader.follow(&block),
            "diff" => reader.edit(&block),
            _ => Ok(()),
        };
        failures.extend(result.err().map(|failure| format!("{}:{number}: {failure}", page.display())));
    }
    failures
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_file() {
            fs::copy(from, to).unwrap();
        } else if !from.ends_with("target") {
            copy(&from, &to);
        }
    }
}

struct Reader {
    folder: PathBuf,
}

impl Reader {
    fn run(&self, line: &str) -> (Option<i32>, String) {
        let tools = Path::new(env!("CARGO_BIN_EXE_policyc")).parent().unwrap();
        let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &format!("exec 2>&1\n{line}")])
            .current_dir(&self.folder)
            .env("PATH", path)
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    }

    fn test_policy(&self, policy: &str) -> Result<(), String> {
        fs::write(self.folder.join("example.policy"), policy).unwrap();
        let has_tests = policy.lines().any(|line| line.starts_with("test "));
        match self.run(if has_tests { "policyc test example.policy" } else { "policyc check example.policy" }) {
            (Some(0), _) => Ok(()),
            (_, output) => Err(output),
        }
    }

    fn follow(&mut self, block: &[&str]) -> Result<(), String> {
        for exchange in format!("\n{}", block.join("\n")).split("\n$ ").skip(1) {
            let (line, shown) = command_and_output(exchange);
            if let Some(folder) = line.strip_prefix("cd ") {
                self.folder.push(folder);
                continue;
            }
            let (status, output) = self.run(&line);
            let agrees = match shown.trim() {
                "" => matches!(status, Some(0 | 1)),
                shown => fits(shown, output.trim()),
            };
            if !agrees {
                return Err(format!("`{line}` printed\n{output}but the page shows\n{shown}"));
            }
        }
        Ok(())
    }

    fn edit(&self, block: &[&str]) -> Result<(), String> {
        let Some(file) = block.first().and_then(|line| line.strip_prefix("--- ")) else { return Ok(()) };
        let side = |other: char| -> String {
            let lines = block[1..].iter().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let (path, old, new) = (self.folder.join(file), side('+'), side('-'));
        let text = fs::read_to_string(&path).map_err(|error| format!("{file}: {error}"))?;
        if text.matches(&old).count() != 1 {
            return Err(format!("{file} does not hold this exactly once:\n{old}"));
        }
        fs::write(path, text.replace(&old, &new)).map_err(|error| error.to_string())
    }
}

fn command_and_output(exchange: &str) -> (String, String) {
    let mut lines = exchange.lines().peekable();
    let mut command = lines.next().unwrap_or_default().to_owned();
    while let Some(more) = lines.next_if(|line| line.starts_with("> ")) {
        command.push('\n');
        command.push_str(&more[2..]);
    }
    (command, lines.collect::<Vec<_>>().join("\n"))
}

fn fits(shown: &str, output: &str) -> bool {
    let parts: Vec<String> = shown.split('…').map(regex::escape).collect();
    regex::Regex::new(&format!("(?s)^{}$", parts.join(".*"))).unwrap().is_match(output)
}
