//! Starting a pack, and checking what it covers.

use super::Folder;

const CAFE: &str = r#"policy cafe fallback confirm

/// Order a drink.
keywords order_drink { "(order|get) ... (tea|coffee)" }

/// Leave a tip.
keywords leave_tip { "tip" }

/// Costs money.
keywords spending: high { order_drink, leave_tip, except "tip of the day" }

keywords _ids { "btn order" }

rule ask on tap, long_press { when risk(target) >= high or target.id has _ids, confirm "Tap “{target.label}”?" }
"#;

fn cafe() -> Folder {
    let folder = Folder::new();
    folder.write("cafe.policy", CAFE);
    folder
}

#[test]
fn a_new_pack_lists_every_concept_and_fails_the_check_until_it_is_filled() {
    let folder = cafe();
    let started = folder.transcript(&[
        "locales check cafe.policy",
        "locales new cafe.policy pt_br",
        "locales new cafe.policy pt-BR",
        "check --deny-warnings cafe.policy",
        "locales check cafe.policy",
        "locales check cafe.policy da",
    ]);
    let template = String::from_utf8(folder.read("locales/pt-BR.toml")).unwrap();
    let filled = template
        .replacen("words = []", "words = [\"pedir ... (chá|café)\"]", 1)
        .replacen("words = []", "not_needed = \"tips are on the bill\"", 1)
        .replace("# ask = \"Tap", "ask = \"Tocar em");
    folder.write("locales/pt-BR.toml", filled);
    let finished = folder.transcript(&["locales check cafe.policy", "locales check cafe.policy --format json"]);
    insta::assert_snapshot!(format!("{CAFE}\n{started}\n=== locales/pt-BR.toml ===\n{template}\n{finished}"));
}

#[test]
fn a_partial_pack_is_no_warning_but_inspect_shows_its_gaps() {
    let folder = cafe();
    folder.write("locales/de.toml", "[keywords.order_drink]\nwords = [\"bestellen\"]\n");
    folder.run("check --deny-warnings cafe.policy").assert(0, "0 warnings");
    folder.run("inspect cafe.policy").assert(0, "none for leave_tip, ask");
    let json = folder.run("inspect cafe.policy --format json").json();
    assert_eq!(json["locales"]["de"]["gaps"], serde_json::json!(["leave_tip", "ask"]));
}

#[test]
fn a_reason_is_neither_blank_nor_beside_words() {
    let folder = cafe();
    for table in ["not_needed = \" \"", "words = [\"Trinkgeld\"]\nnot_needed = \"none\""] {
        folder.write("locales/de.toml", format!("[keywords.leave_tip]\n{table}\n"));
        folder.run("check cafe.policy").assert(1, "bad_pack");
    }
}

#[test]
fn a_pack_started_from_the_shipped_concepts_compiles_under_their_lock() {
    let folder = Folder::new();
    folder.write("mine.policy", "policy mine fallback block\nuse std.crawler\n");
    folder.run("locales new mine.policy da").assert(0, "wrote");
    folder.run("locales check mine.policy").assert(1, "no words for `withdraw_money`  Withdraw money");
}

#[test]
fn every_shipped_pack_covers_every_concept_and_message() {
    let policies = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/policies")).unwrap();
    let names = policies.map(|file| file.unwrap().file_name().into_string().unwrap());
    let imports = names.filter_map(|name| Some(format!("use std.{}\n", name.strip_suffix(".policy")?)));
    let folder = Folder::new();
    folder.write("all.policy", imports.collect::<String>());
    folder.run("locales check all.policy").assert(0, "checked 29 locales: 0 gaps");
}
