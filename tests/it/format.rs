//! The formatter keeps comments and meaning, and has nothing to do the second time.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regex::Regex;

const MESSY: &str = include_str!("fixtures/messy.txt");

/// The tree, comments included, without any positions.
fn meaning(source: &str) -> String {
    static SPAN: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| Regex::new(r"Span \{[^}]*\}").unwrap());
    let (file, errors) = policyc::parse(0, source);
    assert_eq!(errors, [], "{source}");
    SPAN.replace_all(&format!("{file:?}"), "").into_owned()
}

fn assert_sound(source: &str) -> String {
    let before = meaning(source);
    let once = policyc::format(source).unwrap();
    assert_eq!(meaning(&once), before, "{once}");
    assert_eq!(policyc::format(&once).unwrap(), once);
    once
}

#[test]
fn a_messy_policy() {
    insta::assert_snapshot!(format!("{MESSY}=== formatted ===\n{}", assert_sound(MESSY)));
}

#[test]
fn line_ends_are_kept() {
    let crlf = policyc::format(&format!("\u{feff}{}", MESSY.replace('\n', "\r\n"))).unwrap();
    assert_eq!(crlf, policyc::format(MESSY).unwrap().replace('\n', "\r\n"));
    assert_eq!(policyc::format(" \n\n").unwrap(), "");
}

/// In what is generated, `~` marks a place where a line may end, and `;` a separator.
fn expression() -> BoxedStrategy<String> {
    let leaves =
        &["a", "count", "a_name_that_is_rather_long.label", "-1", "5m", "22:30", "\"// é\"", "since n", "any e"];
    let operators = &["~and~", "~or~", " +~", " -~"];
    let nested = select(leaves).prop_map(str::to_owned).prop_recursive(5, 40, 4, move |inner| {
        prop_oneof![
            3 => (inner.clone(), select(operators), inner.clone()).prop_map(|(a, operator, b)| a + operator + &b),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(~({a})~>=~({b})~)")),
            1 => inner.clone().prop_map(|a| format!("(not~-~inside ({a}))")),
            1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|[a, b, c]| format!("if~{a}~then~{b}~else~{c}")),
            1 => prop::collection::vec(inner.clone(), 1..5).prop_map(|all| format!("max(~{}~)", all.join("~,~"))),
            1 => prop::collection::vec(inner, 0..5).prop_map(|all| format!("[~{}~]", all.join(",~"))),
        ]
    });
    nested.boxed()
}

fn block(member: impl Strategy<Value = String>, most: usize) -> impl Strategy<Value = String> {
    (prop::collection::vec(member, 1..most), select(&["~", ";"]))
        .prop_map(|(all, end)| format!("~{{~{}{end}}}", all.join(";")))
}

fn declaration() -> impl Strategy<Value = String> {
    let fixed = |texts: &'static [&'static str]| select(texts).prop_map(str::to_owned);
    let entry = || fixed(&["\"one\"", "\"a phrase of several words\"", "danger.send", "except~\"x\"", "a except b"]);
    let clauses =
        &["tag a, b", "block~\"{app}\"", "wait 1s", "review above 0.5~else confirm \"a long question, is it?\""];
    let clause = prop_oneof![fixed(clauses), expression().prop_map(|it| format!("when {it}"))];
    let nodes =
        block(fixed(&["button \"A long label\" id = \"a\" checked", "list~{~text \"a\";image~}", "group {~}"]), 9);
    let steps = fixed(&["tap 1, 2~=> allow", "locale pt-BR, en", "repeat 2~{~back;away~}", "set a = -1"]);
    prop_oneof![
        block(entry(), 40).prop_map(|it| format!("keywords k: high{it}")),
        block(prop_oneof![entry(), expression().prop_map(|it| format!("unless {it}"))], 9)
            .prop_map(|it| format!("extend k{it}")),
        block(clause, 6).prop_map(|it| format!("rule r on tap,~swipe{it}")),
        block(expression().prop_map(|it| format!("-2 if {it}~as pin")), 4)
            .prop_map(|it| format!("screen s needs 1{it}")),
        block(prop_oneof![steps, nodes.prop_map(|it| format!("screen \"a\"{it}"))], 6)
            .prop_map(|it| format!("test \"t\"{it}")),
        expression().prop_map(|it| format!("counter c =~tap~when {it}~within 1s")),
        expression().prop_map(|it| format!("element e~{{~{it}~}}")),
    ]
}

/// Fills each mark with blanks, line ends and comments. `breaks` says how often a line ends, from never up.
fn laid_out(template: &str, choices: &[usize], breaks: usize) -> String {
    const GAPS: [&str; 5] = ["\n", " // c\n", "\n\n\n\t", "\n/// d\n", "\n\n// e\n\n"];
    let mut choices = choices.iter().cycle();
    let mut fill = |comma: &str| match choices.next().unwrap() {
        choice if choice / 10 < breaks => format!("{}{}", if choice % 2 == 0 { comma } else { "" }, GAPS[choice % 5]),
        _ => format!("{comma}  "),
    };
    let pieces = template.chars().map(|mark| match mark {
        '~' => fill(""),
        ';' => fill(","),
        other => other.to_string(),
    });
    pieces.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_layout_of_any_policy(
        declarations in prop::collection::vec(declaration(), 1..4),
        choices in prop::collection::vec(0..100_usize, 50),
        breaks in 0..5_usize,
    ) {
        assert_sound(&laid_out(&declarations.join(";"), &choices, breaks));
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_checks_then_mends_and_leaves_broken_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.policy");
    let fmt = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_policyc"));
        let status = command.arg("fmt").args(flags).arg(folder.path()).output().unwrap().status;
        (status.code().unwrap(), std::fs::read_to_string(&path).unwrap())
    };
    std::fs::write(&path, "let a=1").unwrap();
    assert_eq!(fmt(&["--check"]), (1, "let a=1".to_owned()));
    assert_eq!(fmt(&[]), (0, "let a = 1\n".to_owned()));
    assert_eq!(fmt(&["--check"]).0, 0);
    std::fs::write(&path, "let a=").unwrap();
    assert_eq!(fmt(&[]), (1, "let a=".to_owned()));
}
