//! The language's own words with a line about each, grouped by where they can stand.

use crate::check::built_ins::{self, BUILT_INS};

pub type Words = &'static [(&'static str, &'static str)];

pub const DECLARATIONS: Words = &[
    ("policy", "`policy NAME fallback EFFECT` names this policy, and says what holds when a guard cannot judge."),
    ("use", "`use std.danger` imports a shipped file; `use a.b` imports `a/b.policy` beside this one."),
    ("keywords", "`keywords NAME: TIER { \"word\" except \"phrase\" }` is a set of words, which packs can translate."),
    ("ids", "`ids NAME: TIER { \"btn_pay*\" }` is a set of resource-id globs."),
    ("apps", "`apps NAME: TIER { \"com.bank.*\" }` is a set of package globs."),
    ("sites", "`sites NAME { \"*.bank.com\" }` is a set of host and path globs."),
    ("pattern", "`pattern NAME { /regex/ check luhn }` is a regular expression, with an optional checksum."),
    ("extend", "Adds entries to an imported set, or `unless` clauses to an imported rule."),
    ("element", "`element NAME { CONDITION }` names a kind of node."),
    ("export", "Keeps an element or a `let` in the bundle, for hosts to read."),
    ("screen", "`screen NAME { CONDITION }` names a kind of screen, which verdicts report."),
    ("let", "`let NAME = VALUE` names a value or a condition."),
    ("counter", "`counter NAME = EVENTS when CONDITION SCOPE` counts what happened."),
    ("timer", "`timer NAME = CONDITION SCOPE` adds up the time for which a condition held."),
    ("remember", "`remember NAME = PATTERN in E when CONDITION` keeps matches for the task; test with `X has NAME`."),
    ("setting", "`setting NAME = VALUE` is a choice that an importing file or the host may change."),
    ("input", "`input NAME: TYPE = VALUE` is a live fact from the host."),
    ("set", "`set NAME = VALUE` changes an imported setting."),
    ("rule", "`rule NAME on EVENTS { when CONDITION, EFFECT }`"),
    ("lock", "`lock RULE` or `lock all`: no importing file and no setting can make it fire less often."),
    ("test", "`test \"title\" { STEPS }` is run by `policyc test`."),
];

pub const EFFECTS: Words = &[
    ("allow", "Go ahead."),
    ("warn", "Go ahead, and say so."),
    ("wait", "Ask again after this long."),
    ("confirm", "Ask a person."),
    ("block", "Do not do this."),
    ("stop", "End the run, or hand it to a person."),
];

pub const CLAUSES: Words = &[
    ("when", "A condition that must hold."),
    ("unless", "A condition that excuses the rule."),
    ("about", "The values that a yes is about. Verdicts show them, and `once` counts a yes only for the same ones."),
    ("review", "`review last 5 above 0.5 else confirm \"question\"` asks the host's judge for a risk score."),
    ("tag", "Puts a name in the verdict's tags."),
];

pub const ACTIONS: Words = &[
    ("tap", "A tap on `target`."),
    ("long_press", "A long press on `target`."),
    ("swipe", "A swipe that starts on `target`."),
    ("type", "Text entered into `target`; see `typed`."),
    ("submit", "Enter in a field, or a typed newline."),
    ("scroll", "A scroll of `target` in `direction`."),
    ("back", "The Back button."),
    ("home", "The Home button."),
    ("key", "A key, named in `argument`."),
    ("launch", "Starting the app in `argument`."),
    ("open", "Opening the URL in `argument`."),
    ("shell", "Running the command in `argument`."),
    ("grant", "Granting the permission in `argument`."),
    ("say", "The agent's own output, in `argument`."),
];

pub const OTHER_EVENTS: Words = &[
    ("screen", "As an event: every capture."),
    ("visit", "An arrival on a screen."),
    ("away", "The host stopped watching."),
    ("action", "Any action; `event is back` tells them apart."),
];

pub const OPENERS: Words =
    &[("not", "True if the condition is false."), ("if", "`if CONDITION then VALUE else VALUE`")];

pub const OPERATORS: Words = &[
    ("and", "Both hold."),
    ("or", "At least one holds."),
    ("has", "`X has S`: some part of X is in S."),
    ("is", "`X is S`: the whole of X is in S."),
];

pub const EXCEPT: Words = &[("except", "The entries from here on cancel matches that lie within them.")];

pub const SCOPES: Words = &[
    ("sum", "Adds up this money, in place of counting."),
    ("within", "Counts only what happened in the last so long."),
    ("per", "Keeps apart each `screen`, `app`, `day` or `task`."),
    ("until", "Starts again at these events."),
];

pub const OFFER: Words = &[("offer", "`offer A to B` is the range that a settings page shows.")];

pub const ONCE: Words = &[
    ("once", "`once per app`, `screen`, `day` or `task` remembers a yes for so long."),
    ("up", "`up to N` lets one yes allow N actions, the approved one included."),
];

pub const SCREEN_PARTS: Words =
    &[("kind", "The `as` of the heaviest signal that held."), ("score", "The sum of the signals that held.")];

pub const STEPS: Words = &[
    ("screen", "`screen \"com.app\" { NODES }` or `screen file \"dump.xml\"` shows a screen."),
    ("locale", "Names the host's locales."),
    ("set", "In a test, sets a setting or an input."),
    ("task", "`task { NAME = VALUE }` ends the last task, and begins one with these inputs."),
    ("uncaptured", "Takes no new capture after the last action."),
    ("approve", "Performs the last action although it was held back."),
    ("after", "Lets time pass."),
    ("at", "Moves on to the next such time of day."),
    ("expect", "A condition that must hold now."),
    ("judge", "The score that the judge gives."),
    ("away", "The host stops watching."),
    ("repeat", "`repeat N { STEPS }`"),
];

pub fn meaning(word: &str) -> Option<String> {
    let groups = [DECLARATIONS, EFFECTS, CLAUSES, ACTIONS, OTHER_EVENTS, OPENERS, OPERATORS];
    let all = groups.into_iter().chain([EXCEPT, SCOPES, OFFER, ONCE, SCREEN_PARTS, STEPS]).flatten().copied();
    let all = all.chain(BUILT_INS.iter().map(|row| (row.name, row.doc)));
    let meanings: Vec<_> = all.filter(|(own, _)| *own == word).map(|(_, meaning)| meaning).collect();
    (!meanings.is_empty()).then(|| meanings.join("\n\n"))
}

/// Whether a value of this name could be mistaken for one of the language's words.
pub fn means_something(word: &str) -> bool {
    built_ins::named(word).is_some() || [EXCEPT, SCOPES, CLAUSES].into_iter().flatten().any(|(own, _)| *own == word)
}
