//! A policy's conditions, as straight-line operations. Operation `n` fills register `n` from earlier registers.

use super::{MoneyOp, Since, Slice, U32, codes, records};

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

    /// An operation that takes the place of the one at `at` in a runtime that knows its codes. The one in `CODE` is
    /// what the shipped policies did before, so that they can improve without stranding older runtimes.
    Upgrade {
        at: U32,
        op: Op,
    }

    /// The operations that one question needs beyond the capture's. `PLAN` holds the rules' plans, one for each event
    /// that the bundle knows and then one for unknown actions; then the tallies' likewise; then the exports'.
    Plan {
        /// Run once.
        moment: Slice,
        /// Run for each node that the action may land on.
        target: Slice,
    }
}

codes! {
    Shape {
        Scalar = 0,
        /// A bit for each node.
        Mask = 1,
        /// A number for each node.
        Column = 2,
    }
}

codes! {
    Code {
        /// The low half is `a` and the high half `b`.
        Constant = 0,
        /// Setting or input `a`.
        Value = 1,
        /// The [`Fact`] `x`.
        Fact = 2,
        Tally = 3,
        Since = 4,
        /// Of scalars or of masks alike.
        Not = 5,
        And = 6,
        Or = 7,
        /// The [`Binary`] `x` of `a` and `b`, of any shapes.
        Binary = 8,
        /// `b` if `a`, else `c`.
        Select = 9,
        /// A scalar as a mask.
        Spread = 10,
        /// Subject `x` (for a value, `b`) has set `a`, or is it if `y`. Filled by the one pass over the text.
        Match = 11,
        /// Subject `x` fits pattern `a`, among the nodes of `c`.
        Pattern = 12,
        /// Subject `x` against the texts of value `a`, among the nodes of `c`; `y` is a [`Likeness`].
        InValue = 13,
        /// The tier of the app, in set `a` or in every tiered one.
        AppTier = 14,
        Target = 15,
        /// Flag `x`.
        Flag = 16,
        Dynamic = 17,
        Tried = 18,
        /// The [`Measure`] `x`.
        Measure = 19,
        Inside = 20,
        Holds = 21,
        Beside = 22,
        /// The same as `a`, and named in evidence as the element that set record `b` describes.
        Element = 23,
        /// The highest tier whose operation holds; the list at `a` has one for each tier from `low`.
        Rank = 24,
        Any = 25,
        Count = 26,
        /// The largest of column `b` over mask `a`.
        Largest = 27,
        /// `a` at the target; 0 with no target.
        AtTarget = 28,
        /// Value `a` has no item.
        Empty = 29 since 2 "empty",
        /// Subject `x` holds something that memory `a` keeps, among the nodes of `c`.
        Remembered = 30 since 2 "remember",
        /// A column of the largest sum that each node shows; 0 for none.
        Sums = 31 since 2 "amount",
        /// The largest sum of column `b` over mask `a`; unknown if there is none, or the screen is partial.
        Amount = 32 since 2 "amount",
        /// The [`MoneyOp`] `x` of the scalars `a` and `b`.
        Money = 33 since 2 "money",
        Follows = 34 since 2 "follows",
    }
}

codes! {
    Binary {
        Equal = 0,
        NotEqual = 1,
        Less = 2,
        LessOrEqual = 3,
        Add = 4,
        Subtract = 5,
        Max = 6,
        Min = 7,
    }
}

codes! {
    Fact {
        Now = 0,
        Clock = 1,
        Weekday = 2,
        Event = 3,
        Direction = 4,
        Visits = 5,
        Repeats = 6,
        Loop = 7,
        NewNodes = 8,
        Partial = 9 since 2 "partial",
    }
}

codes! {
    /// The value of `here.loop`.
    #[derive(Default)]
    LoopKind {
        #[default]
        None = 0,
        Direct = 1,
        Cycle = 2,
        Long = 3,
    }
}

codes! {
    Measure {
        Area = 0,
        Width = 1,
        Height = 2,
        Top = 3,
        Left = 4,
        Rows = 5,
        Words = 6,
        Tall = 7 since 2 "tall",
        FromTop = 8 since 2 "from_top",
    }
}

codes! {
    /// A text that can be tested.
    Subject {
        Text = 0,
        Description = 1,
        Hint = 2,
        Id = 3,
        Class = 4,
        Package = 5,
        Label = 6,
        App = 7,
        Activity = 8,
        Typed = 9,
        Argument = 10,
        Value = 11,
        HiddenText = 12,
        HiddenId = 13,
        Commands = 14 since 2 "commands",
    }
}

codes! {
    Likeness {
        Has = 0,
        Is = 1,
        Identical = 2,
        /// Each item between its commas is one.
        Lists = 3 since 2 "lists",
    }
}

impl Op {
    /// The newest of the codes that it holds.
    pub fn since(&self) -> Option<Since> {
        let code = Code::from_code(self.code)?;
        let detail = match code {
            Code::Fact => Fact::from_code(self.x)?.since(),
            Code::Binary => Binary::from_code(self.x)?.since(),
            Code::Measure => Measure::from_code(self.x)?.since(),
            Code::Money => MoneyOp::from_code(self.x)?.since(),
            Code::InValue if self.y == Likeness::Lists as u8 => Likeness::Lists.since(),
            Code::Flag => crate::Flag::from_code(self.x)?.since(),
            Code::Match | Code::Pattern | Code::InValue | Code::Remembered => Subject::from_code(self.x)?.since(),
            _ => Since::FIRST,
        };
        Some(code.since().max(detail))
    }

    /// The value of a `Constant`.
    pub fn constant(&self) -> i64 {
        (u64::from(self.b.get()) << 32 | u64::from(self.a.get())) as i64
    }

    /// The registers that it reads, apart from the list of a `Rank`.
    pub fn operands(&self) -> impl Iterator<Item = u32> + use<> {
        let used = match Code::from_code(self.code) {
            Some(Code::Not | Code::Spread | Code::Inside | Code::Holds | Code::Beside | Code::Element) => 0..1,
            Some(Code::Any | Code::Count | Code::AtTarget | Code::Follows) => 0..1,
            Some(Code::And | Code::Or | Code::Binary | Code::Largest | Code::Amount | Code::Money) => 0..2,
            Some(Code::Select) => 0..3,
            Some(Code::Pattern | Code::InValue | Code::Remembered) if self.c != super::NONE => 2..3,
            _ => 0..0,
        };
        [self.a.get(), self.b.get(), self.c.get()].into_iter().take(used.end).skip(used.start)
    }
}

impl Subject {
    /// Whether each node has a text of this kind.
    pub fn is_of_node(self) -> bool {
        !matches!(self, Self::App | Self::Activity | Self::Typed | Self::Argument | Self::Commands | Self::Value)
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
