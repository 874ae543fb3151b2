//! The shell's syntax: quotes, operators, substitutions and redirections. `None` means that a line cannot be read.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Certainty, DEEPEST, Step, UNKNOWN_TEXT, Word, is_in_name, wrappers};

const BLANKS: [char; 2] = [' ', '\t'];
const OPERATORS: [char; 8] = [';', '&', '|', '<', '>', '(', ')', '\n'];
/// Words that only arrange the commands around them.
const KEYWORDS: [&str; 12] = ["if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"];

pub struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    steps: &'a mut Vec<Step>,
    /// The here-documents that start on the next line: the word that ends each, and whether its text is expanded.
    documents: Vec<(String, bool)>,
}

impl<'a> Reader<'a> {
    pub fn new(script: &'a str, depth: usize, steps: &'a mut Vec<Step>) -> Self {
        Self { rest: script, depth, steps, documents: Vec::new() }
    }

    pub fn script(&mut self) -> Option<()> {
        self.commands()?;
        self.rest.is_empty().then_some(())
    }

    pub fn only_words(&mut self) -> Option<Vec<Word>> {
        let mut words = Vec::new();
        while let Some(next) = self.skip_blanks() {
            words.push(self.word().filter(|_| next != '#')?);
        }
        Some(words)
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is passed over too.
    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    /// Returns the character after them.
    fn skip_blanks(&mut self) -> Option<char> {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        self.peek()
    }

    /// Reads up to the end, or up to a `)` that it did not open.
    fn commands(&mut self) -> Option<()> {
        if self.depth > DEEPEST {
            return None;
        }
        loop {
            self.command()?;
            if self.peek().is_none_or(|next| next == ')') {
                return Some(());
            }
            match self.take() {
                Some('(') => self.bracketed()?,
                Some('\n') => self.skip_documents()?,
                _ => {}
            }
        }
    }

    /// The commands after a `(`, and its `)`.
    fn bracketed(&mut self) -> Option<()> {
        self.depth += 1;
        self.commands()?;
        self.depth -= 1;
        self.eat(")").then_some(())
    }

    /// One command, up to the operator after it. What was read of a broken one still counts.
    fn command(&mut self) -> Option<()> {
        let (mut words, mut redirections) = (Vec::new(), Vec::new());
        let start = self.steps.len();
        let outcome = self.gather(&mut words, &mut redirections);
        let substitutions = self.steps.split_off(start);
        match words.as_slice() {
            // A loop's list of values runs nothing.
            [first, _, third, ..] if first.text == "for" && third.text == "in" => {}
            [first, ..] if first.text == "for" => self.steps.push(Step::Unknown),
            _ => wrappers::unwrap(&words, self.depth, self.steps),
        }
        self.steps.extend(redirections.into_iter().chain(substitutions));
        outcome
    }

    fn gather(&mut self, words: &mut Vec<Word>, redirections: &mut Vec<Step>) -> Option<()> {
        while let Some(next) = self.skip_blanks() {
            let after_stream = self.rest.strip_prefix(|first: char| first.is_ascii_digit() || first == '&');
            if self.eat("<(") || self.eat(">(") {
                self.bracketed()?;
                words.push(Word::unknown());
            } else if let Some(rest) = after_stream.or(Some(self.rest)).filter(|rest| rest.starts_with(['<', '>'])) {
                self.rest = rest;
                self.redirection(redirections)?;
            } else if next == '#' {
                self.rest = self.rest.trim_start_matches(|character| character != '\n');
            } else if OPERATORS.contains(&next) {
                // After a word, `(` defines a function, which may take any program's name.
                return (next != '(' || words.is_empty()).then_some(());
            } else {
                let word = self.word()?;
                if !words.is_empty() || !KEYWORDS.contains(&word.text.as_str()) {
                    words.push(word);
                }
            }
        }
        Some(())
    }

    fn redirection(&mut self, redirections: &mut Vec<Step>) -> Option<()> {
        let signs = ["<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">"];
        let sign = signs.into_iter().find(|sign| self.eat(sign))?;
        self.skip_blanks();
        if self.eat("<(") || self.eat(">(") {
            return self.bracketed();
        }
        let (before, target) = (self.rest.len(), self.word()?);
        let is_stream = target.text.chars().all(|character| character.is_ascii_digit() || character == '-');
        match sign {
            "<<<" => {}
            "<<" | "<<-" => {
                let is_unquoted = before - self.rest.len() == target.text.len();
                self.documents.push((target.text, is_unquoted));
            }
            "<&" | ">&" if is_stream => {}
            "<" | "<&" => redirections.push(Step::Reads(target)),
            _ => redirections.push(Step::Writes(target)),
        }
        Some(())
    }

    /// A here-document is data, unless the shell would run something in it.
    fn skip_documents(&mut self) -> Option<()> {
        for (end, is_expanded) in core::mem::take(&mut self.documents) {
            while !self.rest.is_empty() {
                let line = self.take_until("\n").unwrap_or_else(|| core::mem::take(&mut self.rest));
                if line.trim_start_matches('\t') == end {
                    break;
                } else if is_expanded && (may_run_something(line) || line.ends_with('\\')) {
                    return None;
                }
            }
        }
        Some(())
    }

    fn word(&mut self) -> Option<Word> {
        let (mut word, before) = (Word::default(), self.rest.len());
        while self.peek().is_some_and(|next| !BLANKS.contains(&next) && !OPERATORS.contains(&next)) {
            match self.take()? {
                '\'' => word.text.push_str(self.take_until("'")?),
                '"' => self.double_quoted(&mut word)?,
                '\\' => word.text.extend(Some(self.take()?).filter(|escaped| *escaped != '\n')),
                '$' if self.eat("'") => self.dollar_quoted(&mut word)?,
                '$' if self.peek() == Some('"') => {}
                '$' => self.expansion(&mut word)?,
                '`' => self.backquoted(&mut word)?,
                character => {
                    if "*?[{~".contains(character) {
                        word.certainty = word.certainty.max(Certainty::Glob);
                    }
                    word.text.push(character);
                }
            }
        }
        (self.rest.len() < before).then_some(word)
    }

    fn double_quoted(&mut self, word: &mut Word) -> Option<()> {
        loop {
            match self.take()? {
                '"' => return Some(()),
                '\\' if self.eat("\n") => {}
                '\\' if self.rest.starts_with(['$', '`', '"', '\\']) => word.text.extend(self.take()),
                '$' => self.expansion(word)?,
                '`' => self.backquoted(word)?,
                character => word.text.push(character),
            }
        }
    }

    /// In `$'…'`, an escape can spell any character.
    fn dollar_quoted(&mut self, word: &mut Word) -> Option<()> {
        let text = self.take_until("'").filter(|text| !text.ends_with('\\'))?;
        if text.contains('\\') {
            push_unknown(word);
        } else {
            word.text.push_str(text);
        }
        Some(())
    }

    /// What follows a `$`.
    fn expansion(&mut self, word: &mut Word) -> Option<()> {
        let is_inert = |text: &&str| !may_run_something(text) && !text.contains(['\'', '"', '\\']);
        if self.eat("((") {
            // `$((a); (b))` is no sum, but two commands.
            self.take_until("))").filter(is_inert).filter(|sum| !sum.contains(['(', ')']))?;
        } else if self.eat("(") {
            self.bracketed()?;
        } else if self.eat("{") {
            // Android's shell runs `${ command;}` and `${|command;}`.
            self.take_until("}").filter(is_inert).filter(|name| !name.starts_with([' ', '\t', '\n', '|', '(']))?;
        } else if self.rest.starts_with(is_in_name) {
            word.text.push('$');
            word.certainty = Certainty::Expanded;
            return Some(());
        } else if self.rest.starts_with(['@', '*', '#', '?', '-', '$', '!']) {
            self.take();
        } else {
            word.text.push('$');
            return Some(());
        }
        push_unknown(word);
        Some(())
    }

    fn backquoted(&mut self, word: &mut Word) -> Option<()> {
        // Shells differ on what a backslash means here.
        let script = self.take_until("`").filter(|script| !script.contains('\\'))?;
        Reader::new(script, self.depth + 1, self.steps).script()?;
        push_unknown(word);
        Some(())
    }
}

fn push_unknown(word: &mut Word) {
    word.text.push_str(UNKNOWN_TEXT);
    word.certainty = Certainty::Expanded;
}

fn may_run_something(text: &str) -> bool {
    ["`", "$(", "<(", ">(", "${ ", "${\t", "${|"].iter().any(|start| text.contains(start)) || text.ends_with("${")
}
