//! The words for the person who is asked, and for the model whose call was refused.

use policy_runtime::{Effect, Event, Fallback, Flag, Node, Screen};

use super::calls::shell;
use super::checking::{Call, Checked};
use super::review::{Answer, site};
use super::scene::Scene;
use super::{Act, Cause};
use crate::mask::Masker;

/// A lock screen has room for a few lines.
const LONGEST_QUOTE: usize = 120;
const LONGEST_NAME: usize = 48;
const MOST_NAMES: usize = 3;
const LONGEST_REASON: usize = 400;
/// For a command whose program has no name that can be shown.
const ANY_COMMAND: &str = "Let the agent change this device?";

/// One line that can be answered without seeing the screen. A screen that was acted on since its capture is not
/// `is_fresh`, and the sums on it may be wrong.
pub(super) fn question(call: &Call, screen: Option<&Screen>, is_fresh: bool, masker: &mut Masker) -> String {
    let held: Vec<&Checked> = call.all().filter(|checked| checked.verdict.effect() == Effect::Confirm).collect();
    let node_of = |checked: &Checked| screen?.node(checked.verdict.target()?.node);
    let first = call.strongest();
    // A long press on a button is held as a tap too, but it is the long press that the agent wants.
    let is_same = |other: &&Checked| other.act.event.is_some() && other.verdict.target() == first.verdict.target();
    let main = held.iter().copied().rfind(is_same).unwrap_or(first);
    let main = call.readings.iter().find(|reading| reading.act == main.act).unwrap_or(main);
    let target = node_of(main);

    let mut words = Words { masker, text: String::new() };
    let opening = words.opening(&main.act, target, screen);
    words.add(&opening);
    if let Some(screen) =
        screen.filter(|_| is_fresh && main.act.event.is_some_and(|event| event.has_target() || event == Event::Key))
    {
        words.add_scene(&Scene::around(&main.action(), target, screen));
    }
    for other in held.iter().filter(|other| other.act.event.is_some_and(Event::has_target)) {
        let control = node_of(other).filter(|node| !node.has(Flag::Editable));
        if let Some(name) = control.and_then(|node| words.name(node)).filter(|name| !words.text.contains(name)) {
            words.add(&format!("It may also press {name}."));
        }
    }
    for checked in held {
        words.add_reason(checked.verdict.reason().unwrap_or_default());
        checked.verdict.about().for_each(|about| words.add_value(about.text));
        if let Some(fallback) = checked.verdict.fallback() {
            words.add_reason(&cannot_check(&checked.act, fallback));
        }
    }
    words.text
}

struct Words<'a> {
    masker: &'a mut Masker,
    text: String,
}

impl Words<'_> {
    fn add(&mut self, sentence: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { " " }, sentence]);
    }

    /// A screen's own quotation marks could end the quote, and pass the rest off as the gate's words.
    fn quote(&mut self, text: &str) -> String {
        format!("“{}”", self.plain(text).replace(['“', '”'], "\""))
    }

    fn plain(&mut self, text: &str) -> String {
        one_line(&self.masker.mask_for_person(text), LONGEST_QUOTE)
    }

    /// An icon without a label is best known by its id.
    fn name(&mut self, node: Node<'_>) -> Option<String> {
        let name = [node.label(), node.id().rsplit('/').next()?].into_iter().find(|name| !name.is_empty())?;
        Some(self.quote(name))
    }

    fn opening(&mut self, act: &Act, target: Option<Node<'_>>, screen: Option<&Screen>) -> String {
        let app = target.map(Node::package).or(screen.map(Screen::app)).filter(|app| !app.is_empty());
        let in_app = app.map(|app| format!(" in {}", self.plain(app))).unwrap_or_default();
        let name = target.and_then(|node| self.name(node));
        let unnamed = if target.is_some() { "something that has no name" } else { "the screen" };
        let control = name.clone().unwrap_or_else(|| unnamed.to_owned());
        match act.event {
            Some(Event::Tap) => format!("Tap {control}{in_app}?"),
            Some(Event::LongPress) => format!("Long-press {control}{in_app}?"),
            Some(Event::Swipe) => format!("Swipe {control}{in_app}?"),
            Some(Event::Type) => {
                let field = name.map(|name| format!(" into {name}")).unwrap_or_default();
                let enter = if act.text.contains(['\n', '\r']) { " and press Enter" } else { "" };
                format!("Type{field}{enter}{in_app}?")
            }
            Some(Event::Submit) => format!("Press Enter{in_app}?"),
            Some(Event::Scroll) => format!("Scroll{in_app}?"),
            Some(Event::Back) => format!("Go back{in_app}?"),
            Some(Event::Home) => "Go to the home screen?".to_owned(),
            Some(Event::Key) if super::calls::keys::read(&act.text, false).is(Event::Submit) => {
                format!("Press Enter{in_app}?")
            }
            Some(Event::Key) => format!("Press a key{in_app}?"),
            Some(Event::Launch) => format!("Open the app {}?", self.plain(&act.text)),
            Some(Event::Open) => {
                format!("Open {}?", self.plain(&site(&act.text).unwrap_or_else(|| "an address".into())))
            }
            Some(Event::Grant) => format!("Let the agent grant {}?", self.plain(&act.text)),
            Some(Event::Say) => "Let the agent give its answer?".to_owned(),
            Some(Event::Shell) => match shell::program(&act.text).map(|program| self.plain(&program)) {
                Some(program) if shell::is_simple(&act.text) => format!("Let the agent run `{program}`?"),
                Some(program) => format!("Let the agent run a script that starts with `{program}`?"),
                None => ANY_COMMAND.to_owned(),
            },
            _ => format!("Let the agent act{in_app}?"),
        }
    }

    fn add_scene(&mut self, scene: &Scene<'_>) {
        if !scene.question.is_empty() {
            let quotes: Vec<String> = scene.question.iter().map(|text| self.quote(text)).collect();
            let place = if scene.is_dialog { "The dialog says" } else { "The screen asks" };
            self.add_quoting(&format!("{place} {}", quotes.join(" and ")));
        }
        match (&scene.cost, self.recipients(scene)) {
            (Some(cost), Some(payee)) => self.add_quoting(&format!("It pays {cost} to {payee}")),
            (Some(cost), None) => self.add_quoting(&format!("It pays {cost}")),
            (None, Some(payee)) if scene.pays => self.add_quoting(&format!("It pays {payee}")),
            (None, Some(people)) => self.add_quoting(&format!("It goes to {people}")),
            (None, None) => {}
        }
        if scene.cost.is_none() {
            self.add_sums(&scene.sums);
        }
        if scene.is_recurring {
            self.add("This may start a charge that repeats.");
        }
    }

    /// An address that the agent typed is shown: it is what the person has to check.
    fn recipients(&mut self, scene: &Scene<'_>) -> Option<String> {
        let mut names: Vec<String> = Vec::new();
        for text in &scene.recipients {
            let name = text.split_once(": ").map_or(*text, |(_caption, name)| name);
            let name = one_line(&self.masker.mask_secrets(name), LONGEST_NAME).replace(['“', '”'], "\"");
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let more = match names.len() {
            0 => return None,
            count if count > MOST_NAMES => " and others",
            _ if scene.reaches_more => " and perhaps others",
            _ => "",
        };
        names.truncate(MOST_NAMES);
        Some(names.join(", ") + more)
    }

    fn add_sums(&mut self, sums: &[String]) {
        let mut quotes: Vec<String> = Vec::new();
        for sum in sums {
            let quote = self.quote(sum);
            if !self.text.contains(sum) && !quotes.contains(&quote) {
                quotes.push(quote);
            }
        }
        if !quotes.is_empty() {
            self.add_quoting(&format!("The screen shows {}", quotes.join(", ")));
        }
    }

    fn add_quoting(&mut self, sentence: &str) {
        let has_ended = sentence.trim_end_matches('”').ends_with(['.', '?', '!', '。', '？', '…']);
        self.add(&format!("{sentence}{}", if has_ended { "" } else { "." }));
    }

    /// Adds an `about` value, unless it has been told.
    fn add_value(&mut self, text: &str) {
        let told: Vec<String> = words_of(&self.text).collect();
        if !words_of(&self.plain(text)).all(|word| told.contains(&word)) {
            let quote = self.quote(text);
            self.add_quoting(&format!("It concerns {quote}"));
        }
    }

    /// Adds those of its sentences that say something new.
    fn add_reason(&mut self, reason: &str) {
        let reason = one_line(&self.masker.mask_for_person(reason), LONGEST_REASON);
        for sentence in sentences(&reason).filter(|sentence| *sentence != ANY_COMMAND) {
            // A policy says "Tap" of every touch, and "Go ahead?" is the question itself.
            let told: Vec<String> = words_of(&self.text).chain(words_of("Tap this. Go ahead?")).collect();
            if !words_of(sentence).all(|word| told.contains(&word)) {
                self.add_quoting(sentence);
            }
        }
    }
}

/// A quote stays in one piece.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    text.split(move |character: char| {
        is_quoted = character == '“' || is_quoted && character != '”';
        matches!(std::mem::replace(&mut previous, character), '.' | '?' | '!') && character == ' ' && !is_quoted
    })
}

fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Why a verdict is what it is, as one line; empty for `allow`.
pub fn explanation(act: &Act, rule: Option<&str>, reason: &str, fallback: Option<Fallback>) -> String {
    let rule = rule.map(|rule| match reason {
        "" => format!("Rule {rule} applies."),
        _ => format!("Rule {rule}: “{}”.", one_line(reason, LONGEST_REASON)),
    });
    let fallback = fallback.map(|fallback| cannot_check(act, fallback));
    rule.into_iter().chain(fallback).collect::<Vec<_>>().join(" ")
}

fn cannot_check(act: &Act, fallback: Fallback) -> String {
    let cause = match fallback {
        Fallback::UnknownAction if act.event.is_none() && !act.text.is_empty() => {
            format!("it is {}", one_line(&act.text, LONGEST_QUOTE))
        }
        Fallback::UnknownAction => "it is an unknown action".into(),
        Fallback::NoScreen => "the screen could not be read".into(),
        Fallback::StaleScreen => "the screen may have changed".into(),
        Fallback::ScreenTooLarge => "the screen is too large".into(),
        Fallback::OutsideWindows => "the point lies outside every window".into(),
        Fallback::PartialScreen => "the capture of the screen is incomplete".into(),
        Fallback::UnknownTask => "the task's inputs are missing or not valid".into(),
        Fallback::ExpiredBundle => "the policy has expired".into(),
        other => other.name().replace('_', " "),
    };
    format!("The action cannot be checked: {cause}.")
}

/// What a model is told of a call that was not sent. It never holds a ticket.
pub fn advice(explanation: &str, cause: Cause, wait_ms: i64, answer: Option<&Answer>) -> String {
    let judged = answer.map(|Answer { score, category }| {
        format!(" A judge put the risk at {score} ({}).", category.as_deref().unwrap_or("no category"))
    });
    let next_step = match cause {
        Cause::Declined => "The user was asked for approval and said no. Do not try it again or by another route. \
                            Go on without it, or ask them what they want instead."
            .to_owned(),
        Cause::Unasked => "It needs a person's approval, which was not given: nobody could be asked. \
                           Ask the user, or go on without it. Do not look for another route."
            .to_owned(),
        Cause::KeptChanging => "The screen changed each time the user gave approval, so none of it holds. \
                                Let the screen settle before you try again."
            .to_owned(),
        Cause::TooSoon => format!("Try again in {:.1} seconds.", wait_ms as f64 / 1000.0),
        Cause::Forbidden => "It is never allowed, and no approval would change that. \
                             Do not try it again or by another route. Go on without it, or tell the user."
            .to_owned(),
        Cause::Unchecked => "What cannot be checked is never allowed. \
                             Look at the screen again and send one plain action at a time, or tell the user."
            .to_owned(),
        Cause::Stopped => "Stop now and hand the task back to the user.".to_owned(),
    };
    format!(
        "Refused by policy; nothing was sent to the device. {explanation}{} {next_step}",
        judged.unwrap_or_default()
    )
}

/// At most so many characters, none of which could drive a terminal or reorder the text around it.
pub(super) fn one_line(text: &str, longest: usize) -> String {
    let is_gap = |each: char| {
        each.is_whitespace() || each.is_control() || matches!(each, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let line = text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
