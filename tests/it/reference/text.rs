//! Text matching, done the slow and obvious way. It knows the generator's alphabet only.

use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex};

use policyc::ast::SetKind;
use policyc::program::{Entry, Pattern, Program, SetId};
use regex::Regex;

fn regex(source: &str) -> &'static Regex {
    static COMPILED: LazyLock<Mutex<HashMap<String, &Regex>>> = LazyLock::new(Mutex::default);
    COMPILED.lock().unwrap().entry(source.into()).or_insert_with(|| Box::leak(Box::new(Regex::new(source).unwrap())))
}

/// As patterns see it.
fn plain(text: &str) -> String {
    text.replace('\u{200b}', "").replace("Ｎｏｗ", "Now")
}

pub fn tokens(text: &str, is_name: bool) -> Vec<String> {
    static PROSE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-z0-9]+|[^\s_'-]").unwrap());
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Z]?[a-z]+").unwrap());
    if is_name {
        return NAME.find_iter(id_name(text)).map(|word| word.as_str().to_lowercase()).collect();
    }
    let folded = plain(text).to_lowercase().replace('é', "e").replace('\u{301}', "");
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
                    } else if token.is_ascii() {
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

fn occurrences(keyword: &str, text: &[String]) -> Vec<Found> {
    let pieces = keyword.split(' ').flat_map(|piece| match piece {
        _ if piece.contains(['*', '.']) => vec![piece.replace('é', "e")],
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

fn keyword_matches(program: &Program, set: SetId, text: &[String]) -> Vec<Found> {
    let set = &program.sets[set];
    let of = |except: bool| {
        set.entries.iter().filter(move |entry| entry.except == except).flat_map(|entry| occurrences(&entry.text, text))
    };
    let exceptions: Vec<BTreeSet<usize>> = of(true).map(|(covered, _)| covered.into_iter().collect()).collect();
    let included = set.includes.iter().flat_map(|included| keyword_matches(program, *included, text));
    let is_cancelled =
        |covered: &[usize]| exceptions.iter().any(|exception| covered.iter().all(|token| exception.contains(token)));
    of(false).chain(included).filter(|(covered, _)| !is_cancelled(covered)).collect()
}

/// The globs of a set that fit, unless an exception does.
pub fn fitting_globs<'a>(program: &'a Program, set: SetId, text: &str) -> Vec<&'a Entry> {
    let fits = |entry: &&Entry| {
        let glob = regex(&format!("^{}$", regex::escape(&entry.text).replace(r"\*", ".*")));
        glob.is_match(if entry.text.contains(":id/") { text } else { id_name(text) })
    };
    let fitting: Vec<_> = program.sets[set].entries.iter().filter(fits).collect();
    if fitting.iter().any(|entry| entry.except) { vec![] } else { fitting }
}

pub fn in_set(program: &Program, set: SetId, text: &str, is_name: bool, whole: bool) -> bool {
    match program.sets[set].kind {
        SetKind::Keywords => {
            keyword_matches(program, set, &tokens(text, is_name)).iter().any(|(_, is_whole)| *is_whole || !whole)
        }
        _ => !fitting_globs(program, set, text).is_empty(),
    }
}

pub fn has_phrase(phrase: &str, text: &str, whole: bool) -> bool {
    occurrences(phrase, &tokens(text, false)).iter().any(|(_, is_whole)| *is_whole || !whole)
}

pub fn fits_pattern(pattern: &Pattern, text: &str, whole: bool) -> bool {
    let text = plain(text);
    let source = pattern.regex.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]");
    if pattern.check.is_none() {
        return regex(&if whole { format!("^(?:{source})$") } else { source }).is_match(&text);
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
