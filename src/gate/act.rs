//! One thing that a call to the device may do, as plain data.

use policy_runtime::{Action, Direction, Event, Place};

/// `(x, y)` in pixels.
pub type Point = (i32, i32);

/// An [`Action`] as a host describes it, with what only the gate needs to know.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Act {
    /// Absent for something that the host cannot describe.
    pub event: Option<Event>,
    pub place: Place,
    /// Where a swipe ends.
    pub to: Option<Point>,
    pub direction: Option<Direction>,
    /// The display's id, if the call names one.
    pub display: Option<u32>,
    /// What is typed, or the argument. For an unknown action, what to call it.
    pub text: String,
}

impl Act {
    pub fn new(event: Event) -> Self {
        Self { event: Some(event), ..Self::default() }
    }

    pub fn at(event: Event, (x, y): Point) -> Self {
        Self { place: Place::Point(x, y), ..Self::new(event) }
    }

    pub fn with_text(event: Event, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::new(event) }
    }

    pub fn unknown(what: &str) -> Self {
        Self { text: what.into(), ..Self::default() }
    }

    pub fn is(&self, event: Event) -> bool {
        self.event == Some(event)
    }

    pub fn point(&self) -> Option<Point> {
        if let Place::Point(x, y) = self.place { Some((x, y)) } else { None }
    }

    /// The event's name.
    pub fn kind(&self) -> &'static str {
        self.event.map_or("unknown", Event::name)
    }

    /// What a guard is asked, with a judge's scores by rule.
    pub fn action(&self, scores: &[(String, f64)]) -> Action {
        let action = match (self.event, self.direction) {
            (None, _) => return Action::unknown(),
            (Some(Event::Scroll), Some(direction)) => Action::scroll(direction),
            (Some(event), _) => Action::new(event),
        };
        let action = self.display.into_iter().fold(action.at(self.place).with_text(&self.text), Action::on_display);
        scores.iter().fold(action, |action, (rule, score)| action.with_score(rule, *score))
    }
}

impl From<&Action> for Act {
    fn from(action: &Action) -> Self {
        let (event, place, direction, display) = (action.event(), action.place(), action.direction(), action.display());
        Self { event, place, to: None, direction, display, text: action.text().to_owned() }
    }
}

/// Leaves the text out, since it may be a secret.
impl std::fmt::Debug for Act {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Act").field("event", &self.event).field("place", &self.place).finish_non_exhaustive()
    }
}
