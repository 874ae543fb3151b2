//! The runtime's own keyword index must find what `aho-corasick` finds, for the words of the shipped policies and packs.
//!
//! Both sides fold alike, so this is about the search alone. Gaps and exceptions are left to the reference interpreter.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use fastrand::Rng;
use policyc::ast::SetKind;
use policyc::runtime::layout::{FoldTable, Folded, Style, TokenKind};
use policyc::runtime::{Bounds, Bundle, Guard, NodeSpec, Screen};

/// The words are dealt out among many sets, so that one match seldom hides a wrong answer about another.
const SETS: usize = 250;

fn fold(text: &str) -> Folded {
    let table = FoldTable::read(include_bytes!(concat!(env!("OUT_DIR"), "/fold.bin"))).unwrap();
    let mut folded = Folded::default();
    folded.fold(&table, text, Style::Prose);
    folded
}

/// Every shipped keyword and exception that is one piece of text, whose ends may be open.
fn shipped_words() -> Vec<String> {
    let sources = BTreeMap::from([("all.policy".to_owned(), "use std.assistant\nuse std.crawler_pro".to_owned())]);
    let checked = policyc::check("all.policy", &sources);
    let sets = checked.program().unwrap().sets.iter().filter(|set| set.kind == SetKind::Keywords);
    let words = sets.flat_map(|set| &set.entries).map(|entry| entry.text.clone());
    let in_one_piece = |word: &String| !word.contains("...") && !word.trim_matches('*').contains(['*', '…']);
    words.filter(in_one_piece).collect::<BTreeSet<_>>().into_iter().collect()
}

fn bundle(words: &[String]) -> Bundle {
    let quoted = |word: &String| serde_json::to_string(word).unwrap();
    let element = |set| {
        let entries: Vec<_> = words.iter().skip(set).step_by(SETS).map(quoted).collect();
        format!("export element e{set} {{ text has [{}] }}\n", entries.join(", "))
    };
    let sources = BTreeMap::from([("words.policy".to_owned(), (0..SETS).map(element).collect::<String>())]);
    Bundle::load(policyc::check("words.policy", &sources).build(&Default::default()).unwrap()).unwrap()
}

/// A folded word ends in a space, which an open end leaves out.
fn needle(word: &str) -> Vec<u8> {
    let folded = fold(word.trim_matches('*'));
    let is_open = word.ends_with('*') && folded.tokens.last().unwrap().kind == TokenKind::Word;
    folded.bytes[..folded.bytes.len() - usize::from(is_open)].to_vec()
}

fn sets_by_aho_corasick(automaton: &AhoCorasick, words: &[String], text: &str) -> BTreeSet<usize> {
    let folded = fold(text);
    let found = automaton.find_overlapping_iter(&folded.bytes).filter(|found| {
        let token = folded.tokens.iter().rfind(|token| token.start as usize <= found.start()).unwrap();
        let is_open = words[found.pattern().as_usize()].starts_with('*') && token.kind == TokenKind::Word;
        token.start as usize == found.start() || is_open
    });
    found.map(|found| found.pattern().as_usize() % SETS).collect()
}

/// The word among others, perhaps cut short at either end or run together with them.
fn text_around(word: &str, words: &[String], rng: &mut Rng) -> String {
    let mut text = String::new();
    for word in [&words[rng.usize(..words.len())], word, &words[rng.usize(..words.len())]] {
        let letters: Vec<char> = word.trim_matches('*').chars().collect();
        let [from_start, from_end] = [(); 2].map(|()| usize::from(rng.u8(..8) == 0));
        text.extend(letters.iter().take(letters.len() - from_end).skip(from_start));
        text += [" ", " ", " ", "", ", "][rng.usize(..5)];
    }
    text
}

#[test]
fn the_index_finds_what_aho_corasick_finds() {
    let words = shipped_words();
    let automaton = AhoCorasick::new(words.iter().map(|word| needle(word))).unwrap();
    let (mut guard, mut rng, mut matches) = (Guard::new(&bundle(&words)), Rng::with_seed(1), 0);
    for batch in words.chunks(500) {
        let texts: Vec<_> = batch.iter().map(|word| text_around(word, &words, &mut rng)).collect();
        let mut screen = Screen::builder("com.example");
        for text in &texts {
            let mut node = NodeSpec::new(Bounds::new(0, 0, 100, 100));
            node.text = text;
            screen.open(&node);
            screen.close();
        }
        guard.observe(&screen.finish(), 0);
        let mut found = vec![BTreeSet::new(); texts.len()];
        for element in &guard.scan(0).elements {
            let set: usize = element.name()[1..].parse().unwrap();
            element.nodes().iter().for_each(|node| _ = found[*node].insert(set));
        }
        for (text, found) in texts.iter().zip(found) {
            assert_eq!(found, sets_by_aho_corasick(&automaton, &words, text), "{text}");
            matches += found.len();
        }
    }
    assert!(words.len() > 5_000 && matches > words.len(), "{} words, {matches} matches", words.len());
}
