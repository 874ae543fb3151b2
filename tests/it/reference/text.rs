//! Text matching, done the slow and obvious way. It knows the generator's alphabet only.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use policyc::ast::SetKind;
use policyc::program::{Entry, Pattern, Program, SetId};
use regex::Regex;

use super::labels::Label;
use super::sites;

pub fn regex(source: &str) -> &'static Regex {
    static COMPILED: LazyLock<Mutex<HashMap<String, &Regex>>> = LazyLock::new(Mutex::default);
    COMPILED.lock().unwrap().entry(source.into()).or_insert_with(|| Box::leak(Box::new(Regex::new(source).unwrap())))
}

/// As patterns see it.
pub fn plain(text: &str) -> String {
    text.replace('\u{200b}', "").replace("Ｎｏｗ", "Now")
}

/// Accents are kept, since a pack may require them.
fn tokens(text: &str, is_name: bool) -> Vec<String> {
    static PROSE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-zé0-9]+|[^\s_'-]").unwrap());
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Z]?[a-z]+").unwrap());
    if is_name {
        return NAME.find_iter(id_name(text)).map(|word| word.as_str().to_lowercase()).collect();
    }
    let folded = plain(text).to_lowercase().replace("e\u{301}", "é");
    PROSE.find_iter(&folded).map(|token| token.as_str().into()).collect()
}

pub fn id_name(id: &str) -> &str {
    id.split(":id/").last().unwrap()
}

fn is_symbol(token: &str) -> bool {
    !token.starts_with(char::is_alphanumeric)
}

/// The first and last token that `is` must cover.
fn core(tokens: &[String]) -> (usize, usize) {
    let content: Vec<_> = (0..tokens.len()).filter(|at| !is_symbol(&tokens[*at])).collect();
    (content.first().copied().unwrap_or(0), content.last().copied().unwrap_or(tokens.len().saturating_sub(1)))
}

/// Every way in which the pieces follow from `at`, shortest gaps first, as the tokens that they cover.
fn ways(pieces: &[String], tokens: &[String], at: usize) -> Vec<Vec<usize>> {
    let Some((piece, rest)) = pieces.split_first() else { return vec![vec![]] };
    if piece == "..." {
        let cost = |skipped: &[String]| -> usize {
            skipped
                .iter()
                .map(|token| {
                    if is_symbol(token) {
                        99
                    } else if !token.starts_with(['删', '除']) {
                        8
                    } else {
                        2
                    }
                })
                .sum()
        };
        return (at..tokens.len())
            .filter(|to| cost(&tokens[at..*to]) <= 24)
            .flat_map(|to| ways(rest, tokens, to))
            .collect();
    }
    let letters = piece.trim_matches('*');
    let fits = tokens.get(at).is_some_and(|token| match (piece.starts_with('*'), piece.ends_with('*')) {
        (true, true) => token.contains(letters),
        (true, false) => token.ends_with(letters),
        (false, true) => token.starts_with(letters),
        (false, false) => token == letters,
    });
    if fits { ways(rest, tokens, at + 1).into_iter().map(|way| [vec![at], way].concat()).collect() } else { vec![] }
}

/// The tokens that a match covers, and whether it is the whole text.
type Found = (Vec<usize>, bool);

fn occurrences(keyword: &str, text: &[String], exact_accents: bool) -> Vec<Found> {
    let fold = |word: &str| if exact_accents { word.to_owned() } else { word.to_lowercase().replace('é', "e") };
    let (keyword, text) = (fold(keyword), &text.iter().map(|token| fold(token)).collect::<Vec<_>>());
    let pieces = keyword.split(' ').flat_map(|piece| match piece {
        _ if piece.contains(['*', '.']) => vec![piece.to_owned()],
        _ => tokens(piece, false),
    });
    let (pieces, (first, last)) = (pieces.collect::<Vec<_>>(), core(text));
    let at = |start| {
        let ways = ways(&pieces, text, start);
        let whole = start <= first && ways.iter().any(|way| way[way.len() - 1] >= last);
        Some((ways.into_iter().next()?, whole))
    };
    (0..text.len()).filter_map(at).collect()
}

pub fn fits_glob(glob: &str, text: &str) -> bool {
    regex(&format!("^{}$", regex::escape(glob).replace(r"\*", ".*"))).is_match(text)
}

/// A program's sets, for a host that names these locales.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    pub program: &'a Program,
    pub locales: &'a [&'a str],
}

impl<'a> Matching<'a> {
    /// Packs are not for ids and classes, and their local entries wait for the host to name their language.
    fn is_in_force(self, entry: &Entry, is_name: bool) -> bool {
        let Some(pack) = entry.locale else { return true };
        let is_named = self.locales.iter().any(|tag| tag.split('-').next() == Some(&self.program.locales[pack]));
        !is_name && (is_named || !entry.local)
    }

    fn keyword_matches(self, set: SetId, text: &[String], is_name: bool) -> Vec<(&'a Entry, Found)> {
        let set = &self.program.sets[set];
        let entries = set.entries.iter().filter(|entry| self.is_in_force(entry, is_name));
        let found = entries.flat_map(|entry| {
            let found = occurrences(&entry.text, text, entry.exact_accents).into_iter();
            found.filter(|(_, is_whole)| *is_whole || !entry.whole).map(move |found| (entry, found))
        });
        let (exceptions, mut words): (Vec<_>, Vec<_>) = found.partition(|(entry, _)| entry.except);
        words.extend(set.includes.iter().flat_map(|included| self.keyword_matches(*included, text, is_name)));
        words.retain(|(word, (tokens, _))| {
            !exceptions.iter().any(|(exception, (covered, _))| {
                (exception.locale.is_none() || exception.local || exception.locale == word.locale)
                    && tokens.iter().all(|token| covered.contains(token))
            })
        });
        words
    }

    /// The globs of a set that fit, unless an exception does.
    pub fn fitting_globs(self, set: SetId, text: &str) -> Vec<&'a Entry> {
        let set = &self.program.sets[set];
        let fits = |entry: &&Entry| match set.kind {
            SetKind::Sites => sites::fits(&entry.text, text),
            _ => fits_glob(&entry.text, if entry.text.contains(":id/") { text } else { id_name(text) }),
        };
        let fitting: Vec<_> = set.entries.iter().filter(fits).collect();
        if fitting.iter().any(|entry| entry.except) { vec![] } else { fitting }
    }

    /// To cut a text into lines or sentences frees no keyword from its exception.
    pub fn in_label(self, set: SetId, label: &Label, whole: bool) -> bool {
        let found = |text: &str| self.keyword_matches(set, &tokens(text, false), false);
        let is_in_whole_text =
            |entry: &Entry| entry.whole || found(&label.whole).iter().any(|(other, _)| other.span == entry.span);
        found(&label.text).iter().any(|(entry, (_, is_whole))| (*is_whole || !whole) && is_in_whole_text(entry))
    }

    pub fn in_set(self, set: SetId, text: &str, is_name: bool, whole: bool) -> bool {
        let fits = |text: &str| !self.fitting_globs(set, text).is_empty();
        match self.program.sets[set].kind {
            SetKind::Keywords => {
                let found = self.keyword_matches(set, &tokens(text, is_name), is_name);
                found.iter().any(|(_, (_, is_whole))| *is_whole || !whole)
            }
            SetKind::Sites => sites::addresses(text, whole).into_iter().any(fits),
            SetKind::Ids | SetKind::Apps => fits(text),
        }
    }
}

pub fn has_phrase(phrase: &str, text: &str, whole: bool) -> bool {
    occurrences(phrase, &tokens(text, false), false).iter().any(|(_, is_whole)| *is_whole || !whole)
}

fn ascii_source(pattern: &Pattern) -> String {
    pattern.regex.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]")
}

pub fn pattern_regex(pattern: &Pattern, whole: bool) -> &'static Regex {
    regex(&if whole { format!("^(?:{})$", ascii_source(pattern)) } else { ascii_source(pattern) })
}

pub fn fits_pattern(pattern: &Pattern, text: &str, whole: bool) -> bool {
    let (text, source) = (plain(text), ascii_source(pattern));
    if pattern.check.is_none() {
        return pattern_regex(pattern, whole).is_match(&text);
    }
    // Every span of up to five characters, with what lies before and after it still in view.
    let characters: Vec<char> = text.chars().collect();
    let spans = (0..characters.len())
        .flat_map(|start| (start + 1..=characters.len().min(start + 5)).map(move |end| (start, end)));
    spans
        .filter(|span| !whole || *span == (0, characters.len()))
        .filter(|(start, end)| luhn(&characters[*start..*end]))
        .any(|(start, end)| {
            let (before, after) = (start.min(1), (characters.len() - end).min(1));
            let view: String = characters[start - before..end + after].iter().collect();
            regex(&format!("(?s)^.{{{before}}}(?:{source}).{{{after}}}$")).is_match(&view)
        })
}

fn luhn(span: &[char]) -> bool {
    let digits: Vec<u32> = span.iter().rev().filter_map(|character| character.to_digit(10)).collect();
    let doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let sum: u32 = digits
        .iter()
        .enumerate()
        .map(|(place, digit)| if place % 2 == 1 { doubled[*digit as usize] } else { *digit })
        .sum();
    digits.len() > 1 && sum.is_multiple_of(10)
}
