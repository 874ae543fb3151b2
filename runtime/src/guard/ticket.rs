//! Tickets, which tie a person's yes to one action on what was shown. A guard keeps none: it works each out again.

use alloc::format;
use alloc::string::String;

use super::Guard;
use super::digest::Digest;
use super::judge::Judge;
use super::readings::Readings;
use super::views::Buffers;
use crate::history::Moment;
use crate::screen::Tree;
use crate::{Action, Effect, Flag, Place, Verdict};

const LIFETIME_MS: i64 = 10 * 60_000;

/// The hash of what some apps show, kept until the next capture.
#[derive(Clone, Copy)]
pub struct ShownText {
    owners: u32,
    hash: u128,
}

/// When a question was put, by the host's clock and by the run's, and a keyed hash of that and of the question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket {
    now: i64,
    elapsed: i64,
    seal: u128,
}

impl Ticket {
    pub fn spelled(self) -> String {
        format!("{:032x}-{:x}-{:x}", self.seal, self.now, self.elapsed)
    }

    fn read(text: &str) -> Option<Self> {
        let mut parts = text.splitn(3, '-').map(|part| u128::from_str_radix(part, 16).ok());
        let ticket = Self { seal: parts.next()??, now: parts.next()?? as i64, elapsed: parts.next()?? as i64 };
        (ticket.spelled() == text).then_some(ticket)
    }
}

/// All that a yes is about.
pub struct Question {
    digest: Digest,
    moment: Moment,
}

impl Question {
    fn ticket_at(&self, now: i64, elapsed: i64) -> Ticket {
        let mut digest = self.digest.clone();
        [now, elapsed].into_iter().for_each(|time| digest.number(time as u64));
        Ticket { now, elapsed, seal: digest.finish() }
    }

    pub fn ticket(&self) -> Ticket {
        self.ticket_at(self.moment.now, self.moment.elapsed)
    }

    pub fn is_answered_by(&self, ticket: &str) -> bool {
        // The run's clock never goes back, so setting the host's back does not revive a ticket.
        let is_fresh = |ticket: &Ticket| {
            (0..LIFETIME_MS).contains(&self.moment.now.saturating_sub(ticket.now))
                && self.moment.elapsed.saturating_sub(ticket.elapsed) < LIFETIME_MS
        };
        Ticket::read(ticket).filter(is_fresh).is_some_and(|ticket| ticket == self.ticket_at(ticket.now, ticket.elapsed))
    }
}

impl Judge<'_> {
    /// The question that a `confirm` verdict puts.
    pub fn question(&mut self, action: &Action, readings: &Readings, verdict: &Verdict) -> Question {
        let mut digest = self.run_digest();
        let owners = self.add_action(&mut digest, action, readings);
        let confirming = verdict.grounds().fired.iter().filter_map(|rule| verdict.record(*rule));
        for rule in confirming.filter(|rule| rule.effect() == Effect::Confirm) {
            digest.text(self.context.tables.str(rule.name));
        }
        digest.text(verdict.fallback.map_or("", |cause| cause.name()));
        self.with_shown_text(digest, owners)
    }

    /// The key, the policy and how far the run has come.
    fn run_digest(&self) -> Digest {
        let mut digest = Digest::default();
        let run = &self.state.history.run;
        digest.bytes(&run.salt);
        digest.text(self.bundle.name());
        [run.performed, run.tasks, self.bundle.serial()].into_iter().for_each(|number| digest.number(number));
        digest
    }

    /// Returns a bit for each app that it may land in.
    fn add_action(&self, digest: &mut Digest, action: &Action, readings: &Readings) -> u32 {
        digest.text(action.event.map_or("", |event| event.name()));
        digest.text(action.direction.map_or("", |direction| direction.name()));
        digest.text(&action.text);
        digest.number(action.display.unwrap_or(self.context.tree.main_display).into());
        let (x, y) = if let Place::Point(x, y) = action.place { (x, y) } else { (i32::MIN, i32::MIN) };
        digest.number(pair(x, y));
        let targets = || readings.all().filter_map(|reading| self.context.tree.node(reading.target?));
        digest.number(targets().count() as u64);
        for target in targets() {
            let bounds = target.bounds();
            digest.number(self.state.keys().field_key(target.index()).unwrap_or(0));
            digest.number(pair(bounds.left, bounds.top));
            digest.number(pair(bounds.right, bounds.bottom));
            add_without_clocks(digest, target.label());
        }
        targets().fold(0, |owners, target| owners | owner_bit(target.record.owner))
    }

    fn with_shown_text(&mut self, mut digest: Digest, owners: u32) -> Question {
        let tree = self.context.tree;
        let in_front = (0..tree.owners.len() as u8).filter(|owner| tree.is_in_front(*owner));
        let owners = in_front.fold(owners, |owners, owner| owners | owner_bit(owner));
        let known = self.scratch.shown_text.filter(|shown| shown.owners == owners);
        let shown = known.unwrap_or_else(|| ShownText { owners, hash: hash_shown(tree, owners) });
        self.scratch.shown_text = Some(shown);
        digest.bytes(&shown.hash.to_le_bytes());
        Question { digest, moment: self.context.moment }
    }
}

fn pair(a: i32, b: i32) -> u64 {
    u64::from(a as u32) << 32 | u64::from(b as u32)
}

fn owner_bit(owner: u8) -> u32 {
    1u32.checked_shl(owner.into()).unwrap_or(0)
}

fn hash_shown(tree: &Tree, owners: u32) -> u128 {
    let mut digest = Digest::default();
    [tree.app, tree.activity].into_iter().for_each(|name| digest.bytes(tree.bytes(name)));
    // If no window is the front app's, nothing says which matter.
    for (_, node) in tree.shown().filter(|(_, node)| owners == 0 || owners & owner_bit(node.owner) != 0) {
        let state = [Flag::Checkable, Flag::Checked, Flag::Selected].map(|flag| u8::from(node.has(flag)));
        if state != [0; 3] || node.is_labelled() || !node.text.is_empty() {
            digest.bytes(&state);
            // What was typed is never a clock.
            let add_text = if node.has(Flag::Editable) { Digest::text } else { add_without_clocks };
            add_text(&mut digest, tree.str(node.text));
            [node.description, node.hint].into_iter().for_each(|text| add_without_clocks(&mut digest, tree.str(text)));
        }
    }
    digest.finish()
}

/// Adds a text without its clock times and countdowns, which change while a person reads the question.
fn add_without_clocks(digest: &mut Digest, text: &str) {
    let is_numeral = |character: char| character.is_numeric() || matches!(character, ':' | '.' | ',');
    let (mut kept_from, mut at) = (0, 0);
    while let Some(start) = text.get(at..).and_then(|rest| rest.find(char::is_numeric)).map(|start| at + start) {
        let rest = text.get(start..).unwrap_or_default();
        let number = rest.split(|it| !is_numeral(it)).next().unwrap_or_default().trim_end_matches([':', '.', ',']);
        at = start + number.len();
        if is_clock(text.get(..start).unwrap_or_default(), number, text.get(at..).unwrap_or_default()) {
            digest.text(text.get(kept_from..start).unwrap_or_default());
            kept_from = at;
        }
    }
    digest.text(text.get(kept_from..).unwrap_or_default());
    digest.number(u64::MAX);
}

/// `9:41` or `0:04:59`, or a count of seconds such as `29s`.
fn is_clock(before: &str, number: &str, after: &str) -> bool {
    const SECONDS: [&str; 6] = ["s", "sec", "secs", "seconds", "秒", "초"];
    let after = after.trim_start();
    let unit = after.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_unit = |name: &&str| if name.is_ascii() { unit == *name } else { after.starts_with(name) };
    let has_digits = |part: &str, least: usize, most: usize| {
        part.chars().all(char::is_numeric) && (least..=most).contains(&part.chars().count())
    };
    // A number that follows a letter or a sign is a code or a sum, and Swedish writes prices as `12:50 kr`.
    let stands_alone =
        !before.ends_with(|it: char| it.is_ascii_alphabetic() || matches!(it, '$' | '¢'..='¥' | '₠'..='₿'));
    let is_time = |(first, rest): (&str, &str)| {
        has_digits(first, 1, 2) && rest.split(':').all(|part| has_digits(part, 2, 2)) && !matches!(unit, "kr" | "SEK")
    };
    stands_alone && number.split_once(':').map_or(has_digits(number, 1, 3) && SECONDS.iter().any(is_unit), is_time)
}

impl Guard {
    /// Gives the secret that tickets are keyed by. Until then it is zero, and anybody who can run the policy on the same
    /// screen can make a ticket. [`Guard::save`] keeps it, so that a yes can be taken up by another process.
    pub fn set_salt(&mut self, salt: [u8; 32]) {
        self.state.history.run.salt = salt;
    }

    /// A ticket for a call that is several actions. `subject` is whatever else the yes is about.
    #[doc(hidden)]
    pub fn ticket_for(&self, actions: &[Action], subject: &[u8], now: i64) -> String {
        self.question_on_call(actions, subject, now).ticket().spelled()
    }

    /// Whether a ticket from [`Guard::ticket_for`] still holds.
    #[doc(hidden)]
    pub fn honours(&self, ticket: &str, actions: &[Action], subject: &[u8], now: i64) -> bool {
        self.question_on_call(actions, subject, now).is_answered_by(ticket)
    }

    fn question_on_call(&self, actions: &[Action], subject: &[u8], now: i64) -> Question {
        let (tables, Buffers { scratch, readings, .. }) = (self.bundle.tables(), &mut *self.buffers.lock());
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let (mut digest, mut owners) = (judge.run_digest(), 0);
        digest.number(u64::MAX);
        digest.bytes(subject);
        for action in actions {
            self.state.read(tables, action, readings);
            owners |= judge.add_action(&mut digest, action, readings);
        }
        judge.with_shown_text(digest, owners)
    }
}
