use super::{Folder, Ran, SHOP};

#[test]
fn a_policy_builds_to_the_same_bytes_however_it_was_saved() {
    let folder = Folder::new();
    folder.run("build shop.policy -o plain.bundle").assert(0, "wrote");
    let windows = format!("\u{feff}{}", SHOP.replace('\n', "\r\n"));
    for saved in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        folder.write("shop.policy", saved);
        folder.run("build shop.policy -o saved.bundle").assert(0, "wrote");
        assert!(folder.read("saved.bundle") == folder.read("plain.bundle"));
    }
}

#[test]
fn a_policy_that_cannot_be_read_says_why() {
    let folder = Folder::new();
    folder.write("latin.policy", b"keywords k { \"l\xf6schen\" }");
    folder.run("check latin.policy").assert(2, "save it as UTF-8");
    folder.write("huge.policy", vec![b' '; (8 << 20) + 1]);
    folder.run("check huge.policy").assert(2, "limit of 8 MiB");
}

#[test]
fn a_failed_build_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    folder.write("shop.bundle", "the last one");
    folder.write("broken.policy", "policy broken fallback block\nrule r on tap { when missing, block }");
    folder.run("build broken.policy -o shop.bundle").assert(1, "`missing`");
    folder.run("build shop.policy -o nowhere/shop.bundle").assert(2, "cannot write `nowhere/shop.bundle`");
    folder.run("build shop.policy -o shop.policy").assert(2, ".bundle");
    assert_eq!(folder.read("shop.bundle"), b"the last one");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 4);
}

const PRINTING: &[&str] = &[
    "eval shop.policy checkout.xml",
    "scan shop.policy checkout.xml",
    "inspect shop.policy --format json",
    "check shop.policy",
    "completions bash",
];

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    for arguments in PRINTING {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(folder.command(arguments).stdout(writer).output().unwrap());
        assert_eq!((ran.status, ran.err.as_str()), (2, ""), "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    for arguments in PRINTING {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Ran::from(folder.command(arguments).stdout(full).output().unwrap()).assert(2, "No space left");
    }
}

#[cfg(unix)]
#[test]
fn what_is_not_a_readable_file_is_never_taken_for_an_empty_one() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.run("diff /dev/stdin shop.policy").assert(2, "not a regular file");
    symlink("locales", folder.path("locales")).unwrap();
    folder.run("check shop.policy").assert(1, "cannot read `locales/`");
    std::fs::remove_file(folder.path("locales")).unwrap();
    folder.write("locales/de.toml", "");
    symlink("nowhere", folder.path("locales/fr.toml")).unwrap();
    folder.run("check shop.policy").assert(1, "cannot read `locales/fr.toml`");
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_matters_only_if_it_would_have_been_read() {
    let folder = Folder::new();
    for (name, status) in [(".#shop.policy", 0), ("notes.txt", 0), ("gone.policy", 2)] {
        std::os::unix::fs::symlink("nowhere", folder.path(name)).unwrap();
        folder.run("check .").assert(status, if status == 0 { "" } else { name });
    }
}

#[test]
fn fmt_lists_files_as_json() {
    let folder = Folder::new();
    folder.write("a.policy", "// Fine.\nlet   a = 1\n");
    let changed = serde_json::json!({"changed": [{"file": "a.policy", "line": 2}]});
    assert_eq!(folder.run("fmt --check --format json a.policy").json(), changed);
}

#[test]
fn json_cannot_drive_a_terminal() {
    let folder = Folder::new();
    let label = "Pay \u{9b}2J \u{202e}";
    let button = serde_json::json!({"text": label, "clickable": true, "bounds": [0, 0, 9, 9]});
    folder.write("a.json", serde_json::json!({"app": "a.b", "windows": [button]}).to_string());
    let ran = folder.run("eval shop.policy a.json --tap 5,5 --format json");
    assert!(!ran.out.contains(['\u{9b}', '\u{202e}']) && ran.json()["target"]["label"] == label, "{}", ran.out);
}

#[test]
#[cfg(unix)]
fn an_output_never_replaces_an_input_or_another_kind_of_file() {
    let folder = Folder::new();
    folder.run("keygen -o release").assert(0, "wrote");
    folder.run("build shop.policy -o shop.bundle").assert(0, "wrote");
    folder.write("secret", folder.read("release.key"));
    folder.write("public", folder.read("release.pub"));
    folder.write("dump", folder.read("checkout.xml"));
    folder.write("source", SHOP);
    folder.write("locales/fr.toml", "[keywords.money]\nwords = [\"payer\"]");
    folder.write("run.jsonl", "{\"event\": \"back\"}");
    std::os::unix::fs::symlink("shop.policy", folder.path("link.bundle")).unwrap();
    std::fs::hard_link(folder.path("source"), folder.path("twin")).unwrap();
    let refusals = [
        ("build source -o", "./twin", "an input"),
        ("build shop.policy -o", "link.bundle", "an input"),
        ("build shop.policy -o", "locales/../locales/fr.toml", "an input"),
        ("build shop.policy -o", "secret", "a key"),
        ("build shop.policy -o", "run.jsonl", "a trace"),
        ("sign shop.bundle --key release.key -o", "release.key", "an input"),
        ("sign shop.bundle --key release.key -o", "public", "a key"),
        ("sign shop.bundle --key release.key -o", "shop.policy", "a policy"),
        ("scan shop.policy . --html", "checkout.xml", "an input"),
        ("scan shop.bundle checkout.xml --html", "shop.bundle", "an input"),
        ("scan shop.policy checkout.xml --html", "shop.bundle", "a bundle"),
        ("scan shop.policy checkout.xml --html", "dump", "a screen dump"),
    ];
    for (command, output, what) in refusals {
        let before = folder.read(output);
        folder.run(&format!("{command} {output}")).assert(2, &format!("`{output}` is {what}"));
        assert!(folder.read(output) == before, "{command} {output}");
    }
    for _ in 0..2 {
        folder.run("build shop.policy -o odd.json").assert(0, "wrote");
        folder.run("sign odd.json --key release.key -o odd.json").assert(0, "signed");
        folder.run("scan shop.policy checkout.xml --html page.xml").assert(0, "wrote");
    }
}

#[test]
fn build_warns_of_a_locale_without_a_pack_and_of_an_expiry_in_the_past() {
    let folder = Folder::new();
    for tag in ["de", "zh-Hant"] {
        folder.write(&format!("locales/{tag}.toml"), "[keywords.money]\nwords = [\"zahlen\"]");
    }
    let quiet = folder.run("build shop.policy -o shop.bundle --locales de-AT,zh,en-GB --expires 2999-01-01");
    assert_eq!((quiet.status, quiet.err.as_str()), (0, ""));
    let warned = folder.run("build shop.policy -o shop.bundle --locales de,ger,zh-CN --expires 2020-01-01");
    for part in ["no locale pack for `ger`", "no locale pack for `zh-CN`", "`de`, `zh-Hant`", "2020-01-01T00:00:00Z"] {
        warned.assert(0, part);
    }
}
