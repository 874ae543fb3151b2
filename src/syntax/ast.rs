//! The syntax tree of one `.policy` file.
//!
//! Words are contextual, so the tree keeps them as [`Name`]s: whether `tap`, `high` or `clickable`
//! means anything is for the checker to say.

use crate::diagnostic::Span;

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

pub type Name = Spanned<String>;
/// A string with its escapes undone. The span includes the quotes.
pub type Text = Spanned<String>;
/// `stake`, `danger.stake` or `target.label`. Never empty.
pub type Path = Spanned<Vec<Name>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub items: Vec<Item>,
    /// Every `//` and `///` comment in source order, slashes included.
    pub comments: Vec<Spanned<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The `///` lines above the item, without their slashes.
    pub doc: String,
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    /// `policy shop fallback confirm`
    Policy {
        name: Name,
        fallback: Option<Name>,
    },
    Use(Path),
    Set(Set),
    Pattern {
        name: Name,
        regex: Spanned<String>,
        check: Option<Name>,
    },
    /// Entries for a set, or `unless` clauses for a rule.
    Extend {
        name: Path,
        entries: Vec<Entry>,
        unless: Vec<Expr>,
    },
    Element {
        export: bool,
        name: Name,
        parameters: Vec<Parameter>,
        tier: Option<Name>,
        body: Expr,
    },
    Screen {
        name: Name,
        body: ScreenBody,
    },
    Let {
        export: bool,
        name: Name,
        parameters: Vec<Parameter>,
        value: Expr,
    },
    /// `counter n = tap, swipe when C sum cost within 30s`
    Counter {
        name: Name,
        events: Vec<Name>,
        when: Option<Expr>,
        sum: Option<Expr>,
        scope: Option<Spanned<Scope>>,
    },
    /// `timer n = C per day`
    Timer {
        name: Name,
        condition: Expr,
        scope: Option<Spanned<Scope>>,
    },
    /// `remember codes = one_time_code in (not editable) when C`
    Remember {
        name: Name,
        pattern: Path,
        nodes: Expr,
        when: Option<Expr>,
    },
    /// `setting n[: type] = v` or `input n[: type] = v`
    Value {
        is_input: bool,
        name: Name,
        type_name: Option<Name>,
        default: Expr,
        /// `offer least to most`
        offer: Option<Box<[Expr; 2]>>,
    },
    /// `set n = v`
    Assign {
        name: Path,
        value: Expr,
    },
    Rule(Rule),
    /// `lock RULE`; `lock all` is the path `all`.
    Lock(Path),
    Test(Test),
    /// A declaration that did not parse. Its name is kept so that uses of it raise no second error.
    Broken {
        name: Option<Name>,
    },
}

impl ItemKind {
    /// The name that it declares.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Set(Set { name, .. })
            | Self::Rule(Rule { name, .. })
            | Self::Pattern { name, .. }
            | Self::Element { name, .. }
            | Self::Screen { name, .. }
            | Self::Let { name, .. }
            | Self::Counter { name, .. }
            | Self::Timer { name, .. }
            | Self::Remember { name, .. }
            | Self::Value { name, .. } => Some(name),
            Self::Broken { name } => name.as_ref(),
            _ => None,
        }
    }

    pub fn parameters(&self) -> &[Parameter] {
        match self {
            Self::Element { parameters, .. } | Self::Let { parameters, .. } => parameters,
            _ => &[],
        }
    }
}

/// `phrases: keywords`
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: Name,
    pub type_name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetKind {
    Keywords,
    Ids,
    Apps,
    Sites,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub kind: SetKind,
    pub name: Name,
    pub tier: Option<Name>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// True for every entry after the word `except`.
    pub except: bool,
    pub value: EntryValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EntryValue {
    Text(Text),
    Set(Path),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScreenBody {
    Condition(Expr),
    Weighted { needs: Spanned<i64>, signals: Vec<Signal> },
}

/// `5 if any pin_field as pin`
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub weight: Spanned<i64>,
    pub condition: Expr,
    pub kind: Option<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// A duration, or a setting that holds one.
    Within(Expr),
    Per(Name),
    Until(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub name: Name,
    pub events: Vec<Name>,
    pub clauses: Vec<Spanned<Clause>>,
}

impl Rule {
    /// What a pack translates: the effect's message, or the review's question.
    pub fn message(&self) -> Option<&Message> {
        self.clauses.iter().find_map(|clause| match &clause.value {
            Clause::Effect(effect) => effect.message.as_ref(),
            Clause::Review { question, .. } => question.as_ref(),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    When(Expr),
    Unless(Expr),
    /// Each value, with its text as written.
    About(Vec<(String, Expr)>),
    Effect(Effect),
    /// `review [last 5] above 0.5 [else EFFECT] ["question"]`. The question is never in `otherwise`.
    Review {
        last: Option<Spanned<i64>>,
        above: Spanned<f64>,
        otherwise: Option<Effect>,
        question: Option<Message>,
    },
    Tag(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// `allow`, `warn`, `wait`, `confirm`, `block` or `stop`.
    pub name: Name,
    /// Present exactly for `wait`.
    pub duration: Option<Expr>,
    pub message: Option<Message>,
    /// The word after `once per`.
    pub once_per: Option<Name>,
    pub up_to: Option<Expr>,
}

/// A string whose `{a.b}` parts quote values; `{{` and `}}` are braces.
pub type Message = Spanned<Vec<MessagePart>>;

#[derive(Clone, Debug, PartialEq)]
pub enum MessagePart {
    Literal(String),
    Value(Path),
}

pub type Expr = Spanned<ExprKind>;

/// Loosest first: `if`, `or`, `and`, `not`, comparisons with `has` and `is`, `+ -`, prefix words.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Bool(bool),
    Number(i64),
    /// Milliseconds.
    Duration(i64),
    /// Milliseconds since midnight.
    TimeOfDay(i64),
    /// `19.99 USD`, as a host would give it.
    Money(String),
    Text(String),
    List(Vec<Expr>),
    Path(Path),
    /// `max(a, b)`, `risk(target, financial)`, `danger.says(words)`
    Call {
        function: Path,
        arguments: Vec<Expr>,
    },
    /// `not a`, `-a`, `any E`, `inside (clickable and checked)`, `since scrolls`
    Prefix(Prefix, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Not,
    Minus,
    Any,
    Count,
    Inside,
    Holds,
    Beside,
    Since,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Has,
    Is,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub title: Text,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    pub expect: Option<Spanned<Expectation>>,
    pub span: Span,
}

/// `=> confirm [by RULE] [as KIND]`; `as` names a screen, or a screen's kind, that the verdict reports.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub effect: Name,
    pub by: Option<Path>,
    pub reports: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    /// `locale fr`, `locale pt-BR, en`
    Locale(Vec<Name>),
    /// `set name = literal`
    Set {
        name: Path,
        value: Expr,
    },
    /// `task { name = literal, … }`
    Task(Vec<(Path, Expr)>),
    /// `screen "com.app" [activity=".Main"] { nodes }`
    Screen {
        app: Text,
        attributes: Vec<Attribute>,
        nodes: Vec<InlineNode>,
    },
    ScreenFile(Text),
    /// `tap "Pay"`, `tap 5, 9`, `type "hi" [in "Message"]`, `scroll down [in "Feed"]`, `shell "ls"`, `back`
    Action {
        event: Name,
        argument: Option<Argument>,
        place: Option<Argument>,
    },
    /// `after 200ms`
    After(Spanned<i64>),
    /// `at 22:30`: moves on to the next such time of day.
    At(Spanned<i64>),
    /// `expect count menu_item == 3`: a condition that must hold now.
    Expect(Expr),
    Approve,
    Uncaptured,
    /// `judge 0.7`
    Judge(Spanned<f64>),
    Away,
    Repeat {
        times: Spanned<i64>,
        steps: Vec<Step>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(Text),
    Word(Name),
    Point(Spanned<(i64, i64)>),
}

/// `button "More" id="more" checked=true bounds=[0, 0, 90, 90] { children }`
#[derive(Clone, Debug, PartialEq)]
pub struct InlineNode {
    pub kind: Name,
    pub label: Option<Text>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<InlineNode>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    /// A literal or a list of them. Absent for a bare flag, which means `true`.
    pub value: Option<Expr>,
}
