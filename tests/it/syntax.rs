//! What parses, how it groups, and what an author is told about what does not.

use std::collections::BTreeMap;

use policyc::ast::{Expr, ExprKind, ItemKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn report(source: &str) -> String {
    let checked = policyc::check("a.policy", &BTreeMap::from([("a.policy".to_owned(), source.to_owned())]));
    let drawn: String = checked.diagnostics().iter().map(|found| checked.render(found, false)).collect();
    format!("{source}\n=== diagnostics ===\n{drawn}")
}

fn codes(source: &str) -> Vec<&'static str> {
    policyc::format(source).err().unwrap_or_default().iter().map(|error| error.code).collect()
}

fn grouped(expr: &Expr) -> String {
    let joined = |operands: &[Expr], word| operands.iter().map(grouped).collect::<Vec<_>>().join(word);
    match &expr.value {
        ExprKind::Path(path) => path.value.iter().map(|word| word.value.as_str()).collect::<Vec<_>>().join("."),
        ExprKind::And(operands) => format!("({})", joined(operands, " and ")),
        ExprKind::Or(operands) => format!("({})", joined(operands, " or ")),
        ExprKind::Prefix(operator, operand) => format!("({operator:?} {})", grouped(operand)),
        ExprKind::Binary(operator, left, right) => format!("({} {operator:?} {})", grouped(left), grouped(right)),
        ExprKind::If { condition, then, otherwise } => {
            format!("({} ? {} : {})", grouped(condition), grouped(then), grouped(otherwise))
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn operators_group_by_precedence() {
    for (source, expected) in [
        ("a or b and not c is d", "(a or (b and (Not (c Is d))))"),
        ("a - b - -3 < since c + 1m", "(((a Subtract b) Subtract Number(-3)) Less ((Since c) Add Duration(60000)))"),
        ("count a > 2 and not any b", "(((Count a) Greater Number(2)) and (Not (Any b)))"),
        ("if a then if b then c else d else e or f", "(a ? (b ? c : d) : (e or f))"),
        ("a // why\n\n  and b or\n c", "((a and b) or c)"),
        ("(any\n a\n == b)", "((Any a) Equal b)"),
        ("count - 1 > any and rule.since", "(((count Subtract Number(1)) Greater any) and rule.since)"),
        ("notes or android is island", "(notes or (android Is island))"),
        (r#"a is "\"\\\n\t\u{e9} // ok""#, r#"(a Is Text("\"\\\n\té // ok"))"#),
        ("clock >= 7:05", "(clock GreaterOrEqual TimeOfDay(25500000))"),
    ] {
        let (file, errors) = policyc::parse(0, &format!("let x = {source}"));
        let ItemKind::Let { value, .. } = &file.items[0].kind else { panic!("{source}: {errors:?}") };
        assert_eq!(grouped(value), expected);
    }
}

#[test]
fn keywords_are_ordinary_names_elsewhere() {
    let source = r#"
policy policy fallback block
keywords keywords { "a", "b" except "c" }
setting when = true
counter count = tap when when per app
element test { label has keywords }
rule rule on tap { when when and count > 0 and any test, tag test, block }
"#;
    assert_eq!(report(source), format!("{source}\n=== diagnostics ===\n"));
}

#[test]
fn each_broken_declaration_gets_one_error_and_its_name_stays_known() {
    insta::assert_snapshot!(report(
        r#"keywords open { "a"
let unfinished =
let unclosed = (true or
rul typo on tap { block }
rule no_event { block }
rule no_condition on tap { when , block }
rule no_clause on tap { blok }
keywords no_comma { "a" "b" }
screen no_if needs 3 { 3 any clickable }
pattern no_slashes { "a" }
let no_else = if true then 1
let chained = 1 < 2 < 3
let backwards = app is not "a"
keywords not { "a" }
test "no point" { tap 5 }
rule sound on tap { when unfinished and target.label has open, block }
"#
    ));
}

#[test]
fn habits_from_elsewhere_are_named() {
    insta::assert_snapshot!(report(
        "keywords a { “pay” }
keywords b { \"pay” }
keywords c { 'pay' }
let d = true && false
let e = !true
let f = 1 = 1
let g = 1;
let h =\u{a0}1
let café = 1
let i = 1 # one
let j = 1 /* one */
"
    ));
}

#[test]
fn bad_literals_are_explained() {
    insta::assert_snapshot!(report(
        r#"let a = 1.5s
let b = 30sec
let c = 0.5
let d = 25:00
let e = 9223372036854775808
let f = 9223372036854775807h
keywords g { "a\d" }
keywords h { "\u{d800}" }
keywords i { "open }
pattern j { /open }
rule k on tap { block "a { b" }
rule l on tap { block "a {1 + 2}" }
"#
    ));
}

#[test]
fn nesting_is_refused_past_its_limit_and_not_before() {
    let shapes: [fn(usize) -> String; 8] = [
        |n| format!("let a = {}1{}", "(".repeat(n), ")".repeat(n)),
        |n| format!("let a = {}1{}", "max(".repeat(n), ")".repeat(n)),
        |n| format!("let a = {}1{}", "[".repeat(n), "]".repeat(n)),
        |n| format!("let a = {}b", "not ".repeat(n)),
        |n| format!("let a = 1{}", " + 1".repeat(n)),
        |n| format!("let a = {}1", "if b then 1 else ".repeat(n)),
        |n| format!("test \"t\" {{{}{}", " repeat 1 {".repeat(n - 1), "}".repeat(n)),
        |n| format!("test \"t\" {{ screen \"a\" {{{}{}", " group {".repeat(n - 2), "}".repeat(n)),
    ];
    for shape in shapes {
        assert_eq!(codes(&shape(128)), [""; 0], "{}", shape(3));
        assert_eq!(codes(&shape(129)), ["nesting_limit"], "{}", shape(3));
        assert_eq!(codes(&shape(5000)), ["nesting_limit"], "{}", shape(3));
    }
    assert_eq!(codes(&format!("let a = b{}", " or b".repeat(5000))), [""; 0]);
}

#[test]
fn size_and_errors_have_limits() {
    assert_eq!(codes(&" ".repeat((8 << 20) + 1)), ["size_limit"]);
    assert_eq!(codes(&"a ".repeat(1_500_001)), ["size_limit"]);
    let codes = codes(&"let a = ?\n".repeat(1000));
    assert_eq!((codes.len(), codes[50]), (51, "error_limit"));
}

#[test]
fn a_doc_comment_is_the_same_with_a_bom_and_crlf() {
    let (file, errors) = policyc::parse(0, "\u{feff}/// One.\r\n// allow(x): y\r\n/// Two.\r\nlet a = 1\r\n");
    assert_eq!((file.items[0].doc.as_str(), errors), ("One.\nTwo.", Vec::new()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_policy_gets_errors_that_point_into_it(
        start in 0..2000_usize,
        edits in prop::collection::vec((0..600_usize, 0..4_usize, r#"[\n\r{}()"\\/,=.é“0 -]{0,2}"#), 1..6),
    ) {
        let mut source: Vec<char> = include_str!("fixtures/messy.txt").chars().skip(start).take(600).collect();
        for (at, removed, inserted) in edits {
            source.splice(at.min(source.len())..(at + removed).min(source.len()), inserted.chars());
        }
        let source = String::from_iter(source);
        for error in policyc::format(&source).err().unwrap_or_default() {
            prop_assert!(source.get(error.span.start..error.span.end).is_some());
            prop_assert!(!error.help.is_empty() && !error.message.contains('\n'));
        }
    }
}
