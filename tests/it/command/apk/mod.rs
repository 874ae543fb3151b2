//! `policyc apk`

mod fixture;

use policyc::apk::{Apk, Manifest, Table};
use serde_json::json;

use self::fixture::{Fixture, Layout, zip};
use super::Folder;

const LAYOUTS: [Layout; 5] = [Layout::Plain, Layout::Sparse, Layout::Offset16, Layout::Compact, Layout::Utf16];

const BLOCKER: &str = r#"policy blocker fallback allow
screen feed {
  app is "com.films" and any (id is ["reel_pager", "player", "tab_*"])
  or app is "com.chat" and any (id is "stories")
}
rule no_feed on screen { when feed, unless any (id is ["chat_marker", "android:id/list"]), block }
rule no_ads on tap { when target is (id is ["com.films:id/advert", "com.chat:id/banner"]), block }
"#;

const GUARD: &str = r#"policy guard fallback confirm
keywords erase { "delete", "clear" }
keywords loss: high { erase, except "clear search" }
keywords money: critical { "pay" }
keywords way_out { "cancel" }
rule ask on tap, long_press { when risk(target) >= high, unless target.label is way_out, confirm }
"#;

fn films<'a>() -> Fixture<'a> {
    Fixture { package: "com.films", ..Fixture::default() }
}

/// Each id with its status, or for an unknown one its reason, and any nearest name.
fn statuses(policy: &str, apks: &[Fixture<'_>]) -> String {
    let (folder, mut arguments) = (Folder::new(), "apk ids --format json".to_owned());
    folder.write("a.policy", policy);
    arguments += &format!(" {}", if policy.starts_with("std.") { policy } else { "a.policy" });
    for (number, apk) in apks.iter().enumerate() {
        folder.write(&format!("{number}.apk"), apk.apk());
        arguments += &format!(" {number}.apk");
    }
    let ran = folder.run(&arguments);
    let (result, mut found) = (ran.json(), Vec::new());
    assert_eq!(ran.status, i32::from(result["dead"] != json!([])));
    for (status, ids) in result.as_object().unwrap() {
        for id in ids.as_array().unwrap() {
            let nearest = id["nearest"].as_str().map(|name| format!(" ({name})")).unwrap_or_default();
            found.push(format!("{} {}{nearest}", id["id"].as_str().unwrap(), id["reason"].as_str().unwrap_or(status)));
        }
    }
    found.sort();
    found.join(", ")
}

#[test]
fn only_the_ids_of_this_app_can_be_dead_in_every_layout() {
    for layout in LAYOUTS {
        assert_eq!(
            statuses(BLOCKER, &[Fixture { layout, ids: &["player", "reel_view_pager", "tab_home"], ..films() }]),
            "chat_marker other_apps, com.films:id/advert dead, player alive, reel_pager dead (reel_view_pager), tab_* alive",
        );
    }
}

#[test]
fn collapsed_names_and_tags_are_never_dead() {
    let collapsed: [&[&str]; 3] = [&["0_resource_name_obfuscated"], &["hidden", "hidden"], &["a", "b", "aa"]];
    for ids in collapsed {
        let found = statuses(BLOCKER, &[Fixture { ids, ..films() }]);
        assert!(found.contains("player obfuscated") && !found.contains("dead"), "{found}");
    }
    let code = [("classes2.dex", &b"\x06player\0\x0ereel_pager_old\0"[..])];
    let found = statuses(BLOCKER, &[Fixture { files: &code, ..films() }]);
    assert!(found.contains("player in_code, reel_pager dead"), "{found}");
    let files = [("META-INF/androidx.compose.ui_ui.version", &b"1.7.0"[..])];
    let found = statuses(BLOCKER, &[Fixture { files: &files, ids: &["reel_pager_2"], ..films() }]);
    assert!(found.contains("advert dead, player compose, reel_pager dead (reel_pager_2)"), "{found}");
}

#[test]
fn a_policy_that_tests_no_app_is_for_the_one_given() {
    let policy = "policy a fallback allow\nids risky: high { \"wipe\", \"*_reset\" }\nrule r on tap { when risk(target) >= high, block }";
    assert_eq!(statuses(policy, &[films()]), "*_reset other_apps, wipe dead");
}

#[test]
fn a_browser_needs_only_one_of_the_address_bars() {
    let chrome = |ids| statuses("std.focus", &[Fixture { package: "com.android.chrome", ids, ..films() }]);
    let (sound, renamed) = (chrome(&["url_bar"]), chrome(&["url_bar_text"]));
    assert!(sound.contains("url_bar alive") && !sound.contains("dead") && !sound.contains("spotlight"), "{sound}");
    assert!(renamed.contains("url_bar dead (url_bar_text)") && renamed.contains("ADDRESSBAR_URL_BOX tag"), "{renamed}");
}

fn effect(folder: &Folder, label: &str, flags: &str) -> String {
    let button =
        json!({"class": "android.widget.Button", "text": label, "clickable": true, "bounds": [0, 0, 500, 100]});
    let screen = json!({"app": "com.films", "windows": [{"bounds": [0, 0, 1080, 2400], "children": [button]}]});
    folder.write("screen.json", screen.to_string());
    let verdict = folder.run(&format!("eval a.policy screen.json --tap 50,50 --format json{flags}")).json();
    verdict["effect"].as_str().unwrap().to_owned()
}

const ENGLISH: &[&str] = &[
    "Delete",
    "Clear search",
    "Clear",
    "Close",
    "Pay",
    "Delete %1$d films",
    "Pay %s",
    "Cancel and pay",
    "Cancel",
    "Gift",
];
const DANISH: &[&str] =
    &["Slet?", "Ryd søgning", "Væk", "Væk", "Gift", "Slet %1$d film", "Betal %s", "Afbryd og betal", "Afbryd"];

#[test]
fn a_translated_button_is_judged_as_its_default_is() {
    for layout in LAYOUTS {
        let folder = Folder::new();
        folder.write("a.policy", GUARD);
        folder.write("base.apk", Fixture { layout, strings: &[("", ENGLISH)], ..films() }.apk());
        let strings = [("da", DANISH), ("iw", &["", "", "", "", "לשלם"]), ("enXA", &["[Ðéļéţé one]"])];
        folder.write("split.apk", Fixture { layout, split: "config.da", strings: &strings, ..films() }.apk());
        let result = folder.run("apk words a.policy split.apk base.apk -o locales --format json").json();
        let list =
            |key: &str, field: &str| Vec::from_iter(result[key].as_array().unwrap().iter().map(|it| it[field].clone()));
        assert_eq!(list("packs", "locale"), ["da", "he"]);
        assert_eq!(list("left_out", "text"), ["Betal %s", "Væk"]);
        assert_eq!(list("left_out", "also"), [json!(null), json!("Close")]);
        if layout != Layout::Plain {
            continue;
        }
        for label in ["Slet", "SLET", "Slet 12 film", "Afbryd og betal", "לשלם"] {
            assert_eq!(effect(&folder, label, ""), "confirm", "{label}");
        }
        for label in ["Slet ikke", "Ryd søgning", "Væk", "Afbryd", "Gift"] {
            assert_eq!(effect(&folder, label, ""), "allow", "{label}");
        }
        assert_eq!(effect(&folder, "Gift", " --locale da"), "confirm");
        folder.run("check a.policy --deny-warnings").assert(0, "");
    }
}

#[test]
fn a_run_replaces_its_own_packs_and_no_others() {
    let folder = Folder::new();
    folder.write("a.policy", GUARD);
    folder.write("old.apk", Fixture { strings: &[("", ENGLISH), ("da", DANISH), ("sw", &["Futa"])], ..films() }.apk());
    folder.write("new.apk", Fixture { strings: &[("", ENGLISH), ("da", DANISH)], ..films() }.apk());
    folder.write("locales/fi.toml", "[keywords.erase]\nwords = [\"poista\"]\n");
    folder.run("apk words a.policy old.apk -o locales").assert(0, "in 2 packs");
    let first = folder.read("locales/da.toml");
    folder.run("apk words a.policy new.apk -o locales").assert(0, "in 1 pack");
    assert_eq!(folder.read("locales/da.toml"), first);
    assert!(!folder.path("locales/sw.toml").exists() && folder.path("locales/fi.toml").exists());

    folder.write("locales/sw.toml", "# mine\n");
    folder.run("apk words a.policy old.apk -o locales").assert(2, "sw.toml` is not from this command");
    assert_eq!(folder.read("locales/sw.toml"), b"# mine\n");
}

#[test]
fn packs_for_a_locked_policy_add_only_what_the_lock_allows() {
    let folder = Folder::new();
    folder.write("a.policy", "policy a fallback block\nuse std.crawler\n");
    let strings =
        [("", &["Delete account", "Cancel"][..]), ("da", &["Nedlæg kontoen", "Afbryd"]), ("de", &["Konto löschen"])];
    folder.write("a.apk", Fixture { strings: &strings, ..films() }.apk());
    let result = folder.run("apk words std.crawler a.apk -o locales --format json").json();
    let is_closed = |it: &serde_json::Value| it["text"] == "Afbryd" && it["reason"] == "closed";
    assert!(result["left_out"].as_array().unwrap().iter().any(is_closed), "{result}");
    assert_eq!(effect(&folder, "Nedlæg kontoen", ""), "block");
}

#[test]
fn a_file_that_is_no_whole_app_is_refused_with_its_cause() {
    let (folder, apk) = (Folder::new(), Fixture { ids: &["player"], ..films() });
    let (whole, manifest, table) = (apk.apk(), apk.manifest(), apk.table());
    let with_table = |table: &[u8]| zip(&[("AndroidManifest.xml", &manifest), ("resources.arsc", table)]);
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    let mut bomb = whole.clone();
    let listed = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[listed + 24..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
    folder.write("base.apk", &whole);
    let cases = [
        (Vec::new(), "not a ZIP archive"),
        (whole[..whole.len() / 2].to_vec(), "its end is missing"),
        (flipped, "`AndroidManifest.xml` cannot be unpacked"),
        (bomb, "`resources.arsc` is past the limit of 128 MiB"),
        (with_table(&table[..table.len() - 9]), "in `resources.arsc`, a part runs past its end, at byte 0"),
        (zip(&[("base.apk", &whole)]), "unzip it"),
        (zip(&[("BundleConfig.pb", b"")]), "app bundle"),
        (zip(&[("AndroidManifest.xml", b"<manifest/>")]), "not compiled"),
        (
            Fixture { package: "com.chat", split: "config.da", ..films() }.apk(),
            "only the split `config.da` of `com.chat`",
        ),
        (whole, "are the same part of `com.films`"),
    ];
    for (bytes, cause) in cases {
        folder.write("bad.apk", bytes);
        folder.run("apk ids shop.policy base.apk bad.apk").assert(2, cause);
    }
    folder.run("apk words shop.policy . -o out").assert(2, "not a regular file");
    assert!(!folder.path("out").exists());
}

#[test]
fn damage_is_refused_or_read_and_never_panics() {
    let (mut random, mut read, mut refused) = (fastrand::Rng::with_seed(16), 0, 0);
    for layout in LAYOUTS {
        let apk = Fixture { layout, ids: &["player"], strings: &[("", ENGLISH), ("ptBR", DANISH)], ..films() };
        let files = [apk.table(), apk.manifest(), include_bytes!("../../../../examples/apk/notes.apk").to_vec()];
        for (kind, file) in files.iter().enumerate().cycle().take(3000) {
            let mut bytes = file.clone();
            for _ in 0..random.usize(1..4) {
                bytes[random.usize(..file.len())] = [0, 0x80, 0xFF, random.u8(..)][random.usize(..4)];
            }
            let is_read = match kind {
                0 => Table::read(&bytes).is_ok(),
                1 => Manifest::read(&bytes).is_ok(),
                _ => Apk::read(std::io::Cursor::new(&bytes), &[]).is_ok(),
            };
            *(if is_read { &mut read } else { &mut refused }) += 1;
        }
    }
    assert!(read > 1000 && refused > 1000, "{read} read, {refused} refused");
}
