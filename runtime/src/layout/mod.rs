//! The records of a bundle, shared with the compiler. `docs/bundle-format.md` describes them.
//!
//! Every record is little-endian and unaligned, so that it can be read where it lies.

mod code;
mod money;
mod text;
mod wire;

pub use code::*;
pub use money::*;
pub use text::*;
pub use wire::{Since, WireCode, wire_tables};
pub(crate) use wire::{codes, wire_codes};
pub use zerocopy::little_endian::{I64, U16, U32, U64};

pub use crate::hash::hash;
pub use crate::locale::locale_fit;
pub use crate::money::{Currencies, Sum, SumReader, Unit, name_key};
pub use crate::screen::platform::is_system_package;
pub use crate::text::fold::{FoldTable, Folded, Style, TokenKind};
pub use crate::text::glob::fits as glob_fits;
pub use crate::text::pattern::{LONGEST_CHECKED_MATCH, hide};

/// Declares records that are plain bytes.
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::KnownLayout, zerocopy::Immutable)]
        #[repr(C)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)+ }
    )+};
}
use records;

pub const MAGIC: [u8; 4] = *b"PLCB";
/// The newest format. A bundle is written in the oldest that holds it.
pub const FORMAT_VERSION: u16 = 2;
/// The checksum covers the bundle from here to `length`.
pub const CHECKED_FROM: usize = 16;
/// Stands for an absent operation, set or locale.
pub const NONE: u32 = u32::MAX;

/// A tag that starts with a capital is required, any other may be skipped.
pub const SECTIONS: [[u8; 4]; 25] = [
    *b"META", *b"STRS", *b"LIST", *b"CODE", *b"PLAN", *b"RULE", *b"SCRN", *b"TALY", *b"VALS", *b"EXPT", *b"SETS",
    *b"PATS", *b"FOLD", *b"WORD", *b"GLOB", *b"SITE", *b"anew", *b"ABOU", *b"UPTO", *b"MEMO", *b"CURR", *b"SUMS",
    *b"offr", *b"RUNS", *b"ROWS",
];

codes! {
    /// A position in [`SECTIONS`].
    Section {
        Meta = 0,
        Strings = 1,
        Lists = 2,
        Code = 3,
        Plans = 4,
        Rules = 5,
        Screens = 6,
        Tallies = 7,
        Values = 8,
        Exports = 9,
        Sets = 10,
        Patterns = 11,
        Fold = 12,
        Words = 13,
        Globs = 14,
        Sites = 15,
        Upgrades = 16,
        About = 17 since 2 "about",
        UpTo = 18 since 2 "up to",
        Memories = 19 since 2 "remember",
        Currencies = 20 since 2 "money",
        Sums = 21 since 2 "sum",
        Offers = 22,
        /// In place of `Fold`. The compiler writes this and the next only where something else needs their format.
        Runs = 23 since 2 "a short fold table",
        Rows = 24 since 2 "packed patterns",
    }
}

records! {
    Header {
        magic: [u8; 4],
        version: U16,
        sections: U16,
        /// Without the signature, which follows.
        length: U32,
        checksum: U32,
        serial: U64,
        /// `i64::MAX` for never.
        expires: I64,
    }

    /// A range of bytes in `STRS`, or of numbers in `LIST`.
    Slice {
        start: U32,
        len: U32,
    }

    SectionEntry {
        tag: [u8; 4],
        bytes: Slice,
    }

    Meta {
        name: Slice,
        fallback: u8,
        /// 1 if `apps` lists every app in which a rule can fire.
        limited_to_apps: u8,
        /// A bit for each [`crate::Attribute`].
        attributes: U16,
        /// Lists of strings hold a start and a length for each.
        apps: Slice,
        locales: Slice,
        /// A bit for each [`Subject`] that is matched against keywords, globs and sites.
        subjects: [U16; 3],
        /// The operations to run once for each capture.
        capture: Slice,
        /// The `Match` operations on a capture, and on an action's text.
        capture_matches: Slice,
        action_matches: Slice,
    }

    /// Sorted by name.
    RuleRecord {
        name: Slice,
        doc: Slice,
        /// A bit for each [`crate::Event`], and [`UNKNOWN_EVENT`].
        events: U32,
        effect: u8,
        flags: u8,
        /// A [`ScopeKind`]; `Run` for none.
        once: u8,
        /// Not zero for a `review`.
        steps: U16,
        /// The bits of an `f64`.
        above: U64,
        when: U32,
        unless: U32,
        wait: U32,
        /// For each language: its locale or `NONE`, then a string in which NUL and a byte number a quote.
        messages: Slice,
        /// For each quote: a [`Quote`], an operation or value, a subject, and a list of strings.
        quotes: Slice,
        tags: Slice,
    }

    /// One value of a rule's `about`, read as a quote is. Sorted by rule.
    AboutRecord {
        rule: U32,
        name: Slice,
        /// A [`Quote`].
        kind: u8,
        subject: u8,
        operand: U32,
        variants: Slice,
    }

    /// How many actions one yes to a rule allows.
    UpToRecord {
        rule: U32,
        most: U32,
    }

    /// A `remember`. Its operations are in the tallies' plan for `screen`.
    MemoryRecord {
        name: Slice,
        pattern: U32,
        nodes: U32,
        when: U32,
    }

    ScreenRecord {
        name: Slice,
        holds: U32,
        score: U32,
        kind: U32,
        kinds: Slice,
    }

    TallyRecord {
        name: Slice,
        /// A hash of name, kind and scope: what saved state knows it by.
        key: U64,
        /// Zero for a timer.
        events: U32,
        until: U32,
        condition: U32,
        within: U32,
        scope: u8,
    }

    ValueRecord {
        name: Slice,
        doc: Slice,
        kind: u8,
        flags: u8,
        /// The default; for `texts`, 0 or the kind that it stands in for.
        number: I64,
        /// The default of a text, or the variants of an enum.
        texts: Slice,
    }

    /// The range of a value that a settings page shows.
    OfferRecord {
        value: U32,
        least: I64,
        most: I64,
    }

    /// An exported element has a mask for its operation; an exported `let` has a number of type `kind`.
    ExportRecord {
        name: Slice,
        op: U32,
        kind: u8,
        variants: Slice,
    }
}

pub const UNKNOWN_EVENT: u32 = 31;

pub const RULE_LOCKED: u8 = 1;
pub const RULE_READS_SCREEN: u8 = 2;
pub const RULE_READS_TIME: u8 = 4;
pub const RULE_FLAGS: u8 = RULE_LOCKED | RULE_READS_SCREEN | RULE_READS_TIME;

pub const VALUE_INPUT: u8 = 1;
pub const VALUE_MAY_RISE: u8 = 2;
pub const VALUE_MAY_FALL: u8 = 4;
pub const VALUE_FLAGS: u8 = VALUE_INPUT | VALUE_MAY_RISE | VALUE_MAY_FALL;

codes! {
    ScopeKind {
        Run = 0,
        Within = 1,
        PerScreen = 2,
        PerApp = 3,
        PerDay = 4,
        Until = 5,
        PerTask = 6 since 2 "per task",
    }
}

codes! {
    ValueKind {
        Bool = 0,
        Number = 1,
        Duration = 2,
        Time = 3,
        TimeOfDay = 4,
        Tier = 5,
        Text = 6,
        Texts = 7,
        Variant = 8,
        Apps = 9 since 2 "apps",
        Sites = 10 since 2 "sites",
        Money = 11 since 2 "money",
    }
}

codes! {
    Quote {
        /// An operation's number, shown as the [`ValueKind`] in the subject's place.
        Number = 0,
        Text = 1,
        /// A field of the first node of a mask.
        NodeText = 2,
        EvidenceSet = 3,
        EvidenceWord = 4,
    }
}

impl Slice {
    pub fn new(start: usize, len: usize) -> Self {
        Self { start: U32::new(start as u32), len: U32::new(len as u32) }
    }

    #[inline]
    pub fn of<T>(self, items: &[T]) -> Option<&[T]> {
        items.get(self.start.get() as usize..)?.get(..self.len.get() as usize)
    }
}
