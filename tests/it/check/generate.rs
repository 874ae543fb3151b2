//! Random well-typed policies and traces, over so few words that they often meet.

use policyc::runtime::{Action, Bundle, Effect, Event, Guard, Outcome, Place, Screen, Value, Verdict};
use serde_json::json;

/// How many seeds a property tries. `POLICYC_CASES` asks for a longer run.
pub fn cases(quick: u64) -> u64 {
    std::env::var("POLICYC_CASES").map_or(quick, |cases| cases.parse().unwrap())
}

/// Choices that depend on where they are made, not on those before, so that a variant differs in a few places only.
#[derive(Clone, Copy)]
pub struct Dice {
    place: u64,
    variant: Option<u64>,
}

fn mix(a: u64, b: u64) -> u64 {
    let mixed = (a ^ b.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 31).wrapping_mul(0x94d0_49bb_1331_11eb).rotate_right(29)
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { place: mix(seed, 0), variant: None }
    }

    pub fn varied(self, variant: u64) -> Self {
        Self { variant: Some(variant), ..self }
    }

    pub fn at(self, index: usize) -> Self {
        Self { place: mix(self.place, index as u64), ..self }
    }

    pub fn roll(self, sides: usize) -> usize {
        let again = self.variant.map(|variant| mix(self.place, variant << 8)).filter(|again| again % 70 == 0);
        (mix(again.unwrap_or(self.place), 99) % sides as u64) as usize
    }

    pub fn pick<T: Copy>(self, choices: &[T]) -> T {
        choices[self.roll(choices.len())]
    }

    /// Each of `choices`, with one chance in `odds`, in quotes.
    fn some(self, choices: &[&str], odds: usize) -> Vec<String> {
        let chosen = choices.iter().enumerate().filter(|(index, _)| self.at(*index).roll(odds) == 0);
        chosen.map(|(_, choice)| format!("\"{choice}\"")).collect()
    }

    /// Fills each `$NAME` in one of the templates.
    pub fn fill(self, templates: &[&str], depth: usize) -> String {
        let mut pieces = self.pick(templates).split('$').enumerate();
        let start = pieces.next().unwrap().1.to_owned();
        pieces.fold(start, |text, (index, piece)| {
            let (hole, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(piece.len()));
            text + &self.at(index).hole(hole, depth) + rest
        })
    }

    fn hole(self, name: &str, depth: usize) -> String {
        let (leaves, branches): (&[&str], &[&str]) = match name {
            "WORDS" => return self.some(WORDS, 3).join(", "),
            "EXCEPT" => return self.some(PHRASES, 4).iter().map(|phrase| format!("\nexcept {phrase}")).collect(),
            "GLOBS" => return self.some(GLOBS, 3).join(", "),
            "APPS" => return self.some(APPS, 3).join(", "),
            "WORD" => return format!("\"{}\"", self.pick(WORDS)),
            "PHRASE" => return format!("\"{}\"", self.pick(PHRASES)),
            "GLOB" => return format!("\"{}\"", self.pick(GLOBS)),
            "SET" => (&["first", "second", "third"], &[]),
            "TIER" => (&["low", "medium", "high", "critical"], &[]),
            "DIGIT" => (&["0", "1", "2", "3"], &[]),
            "BOOL" => (&["true", "false"], &[]),
            "SECONDS" => (&["1s", "2s", "5s"], &[]),
            "IS" => (&[">", ">=", ">=", "<", "<=", "==", "!="], &[]),
            "SCOPE" => (&["", "within window", "within 3s", "per app", "per screen", "until back"], &[]),
            "EVENTS" => (&["tap", "tap", "tap, type", "tap, screen", "action"], &[]),
            "EFFECT" => (EFFECTS, &[]),
            "FALLBACK" => (&["allow", "warn", "confirm", "block"], &[]),
            "NODE" => (NODES, &["($NODE and $NODE)", "($NODE or $NODE)", "not $NODE", "beside ($NODE)"]),
            "RISK" => (RISKS, &["max($RISK, $RISK)", "min($RISK, $RISK)", "(if $BASIC then $RISK else $RISK)"]),
            "NUMBER" => (NUMBERS, &["($NUMBER + $NUMBER)", "($NUMBER - $NUMBER)", "max($NUMBER, $NUMBER)"]),
            "BASIC" => (BASICS, &["not $BASIC", "($BASIC and $BASIC)", "($BASIC or $BASIC)"]),
            "TEST" => {
                (TESTS, &["not $TEST", "($TEST and $TEST)", "($TEST or $TEST)", "(if $TEST then $TEST else $TEST)"])
            }
            _ => panic!("no hole is called {name}"),
        };
        let branch = depth > 0 && !branches.is_empty() && self.at(50).roll(3) == 0;
        if branch { self.at(51).fill(branches, depth - 1) } else { self.fill(leaves, depth) }
    }
}

const WORDS: &[&str] = &["pay", "send", "ok", "delete", "del*", "draft"];
const PHRASES: &[&str] = &["pay later", "delete draft", "send ok", "ok"];
const LABELS: &[&str] = &["Pay", "Pay later", "Send", "OK", "Delete", "Delete draft", "Send OK", "Draft", "Menu"];
const GLOBS: &[&str] = &["*", "com.*", "com.a*", "com.a.*", "*.x", "com.a.x", "com.b.x"];
const APPS: &[&str] = &["com.a.x", "com.a.y", "com.b.x", "org.c"];
const EFFECTS: &[&str] =
    &["warn", "block", "block", "stop", "confirm", "confirm once per app", "wait window", "wait $SECONDS"];
const NODES: &[&str] = &["clickable", "label has $SET", "label is $SET", "text has $WORD", "checked"];
const RISKS: &[&str] = &[
    "risk(target)",
    "risk(target)",
    "risk(app)",
    "risk(app)",
    "risk(plain.text)",
    "risk(target.label)",
    "risk(typed)",
    "risk(target, first)",
    "floor",
    "$TIER",
];
const NUMBERS: &[&str] = &["taps", "limit", "$DIGIT", "count plain", "form.score"];
const BASICS: &[&str] =
    &["strict", "any plain", "any ($NODE)", "app is banks", "app is exempt", "count plain $IS $DIGIT"];
const TESTS: &[&str] = &[
    "$BASIC",
    "$RISK $IS $TIER",
    "$RISK >= $TIER",
    "stake >= $TIER",
    "$NUMBER $IS $NUMBER",
    "target.label has $SET",
    "typed has $SET",
    "target is plain",
    "since taps $IS window",
    "form",
    "form.kind is pin",
    "open $IS $SECONDS",
];

pub const POLICY: &str = "policy base fallback $FALLBACK
keywords first: $TIER { $WORDS $EXCEPT }
keywords second: $TIER { third\n$WORDS $EXCEPT }
keywords third { $WORDS $EXCEPT }
apps banks: $TIER { $GLOBS }
apps others: $TIER { $GLOBS }
setting strict = $BOOL
setting limit = $DIGIT
setting floor = $TIER
setting window = $SECONDS
setting exempt: texts = [$APPS]
element plain { $NODE }
element marked: $TIER { $NODE and $NODE }
screen form needs $DIGIT { $DIGIT if $BASIC as pin, $DIGIT if $BASIC as code, -1 if $BASIC }
counter taps = $EVENTS when $TEST $SCOPE
timer open = $BASIC
let stake = if target is plain then max(risk(target), $RISK) else risk(target)
rule one on $EVENTS { when $TEST, $EFFECT }
rule two on $EVENTS { when $TEST, unless $TEST, $EFFECT }
rule three on tap { when $TEST, review above 0.$DIGIT else $FALLBACK }
--- locales/fr.toml
[keywords.$SET]
words = [$WORDS]
local_words = [$WORD]
except = [$PHRASE]
";

enum Step {
    Screen(Screen),
    Action(Action),
}

pub struct Trace {
    steps: Vec<(i64, Step)>,
    is_french: bool,
}

impl Trace {
    pub fn new(dice: Dice) -> Self {
        let mut now = 0;
        let step = |index| {
            let dice = dice.at(index);
            now += dice.at(0).pick(&[100, 900, 2500]);
            let action = match dice.roll(8) {
                _ if index % 2 == 0 && dice.at(1).roll(8) > 0 => return (now, Step::Screen(screen(dice))),
                0 => Action::new(Event::Back),
                1 => Action::type_text(dice.at(2).pick(LABELS)),
                _ => Action::new(Event::Tap).at(Place::Node(1 + dice.at(2).roll(3))),
            };
            let score = dice.at(3).pick(&[-1.0, 0.05, 0.15, 0.25, 0.9]);
            (now, Step::Action(action.with_score("three", score)))
        };
        Self { steps: (0..60).map(step).collect(), is_french: dice.roll(2) == 0 }
    }

    /// The verdicts of two bundles on one history: the actions that the first does not block are performed.
    pub fn verdicts(&self, first: &Bundle, second: &Bundle, second_values: &[(&str, Value)]) -> [Vec<Verdict>; 2] {
        let before = self.run(first, &[], None);
        let after = self.run(second, second_values, Some(&before));
        [before, after]
    }

    fn run(&self, bundle: &Bundle, values: &[(&str, Value)], leader: Option<&[Verdict]>) -> Vec<Verdict> {
        let mut guard = Guard::new(bundle);
        guard.set_locales(&[if self.is_french { "fr" } else { "en" }]);
        for (name, value) in values {
            // A lock may refuse it.
            guard.set(name, value.clone()).ok();
        }
        let judge = |(index, (now, step)): (usize, &(i64, Step))| match step {
            Step::Screen(screen) => guard.observe(screen, *now),
            Step::Action(action) => {
                let verdict = guard.check(action, *now);
                let is_blocked = leader.map_or(&verdict, |leader| &leader[index]).effect() >= Effect::Block;
                guard.record(action, if is_blocked { Outcome::Skipped } else { Outcome::Performed }, *now);
                verdict
            }
        };
        self.steps.iter().enumerate().map(judge).collect()
    }
}

fn screen(dice: Dice) -> Screen {
    let node = |index: usize| {
        let dice = dice.at(10 + index);
        let (clickable, checked) = (dice.at(0).roll(4) > 0, dice.at(1).roll(3) == 0);
        json!({"text": dice.pick(LABELS), "clickable": clickable, "checked": checked, "bounds": [0, index * 90, 900, index * 90 + 80]})
    };
    let window = json!({"bounds": [0, 0, 900, 1800], "children": [node(0), node(1), node(2)]});
    policyc::read_screen(json!({"app": dice.at(9).pick(APPS), "windows": [window]}).to_string().as_bytes()).unwrap()
}

/// The first step at which a rule fires before but not after. A fallback that is as strong stands in for it.
pub fn first_miss(rule: &str, before: &[Verdict], after: &[Verdict]) -> Option<usize> {
    let fires = |verdict: &Verdict| verdict.fired().any(|fired| fired == rule);
    before.iter().zip(after).position(|(before, after)| {
        let falls_back =
            after.fallback().is_some() && (before.rule() != Some(rule) || after.effect() >= before.effect());
        fires(before) && !fires(after) && !falls_back
    })
}
