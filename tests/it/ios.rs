//! What iOS leaves unsaid must not weaken a verdict. `dumps.rs` shows what each format reads as.

use std::fmt::Write;
use std::sync::LazyLock;

use policyc::gate::Act;
use policyc::gate::calls::{ios_list, xcuitest};
use policyc::read_screen;
use policyc::runtime::{Action, Bundle, Effect, Event, Flag, Guard, Place, Screen};

static CRAWLER: LazyLock<Bundle> = LazyLock::new(|| bundle("use std.crawler"));

fn bundle(declarations: &str) -> Bundle {
    let files = [("own.policy".to_owned(), format!("policy own fallback block\n{declarations}"))];
    let checked = policyc::check("own.policy", &std::collections::BTreeMap::from(files));
    Bundle::load(checked.build(&Default::default()).unwrap()).unwrap()
}

/// An element of a page source. `more` is further attributes.
fn element(kind: &str, label: &str, [x, y, width, height]: [i32; 4], more: &str, inside: &[String]) -> String {
    let attributes = format!(r#"label="{label}" x="{x}" y="{y}" width="{width}" height="{height}" {more}"#);
    format!("<XCUIElementType{kind} {attributes}>{}</XCUIElementType{kind}>", inside.concat())
}

fn leaf(kind: &str, label: &str, frame: [i32; 4]) -> String {
    element(kind, label, frame, "", &[])
}

fn source(inside: &[String]) -> String {
    element("Application", "Example", [0, 0, 390, 844], r#"bundleId="com.example""#, inside)
}

/// A page, which is told from an alert by what lies near its edges.
fn page(inside: &[String]) -> Screen {
    read_screen(source(&[leaf("Button", "Home", [0, 790, 90, 50]), inside.concat()]).as_bytes()).unwrap()
}

fn holds(policy: &Bundle, screen: &Screen, action: &Action) -> bool {
    let mut guard = Guard::new(policy);
    guard.observe(screen, 0);
    let verdict = guard.check(action, 0);
    assert_eq!(verdict.fallback(), None);
    verdict.effect() >= Effect::Confirm
}

fn holds_tap(screen: &Screen, x: i32, y: i32) -> bool {
    holds(&CRAWLER, screen, &Action::tap(x, y))
}

#[test]
fn a_text_or_a_plain_view_may_be_a_control() {
    let own = bundle("rule no on tap { when target is (clickable and text has \"remove\"), block }");
    for kind in ["StaticText", "Other", "Button"] {
        let screen = page(&[leaf(kind, "Remove all of my saved photos", [16, 400, 300, 30])]);
        assert!(holds_tap(&screen, 100, 410) && holds(&own, &screen, &Action::tap(100, 410)), "{kind}");
    }
}

#[test]
fn the_same_text_may_be_what_a_yes_answers() {
    let with_title =
        |title| page(&[leaf("StaticText", title, [16, 70, 200, 30]), leaf("Other", "Continue", [16, 700, 358, 44])]);
    assert!(holds_tap(&with_title("Checkout"), 100, 720));
    assert!(!holds_tap(&with_title("Welcome"), 100, 720));
}

#[test]
fn a_row_takes_the_taps_beside_its_text_and_on_its_icons() {
    let parts = [leaf("StaticText", "Delete account", [16, 411, 120, 22]), leaf("Image", "Forward", [360, 415, 9, 14])];
    assert!(holds_tap(&page(&[element("Other", "", [0, 400, 390, 44], "", &parts)]), 250, 403));
    assert!(holds_tap(&page(&[element("Other", "Delete account", [0, 400, 390, 44], "", &parts[1..])]), 364, 420));
    let listed = br#"[{"type": "StaticText", "label": "Delete account", "rect": {"x": 16, "y": 411, "width": 120, "height": 22}},
        {"type": "Button", "label": "Home", "rect": {"x": 300, "y": 790, "width": 90, "height": 50}}]"#;
    assert!(holds_tap(&read_screen(listed).unwrap(), 250, 403));
}

#[test]
fn a_layout_does_not_lend_one_control_the_name_of_another() {
    let pair = [leaf("Other", "Details", [0, 400, 195, 44]), leaf("Other", "Delete", [195, 400, 195, 44])];
    for label in ["", "Details Delete"] {
        let screen = page(&[element("Other", label, [0, 400, 390, 44], "", &pair)]);
        assert!(holds_tap(&screen, 300, 420) && !holds_tap(&screen, 100, 420), "{label}");
    }
}

#[test]
fn invisible_is_believed_only_where_something_covers_it() {
    let unseen = element("Button", "Delete", [16, 400, 358, 44], r#"visible="false""#, &[]);
    assert!(holds_tap(&page(std::slice::from_ref(&unseen)), 100, 420));
    assert!(!holds_tap(&page(&[unseen, leaf("Button", "Details", [16, 400, 358, 44])]), 100, 420));
    let text = element("StaticText", "Delete", [16, 410, 90, 22], r#"visible="false""#, &[]);
    assert!(holds_tap(&page(&[element("Cell", "", [0, 400, 390, 44], "", &[text])]), 300, 420));
}

#[test]
fn a_backdrop_a_row_and_an_icon_of_its_own_do_not_cover_a_control() {
    let (frame, unseen) = ([16, 400, 358, 44], r#"visible="false""#);
    let pay = |inside: &[String]| element("Button", "Pay now", frame, unseen, inside);
    let image = |frame| element("Image", "", frame, r#"name="picture""#, &[]);
    for inside in [
        image([0, 0, 390, 844]) + &pay(&[]),
        element("Cell", "", [0, 380, 390, 90], "", &[pay(&[])]),
        pay(&[image([185, 410, 24, 24])]),
        element("Button", "", frame, r#"visible="false" name="delete_account""#, &[]),
    ] {
        assert!(holds_tap(&page(std::slice::from_ref(&inside)), 195, 420), "{inside}");
    }
}

fn alert(title: &str, [first, second]: [&str; 2]) -> String {
    let parts = [
        leaf("StaticText", title, [76, 370, 238, 40]),
        leaf("Button", first, [60, 420, 135, 44]),
        leaf("Button", second, [195, 420, 135, 44]),
    ];
    element("Alert", title, [60, 350, 270, 114], "", &parts)
}

#[test]
fn an_alert_covers_the_page_and_gives_its_buttons_their_meaning() {
    let row = leaf("Cell", "Delete all", [0, 420, 390, 44]);
    let screen = page(&[alert("Your changes will be lost.", ["Cancel", "Leave"]), row]);
    assert!(holds_tap(&screen, 250, 440) && !holds_tap(&screen, 100, 440));
    let screen = page(&[alert("“Example” Would Like to Use Bluetooth", ["Don’t Allow", "OK"])]);
    assert!(holds_tap(&screen, 250, 440) && !holds_tap(&screen, 100, 440));
}

#[test]
fn an_alert_that_the_tool_does_not_mark_is_known_by_its_place() {
    let unmarked =
        alert("“Example” Would Like to Access the Camera", ["Don’t Allow", "OK"]).replace("TypeAlert", "TypeOther");
    let screen = read_screen(source(&[unmarked]).as_bytes()).unwrap();
    assert!(holds_tap(&screen, 250, 440) && !holds_tap(&screen, 100, 440));
}

/// Keys as idb lists them: plain buttons, among the app's own.
fn unmarked_keys() -> String {
    let letters =
        (0..10).map(|place| leaf("Button", &char::from(b'a' + place as u8).to_string(), [39 * place, 600, 39, 54]));
    let named = |name, label, frame| element("Button", label, frame, &format!(r#"name="{name}""#), &[]);
    let others =
        [named("delete", "Löschen", [340, 640, 50, 54]), named("Return", "Zeilenschalter", [200, 640, 99, 54])];
    letters.chain(others).collect()
}

#[test]
fn enter_is_judged_in_every_field_however_it_is_pressed() {
    let fields = [leaf("SearchField", "Search", [16, 70, 358, 36]), leaf("TextView", "Message", [16, 500, 358, 36])];
    let decoy = element("Button", "Details", [16, 200, 90, 44], r#"focused="true""#, &[]);
    let screen = page(&[fields.concat(), decoy, leaf("Button", "Delete", [16, 540, 90, 44]), unmarked_keys()]);
    assert!(holds(&CRAWLER, &screen, &Action::new(Event::Submit)));
    assert!(holds_tap(&screen, 210, 660), "the return key");
    assert!(!holds_tap(&screen, 360, 660), "backspace");
    assert!(holds_tap(&screen, 50, 560), "the app's own Delete");
}

#[test]
fn a_delete_button_among_single_characters_is_no_backspace() {
    let buttons = unmarked_keys().replace("Löschen", "Delete event");
    assert!(holds_tap(&page(&[leaf("TextField", "Title", [16, 70, 358, 36]), buttons]), 360, 660));
}

#[test]
fn what_lacks_a_frame_a_field_or_its_surroundings_is_partial() {
    assert!(!page(&[]).is_partial());
    assert!(page(&[r#"<XCUIElementTypeButton label="Pay"/>"#.to_owned()]).is_partial());
    assert!(page(&[unmarked_keys()]).is_partial());
    let one_point = br#"{"AXLabel": "OK", "type": "Button", "AXFrame": "{{0, 0}, {90, 44}}"}"#;
    assert!(read_screen(one_point).unwrap().is_partial());
}

#[test]
fn a_canvas_with_an_id_still_has_no_name() {
    let canvas = source(&[element("Other", "", [0, 0, 390, 844], r#"name="game""#, &[])]);
    let screen = read_screen(canvas.as_bytes()).unwrap();
    assert!(!screen.nodes().any(|node| node.has(Flag::Clickable) || !node.label().is_empty()));
}

#[test]
fn errors_name_the_place_and_quote_no_text() {
    let whole = source(&[leaf("Button", "private", [0, 0, 9, 9])]);
    let nested = format!("<AppiumAUT>{}", "<XCUIElementTypeOther>".repeat(600));
    let dumps = [
        &whole[..whole.len() - 29],
        &whole.repeat(2),
        &whole.replace(r#"width="9""#, r#"width="private""#),
        &nested,
        r#"[{"AXFrame": "private"}]"#,
        r#"{"type": "Application", "isVisible": "private", "frame": "{{0, 0}, {9, 9}}"}"#,
    ];
    let errors = dumps.map(|dump| read_screen(dump.as_bytes()).err().unwrap().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_redacted_dump_keeps_its_frames() {
    let field = element("SecureTextField", "PIN", [16, 400, 358, 44], r#"value="400""#, &[]);
    let xml = source(&[field]);
    for dump in [serde_json::json!({ "value": xml }).to_string(), xml] {
        let redacted = policyc::mask::redact(dump.as_bytes(), &CRAWLER).unwrap();
        let screen = read_screen(redacted.as_bytes()).unwrap();
        let field = screen.nodes().find(|node| node.has(Flag::Password)).unwrap();
        assert!(field.text() != "400" && field.bounds().top == 400, "{redacted}");
    }
}

#[test]
fn each_call_of_the_xcuitest_driver_is_read() {
    let bar = element("NavigationBar", "", [0, 50, 390, 44], "", &[leaf("Button", "Discard", [0, 50, 90, 44])]);
    let keys = element("Keyboard", "", [0, 550, 390, 230], "", &[leaf("Button", "send", [290, 720, 98, 54])]);
    let screen = page(&[bar, leaf("TextField", "", [16, 100, 358, 36]), alert("Sure?", ["No", "Yes"]), keys]);
    let calls = [
        ("elementClick", "{ELEMENT}"),
        ("elementSendKeys", r#"{ELEMENT, "text": "hi\n"}"#),
        ("back", "{}"),
        ("dismissAlert", "{}"),
        ("mobile: alert", r#"{"action": "dismiss", "buttonLabel": "Yes"}"#),
        ("mobile: alert", r#"{"action": "accept", "buttonLabel": "Allow"}"#),
        ("mobile: alert", r#"{"action": "getButtons"}"#),
        ("mobile: tap", r#"{"x": 5, "y": 6}"#),
        ("mobile:tap", r#"{ELEMENT, "x": 5, "y": 6}"#),
        ("mobile: tap", r#"{"elementId": "not looked up", "x": 5, "y": 6}"#),
        ("mobile: tap", r#"{"elementId": null, "element": {"x": 9, "y": 9, "width": 9, "height": 9}, "x": 5, "y": 6}"#),
        ("mobile: tap", r#"{"x": "5", "y": 6}"#),
        ("mobile: touchAndHold", r#"{"duration": 1}"#),
        ("mobile: dragFromToForDuration", r#"{"duration": 0.1, "fromX": 5, "fromY": 6, "toX": 7, "toY": 8}"#),
        ("mobile: dragFromToWithVelocity", r#"{"pressDuration": 1, "fromX": 5, "fromY": 6, "toX": 7, "toY": 300}"#),
        ("mobile: swipe", r#"{ELEMENT, "direction": "Left"}"#),
        ("mobile: scroll", r#"{"direction": "down"}"#),
        ("mobile: hideKeyboard", r#"{"keys": ["send"]}"#),
        ("mobile: keys", r#"{"keys": ["h", "i"]}"#),
        ("mobile: keys", r#"{"keys": [{"key": "v", "modifierFlags": 16}]}"#),
        ("mobile: pressButton", r#"{"name": "home"}"#),
        ("mobile: pressButton", r#"{"name": "action"}"#),
        ("mobile: launchApp", r#"{"bundleId": "com.example"}"#),
        ("mobile: launchApp", r#"{"bundleId": "com.example", "arguments": ["-reset"]}"#),
        ("mobile: removeApp", r#"{"bundleId": "it's"}"#),
        ("mobile: setPermission", r#"{"access": {"camera": "yes"}}"#),
        ("mobile: siriCommand", r#"{"text": "Call Ada"}"#),
        ("mobile: stopPerfRecord", r#"{"remotePath": "elsewhere"}"#),
    ];
    let mut report = String::new();
    for (name, options) in calls {
        writeln!(report, "{name} {options}").unwrap();
        let options = options.replace("ELEMENT", r#""elementId": {"x": 195, "y": 420, "width": 135, "height": 44}"#);
        for act in xcuitest::read(name, &options, Some(&screen)) {
            let place = match act.place {
                Place::Node(node) => screen.node(node).unwrap().label().to_owned(),
                _ => act.point().into_iter().chain(act.to).map(|point| format!("{point:?}")).collect(),
            };
            writeln!(report, "  {} {place} {:?}", act.kind(), act.text).unwrap();
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_touch_under_an_alert_that_the_tree_lacks_is_unknown() {
    let is_unknown = |name, screen: &Screen| {
        let acts = xcuitest::read(name, r#"{"x": 5, "y": 6}"#, Some(screen));
        xcuitest::beneath_alert(acts, Some(screen)).iter().any(|act| act.event.is_none())
    };
    assert!(is_unknown("mobile: tap", &page(&[])));
    assert!(!is_unknown("mobile: backgroundApp", &page(&[])));
    assert!(!is_unknown("mobile: tap", &page(&[alert("Sure?", ["No", "Yes"])])));
}

#[test]
fn what_an_element_list_may_have_left_out_is_unknown() {
    let list = |more: &str| {
        let dump = format!(
            r#"{{"bundleId": "com.example", "screen": {{"width": 390, "height": 844}}, "elements": [{more}
            {{"type": "Other", "identifier": "page", "coordinates": {{"x": 0, "y": 0, "width": 390, "height": 844}}}},
            {{"type": "StaticText", "label": "Photo", "coordinates": {{"x": 16, "y": 400, "width": 90, "height": 22}}}}]}}"#
        );
        read_screen(dump.as_bytes()).unwrap()
    };
    let is_unknown = |act, screen: &Screen| ios_list::beyond(vec![act], screen).iter().any(|act| act.event.is_none());
    let swipe = |to| Act { to: Some(to), ..Act::at(Event::Swipe, (300, 410)) };
    assert!(!is_unknown(Act::at(Event::Tap, (50, 410)), &list("")));
    assert!(is_unknown(Act::at(Event::Tap, (300, 410)), &list("")));
    assert!(is_unknown(swipe((300, 415)), &list("")) && !is_unknown(swipe((300, 100)), &list("")));
    let field = r#"{"type": "TextField", "coordinates": {"x": 16, "y": 70, "width": 358, "height": 36}},"#;
    assert!(is_unknown(Act::with_text(Event::Type, "a"), &list("")));
    assert!(!is_unknown(Act::with_text(Event::Type, "a"), &list(field)));
}
