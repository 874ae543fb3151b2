//! The runtime skips work that it can prove needless. Each shortcut must answer as the long way does.

use fastrand::Rng;
use policyc::json;
use policyc::runtime::*;

use crate::reuse::{buttons, guard};

const PIECES: [&str; 24] = [
    "a",
    "i",
    "ok",
    "no",
    "pay",
    "payment",
    "order",
    "sign",
    "out",
    "delet",
    "deleted",
    "code",
    "kr",
    "0",
    "50",
    "9tl",
    "mp3",
    "URL",
    "x",
    "löschen",
    "删除",
    "unsubscribe",
    "unsubscribed",
    "layout",
];
const JOINTS: [&str; 10] = [" ", " ", "", "", "_", "-", ". ", "\n", "  ", "\u{200B}"];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

fn text(rng: &mut Rng) -> String {
    let word = |rng: &mut Rng| match (pick(rng, &PIECES), rng.u8(..4)) {
        (piece, 0) => piece.to_uppercase(),
        (piece, 1) if piece.is_ascii() => piece[..1].to_uppercase() + &piece[1..],
        (piece, _) => piece.to_owned(),
    };
    (0..rng.usize(1..7)).map(|_| word(rng) + pick(rng, &JOINTS)).collect::<String>().trim_end().to_owned()
}

/// Hidden texts and ids are matched like any others, but are never sifted first.
#[test]
fn a_text_that_is_sifted_out_holds_no_keyword() {
    let (mut rng, mut found) = (Rng::with_seed(19), 0);
    for _ in 0..60 {
        let keyword = |rng: &mut Rng| match (pick(rng, &PIECES), rng.u8(..8)) {
            (piece, 0) => format!("\"*{piece}\""),
            (piece, 1) => format!("\"{piece}*\""),
            (piece, 2) => format!("\"{piece} {}\"", pick(rng, &PIECES)),
            (piece, _) => format!("\"{piece}\""),
        };
        let words: Vec<_> = (0..rng.usize(1..4)).map(|_| keyword(&mut rng)).collect();
        let mut guard = guard(&format!(
            "keywords words {{ {} except \"pay out\", \"*code no\" }}
             export let shown_text = count (text has words)
             export let shown_id = count (id has words)
             export let unseen_text = count (hidden_text has words)
             export let unseen_id = count (hidden_id has words)",
            words.join(", ")
        ));
        for _ in 0..150 {
            let (text, mut builder) = (text(&mut rng), Screen::builder("com.example"));
            let mut node = NodeSpec::new(Bounds::new(0, 0, 100, 100));
            // The class follows the id in memory, and must not pass for the rest of its last word.
            (node.text, node.id, node.class) = (&text, &text, "android.view.View");
            for hidden in [false, true] {
                node.hidden = hidden;
                builder.open(&node);
                builder.close();
            }
            guard.observe(&builder.finish(), 0);
            let counts: Vec<_> = guard.values(None, 0).into_iter().map(|(_, count)| count).collect();
            assert_eq!(counts[..2], counts[2..], "{words:?} in {text:?}");
            found += usize::from(counts[0] == Value::Number(1));
        }
    }
    assert!((900..8100).contains(&found), "{found} of 9,000 ids matched");
}

const RULES: &str = r#"keywords risky { "pay", "delet*", "sign ... out" except "pay no" }
pattern digit { /\d/ }
rule named on tap, long_press { when target is (label has risky), block "{target.label}" }
rule priced on tap { when target.label is "ok" and any (text has digit and words <= 2), confirm }
rule wordy on screen { when count (text has risky) > 2, warn }"#;

struct Part {
    depth: usize,
    text: String,
    bounds: Bounds,
    flag: Flag,
}

/// Nodes that nest and overlap at random, in one window or several.
fn parts(rng: &mut Rng, size: usize) -> Vec<Part> {
    let mut depth = 0;
    let part = |index: usize| {
        depth = if index == 0 || rng.u8(..30) == 0 { 0 } else { rng.usize(1..=depth + 1) };
        let (left, top) = (100 * rng.i32(0..6), 100 * rng.i32(0..16));
        let bounds = match depth {
            0 if index == 0 => Bounds::new(0, 0, 1000, 2000),
            _ => Bounds::new(left, top, left + 100 * rng.i32(1..5), top + 100 * rng.i32(1..7)),
        };
        let flag =
            [Flag::Clickable, Flag::Clickable, Flag::LongClickable, Flag::Enabled, Flag::Enabled][rng.usize(..5)];
        Part { depth, text: if rng.u8(..3) == 0 { String::new() } else { text(rng) }, bounds, flag }
    };
    (0..size).map(part).collect()
}

fn screen(parts: &[Part]) -> Screen {
    let (mut builder, mut open) = (Screen::builder("com.example"), 0);
    for part in parts {
        (part.depth..open).for_each(|_| builder.close());
        let mut node = NodeSpec::new(part.bounds);
        node.text = &part.text;
        node.set(part.flag, true);
        builder.open(&node);
        open = part.depth + 1;
    }
    builder.finish()
}

fn answers(guard: &mut Guard, screen: &Screen) -> Vec<String> {
    let of_screen = json::verdict(&guard.observe(screen, 0)).to_string();
    let controls = guard.scan(0).controls.into_iter();
    controls.map(|it| format!("{} {:?} {}", it.node, it.point, json::verdict(&it.verdict))).chain([of_screen]).collect()
}

#[test]
fn a_reworded_screen_is_judged_as_a_new_one() {
    let (mut rng, mut watching) = (Rng::with_seed(19), guard(RULES));
    for size in [8, 30, 90].repeat(15) {
        let mut parts = parts(&mut rng, size);
        for _ in 0..8 {
            for _ in 0..[1, 1, 2, 12][rng.usize(..4)] {
                let part = &mut parts[rng.usize(..size)];
                part.text = if part.text.is_empty() { String::new() } else { text(&mut rng) };
            }
            let screen = screen(&parts);
            let mut new = Guard::new(watching.bundle());
            assert_eq!(answers(&mut watching, &screen), answers(&mut new, &screen));
        }
    }
}

#[test]
fn a_scan_gives_each_control_the_verdict_of_a_tap_at_its_point() {
    let (mut rng, mut guard, mut effects) = (Rng::with_seed(19), guard(RULES), Vec::new());
    for size in [8, 30, 90].repeat(60) {
        let screen = screen(&parts(&mut rng, size));
        guard.observe(&screen, 0);
        for control in guard.scan(0).controls {
            let Some((x, y)) = control.point else { continue };
            let tap = guard.check(&Action::tap(x, y), 0);
            assert_eq!((tap.effect(), tap.target()), (control.verdict.effect(), control.verdict.target()));
            effects.push(tap.effect());
        }
    }
    assert!([Effect::Allow, Effect::Block].iter().all(|it| effects.iter().filter(|other| *other == it).count() > 300));
}

#[test]
fn a_chain_of_any_length_is_worked_out() {
    let chain: Vec<_> = (0..3000).map(|number| format!("text is \"w{number}\" and not id is \"i{number}\"")).collect();
    let mut guard = guard(&format!("rule r on tap {{ when target is ({}), block }}", chain.join(" or ")));
    guard.observe(&buttons(&[("w0", ""), ("w1", "i1"), ("w2999", "i1"), ("w3000", "")]), 0);
    let effects = [50, 150, 250, 350].map(|y| guard.check(&Action::tap(5, y), 0).effect());
    assert_eq!(effects, [Effect::Block, Effect::Allow, Effect::Block, Effect::Allow]);
}

#[test]
fn a_node_is_not_compared_with_its_twin_in_another_window() {
    let part = |depth, top, text: &str| Part {
        depth,
        text: text.into(),
        bounds: Bounds::new(0, top, 1000, top + 500),
        flag: Flag::Clickable,
    };
    let with_clock = |clock, more: &[&str]| {
        let clock = Part { flag: Flag::Enabled, ..part(1, 0, clock) };
        let windows = [part(0, 0, ""), part(1, 0, "Play"), clock, part(0, 1000, ""), part(1, 1000, "Share")];
        screen(&Vec::from_iter(windows.into_iter().chain(more.iter().map(|text| part(1, 1000, text)))))
    };
    let mut guard = guard("export element changing { dynamic }");
    guard.observe(&with_clock("0:01", &[]), 0);
    guard.observe(&with_clock("0:02", &[]), 1000);
    assert_eq!(guard.scan(1000).elements[0].nodes(), [2]);
    guard.observe(&with_clock("0:03", &["New"]), 2000);
    assert_eq!(guard.scan(2000).elements[0].nodes(), [2, 5]);
}
