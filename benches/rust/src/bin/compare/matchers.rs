//! Which nodes of a screen have one of the words, in their text or description.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use policyc::runtime::{Bundle, Guard, Screen};
use policyc_benches::compile;

use crate::engines::Judge;
use crate::text::{fold, quoted};

pub fn bundle(words: &[String]) -> Bundle {
    let source = format!(
        "keywords words {{ {} }}\nexport element hit {{ text has words or description has words }}",
        quoted(words)
    );
    compile("bench.policy", &source)
}

/// Matching is part of `observe`, so that is what is timed; only reading the answer needs a scan.
pub fn our_answer(guard: &mut Guard, screen: &Screen) -> Vec<usize> {
    guard.observe(screen, 0);
    guard.scan(0).elements[0].nodes().to_vec()
}

fn matching(is_match: impl Fn(&[u8]) -> bool + 'static) -> Judge {
    let mut buffer = Vec::new();
    Box::new(move |screen| {
        let nodes = screen
            .nodes()
            .filter(|node| node.on_screen() && !(node.text().is_empty() && node.description().is_empty()));
        let hits = nodes.filter(|node| {
            buffer.clear();
            fold(node.text(), &mut buffer);
            fold(node.description(), &mut buffer);
            is_match(&buffer)
        });
        hits.map(|node| node.index()).collect()
    })
}

pub fn spaced(words: &[String]) -> Vec<String> {
    words.iter().map(|word| format!(" {word} ")).collect()
}

pub fn aho_corasick(words: &[String]) -> Judge {
    let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(spaced(words)).unwrap();
    matching(move |text| automaton.is_match(text))
}

pub fn regex_set(words: &[String]) -> Judge {
    let set = regex::bytes::RegexSetBuilder::new(spaced(words))
        .unicode(false)
        .size_limit(1 << 28)
        .dfa_size_limit(1 << 26)
        .build()
        .unwrap();
    matching(move |text| set.is_match(text))
}
