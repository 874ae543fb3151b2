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
