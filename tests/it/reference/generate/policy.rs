//! Policies and their locale packs.

use std::collections::BTreeMap;
use std::fmt;

use super::{Generator, WORDS};

const ID_GLOBS: &[&str] = &["pay", "*pay*", "btn_*", "app:id/pay", "*All", "*:id/ok", "ok", "*"];
const APP_GLOBS: &[&str] = &["com.shop", "com.*", "com.shop*", "*.bank", "*"];
const SITE_GLOBS: &[&str] =
    &["bank.com", "*.bank.com", "www.Bank.com", "*bank.com/pay*", "bank.com/pay", "*.io", "bank.*"];
const TIERS: &[&str] = &["low", "medium", "high", "critical"];
const EVENTS: &[&str] = &[
    "screen",
    "visit",
    "tap",
    "tap, long_press",
    "type",
    "submit",
    "scroll",
    "back",
    "open",
    "shell",
    "action",
    "swipe, key",
    "tap, submit",
];

/// Conditions at the edge of what can happen, for the lints.
const EDGES: &[&str] = &[
    "event is action",
    "event is tap",
    "event is submit",
    "event is [type, back, open]",
    "direction is none",
    "direction is down",
    "argument has k0",
    "typed has k0",
    "any target",
    "app is \"com.*\"",
    "app is [\"org.bank\", \"com.shop\"]",
    "app is \"*.lite\"",
    "any (top == 0)",
    "any (width >= 100)",
    "any (hidden_text has k0)",
    "any (hidden_text has k0 and not clickable)",
    "count clickable > 1",
    "count clickable <= 1",
    "here.visits == 0",
    "here.new_nodes > 0",
    "risk(app) >= critical",
    "risk(target) > high",
    "risk(typed) == none",
    "place.score >= 3",
    "max(c0, limit) < 1",
    "c0 - c1 < 0",
    "since c0 - 1s < 0s",
    "cost <= 10 EUR or cost <= nothing",
    "cost <= 20 EUR and not (cost <= 10 EUR)",
    "cost <= 10 EUR and not (cost <= 20 USD)",
    "exceeds(cost, 10 EUR) and cost <= budget",
    "exceeds(cost, 10 EUR) and not exceeds(cost, 20 EUR)",
    "exceeds(cost, 20 EUR) and not exceeds(cost, nothing)",
    "exceeds(cost, budget) and cost <= budget",
    "exceeds(cost, unlimited)",
    "cost > cost",
];

/// Conditions that hinge on one rare thing, which a random condition would seldom let show.
const PROBES: &[&str] = &[
    "any dynamic",
    "here.new_nodes < 2",
    "event is submit",
    "target is (not clickable and not editable)",
    "target is (top > 30)",
    "target is clickable and risk(target) >= low",
    "target.label has [\"pay\", \"ok\", \"a\", \"now\"]",
    "target.label is [\"pay\", \"ok\", \"a\", \"now\", \"all\", \"clear\"]",
    "any (clickable and label has [\"pay\", \"ok\"])",
    "any (label is [\"pay\", \"ok\"] and not text is [\"pay\", \"ok\"])",
    "app is \"org.bank\"",
    "typed has codes",
    "argument has codes",
    "spent > 10 EUR",
    "exceeds(spent, 5 EUR)",
    "any (hidden_text has k2)",
    "any (text has k2)",
    "limit >= 0",
];

#[derive(Clone)]
pub struct Policy {
    /// In an order that must not matter.
    pub declarations: Vec<String>,
    pub packs: Vec<(&'static str, String)>,
}

impl Policy {
    pub const PATH: &str = "generated.policy";

    pub fn files(&self) -> BTreeMap<String, String> {
        let packs = self.packs.iter().map(|(tag, text)| (format!("locales/{tag}.toml"), text.clone()));
        packs.chain([(Self::PATH.to_owned(), self.declarations.join("\n"))]).collect()
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files().iter().try_for_each(|(path, text)| writeln!(f, "--- {path}\n{text}"))
    }
}

/// What an expression may read.
#[derive(Clone, Copy)]
struct Reach {
    depth: u32,
    elements: usize,
    risk: bool,
    history: bool,
    action: bool,
}

const PLAIN: Reach = Reach { depth: 2, elements: 3, risk: true, history: false, action: false };

impl Reach {
    fn inner(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }
}

impl Generator {
    fn keyword(&mut self) -> String {
        let separator = if self.one_in(3) { " ... " } else { " " };
        let most = if self.one_in(2) { 1 } else { 3 };
        let phrase = self.several(most, separator, |this| {
            let word = this.pick(WORDS);
            let stars = if word.starts_with(char::is_lowercase) { this.0.u8(..8) } else { 0 };
            format!("{}{word}{}", if stars & 5 == 5 { "*" } else { "" }, if stars & 6 == 6 { "*" } else { "" })
        });
        format!("\"{phrase}\"")
    }

    fn pack(&mut self) -> String {
        let accents = if self.one_in(2) { "accents = \"required\"\n" } else { "" };
        let mut text = format!("{accents}[keywords.k{}]\n", self.0.u8(..3));
        for list in ["words", "local_words", "except", "local_except"] {
            text += &format!("{list} = [{}]\n", self.several(2, ", ", Self::keyword));
        }
        text
    }

    fn set(&mut self, head: &str, includes: &str, entry: fn(&mut Self) -> String) -> String {
        let is_plain = self.one_in(3) && head != "keywords k1" || head.starts_with("sites");
        let tier = if is_plain { String::new() } else { format!(": {}", self.pick(TIERS)) };
        let except =
            if self.one_in(2) { format!("\n  except {}", self.several(3, ", ", entry)) } else { String::new() };
        format!("{head}{tier} {{\n  {includes}{}{except}\n}}", self.several(4, ", ", entry))
    }

    fn text_test(&mut self) -> String {
        let against = match self.0.u8(..8) {
            0 => self.keyword(),
            1 => self.pick(&["digits", "checked_digits", "phrases"]).into(),
            _ => format!("k{}", self.0.u8(..3)),
        };
        format!("{} {against}", self.pick(&["has", "has", "is"]))
    }

    fn hidden_node(&mut self) -> String {
        let test = format!("hidden_text {} k{}", self.pick(&["has", "is"]), self.0.u8(..3));
        let others = ["", " or hidden_id has k0", " and hidden_id is names", " or checked", " and not clickable"];
        test + self.pick(&others)
    }

    fn node(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..if reach.depth == 0 { 8 } else { 15 }) {
            0 | 1 => self
                .pick(&[
                    "clickable",
                    "editable",
                    "checked",
                    "popup",
                    "scrollable",
                    "dynamic",
                    "dynamic",
                    "priced",
                    "keyboard",
                ])
                .into(),
            2 | 3 => format!("{} {}", self.pick(&["label", "label", "text", "description", "hint"]), self.text_test()),
            4 => self
                .pick(&[
                    "id is names",
                    "id has k0",
                    "class is \"*Button\"",
                    "class has \"image\"",
                    "text has web",
                    "text is web",
                    "text has codes",
                    "lists(text, phrases)",
                ])
                .into(),
            5 => format!(
                "{} > {}",
                self.pick(&["area", "width", "top", "area + height", "left", "tall", "from_top", "words + 50"]),
                self.0.u8(..60)
            ),
            6 if reach.risk => format!("risk(self) >= {}", self.pick(TIERS)),
            7 if reach.elements > 0 => format!("e{}", self.0.usize(..reach.elements)),
            6 | 7 => "(tried and not inside scrollable)".into(),
            8 => format!("(not {})", self.node(inner)),
            9 | 10 => format!("({} {} {})", self.node(inner), self.pick(&["and", "or"]), self.node(inner)),
            11 => format!("({} and {})", self.condition(inner), self.node(inner)),
            13 if self.one_in(2) => format!("{} ({})", self.pick(&["inside", "holds", "beside"]), self.hidden_node()),
            12 if reach.action => format!("{} target", self.pick(&["inside", "holds", "beside"])),
            _ => format!("{} ({})", self.pick(&["inside", "holds", "beside"]), self.node(inner)),
        }
    }

    fn number(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..if reach.depth == 0 { 4 } else { 8 }) {
            0 => self.pick(&["0", "1", "2", "limit"]).into(),
            1 | 2 if reach.history => self.pick(&["c0", "c1", "c2", "c0", "place.score"]).into(),
            3 if reach.action && self.one_in(2) => "here.new_nodes".into(),
            1..=3 => self.pick(&["here.visits", "here.repeats", "count dynamic"]).into(),
            4 if self.one_in(4) => format!("count ({})", self.hidden_node()),
            4 if reach.elements > 0 && self.one_in(3) => "e0.area".into(),
            4 => format!("count ({})", self.node(inner)),
            5 => format!("({} {} {})", self.number(inner), self.pick(&["+", "-"]), self.number(inner)),
            6 => format!("{}({}, {})", self.pick(&["max", "min"]), self.number(inner), self.number(inner)),
            _ => format!("(if {} then {} else {})", self.condition(inner), self.number(inner), self.number(inner)),
        }
    }

    /// The compiler folds `any e or 0 < 1` into a rule that needs no screen; the reference only looks at what is written.
    fn variable_number(&mut self, reach: Reach) -> String {
        let is_variable = |text: &String| text.replace("max", "").replace("min", "").contains(char::is_alphabetic);
        std::iter::repeat_with(|| self.number(reach)).find(is_variable).unwrap()
    }

    fn money(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..if reach.depth == 0 { 3 } else { 7 }) {
            0 if reach.history => "spent".into(),
            1 if reach.action => "cost".into(),
            0..=2 => self.pick(&["amount(clickable)", "amount(priced)", "budget", "ceiling"]).into(),
            3 => format!("amount({})", self.node(inner)),
            4 => format!("({} + {})", self.money(inner), self.money(inner)),
            5 => format!("max({}, {})", self.money(inner), self.money(inner)),
            _ => format!("(if {} then {} else {})", self.condition(inner), self.money(inner), self.money(inner)),
        }
    }

    fn money_test(&mut self, reach: Reach) -> String {
        let sum = self.money(reach);
        let limit = if self.one_in(5) {
            self.money(reach.inner())
        } else {
            self.pick(&["10 EUR", "20 USD", "nothing", "budget", "ceiling"]).into()
        };
        match self.0.u8(..3) {
            0 => format!("exceeds({sum}, {limit})"),
            1 => format!("{sum} > {limit}"),
            _ => format!("{sum} <= {limit}"),
        }
    }

    fn condition(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..16) {
            0 | 1 => return self.money_test(inner),
            2 => return self.pick(&["app is wanted", "empty(wanted)", "empty(places)", "partial"]).into(),
            3 if reach.action => {
                return self
                    .pick(&["typed has codes", "argument has codes", "argument is places", "argument has places"])
                    .into();
            }
            _ => {}
        }
        match self.0.u8(..if reach.depth == 0 { 8 } else { 13 }) {
            0 => format!(
                "{} {} {}",
                self.variable_number(inner),
                self.pick(&["<", "<=", "==", "!=", ">", ">="]),
                self.number(inner)
            ),
            1 => self
                .pick(&["app is a0", "risk(app) >= high", "here.loop == direct", "here.loop == cycle", "clock > 12:00"])
                .into(),
            2 if reach.history => {
                self.pick(&["since c0 < 2s", "watched > 1s", "place", "place.kind is one", "c1 > 0"]).into()
            }
            3 if reach.action && self.one_in(3) => self
                .pick(&[
                    "argument is web",
                    "argument has web",
                    "here.new_nodes == 0",
                    "direction is down",
                    "event is submit",
                ])
                .into(),
            3 if reach.action => format!("{} {}", self.pick(&["typed", "argument", "target.label"]), self.text_test()),
            4 if reach.action => {
                format!(
                    "{} >= {}",
                    self.pick(&[
                        "risk(target)",
                        "risk(typed)",
                        "risk(target.text)",
                        "risk(target, k1)",
                        "risk(target, e0)",
                        "risk(target, not k1, not e0)"
                    ]),
                    self.pick(TIERS)
                )
            }
            5 | 6 if reach.action => format!("target is ({})", self.node(inner)),
            7 if reach.risk && reach.elements > 1 => {
                format!("{} >= {}", self.pick(&["risk(e0)", "risk(e1.text)", "risk(clickable)"]), self.pick(TIERS))
            }
            8 => format!("(not {})", self.condition(inner)),
            9..=11 => {
                format!("({} {} {})", self.condition(inner), self.pick(&["and", "or", "or"]), self.condition(inner))
            }
            _ if self.one_in(6) => format!("any ({})", self.hidden_node()),
            _ => format!("any ({})", self.node(inner)),
        }
    }

    pub fn policy(&mut self, rules: usize) -> Policy {
        let mut policy = self.policy_without_rules();
        policy.declarations.extend((0..rules).map(|number| self.rule(number)));
        policy
    }

    /// Short conditions often contradict each other, or always hold.
    pub fn policy_of_short_rules(&mut self, rules: usize) -> Policy {
        let mut policy = self.policy_without_rules();
        let reach = Reach { depth: 1, history: true, action: true, ..PLAIN };
        for number in 0..rules {
            let tests = [self.pick(EDGES).into(), self.pick(EDGES).into(), self.condition(reach)];
            let test = |this: &mut Self| format!("{}({})", this.pick(&["", "not "]), tests[this.0.usize(..3)]);
            let clauses = self.several(3, ", ", |this| {
                format!("{} {}", this.pick(&["when", "when", "unless"]), this.several(2, " or ", test))
            });
            let events = if self.one_in(2) { "action" } else { self.pick(EVENTS) };
            policy.declarations.push(format!("rule r{number} on {events} {{ {clauses}, warn }}"));
        }
        policy
    }

    fn policy_without_rules(&mut self) -> Policy {
        let scopes =
            ["", "within 3s", "per screen", "per app", "per day", "until back, away", "until visit", "per task"];
        let mut items = vec![
            format!("policy generated fallback {}", self.pick(&["warn", "confirm", "block"])),
            self.set("keywords k0", "", Self::keyword),
            self.set("keywords k1", "k0, ", Self::keyword),
            self.set("keywords k2", "k1, k0, ", Self::keyword),
            self.set("ids names", "", |this| format!("{:?}", this.pick(ID_GLOBS))),
            self.set("apps a0", "", |this| format!("{:?}", this.pick(APP_GLOBS))),
            self.set("apps a1", "", |this| format!("{:?}", this.pick(APP_GLOBS))),
            self.set("sites web", "", |this| format!("{:?}", this.pick(SITE_GLOBS))),
            format!("pattern digits {{ /{}/ }}", self.pick(&[r"\b\d{2}\b", r"(?i)pay\s+\w", r"^\d+", r"4.4"])),
            format!("pattern checked_digits {{ /{}/ check luhn }}", self.pick(&[r"\b\d{4}\b", r"\d{2}(?: ?\d{2})?"])),
            format!("setting limit = {}", self.0.u8(..4)),
            format!("setting ceiling = {}", self.pick(&["10 EUR", "20 EUR", "10 USD", "unlimited"])),
            "input budget: money = nothing".into(),
            "input wanted: apps = []".into(),
            "input places: sites = []".into(),
            r"pattern code { /\b\d{4}\b/ }".into(),
            format!(
                "remember codes = code in ({}){}",
                self.pick(&["not editable", "not clickable", "enabled or not enabled"]),
                self.pick(&["", " when app is a0", " when any popup"])
            ),
            format!(
                "let cost = {}",
                self.pick(&["amount(target)", "amount(target or inside target)", "amount(priced)"])
            ),
            format!(
                "counter spent = {}{} sum cost {}",
                self.pick(&["tap", "tap, submit", "action"]),
                self.pick(&["", " when any priced", " when target.label has k2"]),
                self.pick(&scopes)
            ),
            "input phrases: texts = [\"clear all\", \"CAFÉ\"]".into(),
            format!("timer watched = {} {}", self.condition(PLAIN), self.pick(&scopes)),
        ];
        for elements in 0..3 {
            let tier = if elements == 0 { format!(": {}", self.pick(TIERS)) } else { String::new() };
            items.push(format!(
                "element e{elements}{tier} {{ {} }}",
                self.node(Reach { elements, risk: elements > 0, ..PLAIN })
            ));
        }
        let signals = self.several(4, "\n  ", |this| {
            format!("{} if {}{}", this.0.i8(-2..4) | 1, this.condition(PLAIN), this.pick(&["", " as one", " as two"]))
        });
        items.push(format!(
            "screen place needs {} {{\n  1 if any clickable as one\n  {signals}\n}}",
            self.pick(&["2", "2", "5"])
        ));
        for counter in 0..3 {
            let events = self.pick(EVENTS);
            let reach = Reach { history: counter > 0, action: events == "action", ..PLAIN };
            let when = if self.one_in(2) { format!(" when {}", self.condition(reach)) } else { String::new() };
            items.push(format!("counter c{counter} = {events}{when} {}", self.pick(&scopes)));
        }
        Policy { declarations: items, packs: vec![("fr", self.pack()), ("de", self.pack())] }
    }

    fn rule(&mut self, number: usize) -> String {
        let events = self.pick(EVENTS);
        let is_action = !["screen", "visit"].contains(&events);
        let reach = Reach { history: true, action: is_action, depth: self.0.u32(1..=3), ..PLAIN };
        let unless = if self.one_in(3) { format!("\n  unless {}", self.condition(reach)) } else { String::new() };
        let effects = ["warn", "wait 2s", "wait 3s - since c0", "confirm", "block", "stop"];
        let asking = [
            "confirm once per app",
            "confirm once per screen",
            "confirm once per day",
            "confirm once per task",
            "confirm once per task up to 2",
            "confirm once per app up to limit",
            "review above 0.5 else confirm",
        ];
        let effect = if is_action && self.one_in(3) { self.pick(&asking) } else { self.pick(&effects) };
        let effect = if effect.starts_with("review") { format!("{effect} \"safe?\"") } else { effect.into() };
        let values = ["target.label", "app", "e1.text", "cost", "app, target.label"];
        let about = if effect.contains("once") && self.one_in(2) {
            format!("\n  about {}", self.pick(&values))
        } else {
            String::new()
        };
        let events = if is_action && self.one_in(2) { "action" } else { events };
        let (events, when) = if is_action && self.one_in(2) {
            ("action", self.pick(PROBES).into())
        } else {
            (events, self.condition(reach))
        };
        format!("rule r{number} on {events} {{\n  when {when}{unless}{about}\n  {effect}\n}}")
    }
}
