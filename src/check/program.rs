//! The checked program: every name resolved, every type right, imports and `extend`s merged.
//!
//! Invariants: expressions form no cycle, `risk` included, and nest at most [`MAX_DEPTH`] deep
//! through names. At run time every value is an `i64`: a bool is 0 or 1, a tier or a variant is its
//! position, durations and times are milliseconds, `never` is `i64::MIN`, and money is a packed `Sum`, on which
//! only a `Call` computes.

pub use policy_runtime::layout::{Checksum, Fact, Measure};
use policy_runtime::{Effect, Event, Flag, Tier};

pub use super::built_ins::Function;
pub use super::built_ins::types::Type;
use crate::diagnostic::Span;
use crate::matching::pattern;
use crate::syntax::ast;

pub const MAX_DEPTH: usize = 512;

/// Each is a position in the [`Program`] list of the same name.
pub type ExprId = usize;
pub type SetId = usize;
pub type PatternId = usize;
pub type ElementId = usize;
pub type ScreenId = usize;
pub type TallyId = usize;
pub type MemoryId = usize;
pub type ValueId = usize;
pub type LocaleId = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// From the root's `policy` line; absent for a library.
    pub name: Option<String>,
    pub fallback: Effect,
    pub exprs: Vec<Expr>,
    pub sets: Vec<Set>,
    pub patterns: Vec<Pattern>,
    pub elements: Vec<Element>,
    pub screens: Vec<Screen>,
    pub lets: Vec<Let>,
    pub tallies: Vec<Tally>,
    pub memories: Vec<Memory>,
    pub values: Vec<Value>,
    pub rules: Vec<Rule>,
    /// The lists that [`Tiered::AllBut`] leaves out.
    pub exclusions: Vec<Vec<Tiered>>,
    /// The tags of the locale packs, sorted.
    pub locales: Vec<String>,
    /// The root file's tests.
    pub tests: Vec<Test>,
}

/// What every declaration has.
#[derive(Clone, Debug)]
pub struct Declared {
    /// What hosts and verdicts call it, unique in its list: the plain name, or `file.name` where two files
    /// use one name. Empty for a set that was written inline, as in `label has "pay"`.
    pub name: String,
    pub doc: String,
    /// The name where it is declared.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Set {
    pub declared: Declared,
    /// `Ids` and `Apps` hold unfolded globs. Inline strings compared unfolded by `is` make an `Ids` set
    /// for `id`, and an `Apps` set for anything else.
    pub kind: ast::SetKind,
    pub tier: Tier,
    pub entries: Vec<Entry>,
    /// Sets of the same kind whose surviving matches are this set's too, unless its own exceptions cancel them.
    pub includes: Vec<SetId>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    /// An exception from a `.policy` file, or a local one, cancels any of the set's words. A pack's other
    /// exceptions cancel that pack's words only. In a set of globs it takes out whatever it matches.
    pub except: bool,
    /// Absent for an entry of a `.policy` file.
    pub locale: Option<LocaleId>,
    /// From one of a pack's `local_` lists: in force only when the host names the locale.
    pub local: bool,
    /// From `labels` or `local_labels`: it matches only as the whole of a text.
    pub whole: bool,
    /// From a pack that says `accents = "required"`.
    pub exact_accents: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub declared: Declared,
    pub regex: String,
    pub regex_span: Span,
    pub check: Option<Checksum>,
}

impl Pattern {
    pub(crate) fn source(&self) -> pattern::Source<'_> {
        pattern::Source { regex: &self.regex, span: self.regex_span, check: self.check }
    }
}

#[derive(Clone, Debug)]
pub struct Element {
    pub declared: Declared,
    pub tier: Tier,
    pub export: bool,
    pub condition: ExprId,
}

/// A plain screen is one signal of weight 1 that needs 1. No signal reads the event or its target.
#[derive(Clone, Debug)]
pub struct Screen {
    pub declared: Declared,
    pub needs: i64,
    pub signals: Vec<Signal>,
    /// Sorted. `ScreenKind` is 0 for `none`, else one more than the position here.
    pub kinds: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Signal {
    pub weight: i64,
    pub condition: ExprId,
    /// A position in the screen's `kinds`.
    pub kind: Option<usize>,
    pub span: Span,
}

/// A `let` that has one value, not one for each node. Uses point straight at `value`.
#[derive(Clone, Debug)]
pub struct Let {
    pub declared: Declared,
    /// Hosts can read it, from `Guard::scan` and `Guard::values`.
    pub export: bool,
    pub value: ExprId,
}

/// A counter or a timer.
#[derive(Clone, Debug)]
pub struct Tally {
    pub declared: Declared,
    /// What a counter counts; empty for a timer. `action` is spelled out, here and everywhere.
    pub events: Vec<Event>,
    pub condition: Option<ExprId>,
    /// The money that a counter adds up in place of counting.
    pub sum: Option<ExprId>,
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    Run,
    /// The duration is a `Constant` or a `Value`.
    Within(ExprId),
    PerScreen,
    PerApp,
    PerDay,
    PerTask,
    Until(Vec<Event>),
}

/// A `remember`. Neither of its conditions reads the action.
#[derive(Clone, Debug)]
pub struct Memory {
    pub declared: Declared,
    pub pattern: PatternId,
    /// For each node.
    pub nodes: ExprId,
    pub when: Option<ExprId>,
}

/// A setting or an input.
#[derive(Clone, Debug)]
pub struct Value {
    pub declared: Declared,
    pub is_input: bool,
    pub value_type: Type,
    /// With any `set` applied.
    pub default: Literal,
    /// Whether locks let a host move it above, or below, its default. Texts need both to change at all.
    pub may_rise: bool,
    pub may_fall: bool,
    /// The ends of what a settings page should offer.
    pub offer: Option<[i64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(i64),
    /// One item for the type `text`.
    Texts(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub declared: Declared,
    pub events: Vec<Event>,
    /// All must hold.
    pub when: Vec<ExprId>,
    /// Any one excuses.
    pub unless: Vec<ExprId>,
    /// With `review`, the effect when no judge answers.
    pub effect: Effect,
    pub wait: Option<ExprId>,
    pub once: Option<Once>,
    /// How many actions one yes allows: a `Constant` or a `Value`.
    pub up_to: Option<ExprId>,
    pub about: Vec<About>,
    pub review: Option<Review>,
    pub message: Option<Message>,
    pub translations: Vec<(LocaleId, Message)>,
    pub tags: Vec<String>,
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Once {
    PerApp,
    PerScreen,
    PerDay,
    PerTask,
}

/// One of the values that a yes is about.
#[derive(Clone, Debug)]
pub struct About {
    /// As it is written.
    pub name: String,
    /// Never a `Literal`.
    pub value: MessagePart,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Review {
    pub steps: u16,
    pub above: f64,
}

pub type Message = Vec<MessagePart>;

#[derive(Clone, Debug, PartialEq)]
pub enum MessagePart {
    Literal(String),
    Value(ExprId),
    /// Never `Typed`, `Argument`, `Commands` or a `Field`.
    Text(Subject),
    /// A field of the first node that fits, as in `{target.label}`. An editable node's text is left out.
    NodeText(ExprId, Field),
    EvidenceSet,
    EvidenceWord,
}

impl MessagePart {
    /// The expression that it shows, or that picks its nodes.
    pub fn expr(&self) -> Option<ExprId> {
        if let Self::Value(expr) | Self::NodeText(expr, _) = self { Some(*expr) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Test {
    pub syntax: ast::Test,
    /// The checked condition of each `expect` step, by the span of its expression.
    pub conditions: Vec<(Span, ExprId)>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// It holds texts only for the `Value` that a `Call` takes. Other texts appear only as the subject of a match.
    pub value_type: Type,
    pub span: Span,
}

/// Some expressions have a value for each node: those marked so below, and whatever is computed from them
/// until `Any`, `Count`, `Largest` or `Risk` sums it up. Only nodes that are on the screen take part.
///
/// `target is E` is `Any(And(Target, E))`; `E.text has S` is `Any(And(E, Match(Field(Text), S)))`;
/// `E.area` is `Largest(E, Measure(Area))`; `self is E` is `Element(E)`.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Constant(i64),
    Value(ValueId),
    Fact(Fact),
    Tally(TallyId),
    /// `i64::MAX` before the first event.
    Since(TallyId),
    Screen(ScreenId),
    ScreenKind(ScreenId),
    ScreenScore(ScreenId),
    Not(ExprId),
    And(Vec<ExprId>),
    Or(Vec<ExprId>),
    Compare(Comparison, ExprId, ExprId),
    Arithmetic(Arithmetic, ExprId, ExprId),
    If(ExprId, ExprId, ExprId),
    /// A function of the table of built-ins.
    Call(Function, Vec<ExprId>),
    /// `has`, or `is` when `whole`. For each node when the subject is a `Field`.
    Match {
        subject: Subject,
        whole: bool,
        against: Against,
    },

    /// For each node: the action lands on it.
    Target,
    /// For each node.
    Element(ElementId),
    /// For each node.
    Flag(Flag),
    /// For each node: `dynamic`.
    Dynamic,
    /// For each node: `tried`.
    Tried,
    /// For each node: `priced`.
    Priced,
    /// For each node.
    Measure(Measure),
    /// For each node.
    Related(Relation, ExprId),

    Any(ExprId),
    Count(ExprId),
    /// The largest value of the second among the nodes that fit the first; 0 if none does.
    Largest(ExprId, ExprId),
    /// `only` is the set or element named as the second argument.
    Risk {
        of: RiskOf,
        only: Option<Tiered>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Max,
    Min,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Of each node.
    Field(Field),
    App,
    Activity,
    Typed,
    Argument,
    Commands,
    /// A `text` or `texts` setting or input; one item that fits is enough.
    Value(ValueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Text,
    Description,
    Hint,
    Id,
    Class,
    Package,
    Label,
    /// The text or description of a node that is not on the screen. Nothing else holds for such a node.
    HiddenText,
    /// The id of a node that is not on the screen.
    HiddenId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Against {
    /// Globs always cover the whole subject, so for `Ids` and `Apps` `has` and `is` agree.
    Set(SetId),
    Pattern(PatternId),
    /// `lists`: each comma-separated item is wholly one of a list's. Always `whole`.
    Listed(ValueId),
    /// Never `whole`.
    Memory(MemoryId),
    /// A setting or an input. Items of `text` and `texts` are plain phrases; those of `apps` and `sites` are globs.
    /// Not `folded` means equal byte for byte, and goes with `whole` only.
    Value {
        value: ValueId,
        folded: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Inside,
    Holds,
    Beside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RiskOf {
    /// `risk(self)`, for each node: tiered keywords in its label and id, tiered `ids`, tiered elements.
    This,
    /// `risk(E)`: the highest `This` among the nodes that fit.
    Nodes(ExprId),
    /// `risk(E.text)`: tiered keywords in that field of the nodes that fit.
    NodeText(ExprId, Field),
    /// `risk(typed)`, or inside an element `risk(text)`: tiered keywords in it.
    Text(Subject),
    /// `risk(app)`: the tier of the most specific glob among the tiered `apps`.
    App,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiered {
    Set(SetId),
    Element(ElementId),
    /// Every tiered set and element but those of a list in `exclusions`. Never for `risk(app)`.
    AllBut(usize),
}
