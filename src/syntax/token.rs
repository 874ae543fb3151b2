//! Cuts any text into tokens, whether or not it parses.
//!
//! The grammar decides what is valid. Tokens serve what has to work without it: measuring depth before
//! the parser recurses, finding the next declaration after a mistake, keeping comments, and completion.

/// The words that start a declaration.
pub const DECLARATIONS: &[&str] = &[
    "policy", "use", "keywords", "ids", "apps", "sites", "pattern", "extend", "element", "export", "screen", "let",
    "counter", "timer", "remember", "setting", "input", "set", "rule", "lock", "test",
];

/// The words that are operators wherever a value may stand.
pub const RESERVED: &[&str] = &["and", "or", "not", "if", "then", "else", "has", "is", "true", "false"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    Regex,
    /// A string or regex that the line's end cut short.
    Unclosed,
    Comment,
    LineEnd,
    Open,
    Close,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Comment | Kind::LineEnd)
    }
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    loop {
        rest = rest.trim_start_matches([' ', '\t']);
        let Some(first) = rest.chars().next() else { return tokens };
        let (kind, length) = measure(first, rest);
        tokens.push(Token { kind, text: &rest[..length], start: text.len() - rest.len() });
        rest = &rest[length..];
    }
}

/// Whether `text` can be written as a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.bytes().all(is_letter)
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn measure(first: char, rest: &str) -> (Kind, usize) {
    const PAIRS: [&str; 8] = ["==", "!=", "<=", ">=", "=>", "->", "&&", "||"];
    let bytes = rest.as_bytes();
    match first {
        '\r' if rest.starts_with("\r\n") => (Kind::LineEnd, 2),
        '\r' | '\n' => (Kind::LineEnd, 1),
        '/' if rest.starts_with("//") => (Kind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len())),
        '/' => delimited(Kind::Regex, bytes),
        '"' => delimited(Kind::String, bytes),
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        '0'..='9' => {
            let joins =
                |at: usize| matches!(bytes[at], b'.' | b':') && bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
            (Kind::Number, (0..bytes.len()).take_while(|&at| is_letter(bytes[at]) || joins(at)).count())
        }
        'a'..='z' | 'A'..='Z' | '_' => (Kind::Word, rest.bytes().take_while(|&byte| is_letter(byte)).count()),
        _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Kind::Symbol, 2),
        _ => (Kind::Symbol, first.len_utf8()),
    }
}

fn delimited(kind: Kind, bytes: &[u8]) -> (Kind, usize) {
    let mut escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\r' | b'\n' => return (Kind::Unclosed, at),
            _ if byte == bytes[0] && !escaped => return (kind, at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    (Kind::Unclosed, bytes.len())
}

/// Whether a declaration starts at `tokens[index]`, judged by the start of its line alone.
pub fn starts_declaration(tokens: &[Token], index: usize) -> bool {
    let [first, second, ..] = &tokens[index..] else { return false };
    let named = match first.text {
        "test" => second.kind == Kind::String,
        "screen" if second.text == "file" => false,
        _ => second.kind == Kind::Word && !RESERVED.contains(&second.text),
    };
    named && DECLARATIONS.contains(&first.text) && (index == 0 || tokens[index - 1].kind == Kind::LineEnd)
}

/// The brackets that are still open after `tokens`, outermost first, as indices.
pub fn open_brackets(tokens: &[Token]) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open => open.push(index),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
    }
    open
}
