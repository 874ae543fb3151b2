//! The dump reader splits XML itself, for speed. It must see what quick-xml sees, however the XML is written.

use policyc::read_screen;
use proptest::prelude::*;
use quick_xml::events::{BytesStart, Event};

const TEXTS: [&str; 4] = ["text", "content-desc", "hint", "resource-id"];

/// A node's depth and its `TEXTS`.
type Seen = (usize, [String; 4]);

fn ours(xml: &str) -> Option<Vec<Seen>> {
    let screen = read_screen(xml.as_bytes()).ok()?;
    let texts =
        |node: policyc::runtime::Node| [node.text(), node.description(), node.hint(), node.id()].map(Into::into);
    Some(screen.nodes().map(|node| (node.depth(), texts(node))).collect())
}

/// `None` unless quick-xml reads a whole `<hierarchy>`.
fn theirs(xml: &str) -> Option<Vec<Seen>> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let (mut nodes, mut open) = (Vec::new(), 0_usize);
    loop {
        let event = reader.read_event().ok()?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let texts = texts(tag)?;
                nodes.extend(open.checked_sub(1).map(|depth| (depth, texts)));
                open += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) if open == 1 => return Some(nodes),
            Event::End(_) => open -= 1,
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn texts(tag: &BytesStart) -> Option<[String; 4]> {
    let mut texts = <[String; 4]>::default();
    for attribute in tag.attributes() {
        let attribute = attribute.ok()?;
        let value = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?;
        if let Some(position) = TEXTS.iter().position(|name| attribute.key == quick_xml::name::QName(name)) {
            texts[position] = value.into_owned();
        }
    }
    Some(texts)
}

fn pick(choices: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(choices)
}

fn space() -> impl Strategy<Value = &'static str> {
    pick(&["", "", "", " ", "\n  ", "\t", "\r\n"])
}

/// `="value"`, holding what could be taken for markup.
fn assignment() -> impl Strategy<Value = String> {
    let piece = pick(&[
        "Pay",
        "true",
        "false",
        " ",
        "é",
        "支付",
        "😀",
        ">",
        "/>",
        "=",
        "'",
        "\"",
        " text=",
        "\n",
        "\r\n",
        "\t",
        "-->",
        "&amp;",
        "&lt;",
        "&quot;",
        "&apos;",
        "&#10;",
        "&#x20AC;",
        "&#128512;",
        "&amp;lt;",
        ";",
        "#",
    ]);
    (space(), space(), pick(&["\"", "\"", "'"]), prop::collection::vec(piece, 0..4)).prop_map(
        |(before, after, quote, pieces)| {
            format!("{before}={after}{quote}{}{quote}", pieces.concat().replace(quote, ""))
        },
    )
}

fn attributes() -> impl Strategy<Value = String> {
    let known = TEXTS.iter().chain(&["text-size", "tex", "a:text", "index", "NAF"]).map(|name| name.to_string());
    let few = prop::sample::subsequence(Vec::from_iter(known.clone()), 0..=9);
    // The reader remembers only so many names.
    let many = Just(Vec::from_iter(known.chain((0..70).map(|number| format!("extra{number}")))));
    let names = prop_oneof![8 => few.clone(), 8 => few.prop_shuffle(), 1 => many.prop_shuffle()];
    let write = |name: String| (space(), assignment()).prop_map(move |(space, value)| format!(" {space}{name}{value}"));
    names.prop_flat_map(move |names| Vec::from_iter(names.into_iter().map(write))).prop_map(|written| written.concat())
}

fn between_tags() -> impl Strategy<Value = &'static str> {
    pick(&["", "", "\n", "a > b", "<!-- <node text='no'/> -->", "<![CDATA[</node><node>]]>", "<?tool a='>'?>"])
}

fn element() -> impl Strategy<Value = String> {
    let name = || pick(&["node", "node", "nodes", "android.widget.Button"]);
    let empty =
        (name(), attributes(), space()).prop_map(|(name, attributes, space)| format!("<{name}{attributes}{space}/>"));
    empty.prop_recursive(3, 10, 3, move |inner| {
        let children =
            prop::collection::vec((between_tags(), inner).prop_map(|(filler, child)| filler.to_owned() + &child), 0..4);
        (name(), attributes(), space(), children).prop_map(|(name, attributes, space, children)| {
            format!("<{name}{attributes}{space}>{}</{name}{space}>", children.concat())
        })
    })
}

fn dump() -> impl Strategy<Value = String> {
    let prolog = pick(&[
        "",
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>",
        "<!DOCTYPE hierarchy [<!ELEMENT a ANY>]>\n",
    ]);
    (prolog, element()).prop_map(|(prolog, window)| format!("{prolog}<hierarchy rotation=\"0\">{window}</hierarchy>"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn well_formed_xml_is_split_as_quick_xml_splits_it(xml in dump()) {
        let expected = theirs(&xml);
        prop_assert!(expected.is_some());
        prop_assert_eq!(ours(&xml), expected);
    }

    /// Either may refuse it, but the two never read different screens.
    #[test]
    fn damaged_xml_is_not_read_in_two_ways(
        xml in dump(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), pick(&["", "<", ">", "/", "\"", "'", "=", " ", "&"])), 8),
    ) {
        for (place, replacement) in edits {
            let (at, letter) = *place.get(&Vec::from_iter(xml.char_indices()));
            let damaged = format!("{}{replacement}{}", &xml[..at], &xml[at + letter.len_utf8()..]);
            if let (Some(ours), Some(theirs)) = (ours(&damaged), theirs(&damaged)) {
                prop_assert_eq!(ours, theirs, "{}", damaged);
            }
        }
    }

    #[test]
    fn xml_that_is_cut_short_is_refused(xml in dump(), place: prop::sample::Index) {
        let (at, _) = *place.get(&Vec::from_iter(xml.char_indices()));
        prop_assert_eq!(ours(&xml[..at]), None);
    }
}
