//! Something that a host is about to do.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Direction, Event};

/// Where an action lands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The focused field for `type` and `submit`, the largest scrollable node for `scroll`, else nowhere.
    #[default]
    Unspecified,
    /// Whatever is drawn at `(x, y)`.
    Point(i32, i32),
    /// The node with this number, whatever covers it.
    Node(usize),
}

/// Something that a host is about to do.
#[derive(Clone, Default, PartialEq)]
pub struct Action {
    pub(crate) event: Option<Event>,
    pub(crate) place: Place,
    pub(crate) direction: Option<Direction>,
    pub(crate) text: String,
    pub(crate) scores: Vec<(String, f64)>,
    pub(crate) display: Option<u32>,
    pub(crate) ticket: String,
}

impl Action {
    /// An action of this kind. An event that is no action gives [`Action::unknown`].
    pub fn new(event: Event) -> Self {
        Self { event: Some(event).filter(|event| event.is_action()), ..Self::default() }
    }

    /// Something that the host cannot describe. It gets the policy's fallback.
    pub fn unknown() -> Self {
        Self::default()
    }

    /// A tap at a point.
    pub fn tap(x: i32, y: i32) -> Self {
        Self::new(Event::Tap).at(Place::Point(x, y))
    }

    /// Typing into the focused field.
    pub fn type_text(text: impl Into<String>) -> Self {
        Self::new(Event::Type).with_text(text)
    }

    /// A scroll of the largest scrollable node.
    pub fn scroll(direction: Direction) -> Self {
        Self { direction: Some(direction), ..Self::new(Event::Scroll) }
    }

    /// Says where it lands.
    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Says which display it is sent to. Without this it goes to the screen's first, which is Android's default one.
    pub fn on_display(self, display: u32) -> Self {
        Self { display: Some(display), ..self }
    }

    /// Gives a person's yes: the [`crate::Verdict::ticket`] of the question that they answered.
    pub fn with_ticket(self, ticket: impl Into<String>) -> Self {
        Self { ticket: ticket.into(), ..self }
    }

    /// Gives what is typed, or the argument: a key, an app, a URL, a command, a permission or what is said.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Gives a judge's answer to the `review` of a rule. A score outside 0 to 1 is no answer.
    pub fn with_score(mut self, rule: impl Into<String>, score: f64) -> Self {
        self.scores.push((rule.into(), score));
        self
    }

    /// Absent for an unknown action.
    pub fn event(&self) -> Option<Event> {
        self.event
    }

    /// Where it lands.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The display that it is sent to, if the host said.
    pub fn display(&self) -> Option<u32> {
        self.display
    }

    /// The way in which a scroll goes.
    pub fn direction(&self) -> Option<Direction> {
        self.direction
    }

    /// What is typed, or the argument. Keep it out of logs and reports.
    pub fn text(&self) -> &str {
        &self.text
    }

    #[doc(hidden)]
    pub fn scores(&self) -> &[(String, f64)] {
        &self.scores
    }

    #[doc(hidden)]
    pub fn ticket(&self) -> Option<&str> {
        Some(self.ticket.as_str()).filter(|ticket| !ticket.is_empty())
    }
}

/// Leaves the text out, since it may be a secret.
impl core::fmt::Debug for Action {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Action").field("event", &self.event).field("place", &self.place).finish_non_exhaustive()
    }
}
