//! Reads a shell line as the commands that it would run. What they do is for policies to say.
//!
//! Time and memory are linear in the line: each level of nesting reads its part once, and the levels are capped.

mod reader;
mod wrappers;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use reader::Reader;

/// Linux passes no longer argument to `sh -c`.
const LONGEST_LINE: usize = 128 * 1024;
/// Of substitutions and of scripts inside scripts, together.
const DEEPEST: usize = 8;
/// Stands for text that only the device knows, such as the output of a command.
const UNKNOWN_TEXT: &str = "$_";

/// How much of a word is known before it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// All of it.
    #[default]
    Fixed,
    /// The shell may put file names in its place.
    Glob,
    /// It holds a variable, or another command's output.
    Expanded,
}

/// A word, with its quotes and backslashes resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// A variable is left as `$NAME`, and any other expansion is `$_`.
    pub text: String,
    /// Whether the text is what the program gets.
    pub certainty: Certainty,
}

/// One thing that a line does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A program and its arguments, or assignments to variables. A wrapper has only its own, and what it starts follows.
    Runs(Vec<Word>),
    /// The command before it writes to this file.
    Writes(Word),
    /// The command before it reads this file.
    Reads(Word),
    /// Something that could be anything, such as an open quote or a program named by a variable.
    Unknown,
}

impl Word {
    fn unknown() -> Self {
        Self { text: UNKNOWN_TEXT.into(), certainty: Certainty::Expanded }
    }

    /// The program that it names, without its folder. An assignment names none.
    pub fn program(&self) -> &str {
        self.text.rsplit('/').next().filter(|_| !self.is_assignment()).unwrap_or_default()
    }

    fn is_assignment(&self) -> bool {
        self.text.split_once('=').is_some_and(|(name, _)| !name.is_empty() && name.chars().all(is_in_name))
    }

    /// Whatever would end the word or mean something to a shell becomes a percent escape.
    fn write(&self, out: &mut String) {
        if self.text.is_empty() {
            out.push_str("''");
        }
        for character in self.text.chars() {
            let is_literal_dollar = character == '$' && self.certainty != Certainty::Expanded;
            if character.is_ascii_control() || " ;&|<>()`'\"\\".contains(character) || is_literal_dollar {
                let _ = write!(out, "%{:02X}", character as u32);
            } else {
                out.push(character);
            }
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What the line does, in the order in which it is written.
pub fn read(line: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    read_script(line, 0, &mut steps);
    steps
}

fn read_script(script: &str, depth: usize, steps: &mut Vec<Step>) {
    if script.len() > LONGEST_LINE || Reader::new(script, depth, steps).script().is_none() {
        steps.push(Step::Unknown);
    }
}

/// The words of a line that is one command, with nothing for the shell to expand or redirect.
pub fn plain_words(line: &str) -> Option<Vec<String>> {
    if line.len() > LONGEST_LINE {
        return None;
    }
    let words = Reader::new(line, 0, &mut Vec::new()).only_words()?;
    words.into_iter().map(|word| (word.certainty == Certainty::Fixed).then_some(word.text)).collect()
}

/// Writes the text that policies know as `commands`: a line for each step.
pub fn rewrite(line: &str, out: &mut String) {
    out.clear();
    for step in read(line) {
        if !out.is_empty() {
            out.push('\n');
        }
        let (sign, words) = match &step {
            Step::Runs(words) => ("", words.as_slice()),
            Step::Writes(file) => ("> ", core::slice::from_ref(file)),
            Step::Reads(file) => ("< ", core::slice::from_ref(file)),
            Step::Unknown => ("?", [].as_slice()),
        };
        out.push_str(sign);
        for (place, word) in words.iter().enumerate() {
            if place > 0 {
                out.push(' ');
            }
            word.write(out);
        }
    }
}
