//! The names that need no declaration, and the types. The checker, the analyses, the emitter, the language server
//! and `docs/built-ins.md` all take what they know of one from its row here.

mod functions;
mod table;
pub mod types;

use std::sync::LazyLock;

use policy_runtime::{Attribute, layout};

pub use self::functions::{Function, Operand, Signature};
pub(crate) use self::table::{FINGERPRINT, LABEL};
use super::program::{ExprKind, Fact, Measure, Subject, Type};

pub static BUILT_INS: LazyLock<Vec<BuiltIn>> = LazyLock::new(table::rows);

pub struct BuiltIn {
    pub name: &'static str,
    pub kind: Kind,
    /// Absent where it depends on the operands, or the name is no value.
    pub value_type: Option<Type>,
    /// What it reads itself, apart from its operands.
    pub reads: Reads,
    /// What a host has to fetch of each node for it.
    pub fetches: &'static [Attribute],
    /// One for each operand.
    pub pulls: &'static [Pull],
    /// The least and the most that it can be.
    pub range: (i64, i64),
    /// One line of Markdown.
    pub doc: &'static str,
}

/// Where a name may stand, and what it becomes.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A value by itself, such as `now`, `high` or `target`.
    Value(ExprKind),
    /// A flag or a measure that each node has, which may also follow an element's dot.
    OfNode(ExprKind),
    /// A text to search. `is` compares an identifier unfolded, with globs.
    Text {
        subject: Subject,
        code: layout::Subject,
        is_identifier: bool,
    },
    /// It follows `here.`.
    Here(Fact),
    /// `self` and `here`, which only have parts.
    Owner,
    /// A word before its operand, such as `any`.
    Prefix,
    Function(Signature),
    /// `max`, `min` and `risk`, which take arguments of many types.
    Overloaded,
}

/// What makes a value change, and so when it has to be worked out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    Nothing,
    /// The last capture, and the history up to it.
    Capture,
    Time,
    Action,
    /// The node that the action lands on.
    Target,
}

/// What more of an operand does to the result, while the other operands stay as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pull {
    /// The result never falls.
    With,
    /// The result never rises.
    Against,
    /// It may do either.
    Both,
}

impl BuiltIn {
    /// Whether every node has one.
    pub fn is_attribute(&self) -> bool {
        matches!(self.kind, Kind::OfNode(_) | Kind::Text { subject: Subject::Field(_), .. })
    }

    /// Whether it means something with no operand, and with nothing before it.
    pub fn stands_alone(&self) -> bool {
        matches!(self.kind, Kind::Value(_) | Kind::OfNode(_) | Kind::Text { .. } | Kind::Owner)
    }

    /// False for what an operator such as `+` becomes.
    pub fn is_a_word(&self) -> bool {
        crate::syntax::token::is_name(self.name)
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function(_) | Kind::Overloaded)
    }
}

impl Function {
    pub fn row(self) -> &'static BuiltIn {
        let is_own = |row: &&BuiltIn| matches!(&row.kind, Kind::Function(signature) if signature.function == self);
        BUILT_INS.iter().find(is_own).expect("every function has a row")
    }

    pub fn signature(self) -> &'static Signature {
        let Kind::Function(signature) = &self.row().kind else { unreachable!("its row is that of a function") };
        signature
    }
}

pub fn named(name: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|row| row.name == name && !matches!(row.kind, Kind::Here(_)))
}

pub fn attribute(name: &str) -> Option<&'static BuiltIn> {
    named(name).filter(|row| row.is_attribute())
}

pub fn names(wanted: impl Fn(&BuiltIn) -> bool) -> Vec<&'static str> {
    BUILT_INS.iter().filter(|row| row.is_a_word() && wanted(row)).map(|row| row.name).collect()
}

/// The row of the built-in that an expression is a use of.
pub fn of(kind: &ExprKind) -> Option<&'static BuiltIn> {
    use super::program::{Arithmetic, Relation};
    match kind {
        ExprKind::Call(function, _) => Some(function.row()),
        ExprKind::Any(_) => named("any"),
        ExprKind::Count(_) => named("count"),
        ExprKind::Since(_) => named("since"),
        ExprKind::Related(Relation::Inside, _) => named("inside"),
        ExprKind::Related(Relation::Holds, _) => named("holds"),
        ExprKind::Related(Relation::Beside, _) => named("beside"),
        ExprKind::Arithmetic(Arithmetic::Max, ..) => named("max"),
        ExprKind::Arithmetic(Arithmetic::Min, ..) => named("min"),
        ExprKind::Risk { .. } => named("risk"),
        ExprKind::Fact(_)
        | ExprKind::Measure(_)
        | ExprKind::Flag(_)
        | ExprKind::Dynamic
        | ExprKind::Tried
        | ExprKind::Priced
        | ExprKind::Target => BUILT_INS.iter().find(|row| match &row.kind {
            Kind::Value(own) | Kind::OfNode(own) => own == kind,
            Kind::Here(fact) => ExprKind::Fact(*fact) == *kind,
            _ => false,
        }),
        _ => None,
    }
}

pub fn of_fact(fact: Fact) -> &'static BuiltIn {
    of(&ExprKind::Fact(fact)).expect("a program's facts come from rows")
}

pub fn of_measure(measure: Measure) -> &'static BuiltIn {
    of(&ExprKind::Measure(measure)).expect("a program's measures come from rows")
}

pub fn fact_type(fact: Fact) -> Type {
    of_fact(fact).value_type.clone().expect("a fact has a type")
}

/// Absent for a setting or an input.
pub fn of_text(wanted: Subject) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|row| matches!(row.kind, Kind::Text { subject, .. } if subject == wanted))
}

/// The text that an operation's subject code stands for.
pub fn of_text_code(wanted: u8) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|row| matches!(row.kind, Kind::Text { code, .. } if code as u8 == wanted))
}

/// The function that an operation carries out.
pub fn of_operation(code: layout::Code, x: u8) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|row| matches!(&row.kind, Kind::Function(it) if (it.code, it.detail) == (code, x)))
}

/// A word that is a literal, such as `high` or `never`.
pub fn constant(name: &str) -> Option<(Type, i64)> {
    let row = named(name)?;
    let Kind::Value(ExprKind::Constant(value)) = row.kind else { return None };
    Some((row.value_type.clone()?, value))
}
