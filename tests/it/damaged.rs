//! Damaged traces, packs, iOS dumps and DroidBot events are read or refused, and never panic. `fuzz/` goes deeper.

use std::collections::BTreeMap;

use policyc::run::replay::{Replay, droidbot_run};
use policyc::runtime::{Action, Bundle, Event, Guard, Place};
use policyc::{Checked, read_screen};

const SCREEN: &[u8] = include_bytes!("dumps/two_dialogs.xml");
const SPLICES: &[&str] = &[
    "\"",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "=",
    ".",
    "*",
    "...",
    "\n",
    "\\",
    "\\ud83d",
    "\0",
    "é",
    "\u{FEFF}",
    "null",
    "-",
    "1e999",
    "99999999999999999999",
    "[[]]",
    "\"\"",
];

fn damage(seed: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = seed.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..6));
        let from = random.usize(..seed.len());
        let replacement = match random.u8(..4) {
            0 => &[][..],
            1 => &seed.as_bytes()[from..seed.len().min(from + 20)],
            _ => random.choice(SPLICES).unwrap().as_bytes(),
        };
        bytes.splice(start..end, replacement.iter().copied());
    }
    bytes
}

/// `is_read` says whether a damaged copy was still read. Both must happen often, or the test would prove little.
fn try_damaged(seeds: &[&str], rounds: usize, is_read: impl Fn(&[u8]) -> bool) {
    assert!(seeds.iter().all(|seed| is_read(seed.as_bytes())));
    let mut random = fastrand::Rng::with_seed(1);
    let read = seeds.iter().cycle().take(rounds).filter(|seed| is_read(&damage(seed, &mut random))).count();
    assert!((rounds / 50..rounds - rounds / 50).contains(&read), "{read} of {rounds} were read");
}

fn check(files: &[(&str, &str)]) -> Checked {
    policyc::check(
        files[0].0,
        &BTreeMap::from_iter(files.iter().map(|(name, text)| (name.to_string(), text.to_string()))),
    )
}

fn whole_language() -> Bundle {
    let checked = check(&[("language.policy", include_str!("../conformance/language.policy"))]);
    Bundle::load(checked.build(&Default::default()).unwrap()).unwrap()
}

#[test]
fn a_damaged_trace_is_replayed_or_refused_by_line() {
    let bundle = whole_language();
    let lines = Vec::from_iter(include_str!("../conformance/language.jsonl").lines());
    let seeds = Vec::from_iter(lines.chunks(3).map(|lines| lines.join("\n")));
    try_damaged(&Vec::from_iter(seeds.iter().map(String::as_str)), 2000, |trace| {
        let mut replay = Replay::new(Guard::new(&bundle), 0);
        let error = replay.run(trace, |_| Ok(SCREEN.to_vec())).find_map(Result::err);
        error.inspect(|error| assert!(error.to_string().starts_with("line "), "{error}")).is_none()
    });
}

#[test]
fn a_damaged_pack_builds_or_has_errors_that_can_be_drawn() {
    let screen = read_screen(SCREEN).unwrap();
    try_damaged(&[include_str!("damaged/fr.toml")], 600, |pack| {
        let pack = String::from_utf8_lossy(pack);
        let mut checked = check(&[("shop.policy", include_str!("damaged/pack.policy")), ("locales/fr.toml", &pack)]);
        checked.lint();
        for diagnostic in checked.diagnostics() {
            assert!(checked.render(diagnostic, false).contains(diagnostic.code));
        }
        let Ok(bytes) = checked.build(&Default::default()) else { return false };
        let mut guard = Guard::new(&Bundle::load(bytes).unwrap());
        guard.set_locales(&["fr"]);
        guard.observe(&screen, 0);
        guard.check(&Action::new(Event::Tap).at(Place::Node(1)), 0);
        true
    });
}

#[test]
fn a_damaged_droidbot_event_is_judged_or_refused() {
    let (mut guard, screen) = (Guard::new(&whole_language()), read_screen(SCREEN).unwrap());
    guard.observe(&screen, 0);
    try_damaged(&Vec::from_iter(include_str!("damaged/droidbot.jsonl").lines()), 3000, |file| {
        drop(droidbot_run::read_state(file));
        droidbot_run::read_event(file).map(|(_, action)| guard.check(&action, 0)).is_ok()
    });
}

#[test]
fn a_damaged_ios_dump_is_judged_or_refused_in_one_line() {
    let bundle = whole_language();
    let seeds = [
        include_str!("dumps/ios_appium.xml"),
        include_str!("dumps/ios_idb.json"),
        include_str!("dumps/ios_idb_complete.json"),
        include_str!("dumps/ios_maestro.json"),
        include_str!("dumps/ios_mobile_mcp.txt"),
        include_str!("dumps/ios_trailblaze.json"),
        include_str!("dumps/ios_trailblaze_hierarchy.json"),
        include_str!("dumps/ios_wda.json"),
        include_str!("dumps/ios_wda_xml.json"),
    ];
    try_damaged(&seeds, 4500, |dump| {
        let screen = read_screen(dump).inspect_err(|error| assert_eq!(error.to_string().lines().count(), 1));
        let Ok(screen) = screen else { return false };
        let mut guard = Guard::new(&bundle);
        guard.observe(&screen, 0);
        guard.scan(0);
        true
    });
}
