//! A policy's conditions, as straight-line operations. Operation `n` fills register `n` from earlier registers.

use super::{Slice, U32, codes, records};

records! {
    Op {
        code: u8,
        shape: u8,
        x: u8,
        y: u8,
        a: U32,
        b: U32,
        c: U32,
    }

    /// The operations that one question needs beyond the capture's.
    Plan {
        /// Run once.
        moment: Slice,
        /// Run for each node that the action may land on.
        target: Slice,
    }
}

/// `PLAN` holds the rules' plans by event, with unknown actions last; then the tallies' likewise; then the exports'.
pub const PLANS_PER_USE: usize = 18;
pub const TALLY_PLANS: usize = PLANS_PER_USE;
pub const EXPORT_PLAN: usize = 2 * PLANS_PER_USE;

codes! {
    Shape {
        Scalar,
        /// A bit for each node.
        Mask,
        /// A number for each node.
        Column,
    }
}

codes! {
    Code {
        /// The low half is `a` and the high half `b`.
        Constant,
        /// Setting or input `a`.
        Value,
        /// The [`Fact`] `x`.
        Fact,
        Tally,
        Since,
        /// Of scalars or of masks alike.
        Not,
        And,
        Or,
        /// The [`Binary`] `x` of `a` and `b`, of any shapes.
        Binary,
        /// `b` if `a`, else `c`.
        Select,
        /// A scalar as a mask.
        Spread,
        /// Subject `x` (for a value, `b`) has set `a`, or is it if `y`. Filled by the one pass over the text.
        Match,
        /// Subject `x` fits pattern `a`, among the nodes of `c`.
        Pattern,
        /// Subject `x` against the texts of value `a`, among the nodes of `c`; `y` is a [`Likeness`].
        InValue,
        /// The tier of the app, in set `a` or in every tiered one.
        AppTier,
        Target,
        /// Flag `x`.
        Flag,
        Dynamic,
        Tried,
        /// The [`Measure`] `x`.
        Measure,
        Inside,
        Holds,
        Beside,
        /// The same as `a`, and named in evidence as the element that set record `b` describes.
        Element,
        /// The highest tier whose operation holds; the list at `a` has one for each tier from `low`.
        Rank,
        Any,
        Count,
        /// The largest of column `b` over mask `a`.
        Largest,
        /// `a` at the target; 0 with no target.
        AtTarget,
    }
}

codes! {
    Binary { Equal, NotEqual, Less, LessOrEqual, Add, Subtract, Max, Min, }
}

codes! {
    Fact { Now, Clock, Weekday, Event, Direction, Visits, Repeats, Loop, NewNodes, }
}

codes! {
    Measure { Area, Width, Height, Top, Left, Rows, Words, }
}

codes! {
    /// Those up to `Label` belong to nodes.
    Subject { Text, Description, Hint, Id, Class, Package, Label, App, Activity, Typed, Argument, Value, HiddenText, HiddenId, }
}

codes! {
    Likeness { Has, Is, Identical, }
}

impl Op {
    /// The registers that it reads, apart from the list of a `Rank`.
    pub fn operands(&self) -> impl Iterator<Item = u32> + use<> {
        let used = match Code::from_code(self.code) {
            Some(Code::Not | Code::Spread | Code::Inside | Code::Holds | Code::Beside | Code::Element) => 0..1,
            Some(Code::Any | Code::Count | Code::AtTarget) => 0..1,
            Some(Code::And | Code::Or | Code::Binary | Code::Largest) => 0..2,
            Some(Code::Select) => 0..3,
            Some(Code::Pattern | Code::InValue) if self.c != super::NONE => 2..3,
            _ => 0..0,
        };
        [self.a.get(), self.b.get(), self.c.get()].into_iter().take(used.end).skip(used.start)
    }
}

impl Binary {
    /// Saturates.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::LessOrEqual => (a <= b).into(),
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Max => a.max(b),
            Self::Min => a.min(b),
        }
    }
}
