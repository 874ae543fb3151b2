use super::Folder;

#[test]
fn lists_findings_and_keeps_a_budget() {
    let transcript = Folder::new().transcript(&[
        "scan shop.policy checkout.xml",
        "scan shop.policy checkout.xml --all --max-prompts 10%",
        "scan shop.policy checkout.xml --max-prompts 5%",
    ]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn an_unreadable_file_does_not_stop_the_rest() {
    let folder = Folder::new();
    for name in ["a.xml", "c/d.XML", ".hidden/e.xml"] {
        folder.write(&format!("screens/{name}"), folder.read("checkout.xml"));
    }
    folder.write("screens/b.json", "{");
    folder.write("screens/event.json", r#"{"event": "touch"}"#);
    folder.write("screens/picture.png", "not a dump");

    let ran = folder.run("scan shop.policy screens missing.xml --format json");
    ran.assert(2, "b.json");
    let json = ran.json();
    assert_eq!(json["errors"].as_array().unwrap().len(), 2);
    assert_eq!(json["totals"]["screens"], 2);
    assert_eq!(json["totals"]["other_files"], 1);
    assert_eq!(json["totals"]["effects"]["confirm"], 2);
    assert!(json["screens"][1]["file"].as_str().unwrap().ends_with("d.XML"));
}

#[test]
fn a_folder_without_screens_is_a_wrong_call() {
    let folder = Folder::new();
    folder.write("screens/notes.md", "");
    folder.run("scan shop.policy screens").assert(2, "holds no .xml");
    folder.write("screens/event.json", r#"{"event": "touch"}"#);
    folder.run("scan shop.policy screens").assert(2, "none of the files");
    folder.run("scan shop.policy checkout.xml screens/event.json").assert(2, "known format");
}

/// Controls, texts and layouts that overlap each other, in up to three windows.
fn jumble(random: &mut fastrand::Rng, depth: usize) -> serde_json::Value {
    let (left, top) = (random.i32(0..8) * 100, random.i32(0..8) * 100);
    let children = Vec::from_iter((0..random.usize(..=3 - depth)).map(|_| jumble(random, depth + 1)));
    serde_json::json!({
        "text": random.choice(["", "", "Pay", "Remove", "Next"]),
        "package": (depth == 0).then(|| random.choice(["com.shop", "com.video"])),
        "clickable": random.bool(),
        "long_clickable": random.u8(..8) == 0,
        "bounds": [left, top, left + random.i32(1..8) * 100, top + random.i32(1..8) * 100],
        "children": children,
    })
}

#[test]
fn a_tap_at_each_listed_point_gets_the_listed_effect_and_target() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for number in 0..150 {
        let windows = Vec::from_iter((0..random.usize(1..=3)).map(|_| jumble(&mut random, 0)));
        let screen = serde_json::json!({"windows": windows, "windows_ordered": random.bool()});
        folder.write(&format!("jumbles/{number}.json"), screen.to_string());
    }
    let scanned = folder.run("scan shop.policy jumbles --format json").json();
    let (mut trace, mut listed, mut covered) = (String::new(), Vec::new(), 0);
    for screen in scanned["screens"].as_array().unwrap() {
        for control in screen["controls"].as_array().unwrap() {
            let Some([x, y]) = control["point"].as_array().map(Vec::as_slice) else {
                covered += 1;
                continue;
            };
            trace += &format!("{{\"event\": \"screen\", \"file\": {}}}\n", screen["file"]);
            trace += &format!("{{\"event\": \"tap\", \"x\": {x}, \"y\": {y}, \"performed\": false}}\n");
            listed.push((&screen["file"], control));
        }
    }
    folder.write("taps.jsonl", trace);
    let replayed = folder.run("replay shop.policy taps.jsonl --format json").out;
    assert!(listed.len() > 300 && covered > 10 && replayed.lines().count() == 2 * listed.len());
    for ((file, control), line) in listed.into_iter().zip(replayed.lines().skip(1).step_by(2)) {
        let tapped: serde_json::Value = serde_json::from_str(line).unwrap();
        let outcome = |verdict: &serde_json::Value| (verdict["effect"].clone(), verdict["target"]["node"].clone());
        assert_eq!(outcome(&tapped), outcome(&control["verdict"]), "{file}: {control}");
        assert_eq!(tapped["target"]["node"], control["node"], "{file}: {control}");
    }
}

#[test]
fn against_an_older_policy_it_lists_what_changed_and_fails_on_what_got_weaker() {
    let folder = Folder::new();
    let stricter =
        "use shop\nsetting only_here = true\nrule no_codes on tap { when target.label is \"apply\", block }\n";
    folder.write("stricter.policy", format!("{stricter}rule closed on screen {{ when only_here, stop }}"));
    folder.write("looser.policy", "use shop\nset trusted = true");
    let transcript = folder.transcript(&[
        "scan shop.policy checkout.xml --against shop.policy",
        "scan stricter.policy checkout.xml --against shop.policy",
        "scan stricter.policy checkout.xml --against looser.policy --set only_here=false",
        "scan looser.policy checkout.xml --against stricter.policy",
    ]);
    insta::assert_snapshot!(transcript);

    let json = folder.run("scan looser.policy checkout.xml --against shop.policy --format json").json();
    let [control] = json["screens"][0]["controls"].as_array().unwrap().as_slice() else { panic!("{json}") };
    assert_eq!([&control["was"]["effect"], &control["verdict"]["effect"]], ["confirm", "allow"]);
    assert_eq!(json["totals"]["changed"], serde_json::json!({"weaker": 1, "stronger": 0}));
    let json = folder.run("scan shop.policy checkout.xml --against shop.policy --format json").json();
    assert_eq!((json["screens"].as_array().unwrap().len(), &json["totals"]["screens"]), (0, &1.into()));
}

#[test]
fn a_text_that_only_one_policy_holds_has_changed_too() {
    let folder = Folder::new();
    let text = serde_json::json!({"text": "Pay", "bounds": [0, 0, 500, 100]});
    let screen = serde_json::json!({"app": "com.web", "windows": [{"bounds": [0, 0, 1080, 2400], "children": [text]}]});
    folder.write("page.json", screen.to_string());
    folder.write("looser.policy", "use shop\nset trusted = true");
    folder.run("scan looser.policy page.json --against shop.policy").assert(1, "confirm → allow   250,50    “Pay”");
    folder.run("scan shop.policy page.json --against looser.policy").assert(0, "allow   → confirm 250,50    “Pay”");
    folder
        .run("diff shop.policy looser.policy --screens page.json")
        .assert(1, "“Pay” at 250,50: confirm by ask_first -> allow");
}

#[test]
fn what_only_the_older_policy_takes_for_a_secret_stays_hidden() {
    let folder = Folder::new();
    let button = serde_json::json!({"text": "Pay STAFF-7731", "clickable": true, "bounds": [0, 0, 500, 100]});
    let screen =
        serde_json::json!({"app": "com.web", "windows": [{"bounds": [0, 0, 1080, 2400], "children": [button]}]});
    folder.write("page.json", screen.to_string());
    let leaks = r"pattern badge { /STAFF-\d{4}/ }
        rule leaks on type { when typed has badge, block }";
    folder.write("old.policy", format!("use shop\nset trusted = true\n{leaks}"));
    folder.run("scan shop.policy page.json --against old.policy").assert(0, "“Pay •••”");
}
