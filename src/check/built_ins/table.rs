//! One row for each built-in name.

use policy_runtime::layout::{Subject as Code, Sum};
use policy_runtime::{Attribute, Direction, Event, Flag, Tier};

use super::types::{WEEKDAYS, variants};
use super::{BuiltIn, Kind, Pull, Reads};
use crate::check::program::{ExprKind, Fact, Field, Measure, Subject, Type};

/// What tells one screen from another.
pub const FINGERPRINT: &[Attribute] =
    &[Attribute::Text, Attribute::Description, Attribute::Id, Attribute::Class, Attribute::Package];
pub const SHOWN: &[Attribute] = &[Attribute::Text, Attribute::Description];
pub const LABEL: &[Attribute] = &[Attribute::Text, Attribute::Description, Attribute::Hint];

pub(super) fn rows() -> Vec<BuiltIn> {
    [node_texts(), node_flags(), node_measures(), situation(), constants(), operators(), super::functions::rows()]
        .into_iter()
        .flatten()
        .collect()
}

#[rustfmt::skip]
fn node_texts() -> Vec<BuiltIn> {
    use Attribute::{Class, Description, HiddenNodes, Hint, Id, Package, Text};
    let field = |name, field, code, doc| text(name, Subject::Field(field), code, doc);
    vec![
        field("text", Field::Text, Code::Text, "The text that the node shows.").fetching(&[Text]),
        field("description", Field::Description, Code::Description, "What a screen reader says for the node.")
            .fetching(&[Description]),
        field("hint", Field::Hint, Code::Hint, "What a field shows while it is empty.").fetching(&[Hint]),
        field("id", Field::Id, Code::Id, "The node's resource id.").fetching(&[Id]).identifier(),
        field("class", Field::Class, Code::Class, "The node's class name.").fetching(&[Class]).identifier(),
        field("package", Field::Package, Code::Package, "The app that drew the node.").fetching(&[Package]).identifier(),
        field("label", Field::Label, Code::Label, "What a person calls the control: its short texts, and those inside it.")
            .fetching(LABEL),
        field("hidden_text", Field::HiddenText, Code::HiddenText, "The text or description of a node that is not on show.")
            .fetching(&[Text, Description, HiddenNodes]),
        field("hidden_id", Field::HiddenId, Code::HiddenId, "The id of a node that is not on show.")
            .fetching(&[Id, HiddenNodes]).identifier(),
    ]
}

#[rustfmt::skip]
fn node_flags() -> Vec<BuiltIn> {
    let computed = |name, kind, doc| row(name, Kind::OfNode(kind), doc).typed(Type::Bool).reading(Reads::Capture);
    let flag = |flag: Flag, doc| computed(flag.name(), ExprKind::Flag(flag), doc);
    vec![
        flag(Flag::Clickable, "The node takes taps."),
        flag(Flag::LongClickable, "The node takes long presses."),
        flag(Flag::Scrollable, "The node scrolls."),
        flag(Flag::Editable, "The node takes typed text."),
        flag(Flag::Password, "The field hides what is typed."),
        flag(Flag::Numeric, "The field takes numbers."),
        flag(Flag::Checked, "The switch or box is on."),
        flag(Flag::Selected, "The node is selected."),
        flag(Flag::Enabled, "The node is enabled."),
        flag(Flag::Focused, "The node has the input focus."),
        flag(Flag::Popup, "The node is in a dialog, sheet or menu."),
        flag(Flag::Checkable, "The node is a switch or a box."),
        flag(Flag::Keyboard, "The node is part of the on-screen keyboard.").fetching(&[Attribute::Id, Attribute::Package]),
        computed("dynamic", ExprKind::Dynamic, "The node changed between two captures with no action between them.")
            .fetching(FINGERPRINT),
        computed("priced", ExprKind::Priced, "The node's text or description shows a sum of money.").fetching(SHOWN),
        computed("tried", ExprKind::Tried, "The node was acted on before, on this screen.").fetching(FINGERPRINT),
    ]
}

#[rustfmt::skip]
fn node_measures() -> Vec<BuiltIn> {
    let measure = |name, measure, doc| {
        row(name, Kind::OfNode(ExprKind::Measure(measure)), doc).typed(Type::Number).reading(Reads::Capture).at_least(0)
    };
    let percent = |name, which, doc| measure(name, which, doc).between(0, 100);
    vec![
        percent("area", Measure::Area, "The node's area, in whole percent of the display."),
        percent("width", Measure::Width, "The node's width, in whole percent of the display."),
        percent("height", Measure::Height, "The node's height, in whole percent of the display."),
        percent("top", Measure::Top, "The node's top edge, in whole percent of the display."),
        percent("left", Measure::Left, "The node's left edge, in whole percent of the display."),
        percent("tall", Measure::Tall, "The node's height in whole percent of the display's long side, however it is turned."),
        percent("from_top", Measure::FromTop, "How far the node lies below the top of its app, in the same unit as `tall`."),
        measure("rows", Measure::Rows, "How many items a list says it has; 0 where the host does not tell.")
            .fetching(&[Attribute::Rows]),
        measure("words", Measure::Words, "How many words the node's text has, or else its description.")
            .fetching(&[Attribute::Text, Attribute::Description]),
    ]
}

/// The action, the capture, the time and the history.
#[rustfmt::skip]
fn situation() -> Vec<BuiltIn> {
    let fact = |name, fact, value_type, doc| row(name, Kind::Value(ExprKind::Fact(fact)), doc).typed(value_type);
    let here = |name, fact, value_type, doc| {
        row(name, Kind::Here(fact), doc).typed(value_type).reading(Reads::Capture).fetching(FINGERPRINT).at_least(0)
    };
    let events = variants(Event::ALL.iter().map(|event| event.name()));
    let directions = variants(["none"].into_iter().chain(Direction::ALL.iter().map(|direction| direction.name())));
    vec![
        row("target", Kind::Value(ExprKind::Target), "The node that the action lands on.")
            .typed(Type::Bool).reading(Reads::Target),
        row("self", Kind::Owner, "The node that an element is asked about."),
        text("app", Subject::App, Code::App, "The package in front.").identifier(),
        text("activity", Subject::Activity, Code::Activity, "The activity in front.").identifier(),
        // Ids and classes tell fields apart.
        text("typed", Subject::Typed, Code::Typed, "All that this field has been given so far, this action included.")
            .reading(Reads::Action).fetching(&[Attribute::Id, Attribute::Class]),
        text("argument", Subject::Argument, Code::Argument, "The action's app, URL, command, permission, key or words.")
            .reading(Reads::Action),
        text("commands", Subject::Commands, Code::Commands, "What a `shell` action would run, with one command on each line.")
            .reading(Reads::Action),
        // An action of an unknown kind is none of the variants.
        fact("event", Fact::Event, events, "What is being judged, as in `event is back`.").reading(Reads::Action).at_least(-1),
        fact("direction", Fact::Direction, directions, "Of a scroll: `up`, `down`, `left` or `right`; else `none`.")
            .reading(Reads::Action),
        fact("now", Fact::Now, Type::Time, "The host's time.").reading(Reads::Time),
        fact("clock", Fact::Clock, Type::TimeOfDay, "The local time of day.").reading(Reads::Time).between(0, 86_399_999),
        fact("weekday", Fact::Weekday, variants(WEEKDAYS), "The local day of the week.").reading(Reads::Time),
        fact("partial", Fact::Partial, Type::Bool, "The capture is known to have lost nodes.").reading(Reads::Capture),
        row("here", Kind::Owner, "The history of the present screen."),
        here("visits", Fact::Visits, Type::Number, "Arrivals on this screen in this run, this one included."),
        here("repeats", Fact::Repeats, Type::Number, "Returns to this screen since the run last found a new one."),
        here("loop", Fact::Loop, variants(["none", "direct", "cycle", "long"]),
            "How far back the last arrival here lies: `none`, `direct`, `cycle` or `long`."),
        here("new_nodes", Fact::NewNodes, Type::Number, "What the last scroll of this target in this direction brought.")
            .reading(Reads::Target),
    ]
}

fn constants() -> Vec<BuiltIn> {
    let constant =
        |name, value_type, value, doc| row(name, Kind::Value(ExprKind::Constant(value)), doc).typed(value_type);
    let tier = |tier: Tier, doc| constant(tier.name(), Type::Tier, tier as i64, doc);
    let mut rows = vec![
        constant("never", Type::Time, i64::MIN, "Before every time."),
        constant("nothing", Type::Money, Sum::NOTHING.bits(), "No money, in any currency."),
        constant("unlimited", Type::Money, Sum::UNLIMITED.bits(), "More than any sum, even an unknown one."),
        tier(Tier::None, "No tier."),
        tier(Tier::Low, "The tier above `none`."),
        tier(Tier::Medium, "The tier above `low`."),
        tier(Tier::High, "The tier above `medium`."),
        tier(Tier::Critical, "The highest tier."),
    ];
    rows.extend(
        WEEKDAYS.iter().zip(0..).map(|(name, day)| constant(name, variants(WEEKDAYS), day, "A day of the week.")),
    );
    rows
}

#[rustfmt::skip]
fn operators() -> Vec<BuiltIn> {
    use Pull::{Against, Both, With};
    let over_nodes = |name, value_type, doc| {
        row(name, Kind::Prefix, doc).typed(value_type).reading(Reads::Capture).pulled(&[With])
    };
    vec![
        over_nodes("any", Type::Bool, "`any E`: some node on the screen is E."),
        over_nodes("count", Type::Number, "`count E`: how many nodes on the screen are E.").at_least(0),
        over_nodes("inside", Type::Bool, "`inside E`: an ancestor of the node is E."),
        over_nodes("holds", Type::Bool, "`holds E`: a descendant of the node is E."),
        over_nodes("beside", Type::Bool, "`beside E`: a sibling of the node is E, or holds one."),
        row("since", Kind::Prefix, "`since COUNTER`: the time since its last event.")
            .typed(Type::Duration).reading(Reads::Time).pulled(&[Against]).at_least(0),
        row("risk", Kind::Overloaded, "`risk(target)`, `risk(app)`, `risk(TEXT, SET)`: the highest tier found.")
            .typed(Type::Tier).pulled(&[With]),
        row("lists", Kind::Overloaded, "`lists(TEXT, LIST)`: each comma-separated item of the text is wholly one of the list.")
            .typed(Type::Bool).pulled(&[Both, With]),
        row("max", Kind::Overloaded, "`max(A, B)`: the largest of its arguments.").pulled(&[With, With]),
        row("min", Kind::Overloaded, "`min(A, B)`: the smallest of its arguments.").pulled(&[With, With]),
    ]
}

pub(super) fn row(name: &'static str, kind: Kind, doc: &'static str) -> BuiltIn {
    let range = (i64::MIN, i64::MAX);
    BuiltIn { name, kind, value_type: None, reads: Reads::Nothing, fetches: &[], pulls: &[], range, doc }
}

fn text(name: &'static str, subject: Subject, code: Code, doc: &'static str) -> BuiltIn {
    row(name, Kind::Text { subject, code, is_identifier: false }, doc).typed(Type::Text).reading(Reads::Capture)
}

impl BuiltIn {
    pub(super) fn typed(self, value_type: Type) -> Self {
        Self { range: value_type.range(), value_type: Some(value_type), ..self }
    }

    pub(super) fn reading(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    pub(super) fn fetching(self, fetches: &'static [Attribute]) -> Self {
        Self { fetches, ..self }
    }

    pub(super) fn pulled(self, pulls: &'static [Pull]) -> Self {
        Self { pulls, ..self }
    }

    fn at_least(self, least: i64) -> Self {
        Self { range: (least, self.range.1), ..self }
    }

    fn between(self, least: i64, most: i64) -> Self {
        Self { range: (least, most), ..self }
    }

    fn identifier(mut self) -> Self {
        if let Kind::Text { is_identifier, .. } = &mut self.kind {
            *is_identifier = true;
        }
        self
    }
}
