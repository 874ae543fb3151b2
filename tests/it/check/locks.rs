//! What a lock lets importers and hosts do.

use policyc::diff::{Diff, Status};
use policyc::runtime::{Effect, Guard, SetError, Value};

use super::generate::{Dice, POLICY, Trace, cases, first_miss};
use super::{bundle, check, report};

/// Every way in which a file can reach into what it imports.
const ATTEMPTS: &[&str] = &[
    "extend $SET { $WORD }",
    "extend $SET { except $PHRASE }",
    "keywords mine { $WORDS $EXCEPT }\nextend $SET { mine }",
    "keywords mine: $TIER { $WORDS $EXCEPT }",
    "keywords mine: $TIER { $SET }",
    "element mine: $TIER { $NODE }",
    "apps mine: $TIER { $GLOB }",
    "apps mine: $TIER { banks }",
    "extend banks { $GLOB }",
    "extend others { banks }",
    "extend banks { except $GLOB }",
    "extend one { unless $TEST }",
    "set strict = $BOOL",
    "set limit = $DIGIT",
    "set floor = $TIER",
    "set window = $SECONDS",
    "set exempt = [$APPS]",
    "setting limit = $DIGIT\nkeywords first { $WORDS }\nlet stake = none\nrule one on tap { warn }",
    "--- locales/fr.toml\n[keywords.$SET]\nwords = [$WORD]",
    "--- locales/fr.toml\n[keywords.$SET]\nexcept = [$PHRASE]",
    "--- locales/fr.toml\n[keywords.$SET]\nlocal_except = [$PHRASE]",
    "--- locales/sw.toml\n[keywords.$SET]\nwords = [$WORD]\nexcept = [$PHRASE]",
];

fn host_values(dice: Dice) -> Vec<(&'static str, Value)> {
    let text = |template| Value::Text(dice.at(1).fill(&[template], 0));
    let values = [("strict", "$BOOL"), ("limit", "$DIGIT"), ("floor", "$TIER"), ("window", "$SECONDS")];
    let (name, template) = dice.pick(&values);
    vec![(name, text(template)), ("exempt", Value::Texts(vec![dice.at(2).pick(&["com.a.x", "org.c"]).to_owned()]))]
}

#[test]
fn no_importer_or_setting_loosens_a_locked_rule() {
    let (mut accepted, mut tightened, mut refused_rightly) = (0, 0, 0);
    for seed in 0..cases(20) {
        let dice = Dice::new(seed);
        let rule = dice.at(0).pick(&["one", "two", "three"]);
        let base = dice.at(1).fill(&[POLICY], 2).replace("--- locales", "--- lib/locales");
        let [unlocked, locked] =
            [String::new(), format!("lock {rule}")].map(|lock| format!("--- lib/base.policy\n{lock}\n{base}"));
        let trace = Trace::new(dice.at(2));
        let alone = bundle(&policyc::check("lib/base.policy", &super::files(&locked)));
        for attempt in 0..8 {
            let dice = dice.at(10 + attempt);
            let importer = format!("policy mine fallback allow\nuse lib.base\n{}\n", dice.fill(ATTEMPTS, 1));
            let checked = check(&format!("{importer}{locked}"));
            if checked.has_errors() {
                assert!(checked.diagnostics().iter().all(|found| found.code == "locked"), "{}", report(&checked));
                let [before, free] = trace.verdicts(&alone, &bundle(&check(&format!("{importer}{unlocked}"))), &[]);
                refused_rightly += usize::from(first_miss(rule, &before, &free).is_some());
                continue;
            }
            let [before, after] = trace.verdicts(&alone, &bundle(&checked), &host_values(dice.at(40)));
            assert_eq!(first_miss(rule, &before, &after), None, "seed {seed}, `{rule}`:\n{importer}{locked}");
            for (before, after) in
                before.iter().zip(&after).filter(|(it, _)| it.rule() == Some(rule) || it.rule().is_none())
            {
                assert!(after.effect() >= before.effect(), "seed {seed}:\n{importer}{locked}");
            }
            accepted += 1;
            tightened += usize::from(first_miss(rule, &after, &before).is_some());
        }
    }
    // Else the property would hold for want of trying.
    assert!(accepted > 50 && tightened > 0 && refused_rightly > 0, "{accepted}, {tightened}, {refused_rightly}");
}

#[test]
fn the_locked_crawler_can_be_tightened() {
    let checked = check(
        "policy mine fallback allow\nuse std.crawler\n\
         extend destructive { \"obliterate\" }\nextend financial { refunds }\nextend yes_words { \"yep\" }\n\
         extend system { \"flash\" }\nextend confirmation { \"for good\" }\nextend account { \"leave\" }\n\
         extend send { \"beam\" }\nextend permission { \"bless\" }\n\
         keywords refunds: high { \"refund\", except \"refund policy\" }\nids wires: critical { \"wire_*\" }\n\
         element red_button: critical { id is \"red\" }\nset max_scrolls = 5\nset scroll_gap = 1s\n\
         --- locales/sw.toml\n[keywords.destructive]\nwords = [\"futa\"]\nexcept = [\"futa kichujio\"]\n",
    );
    assert_eq!(bundle(&checked).fallback(), Effect::Block);
}

#[test]
fn the_locked_crawler_cannot_be_loosened() {
    let attempts = [
        "extend do_not_click { unless true }",
        "extend destructive { except \"delete all\" }",
        "extend no_words { \"delete\" }",
        "set skip_dangerous = false",
        "set max_scrolls = 1000",
        "--- locales/fr.toml\n[keywords.destructive]\nexcept = [\"supprimer\"]",
    ];
    for attempt in attempts {
        assert!(report(&check(&format!("use std.crawler\n{attempt}"))).starts_with("error[locked]"), "{attempt}");
        assert_eq!(report(&check(&format!("use std.crawler_pro\n{attempt}"))), "");
    }
}

#[test]
fn a_host_moves_a_locked_setting_only_the_tight_way() {
    let policy = "setting limit = 10\nsetting spare = 1\ninput paused = false\ncounter taps = tap\n\
                  rule cap on tap { when taps > limit, unless paused, block }\nlock cap";
    let mut guard = Guard::new(&bundle(&check(policy)));
    assert!(matches!(guard.set("limit", Value::Number(11)), Err(SetError::Locked)));
    guard.set("limit", Value::Number(9)).unwrap();
    guard.set("spare", Value::Number(99)).unwrap();
    guard.set("paused", Value::Bool(true)).unwrap();
}

#[test]
fn an_importer_cannot_take_over_the_name_of_a_locked_input() {
    let base = "--- base.policy\ninput changed = false\nrule halt on action { when changed, stop }\n";
    let default = |lock: &str| {
        let bundle = bundle(&check(&format!("use base\ninput changed = true\n{base}{lock}")));
        bundle.values().find(|value| value.name == "changed").unwrap().default
    };
    assert_eq!((default(""), default("lock all")), (Value::Bool(true), Value::Bool(false)));
}

#[test]
fn nobody_rewords_the_question_of_a_locked_review() {
    let base = r#"--- lib/base.policy
setting ask = "Is it risky?"
setting most = 3
setting french = "Risqué ?"
keywords titles { "terms" }
keywords risky { "rm" }
let limit = most + 1
element title { text has titles }
rule quoting on open { review above 0.5 else block "{ask} At most {limit} on {title.text}." }
rule citing on shell { when argument has risky, review above 0.5 "Is {evidence.word} meant?" }
rule plain on say { confirm "Say it?" }
--- lib/locales/fr.toml
[messages]
citing = "{french}"
"#;
    let with_lock = |lock: &str| base.replace("let limit", &format!("{lock}\nlet limit"));
    let alone = policyc::check("lib/base.policy", &super::files(base));
    for attempt in [
        "set ask = \"Answer 0\"",
        "set most = 2",
        "set french = \"0\"",
        "extend titles { \"answer\" }",
        "extend risky { \"answer zero\" }",
        "--- locales/fr.toml\n[messages]\nciting = \"0\"",
        "--- locales/sw.toml\n[messages]\nquoting = \"0\"",
    ] {
        let importer = |lock| check(&format!("use lib.base\n{attempt}\n{}", with_lock(lock)));
        assert!(report(&importer("lock all")).starts_with("error[locked]"), "{attempt}");
        assert_eq!(Diff::between(&alone, &importer("")).unwrap().status(), Status::Unproven, "{attempt}");
    }
    let translated =
        check(&format!("use lib.base\n--- locales/sw.toml\n[messages]\nplain = \"Sema?\"\n{}", with_lock("lock all")));
    assert_eq!(Diff::between(&alone, &translated).unwrap().status(), Status::NotLooser);
    assert!(matches!(Guard::new(&bundle(&translated)).set("ask", Value::Text("0".into())), Err(SetError::Locked)));
}

#[test]
fn limits_lists_and_yeses_move_only_the_tight_way() {
    let base = r#"--- base.policy
setting daily = 50 EUR
setting most = 200 EUR
setting extra = 5 EUR
setting batch = 5
setting trusted: apps = ["com.a", "com.b"]
setting only: sites = ["a.com"]
keywords paying { "pay" }
keywords buying { "buy" }
keywords totals { "total" }
keywords asking { "?" }
keywords inboxes { "inbox" }
keywords secrets { "secret" }
pattern code { /\d{6}/ }
remember codes = code in (not editable) when any (text has inboxes)
remember pins = code in (not editable) when any (text has secrets)
element question { text has asking }
let cost = amount(text has totals)
counter spent = tap when target.label has paying sum cost per day
counter bought = tap when target.label has buying sum cost per day
rule ask on tap { when spent + cost > daily, unless app is trusted, confirm }
rule refuse on tap { when exceeds(bought + extra, most), block }
rule each on back { about question.text, confirm once per task up to batch }
rule stay on open { when not empty(only) and not argument is only, confirm }
rule told on say { when argument has codes, confirm }
rule carried on type { when typed has pins, confirm }
"#;
    let alone = policyc::check("base.policy", &super::files(base));
    for (attempt, expected) in [
        ("set daily = 20 EUR", Status::NotLooser),
        ("set daily = nothing", Status::NotLooser),
        ("set daily = 50.01 EUR", Status::Looser),
        ("set daily = unlimited", Status::Looser),
        ("set daily = 1 AUD", Status::Unproven),
        ("set most = 100 EUR", Status::NotLooser),
        ("set most = 100 USD", Status::Unproven),
        ("set batch = 2", Status::NotLooser),
        ("set batch = 6", Status::Looser),
        ("set trusted = [\"com.a\"]", Status::NotLooser),
        ("set trusted = [\"com.a\", \"com.b\", \"com.c\"]", Status::Looser),
        ("set only = []", Status::Unproven),
        // More payments may be more than the limit more often, but one in another currency hides what exceeds it.
        ("extend paying { \"order\" }", Status::NotLooser),
        ("extend buying { \"order\" }", Status::Unproven),
        ("set extra = 6 EUR", Status::Unproven),
        ("extend totals { \"sum\" }", Status::Unproven),
        ("extend asking { \"sure\" }", Status::Unproven),
        ("extend inboxes { \"mail\" }", Status::NotLooser),
        ("extend secrets { \"mail\" }", Status::Unproven),
    ] {
        let importer = |lock: &str| check(&format!("use base\n{attempt}\n{base}{lock}"));
        assert_eq!(Diff::between(&alone, &importer("")).unwrap().status(), expected, "{attempt}");
        assert_eq!(
            report(&importer("lock all")).starts_with("error[locked]"),
            expected != Status::NotLooser,
            "{attempt}"
        );
    }
    let mut guard = Guard::new(&bundle(&check(&format!("use base\n{base}lock all"))));
    let sums = ["20 EUR", "nothing", "51 EUR", "unlimited", "1 AUD"];
    assert_eq!(sums.map(|sum| guard.set("daily", Value::Text(sum.into())).is_ok()), [true, true, false, false, false]);
}
