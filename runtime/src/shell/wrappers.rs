//! Which word is the program: how the standard tools start other commands. Nothing here says what is dangerous.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Certainty, DEEPEST, Step, Word, read_script};

/// What a wrapper makes of the words after its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Starts {
    /// They are a program and its arguments.
    Program,
    /// So they are, and its input adds more.
    ProgramWithInput,
    /// Joined, they are a script.
    Script,
    /// The first is a script, and the others are its parameters.
    FirstAsScript,
}

/// How a command divides.
struct Split {
    /// How many words are the wrapper's own, with its name.
    own: usize,
    starts: Starts,
    /// A long option may take the next word as its value, so the division may be wrong.
    is_doubtful: bool,
}

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "mksh", "zsh"];

/// Adds a step for the command, and for each that it starts.
pub fn unwrap(mut words: &[Word], depth: usize, steps: &mut Vec<Step>) {
    let mut takes_input = false;
    loop {
        let assignments = words.iter().take_while(|word| word.is_assignment()).count();
        let Some((assignments, command)) = words.split_at_checked(assignments) else { return };
        steps.extend((!assignments.is_empty()).then(|| Step::Runs(assignments.to_vec())));
        let Some(program) = command.first() else { return };
        if depth > DEEPEST || program.certainty != Certainty::Fixed && !is_glob_in_name_only(program) {
            steps.push(Step::Unknown);
            return steps.push(Step::Runs(command.to_vec()));
        } else if program.program() == "find" {
            return find(command, takes_input, depth, steps);
        }
        let starts_something =
            |((_, inner), split): &((_, &[Word]), Split)| !inner.is_empty() || split.starts == Starts::Script;
        let divided = split(command).and_then(|split| Some((command.split_at_checked(split.own)?, split)));
        let Some(((own, inner), split)) = divided.filter(starts_something) else {
            return steps.push(runs(command, takes_input));
        };
        let script = match split.starts {
            Starts::Script => inner,
            Starts::FirstAsScript => inner.get(..1).unwrap_or_default(),
            Starts::Program | Starts::ProgramWithInput => {
                steps.push(runs(own, split.is_doubtful));
                takes_input |= split.starts == Starts::ProgramWithInput;
                words = inner;
                continue;
            }
        };
        // The value of a variable becomes part of the script, operators and all.
        let may_hold_more = takes_input || script.iter().any(|word| word.certainty == Certainty::Expanded);
        steps.push(runs(own, split.is_doubtful || may_hold_more));
        let script: String = script.iter().flat_map(|word| [word.text.as_str(), " "]).collect();
        // Given no script, `adb shell` and its like start a shell that reads their input.
        let script = script.strip_suffix(' ').filter(|script| !script.trim().is_empty()).unwrap_or("sh");
        return read_script(script, depth + 1, steps);
    }
}

/// `[` is a program, and `~/run` is one in the home folder.
fn is_glob_in_name_only(program: &Word) -> bool {
    let is_at_home = program.text.strip_prefix("~/").is_some_and(|path| !path.contains(['*', '?', '[', '{', '$']));
    is_at_home || ["[", "[["].contains(&program.text.as_str())
}

fn runs(words: &[Word], has_unknown_more: bool) -> Step {
    Step::Runs(words.iter().cloned().chain(has_unknown_more.then(Word::unknown)).collect())
}

/// `None` if the program starts no other.
fn split(command: &[Word]) -> Option<Split> {
    let text = |place: usize| command.get(place).map(|word| word.text.as_str());
    // The letters of the options that take a value, and how many operands come before the command.
    let wrapper = |valued: &str, operands: usize, starts: Starts| {
        let (end, is_doubtful) = end_of_options(command, 1, valued);
        Some(Split { own: end + operands, starts, is_doubtful })
    };
    match command.first()?.program() {
        "command" if matches!(text(1), Some("-v" | "-V")) => None,
        "busybox" | "toybox" | "toolbox" | "builtin" | "command" | "nohup" | "setsid" | "logwrapper" => {
            wrapper("", 0, Starts::Program)
        }
        "chroot" | "chrt" | "taskset" | "run-as" | "runcon" => wrapper("", 1, Starts::Program),
        "env" => wrapper("uC", 0, Starts::Program),
        "exec" => wrapper("a", 0, Starts::Program),
        "nice" | "ionice" => wrapper("cnp", 0, Starts::Program),
        "stdbuf" => wrapper("ioe", 0, Starts::Program),
        "sudo" | "doas" => wrapper("ugCpU", 0, Starts::Program),
        "time" => wrapper("of", 0, Starts::Program),
        "timeout" => wrapper("sk", 1, Starts::Program),
        "xargs" => wrapper("adEILnPs", 0, Starts::ProgramWithInput),
        "eval" => wrapper("", 0, Starts::Script),
        "watch" => wrapper("n", 0, Starts::Script),
        "ssh" => wrapper("bcDEeFIiJLlmOopRSWw", 1, Starts::Script),
        "su" => match (1..=4).find(|place| matches!(text(*place), Some("-c" | "--command"))) {
            Some(place) if text(place - 1).is_none_or(|before| !SHELLS.contains(&before)) => {
                Some(Split { own: place + 1, starts: Starts::Script, is_doubtful: false })
            }
            _ => wrapper("", 1, Starts::Program),
        },
        "adb" => {
            let (subcommand, _) = end_of_options(command, 1, "stHPL");
            let (own, is_doubtful) = end_of_options(command, subcommand + 1, "e");
            matches!(text(subcommand)?, "shell" | "exec-out").then_some(Split {
                own,
                starts: Starts::Script,
                is_doubtful,
            })
        }
        name if SHELLS.contains(&name) => {
            let split = wrapper("o", 0, Starts::FirstAsScript)?;
            let is_script_option =
                |option: &str| !option.starts_with("--") && option.starts_with('-') && option.contains('c');
            (1..split.own).filter_map(text).any(is_script_option).then_some(split)
        }
        _ => None,
    }
}

/// Where the options that start at `place` end, and whether that is in doubt.
fn end_of_options(command: &[Word], mut place: usize, valued: &str) -> (usize, bool) {
    let mut is_doubtful = false;
    while let Some(letters) = command.get(place).and_then(|word| word.text.strip_prefix('-')) {
        place += 1;
        if letters == "-" {
            break;
        } else if letters.starts_with('-') {
            is_doubtful |= !letters.contains('=');
        } else if letters.find(|letter| valued.contains(letter)).is_some_and(|at| at + 1 == letters.len()) {
            place += 1;
        }
    }
    (place, is_doubtful)
}

/// `find` runs the words between `-exec` and `;` or `+`.
fn find(command: &[Word], takes_input: bool, depth: usize, steps: &mut Vec<Step>) {
    let (mut own, mut started, mut words) = (Vec::new(), Vec::new(), command.iter());
    while let Some(word) = words.next() {
        own.push(word.clone());
        if ["-exec", "-execdir", "-ok", "-okdir"].contains(&word.text.as_str()) {
            let inner = words.by_ref().take_while(|word| word.text != ";" && word.text != "+");
            let with_file = |word: &Word| match word.text.contains("{}") {
                true => Word { text: word.text.replace("{}", super::UNKNOWN_TEXT), ..Word::unknown() },
                false => word.clone(),
            };
            unwrap(&inner.map(with_file).collect::<Vec<_>>(), depth + 1, &mut started);
        }
    }
    steps.push(runs(&own, takes_input));
    steps.append(&mut started);
}
