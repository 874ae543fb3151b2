//! The codes that bundles and saved state store. Each is written out, and keeps its meaning for ever.
//!
//! A new variant takes the next code, and says which format brought it and what a policy calls it:
//! `Amount = 29 since 2 "amount"`. The compiler chooses a bundle's format from that.

use super::{Binary, Checksum, Class, Code, Fact, Likeness, LoopKind, Measure, MoneyOp, Quote};
use super::{ScopeKind, SetKind, Shape, Subject, ValueKind};
use crate::{Attribute, Direction, Effect, Event, Flag, Source, Tier};

/// The format that brought a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Since {
    pub format: u16,
    /// What a policy writes to need it; empty for format 1.
    pub construct: &'static str,
}

impl Since {
    pub const FIRST: Self = Self { format: 1, construct: "" };
}

/// A variant's name, its code, and the format that brought it.
pub type WireCode = (&'static str, u8, Since);

/// Gives an enum its `from_code`, `since` and `CODES`.
macro_rules! wire_codes {
    (@since) => { $crate::layout::Since::FIRST };
    (@since $format:literal $construct:literal) => { $crate::layout::Since { format: $format, construct: $construct } };
    ($name:ident { $($variant:ident = $code:literal $(since $format:literal $construct:literal)?,)+ }) => {
        #[doc(hidden)]
        impl $name {
            pub const TABLE: &'static str = stringify!($name);
            pub const CODES: &'static [$crate::layout::WireCode] =
                &[$((stringify!($variant), $code, Self::$variant.since()),)+];

            #[inline(always)]
            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            pub const fn since(self) -> $crate::layout::Since {
                match self {
                    $(Self::$variant => $crate::layout::wire_codes!(@since $($format $construct)?),)+
                }
            }
        }
    };
}
pub(crate) use wire_codes;

/// Declares a byte-sized enum of the format.
macro_rules! codes {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$doc:meta])* $variant:ident = $code:literal $(since $format:literal $construct:literal)?,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant = $code,)+ }

        $crate::layout::wire_codes!($name { $($variant = $code $(since $format $construct)?,)+ });
    };
}
pub(crate) use codes;

/// Every table of stored codes, by name. A test holds `docs/bundle-format.md` to these.
pub fn wire_tables() -> impl Iterator<Item = (&'static str, &'static [WireCode])> {
    macro_rules! tables {
        ($($name:ident)+) => { [$(($name::TABLE, $name::CODES),)+].into_iter() };
    }
    tables!(
        Code Shape Binary Fact Measure Subject Likeness Flag Event Direction LoopKind Effect Tier ScopeKind ValueKind
        Quote SetKind Checksum Class Attribute Source MoneyOp
    )
}
