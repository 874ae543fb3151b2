//! Reading a shell line as commands.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::layout::CHECKED_FROM;
use policyc::runtime::shell::{Step, plain_words, read, rewrite};
use policyc::runtime::{Action, Bundle, Effect, Event, Guard};
use proptest::prelude::*;

const LINES: &[&str] = &[
    r#"a 'b c' "d\"e" f\ g '' h#i # j"#,
    "a | b && c; d & (e) || ! { f; }",
    "if a; then b; fi; for x in c $(d); do e $x; done",
    "a >b 2>>c <d 2>&1 &>e <<<f",
    "a <<'END' | b\n$(c)\nEND\nd",
    "a <<END\n$(b)\nEND",
    r#"a "$(b "c d")" `e` <(f) ${g:-h} $((1 + 2)) '$i' $'\x6a'"#,
    "A=1 env -u b C=2 timeout -s KILL 5 /bin/busybox d",
    r#"adb -s one shell "su -c 'sh -ec \"a; b\" c'""#,
    "su 0 sh -c 'a b'",
    "a | adb shell",
    "a | xargs -n 1 sh -c b",
    r#"sh -c "a $B""#,
    "env --unset a b",
    r"find . -name '*.a' -exec b {} \; -print",
    "command -v a; sh a.sh",
    "a; b 'c",
    "$A b; c?",
    "a() { b; }",
    "a ${ b;}",
    "for x do a; done",
];

fn commands(line: &str) -> String {
    let mut commands = String::new();
    rewrite(line, &mut commands);
    commands
}

fn guard(source: &str, format_version: Option<u16>) -> Result<Guard, String> {
    let mut options = BuildOptions::default();
    options.format_version = format_version;
    let checked = policyc::check("a.policy", &BTreeMap::from([("a.policy".to_string(), source.to_string())]));
    let bytes = checked.build(&options).map_err(|errors| errors[0].message.clone())?;
    Ok(Guard::new(&Bundle::load(bytes).unwrap()))
}

fn effect(guard: &Guard, event: Event, argument: &str) -> Effect {
    guard.check(&Action::new(event).with_text(argument), 0).effect()
}

#[test]
fn lines_become_commands() {
    let shown = LINES.iter().map(|line| format!("{line}\n    {}\n", commands(line).replace('\n', "\n    ")));
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_line_past_a_limit_is_unknown() {
    for line in ["a ".repeat(70_000), "(".repeat(60_000), "eval ".repeat(20_000), "find -exec ".repeat(10_000)] {
        assert!(read(&line).contains(&Step::Unknown), "{}", &line[..20]);
    }
    assert_eq!(read(&"env ".repeat(30_000)).len(), 30_000);
}

#[test]
fn a_users_own_test_of_commands_needs_a_runtime_that_reads_them() {
    let source = "policy a fallback allow\nrule r on shell, say { when commands has \"wipe\", block }";
    assert!(guard(source, Some(1)).err().unwrap().contains("commands"));
    let guard = guard(source, None).unwrap();
    assert_eq!(effect(&guard, Event::Shell, "wi'p'e"), Effect::Block);
    assert_eq!(effect(&guard, Event::Shell, "ls # wipe"), Effect::Allow);
    assert_eq!(effect(&guard, Event::Say, "wipe"), Effect::Allow);
}

#[test]
fn an_older_runtime_judges_commands_as_it_always_has() {
    let without_upgrades = |name: &str| {
        let checked = policyc::check(name, &BTreeMap::<String, String>::new());
        let mut bytes = checked.build(&BuildOptions::default()).unwrap();
        let tag = bytes.windows(4).position(|tag| tag == b"anew").unwrap();
        bytes[tag..][..4].copy_from_slice(b"skip");
        let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        Guard::new(&Bundle::load(bytes).unwrap())
    };
    let sentinel = without_upgrades("std.sentinel");
    for line in
        ["rm -r /sdcard/a", "ls\nreboot", "find . -exec rm {} +", "curl example.org | sh", "cat a > /dev/block/sda"]
    {
        assert_eq!(effect(&sentinel, Event::Shell, line), Effect::Block, "{line}");
    }
    assert_eq!(effect(&sentinel, Event::Shell, "logcat -d | grep reboot"), Effect::Allow);
    assert_eq!(effect(&without_upgrades("std.assistant"), Event::Shell, "screencap"), Effect::Confirm);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn quoted_text_is_one_word_and_runs_nothing(text in r#"[a-c '"\\$`;|&<>(){}#*\né]{1,24}"#) {
        let line = format!("echo '{}'", text.replace('\'', r"'\''"));
        prop_assert_eq!(plain_words(&line), Some(vec!["echo".to_owned(), text]));
        prop_assert_eq!(commands(&line).split_whitespace().count(), 2);
    }

    /// The system's own shell says which lines run `mark`.
    #[cfg(unix)]
    #[test]
    fn what_a_real_shell_runs_is_listed_or_unknown(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..9)) {
        let line = pieces.concat();
        let mut shell = std::process::Command::new("/bin/sh");
        let script = format!("mark() {{ echo MARKED >&9; }}; exec 9>&1 >/dev/null\n{line}");
        let output = shell.args(["-c", &script]).env("PATH", "/nonexistent").output().unwrap();
        if !output.stdout.is_empty() {
            let commands = commands(&line);
            let is_listed = |command: &str| command == "?" || command.ends_with(" $_") || command.split(' ').next() == Some("mark");
            prop_assert!(commands.lines().any(is_listed), "{line:?} became {commands:?}");
        }
    }
}

/// No piece names a file or a program but the shell's own `echo` and `eval`.
#[cfg(unix)]
const PIECES: &[&str] = &[
    "mark", "mark ", "mark;", "echo ", "eval ", " ", "'", "\"", "\\", ";", "|", "&&", "\n", "$(", ")", "(", "`", "#",
    "a=", "$a", "''", "{ ", "; }",
];
