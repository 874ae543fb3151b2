//! The names that need no declaration.

use policy_runtime::{Direction, Event, Flag, Tier};

use crate::check::program::{ExprKind, Fact, Field, Measure, Subject, Type};

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const FIELDS: [(&str, Field); 9] = [
    ("text", Field::Text),
    ("description", Field::Description),
    ("hint", Field::Hint),
    ("id", Field::Id),
    ("class", Field::Class),
    ("package", Field::Package),
    ("label", Field::Label),
    ("hidden_text", Field::HiddenText),
    ("hidden_id", Field::HiddenId),
];

const MEASURES: [(&str, Measure); 7] = [
    ("area", Measure::Area),
    ("width", Measure::Width),
    ("height", Measure::Height),
    ("top", Measure::Top),
    ("left", Measure::Left),
    ("rows", Measure::Rows),
    ("words", Measure::Words),
];

const SUBJECTS: [(&str, Subject); 4] = [
    ("app", Subject::App),
    ("activity", Subject::Activity),
    ("typed", Subject::Typed),
    ("argument", Subject::Argument),
];

const FACTS: [(&str, Fact); 5] = [
    ("now", Fact::Now),
    ("clock", Fact::Clock),
    ("weekday", Fact::Weekday),
    ("event", Fact::Event),
    ("direction", Fact::Direction),
];

/// What may follow `here.`.
pub const HERE: [(&str, Fact); 4] =
    [("visits", Fact::Visits), ("repeats", Fact::Repeats), ("loop", Fact::Loop), ("new_nodes", Fact::NewNodes)];

/// Something that every node has.
pub enum Attribute {
    Text(Field),
    Flag(ExprKind),
    Measure(Measure),
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(word, _)| *word == name).map(|(_, found)| *found)
}

fn variants<'a>(names: impl IntoIterator<Item = &'a str>) -> Type {
    Type::Variants(names.into_iter().map(str::to_owned).collect())
}

pub fn weekdays() -> Type {
    variants(WEEKDAYS)
}

pub fn attribute(name: &str) -> Option<Attribute> {
    let flag = match name {
        "dynamic" => Some(ExprKind::Dynamic),
        "tried" => Some(ExprKind::Tried),
        _ => Flag::from_name(name).map(ExprKind::Flag),
    };
    let text = || find(&FIELDS, name).map(Attribute::Text);
    flag.map(Attribute::Flag).or_else(text).or_else(|| find(&MEASURES, name).map(Attribute::Measure))
}

pub fn subject(name: &str) -> Option<Subject> {
    find(&SUBJECTS, name)
}

pub fn fact(name: &str) -> Option<Fact> {
    find(&FACTS, name)
}

pub fn fact_type(fact: Fact) -> Type {
    match fact {
        Fact::Now => Type::Time,
        Fact::Clock => Type::TimeOfDay,
        Fact::Weekday => weekdays(),
        Fact::Event => variants(Event::ALL.iter().map(|event| event.name())),
        Fact::Direction => variants(["none"].into_iter().chain(Direction::ALL.iter().map(|it| it.name()))),
        Fact::Loop => variants(["none", "direct", "cycle", "long"]),
        Fact::Visits | Fact::Repeats | Fact::NewNodes => Type::Number,
    }
}

pub fn constant(name: &str) -> Option<(Type, i64)> {
    let weekday = || WEEKDAYS.iter().position(|day| *day == name).map(|day| (weekdays(), day as i64));
    match name {
        "never" => Some((Type::Time, i64::MIN)),
        _ => Tier::from_name(name).map(|tier| (Type::Tier, tier as i64)).or_else(weekday),
    }
}

pub fn attribute_names() -> Vec<&'static str> {
    let flags = Flag::ALL.iter().map(|flag| flag.name()).chain(["dynamic", "tried"]);
    FIELDS.iter().map(|it| it.0).chain(flags).chain(MEASURES.iter().map(|it| it.0)).collect()
}

/// Every word that means something by itself in an expression.
pub fn names() -> Vec<&'static str> {
    let mut names = attribute_names();
    names.extend(SUBJECTS.iter().map(|it| it.0).chain(FACTS.iter().map(|it| it.0)));
    names.extend(Tier::ALL.iter().map(|tier| tier.name()).chain(WEEKDAYS));
    names.extend(["target", "self", "here", "never", "true", "false"]);
    names
}
