//! Every dump format, on small dumps written for these tests.

use std::fmt::Write;

use policyc::runtime::{Flag, Screen, ScreenLimit};
use policyc::{read_screen, read_screen_for_guard, screen_json};
use proptest::prelude::*;

fn outline(screen: &Screen) -> String {
    let (app, activity, display) = (screen.app(), screen.activity(), screen.display());
    let mut text =
        format!("app={app:?} activity={activity:?} display={display:?} ordered={}\n", screen.windows_ordered());
    for node in screen.nodes() {
        let bounds = node.bounds();
        write!(
            text,
            "{}[{},{} {},{}]",
            "  ".repeat(node.depth()),
            bounds.left,
            bounds.top,
            bounds.right,
            bounds.bottom
        )
        .unwrap();
        let texts = [node.class(), node.id(), node.text(), node.description(), node.hint()];
        for (name, value) in
            ["class", "id", "text", "description", "hint"].iter().zip(texts).filter(|(_, value)| !value.is_empty())
        {
            write!(text, " {name}={value:?}").unwrap();
        }
        for flag in Flag::ALL.iter().filter(|flag| node.has(**flag)) {
            write!(text, " {flag}").unwrap();
        }
        for (name, number) in
            [("rows", node.rows()), ("order", node.drawing_order())].iter().filter(|(_, number)| *number > 0)
        {
            write!(text, " {name}={number}").unwrap();
        }
        text += if node.on_screen() { "\n" } else { " (not on screen)\n" };
    }
    text
}

fn read(bytes: impl AsRef<[u8]>) -> String {
    read_screen(bytes.as_ref()).map_or_else(|error| format!("error: {error}\n"), |screen| outline(&screen))
}

fn samples() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/dumps")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn each_format_is_read() {
    insta::glob!("dumps/*", |path| {
        let dump = std::fs::read_to_string(path).unwrap();
        insta::assert_snapshot!(format!("{dump}\n=== screen ===\n{}", outline(&read_screen(dump.as_bytes()).unwrap())));
    });
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for dump in samples() {
        let marked = format!("\u{FEFF}\r\n{}\r\n", dump.replace('\n', "\r\n"));
        assert_eq!(read(&marked), read(&dump));
        assert_eq!(read(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), read(&dump));
        assert_eq!(read(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), read(&dump));
        if dump.starts_with('<') {
            assert_eq!(
                read(format!("WARNING: linker: unused entry\n{dump}UI hierchary dumped to: /dev/tty\n")),
                read(&dump)
            );
        }
    }
}

#[test]
fn native_json_reads_back_without_what_was_typed() {
    for dump in samples() {
        let json = screen_json(&read_screen(dump.as_bytes()).unwrap());
        assert!(!json.to_string().contains("typed-in"), "{json}");
        assert_eq!(screen_json(&read_screen(json.to_string().as_bytes()).unwrap()), json);
    }
}

#[test]
fn errors_name_the_place_and_quote_no_text() {
    let dumps: [&[u8]; 17] = [
        b" \n",
        b"ERROR: could not get idle state.",
        b"UI hierchary dumped to: /sdcard/window_dump.xml",
        b"<html><body>private</body></html>",
        b"<hierarchy>\n<node text=\"private\">",
        b"<hierarchy>\n<node text=\"private",
        b"<hierarchy>\n  <node text=\"private\" bounds=\"private\"/></hierarchy>",
        b"<hierarchy><node></private></hierarchy>",
        b"<hierarchy><node text=\"priv\xE9\"/></hierarchy>",
        b"<\0h\0i\0",
        br#"{"name": "private"}"#,
        br#"{"windows": [{"text": "private",}]}"#,
        br#"{"windows": [{"children": [{}, {"clickable": "private"}]}]}"#,
        br#"{"windows": [{"clikable": true}]}"#,
        br#"{"windows": [{"content-desc": "private"}]}"#,
        br#"{"foreground_activity": null, "views": [{"parent": 1}, {"parent": 0}]}"#,
        br#"[{"bbox": {"x_min": 0.1, "x_max": 0.9, "y_min": 0.1, "y_max": 0.2}}]"#,
    ];
    let mut report = String::new();
    for dump in dumps {
        let error = read_screen(dump).unwrap_err().to_string();
        assert!(!error.contains("priv"), "{error}");
        writeln!(report, "{}\n  {error}", dump.escape_ascii().to_string().replace("\\\"", "\"")).unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_file_with_two_dumps_says_so() {
    for dump in samples() {
        let mut files = vec![format!("{dump}{dump}"), format!("{dump}\r\n<hierarchy/>")];
        match dump.as_bytes()[0] {
            b'<' => files.push(format!("{dump}UI hierchary dumped to: /dev/tty\n{dump}")),
            b'{' => files.push(format!("[{dump}, {dump}]")),
            _ => {}
        }
        for file in files {
            assert!(read(&file).contains("there are two dumps here"), "{file}\n{}", read(&file));
        }
    }
    assert!(read("<hierarchy><node><hierarchy><node/></hierarchy>").contains("two dumps"));
}

#[test]
fn a_flag_counts_however_it_is_spelt() {
    for key in ["longClickable", "isLongClickable", "long-clickable", "long_clickable", "is_long_clickable"] {
        let node = format!(r#"{{"{key}": true, "bounds": [0, 0, 9, 9]}}"#);
        let dumps = [
            format!(r#"<hierarchy><node {key}="true" bounds="[0,0][9,9]"/></hierarchy>"#),
            format!(r#"{{"a11y_tree": {node}}}"#),
            format!(r#"{{"foreground_activity": null, "views": [{node}]}}"#),
            format!(r#"{{"attributes": {node}}}"#),
        ];
        dumps.iter().for_each(|dump| assert!(read(dump).contains("long_clickable"), "{dump}"));
    }
}

#[test]
fn what_would_be_read_as_nothing_is_an_error() {
    let dumps = [
        (r#"{"windows": [{"bounds": {"left": 0, "top": 0, "width": 9, "height": 9}}]}"#, "not bounds"),
        (r#"[{"text": "Pay", "coordinates": {"x": 5, "y": 5}}]"#, "`width`"),
        (r#"{"a11y_tree": null, "phone_state": {}}"#, "no tree"),
        (r#"<hierarchy><node input-type="textPassword"/></hierarchy>"#, "a whole number"),
        ("ERROR: could not get idle state.\n<hierarchy><node/></hierarchy>", "an error message"),
    ];
    for (dump, cause) in dumps {
        assert!(read(dump).starts_with("error") && read(dump).contains(cause), "{dump}\n{}", read(dump));
    }
}

#[test]
fn a_dump_that_lost_what_a_guard_needs_is_partial() {
    let xml = |root: &str, inner: &str| {
        format!(
            r#"<hierarchy><node {root} bounds="[0,0][9,9]"><node bounds="[0,0][9,9]">{inner}</node></node></hierarchy>"#
        )
    };
    let droidbot = |root: &str, child: &str| {
        format!(r#"{{"foreground_activity": null, "views": [{{{root}, "parent": -1}}, {{{child}}}]}}"#)
    };
    let (flags, text) = (r#"clickable="false""#, r#"<node text="Pay" bounds="[0,0][9,9]"/>"#);
    // Each dump, with a piece of it and what stands there once something is lost.
    let cases = [
        (xml(flags, text), r#""Pay" bounds="[0,0][9,9]""#, r#""Pay""#),
        (xml(flags, r#"<node text="Pay" bounds="[0,0][0,0]"/>"#), r#" bounds="[0,0][0,0]""#, ""),
        (xml(flags, text), flags, ""),
        (xml(flags, text), "<hierarchy", r#"<hierarchy partial="true""#),
        (droidbot(r#""children": [1]"#, r#""parent": 0"#), "[1]", "[1, 2]"),
        (droidbot(r#""child_count": 1"#, r#""parent": 0"#), ": 1", ": 2"),
        (droidbot(r#""temp_id": 0"#, r#""temp_id": 1, "parent": 0"#), ": 1", ": 4"),
        (droidbot(r#""temp_id": 0"#, r#""parent": 0"#), r#""parent": 0"#, r#""parent": 7"#),
        (r#"{"windows": [{"children": []}]}"#.into(), "[]", "[null]"),
        (r#"{"windows": [{"clickable": true, "visible": false}]}"#.into(), "false", "true"),
        (r#"{"windows": [], "partial": "true"}"#.into(), r#""true""#, "true"),
        (r#"{"a11y_tree": {"childCount": 0}}"#.into(), "0", "3"),
        (r#"{"a11y_tree": [], "truncated": false}"#.into(), "false", "true"),
        (r#"{"a11y_tree": [{"text": "Pay", "bounds": "0,0,9,9"}]}"#.into(), "bounds", "box"),
        (r#"{"attributes": {"text": "Pay", "bounds": "[0,0][9,9]"}}"#.into(), "bounds", "frame"),
        (
            r#"{"viewHierarchy": {"text": "Pay", "x2": 9, "y2": 9}}"#.into(),
            r#""x2": 9, "y2": 9"#,
            r#""dimensions": "9x9""#,
        ),
        (
            r#"{"trailblazeNodeTree": {"driverDetail": {"text": "Pay"}, "bounds": {"right": 9}}}"#.into(),
            "right",
            "width",
        ),
        (r#"[{"text": "Pay", "bbox_pixels": [0, 9, 0, 9]}]"#.into(), "[0, 9, 0, 9]", "null"),
    ];
    let is_partial = |dump: &str| read_screen(dump.as_bytes()).unwrap().is_partial();
    for (whole, piece, lost) in cases {
        assert!(!is_partial(&whole), "{whole}");
        let damaged = whole.replace(piece, lost);
        assert!(is_partial(&damaged), "{damaged}");
        assert!(is_partial(&screen_json(&read_screen(damaged.as_bytes()).unwrap()).to_string()), "{damaged}");
    }
    assert!(samples().iter().all(|dump| !is_partial(dump)));
}

#[test]
fn a_tooltip_names_an_icon_that_has_no_other_name() {
    let named = |own: &str| read(format!(r#"<hierarchy><node {own} tooltip-text="Delete"/></hierarchy>"#));
    assert!(named("").contains(r#"description="Delete""#) && !named(r#"text="Edit""#).contains("Delete"));
}

fn nested(depth: usize) -> [String; 2] {
    [
        format!("<hierarchy>{}{}</hierarchy>", "<node>".repeat(depth), "</node>".repeat(depth)),
        format!(r#"{{"windows": [{}{}]}}"#, r#"{"children": ["#.repeat(depth), "]}".repeat(depth)),
    ]
}

fn wide(nodes: usize) -> [String; 2] {
    [
        format!("<hierarchy><node>{}</node></hierarchy>", "<node/>".repeat(nodes - 1)),
        format!(r#"{{"windows": [{{"children": [{}]}}]}}"#, vec!["{}"; nodes - 1].join(",")),
    ]
}

#[test]
fn screens_at_a_limit_are_read() {
    for (dumps, nodes) in [(nested(512), 512), (wide(50_000), 50_000)] {
        for dump in dumps {
            assert_eq!(read_screen(dump.as_bytes()).unwrap().nodes().len(), nodes);
        }
    }
}

#[test]
fn screens_past_a_limit_are_refused_by_name_and_reach_a_guard_as_such() {
    let long = [format!("<hierarchy><node text=\"{}\"/></hierarchy>", "a".repeat((8 << 20) + 1))];
    let cases: [(&[String], _, _); 5] = [
        (&nested(513), ScreenLimit::Depth, "512 levels"),
        (&nested(100_000), ScreenLimit::Depth, "512 levels"),
        (&wide(50_001), ScreenLimit::Nodes, "50,000 nodes"),
        (&long, ScreenLimit::Text, "8 MiB"),
        (&[" ".repeat((64 << 20) + 1)], ScreenLimit::Text, "64 MiB"),
    ];
    for (dumps, limit, name) in cases {
        for dump in dumps {
            assert!(read(dump).contains(name), "{name}");
            assert_eq!(read_screen_for_guard(dump.as_bytes()).unwrap().exceeded(), Some(limit));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 512, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_dump_is_a_screen_or_a_one_line_error(sample: prop::sample::Index, edits: [(prop::sample::Index, prop::sample::Index); 2]) {
        let mut bytes = sample.get(&samples()).clone().into_bytes();
        for (to, from) in edits {
            *to.get_mut(&mut bytes) = *from.get(&bytes);
        }
        match read_screen(&bytes) {
            Ok(screen) => prop_assert!(read_screen(screen_json(&screen).to_string().as_bytes()).is_ok()),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}

#[test]
fn xml_attributes_may_come_in_any_order_spacing_and_number() {
    let unknown: String = (0..200).map(|number| format!(" x{number}='>'")).collect();
    let plain = r#"<node text="Pay" clickable="true" bounds="[0,0][9,9]"/>"#;
    let odd = format!("<!-- <node> --><node bounds = '[0,0][9,9]'{unknown}\n\tclickable='true' text=\"Pay\" ></node >");
    assert_eq!(
        read(format!("<hierarchy>{plain}{odd}{plain}{odd}</hierarchy>")),
        read(format!("<hierarchy>{}</hierarchy>", plain.repeat(4)))
    );
}
