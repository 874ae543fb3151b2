//! The mapping of iOS trees, and the XCUITest driver's calls on them. Bytes become a well-formed page source, since the
//! `dump` target spends most of its time on syntax.

#![no_main]

use policyc::gate::calls::xcuitest;
use policyc::runtime::Guard;

const TYPES: [&str; 10] =
    ["", "Other", "StaticText", "Button", "Cell", "TextField", "Alert", "Keyboard", "NavigationBar", "Application"];
const WORDS: [&str; 8] = ["", "a", "1", "delete", "Send", "Sure?", "a a", "•"];
const EDGES: [f64; 8] = [0.0, 40.5, 44.0, 400.0, 844.0, -44.0, 2147483647.0, f64::NEG_INFINITY];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut source, mut open) = (String::from("<AppiumAUT>"), Vec::new());
    for [kind, shape, texts, corner, size] in bytes.as_chunks().0.iter().copied() {
        let pair = |byte: u8| [usize::from(byte % 8), usize::from(byte / 8 % 8)];
        let ([label, name], value) = (pair(texts).map(|word| WORDS[word]), WORDS[usize::from(shape / 32)]);
        let [[x, y], [width, height]] = [corner, size].map(|byte| pair(byte).map(|edge| EDGES[edge]));
        let (kind, visible) = (TYPES[usize::from(kind) % TYPES.len()], shape & 4 == 0);
        source +=
            &format!(r#"<XCUIElementType{kind} label="{label}" name="{name}" value="{value}" visible="{visible}" "#);
        source += &format!(r#"x="{x}" y="{y}" width="{width}" height="{height}">"#);
        open.push(format!("</XCUIElementType{kind}>"));
        source.extend(open.drain(open.len().saturating_sub(usize::from(shape % 4))..).rev());
    }
    source.extend(open.into_iter().rev().chain(["</AppiumAUT>".to_owned()]));
    let screen = policyc::read_screen_for_guard(source.as_bytes()).expect("a well-formed page source is read");
    let mut guard = Guard::new(&policyc_fuzz::BUNDLE);
    guard.observe(&screen, 0);
    guard.scan(0);
    for name in ["back", "acceptAlert", "mobile: scroll", "mobile: hideKeyboard", "mobile: doubleTap"] {
        let acts = xcuitest::beneath_alert(xcuitest::read(name, "{}", Some(&screen)), Some(&screen));
        assert!(!acts.is_empty(), "a call that acts is never taken for a look");
    }
});
