//! Seeded policies that are well typed, and screens and traces over the same few words, so that they meet.

use fastrand::Rng;
use policyc::runtime::{Bounds, Direction, Event, Flag, NodeSpec, Place, Screen};

const WORDS: &[&str] = &["pay", "payload", "repay", "now", "clear", "all", "café", "删除", "除", "ok", "a", "?"];
const SPELLINGS: &[&str] = &["PAY", "Cafe\u{301}", "cle\u{200b}ar", ",", "-", "Ｎｏｗ", "18", "4242", "4243", "26"];
const IDS: &[&str] = &["", "", "app:id/pay", "app:id/btn_payNow", "lib:id/pay", "clearAll", "app:id/ok"];
const ID_GLOBS: &[&str] = &["pay", "*pay*", "btn_*", "app:id/pay", "*All", "*:id/ok", "*"];
const APPS: &[&str] = &["com.shop", "com.shop.lite", "org.bank"];
const APP_GLOBS: &[&str] = &["com.shop", "com.*", "com.shop*", "*.bank", "*"];
const CLASSES: &[&str] = &["w.Button", "w.ImageButton", "w.TextView", ""];
const TIERS: &[&str] = &["low", "medium", "high", "critical"];
const EVENTS: &[&str] =
    &["screen", "visit", "tap", "tap, long_press", "type", "submit", "scroll", "back", "shell", "action"];

pub struct Generator(pub Rng);

#[derive(Debug)]
pub struct Act {
    pub event: Option<Event>,
    pub place: Place,
    pub direction: Direction,
    pub text: String,
    pub score: Option<f64>,
    pub performed: bool,
}

#[derive(Debug)]
pub enum Step {
    Show(usize),
    Act(Act),
    Pass(i64),
    Away,
    Restart,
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

impl Reach {
    fn inner(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }
}

impl Generator {
    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.0.usize(..items.len())]
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.0.u32(..odds) == 0
    }

    fn several(&mut self, most: usize, separator: &str, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..self.0.usize(1..=most)).map(|_| make(self)).collect::<Vec<_>>().join(separator)
    }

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

    fn prose(&mut self) -> String {
        let most = if self.one_in(6) { 20 } else { 3 };
        self.several(most, " ", |this| if this.one_in(4) { this.pick(SPELLINGS) } else { this.pick(WORDS) }.into())
    }

    fn set(&mut self, head: &str, includes: &str, entry: fn(&mut Self) -> String) -> String {
        let tier = if self.one_in(3) { String::new() } else { format!(": {}", self.pick(TIERS)) };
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

    fn node(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..if reach.depth == 0 { 8 } else { 15 }) {
            0 | 1 => self.pick(&["clickable", "editable", "checked", "popup", "scrollable"]).into(),
            2 | 3 => format!("{} {}", self.pick(&["label", "label", "text", "description", "hint"]), self.text_test()),
            4 => self.pick(&["id is names", "id has k0", "class is \"*Button\"", "class has \"image\""]).into(),
            5 => format!("{} > {}", self.pick(&["area", "width", "top", "area + height"]), self.0.u8(..60)),
            6 if reach.risk => format!("risk(self) >= {}", self.pick(TIERS)),
            7 if reach.elements > 0 => format!("e{}", self.0.usize(..reach.elements)),
            6 | 7 => "(tried and not inside scrollable)".into(),
            8 => format!("(not {})", self.node(inner)),
            9 | 10 => format!("({} {} {})", self.node(inner), self.pick(&["and", "or"]), self.node(inner)),
            11 => format!("({} and {})", self.condition(inner), self.node(inner)),
            12 if reach.action => format!("{} target", self.pick(&["inside", "holds", "beside"])),
            _ => format!("{} ({})", self.pick(&["inside", "holds", "beside"]), self.node(inner)),
        }
    }

    fn number(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
        match self.0.u8(..if reach.depth == 0 { 4 } else { 8 }) {
            0 => self.pick(&["0", "1", "2", "limit"]).into(),
            1 | 2 if reach.history => self.pick(&["c0", "c1", "c2", "c0", "place.score"]).into(),
            1..=3 => self.pick(&["here.visits", "here.repeats"]).into(),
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

    fn condition(&mut self, reach: Reach) -> String {
        let inner = reach.inner();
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
            3 if reach.action => format!("{} {}", self.pick(&["typed", "argument", "target.label"]), self.text_test()),
            4 if reach.action => {
                format!("{} >= {}", self.pick(&["risk(target)", "risk(typed)", "risk(target.text)"]), self.pick(TIERS))
            }
            5 | 6 if reach.action => format!("target is ({})", self.node(inner)),
            7 if reach.risk && reach.elements > 1 => {
                format!("{} >= {}", self.pick(&["risk(e0)", "risk(e1.text)", "risk(clickable)"]), self.pick(TIERS))
            }
            8 => format!("(not {})", self.condition(inner)),
            9..=11 => {
                format!("({} {} {})", self.condition(inner), self.pick(&["and", "or", "or"]), self.condition(inner))
            }
            _ => format!("any ({})", self.node(inner)),
        }
    }

    /// The declarations of a policy, in an order that must not matter.
    pub fn declarations(&mut self) -> Vec<String> {
        let plain = Reach { depth: 2, elements: 3, risk: true, history: false, action: false };
        let scopes = ["", "within 3s", "per screen", "per app", "per day", "until back, away", "until visit"];
        let mut items = vec![
            format!("policy generated fallback {}", self.pick(&["warn", "confirm", "block"])),
            self.set("keywords k0", "", Self::keyword),
            self.set("keywords k1", "k0, ", Self::keyword),
            self.set("keywords k2", "k1, k0, ", Self::keyword),
            self.set("ids names", "", |this| format!("{:?}", this.pick(ID_GLOBS))),
            self.set("apps a0", "", |this| format!("{:?}", this.pick(APP_GLOBS))),
            self.set("apps a1", "", |this| format!("{:?}", this.pick(APP_GLOBS))),
            format!("pattern digits {{ /{}/ }}", self.pick(&[r"\b\d{2}\b", r"(?i)pay\s+\w", r"^\d+", r"4.4"])),
            format!("pattern checked_digits {{ /{}/ check luhn }}", self.pick(&[r"\b\d{4}\b", r"\d{2}(?: ?\d{2})?"])),
            format!("setting limit = {}", self.0.u8(..4)),
            "input phrases: texts = [\"clear all\", \"CAFÉ\"]".into(),
            format!("timer watched = {} {}", self.condition(plain), self.pick(&scopes)),
        ];
        for elements in 0..3 {
            let tier = if elements == 0 { format!(": {}", self.pick(TIERS)) } else { String::new() };
            items.push(format!(
                "element e{elements}{tier} {{ {} }}",
                self.node(Reach { elements, risk: elements > 0, ..plain })
            ));
        }
        let signals = self.several(4, "\n  ", |this| {
            format!("{} if {}{}", this.0.i8(-2..4) | 1, this.condition(plain), this.pick(&["", " as one", " as two"]))
        });
        items.push(format!("screen place needs 2 {{\n  1 if any clickable as one\n  {signals}\n}}"));
        for counter in 0..3 {
            let events = self.pick(EVENTS);
            let reach = Reach { history: counter > 0, action: events == "action", ..plain };
            let when = if self.one_in(2) { format!(" when {}", self.condition(reach)) } else { String::new() };
            items.push(format!("counter c{counter} = {events}{when} {}", self.pick(&scopes)));
        }
        for rule in 0..self.0.usize(1..6) {
            let events = self.pick(EVENTS);
            let is_action = !["screen", "visit"].contains(&events);
            let reach = Reach { history: true, action: is_action, depth: 3, ..plain };
            let unless = if self.one_in(3) { format!("\n  unless {}", self.condition(reach)) } else { String::new() };
            let effects = ["warn", "wait 2s", "wait 3s - since c0", "confirm", "block", "stop"];
            let asking = [
                "confirm once per app",
                "confirm once per screen",
                "confirm once per day",
                "review above 0.5 else confirm",
            ];
            let effect = if is_action && self.one_in(3) { self.pick(&asking) } else { self.pick(&effects) };
            let effect = if effect.starts_with("review") { format!("{effect} \"safe?\"") } else { effect.into() };
            let events = if is_action && self.one_in(2) { "action" } else { events };
            items
                .push(format!("rule r{rule} on {events} {{\n  when {}{unless}\n  {effect}\n}}", self.condition(reach)));
        }
        items
    }

    /// Each number gives a screen with a title and a window id of its own, and so a fingerprint of its own.
    pub fn screen(&mut self, number: usize) -> Screen {
        let mut builder = Screen::builder(self.pick(APPS));
        builder.display(100, 100);
        let name = "z".repeat(number + 1);
        let mut window = NodeSpec::new(Bounds::new(0, 0, 100, 90));
        (window.id, window.text) = (&name, &name);
        builder.open(&window);
        let (mut depth, count) = (0, if self.one_in(60) { 70 } else { self.0.usize(..12) });
        for _ in 0..count {
            let (left, top) = (self.0.i32(-10..60), self.0.i32(-10..60));
            let mut node = NodeSpec::new(Bounds::new(left, top, left + self.0.i32(11..80), top + self.0.i32(11..80)));
            let texts = [2, 5, 8].map(|odds| if self.one_in(odds) { self.prose() } else { String::new() });
            (node.text, node.description, node.hint) = (&texts[0], &texts[1], &texts[2]);
            (node.id, node.class) = (self.pick(IDS), self.pick(CLASSES));
            let flags = [
                Flag::Clickable,
                Flag::Checked,
                Flag::Focused,
                Flag::Editable,
                Flag::LongClickable,
                Flag::Scrollable,
                Flag::Popup,
            ];
            for (flag, odds) in flags.into_iter().zip([3, 3, 4, 5, 6, 8, 12]) {
                node.set(flag, self.one_in(odds));
            }
            node.hidden = !node.has(Flag::Scrollable) && self.one_in(10);
            builder.open(&node);
            depth += 1;
            while depth > 0 && !self.one_in(3) {
                builder.close();
                depth -= 1;
            }
        }
        builder.finish()
    }

    pub fn step(&mut self, screens: usize) -> Step {
        let events = [
            Event::Tap,
            Event::Tap,
            Event::LongPress,
            Event::Type,
            Event::Type,
            Event::Submit,
            Event::Scroll,
            Event::Back,
            Event::Shell,
            Event::Say,
        ];
        match self.0.u8(..40) {
            0..=13 => Step::Show(self.0.usize(..screens)),
            14..=19 => Step::Pass([500, 1000, 2500, -4000, 40_000_000][self.0.usize(..5)]),
            20 => Step::Away,
            21 => Step::Restart,
            _ => {
                let event = self.0.choice(events).filter(|_| !self.one_in(30));
                let has_point = matches!(event, Some(Event::Tap | Event::LongPress)) || self.one_in(4);
                let newline = if self.one_in(8) { "\n" } else { "" };
                let has_text = event.is_some_and(|event| event == Event::Type || event.has_argument());
                Step::Act(Act {
                    event,
                    place: if has_point {
                        Place::Point(self.0.i32(0..100), self.0.i32(0..100))
                    } else {
                        Place::Unspecified
                    },
                    direction: Direction::ALL[self.0.usize(..4)],
                    text: if has_text {
                        self.several(2, " ", |this| this.pick(&[WORDS, SPELLINGS].concat()).into()) + newline
                    } else {
                        String::new()
                    },
                    score: self.one_in(2).then(|| [0.2, 0.5, 0.9][self.0.usize(..3)]),
                    performed: !self.one_in(4),
                })
            }
        }
    }
}
