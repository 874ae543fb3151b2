//! Says, in the author's terms, why a declaration did not parse.

use super::grammar::{Rule, excerpt};
use super::token::{DECLARATIONS, Kind, Token, open_brackets};
use crate::currencies;
use crate::diagnostic::{Diagnostic, FileId, Span};

const CLAUSES: &[&str] = &["when", "unless", "about", "warn", "wait", "confirm", "block", "stop", "review", "tag"];
const SUM_HELP: &str = "write a sum with an ISO 4217 code in capitals after it, such as `19.99 USD`";
const CURLY_QUOTES: [&str; 9] = ["“", "”", "„", "‘", "’", "‚", "«", "»", "＂"];

/// What the grammar wanted, in words. Where it would take several things, the first listed is named.
const WANTED: &[(Rule, &str)] = &[
    (Rule::item_end, "the end of the line"),
    (Rule::expression, "a value or a condition"),
    (Rule::enclosed, "a value or a condition"),
    (Rule::boolean, "a value or a condition"),
    (Rule::literal, "a value"),
    (Rule::clause, "`when`, `unless`, `about`, `tag` or an effect"),
    (Rule::step, "a step"),
    (Rule::signal, "a weight"),
    (Rule::task_value, "an input and its value"),
    (Rule::node, "a node"),
    (Rule::regex, "a regular expression between slashes"),
    (Rule::close_paren, "`)`"),
    (Rule::close_bracket, "`,` or `]`"),
    (Rule::close_brace, "`,`, a new line or `}`"),
    (Rule::equals_sign, "`=`"),
    (Rule::open_brace, "`{`"),
    (Rule::parameter, "a parameter, such as `most: number`"),
    (Rule::annotation, "`:` and a type"),
    (Rule::ELEMENT, "`element` or `let`"),
    (Rule::ON, "`on` and an event"),
    (Rule::IN, "`in` and an element"),
    (Rule::TO, "`to` and a number"),
    (Rule::IF, "`if`"),
    (Rule::PER, "`per`"),
    (Rule::ABOVE, "`above` and a score"),
    (Rule::effect, "an effect"),
    (Rule::comma, "`,` and the point's second number"),
    (Rule::string, "text in double quotes"),
    (Rule::integer, "a whole number"),
    (Rule::quantity, "a number"),
    (Rule::locale_tag, "a locale"),
];

pub struct Mistake<'a> {
    pub file: FileId,
    /// The broken declaration, up to the next one.
    pub tokens: &'a [Token<'a>],
    /// The token that did not fit. Past the end if the declaration stopped short.
    pub at: usize,
    pub wanted: &'a [Rule],
}

impl Mistake<'_> {
    pub fn explain(&self) -> Diagnostic {
        let Some(found) = self.tokens.get(self.at) else { return self.unfinished() };
        (self.stray_symbol(found))
            .or_else(|| self.unclosed_text(found))
            .or_else(|| self.misspelt_sum(found))
            .or_else(|| self.unknown_word(found))
            .unwrap_or_else(|| self.unexpected(found))
    }

    fn span(&self, token: &Token) -> Span {
        Span::new(self.file, token.start..token.end())
    }

    fn error(&self, token: &Token, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic::error("syntax", self.span(token), message, help)
    }

    fn wants(&self, rule: Rule) -> bool {
        self.wanted.contains(&rule)
    }

    fn wanted(&self) -> &'static str {
        if self.wants(Rule::EXCEPT) && self.wants(Rule::string) {
            return "text in double quotes, or a set's name";
        }
        WANTED.iter().find(|(rule, _)| self.wants(*rule)).map_or("a name", |(_, words)| words)
    }

    fn example(&self) -> String {
        let example = match self.tokens[0].text {
            "policy" => "policy my_agent fallback confirm",
            "use" => "use std.danger",
            "keywords" => r#"keywords refunds: high { "refund", "chargeback" except "refund policy" }"#,
            "ids" => r#"ids pay_ids: high { "btn_pay*", "checkout" }"#,
            "apps" => r#"apps banks: high { "com.mybank.*" }"#,
            "sites" => r#"sites banks { "*.bank.com" }"#,
            "pattern" => r"pattern card { /\d{16}/ check luhn }",
            "extend" => r#"extend financial { "top up" except "top up history" }"#,
            "element" | "export" => r#"element ok_button { clickable and label is "OK" }"#,
            "screen" => "screen login needs 4 { 4 if any password_field, 2 if any login_button }",
            "let" => "let risky = risk(target) >= high",
            "counter" => "counter taps = tap when risky within 30s",
            "timer" => "timer watched = reels per day",
            "remember" => "remember codes = one_time_code in (not editable) when risk(app) >= high",
            "setting" => "setting max_scrolls = 10",
            "input" => "input paused_until: time = never",
            "set" => "set max_scrolls = 20",
            "rule" => r#"rule ask_first on tap { when stake >= high, confirm "Sure?" }"#,
            "lock" => "lock all",
            _ => r#"test "paying asks" { screen "com.shop" { button "Pay" }, tap "Pay" => confirm }"#,
        };
        format!("follow this example: `{example}`")
    }

    fn unfinished(&self) -> Diagnostic {
        let last = self.tokens.iter().rfind(|token| token.is_code()).unwrap_or(&self.tokens[0]);
        let Some(open) = open_brackets(self.tokens).pop().map(|index| &self.tokens[index]) else {
            return self.error(
                last,
                format!("expected {} after {}", self.wanted(), excerpt(last.text)),
                self.example(),
            );
        };
        let close = match open.text {
            "(" => ')',
            "[" => ']',
            _ => '}',
        };
        self.error(open, format!("this `{}` is never closed", open.text), format!("add the missing `{close}`"))
            .with_note(self.span(last), "the declaration ends here")
    }

    fn unexpected(&self, found: &Token) -> Diagnostic {
        let before = &self.tokens[..self.at];
        let last = before.iter().rfind(|token| token.is_code());
        if let Some(last) = last.filter(|_| !found.is_code()) {
            return self.error(
                last,
                format!("expected {} after {}", self.wanted(), excerpt(last.text)),
                self.example(),
            );
        }
        let message = format!("expected {}, found {}", self.wanted(), excerpt(found.text));
        let error = self.error(found, message, self.example());
        match open_brackets(before).pop().map(|index| &before[index]) {
            Some(open) if open.text != "{" && !self.wants(Rule::boolean) => {
                error.with_note(self.span(open), "this is still open")
            }
            _ => error,
        }
    }

    fn unclosed_text(&self, found: &Token) -> Option<Diagnostic> {
        if found.text.starts_with("/*") && !self.wants(Rule::regex) {
            return Some(self.error(found, "`/*` does not start a comment", "start each line of a comment with `//`"));
        }
        if found.kind != Kind::Unclosed {
            return None;
        }
        if found.text.starts_with('/') {
            let help = r"end it with `/` on the same line, and write `\/` for a slash inside it";
            return self.wants(Rule::regex).then(|| self.error(found, "this regular expression is never closed", help));
        }
        let curly = found.text.char_indices().rfind(|(_, character)| matches!(character, '”' | '“'));
        Some(match curly {
            Some((at, quote)) => {
                let span = Span::new(self.file, found.start + at..found.start + at + quote.len_utf8());
                curly_quote(span, &quote.to_string()).with_fix("use a straight quote", span, "\"")
            }
            None => self.error(found, "this text is never closed", "end it with `\"` on the same line"),
        })
    }

    fn stray_symbol(&self, found: &Token) -> Option<Diagnostic> {
        let replace = |right: &str| {
            let help = format!("write `{}`", right.trim_end());
            self.error(found, format!("`{}` has no meaning here", found.text), &help).with_fix(
                help,
                self.span(found),
                right,
            )
        };
        let symbol = found.text.chars().next().filter(|_| found.kind == Kind::Symbol)?;
        Some(match found.text {
            quote if CURLY_QUOTES.contains(&quote) => self.straightened(curly_quote(self.span(found), quote)),
            "'" => self.error(found, "text cannot stand in single quotes", "use double quotes: `\"…\"`"),
            "&&" | "&" => replace("and"),
            "||" | "|" => replace("or"),
            "!" => replace("not "),
            "#" => replace("//"),
            "->" => replace("=>"),
            "=" if self.wants(Rule::operator) => replace("=="),
            "$" | "€" | "£" | "¥" | "₹" => {
                self.error(found, format!("`{symbol}` is not a currency's code"), SUM_HELP)
            }
            ";" => self.error(found, "`;` has no meaning here", "end the line, or write `,`"),
            _ if symbol.is_alphanumeric() => {
                let help = "names are made of ASCII letters, digits and `_`; text goes in double quotes";
                self.error(found, format!("`{symbol}` cannot be part of a name"), help)
            }
            _ if !symbol.is_ascii_graphic() => {
                let message = format!("the character U+{:04X} cannot stand outside double quotes", u32::from(symbol));
                self.error(found, message, "it may be invisible or look like another: delete it and type it again")
            }
            _ => return None,
        })
    }

    /// Adds a fix that straightens this quote and its partner on the same line.
    fn straightened(&self, mut error: Diagnostic) -> Diagnostic {
        let mut line = self.tokens[self.at + 1..].iter().take_while(|token| token.kind != Kind::LineEnd);
        let single = |token: &Token| matches!(token.text, "‘" | "’" | "‚");
        let partner = line.find(|it| CURLY_QUOTES.contains(&it.text) && single(it) == single(&self.tokens[self.at]));
        let span = error.span;
        error = error.with_fix("use straight quotes", span, "\"");
        if let (Some(fix), Some(partner)) = (&mut error.fix, partner) {
            fix.edits.push((self.span(partner), "\"".to_owned()));
        }
        error
    }

    fn misspelt_sum(&self, found: &Token) -> Option<Diagnostic> {
        (self.wants(Rule::currency) && currencies::is_code(found.text)).then(|| {
            let code = found.text.to_ascii_uppercase();
            let error = self.error(found, format!("`{}` is not in capitals", found.text), SUM_HELP);
            error.with_fix(format!("write `{code}`"), self.span(found), code)
        })
    }

    fn unknown_word(&self, found: &Token) -> Option<Diagnostic> {
        let (what, words) = match self.at {
            0 => ("a declaration", DECLARATIONS),
            _ if self.wants(Rule::clause) && found.kind == Kind::Word => ("a clause of a rule", CLAUSES),
            _ => return None,
        };
        let message = format!("{} does not start {what}", excerpt(found.text));
        let written: String = found.text.chars().take(16).map(|letter| letter.to_ascii_lowercase()).collect();
        let nearest = words.iter().map(|word| (strsim::damerau_levenshtein(&written, word), *word)).min();
        Some(match nearest.filter(|(distance, _)| *distance <= written.len().div_ceil(4) && found.kind == Kind::Word) {
            Some((_, word)) => self.error(found, message, format!("did you mean `{word}`?")).with_fix(
                format!("write `{word}`"),
                self.span(found),
                word,
            ),
            None => self.error(found, message, format!("start with one of `{}`", words.join("`, `"))),
        })
    }
}

fn curly_quote(span: Span, quote: &str) -> Diagnostic {
    let message = format!("the curly quote `{quote}` cannot open or close text");
    Diagnostic::error("curly_quote", span, message, "use straight double quotes: `\"…\"`")
}
