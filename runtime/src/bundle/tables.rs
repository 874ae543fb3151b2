//! Typed views of a bundle's sections. Making one copies nothing.

use zerocopy::{FromBytes, Immutable};

use super::{Bundle, Parts};
use crate::Event;
use crate::layout::{
    AboutRecord, Code, ExportRecord, MemoryRecord, Meta, Op, PatternRecord, Plan, RuleRecord, ScreenRecord, Section,
    SetKind, SetRecord, Slice, SumRecord, TallyRecord, U32, UpToRecord, ValueRecord,
};
use crate::money::Currencies;
use crate::text::fold::FoldTable;
use crate::text::index::{Entry, Index};

pub struct Tables<'a> {
    pub meta: &'a Meta,
    pub strings: &'a [u8],
    pub lists: &'a [U32],
    pub code: &'a [Op],
    pub plans: &'a [Plan],
    pub rules: &'a [RuleRecord],
    pub abouts: &'a [AboutRecord],
    pub up_tos: &'a [UpToRecord],
    pub memories: &'a [MemoryRecord],
    pub screens: &'a [ScreenRecord],
    pub tallies: &'a [TallyRecord],
    pub sums: &'a [SumRecord],
    /// The `CURR` section, which is read only when a sum is.
    currencies: &'a [u8],
    pub values: &'a [ValueRecord],
    pub exports: &'a [ExportRecord],
    pub sets: &'a [SetRecord],
    pub patterns: &'a [PatternRecord],
    /// What the patterns' tables lie in.
    pub automata: &'a [u8],
    pub fold: FoldTable<'a>,
    pub words: Index<'a>,
    pub globs: Index<'a>,
    pub sites: Index<'a>,
}

impl Bundle {
    pub(crate) fn section(&self, section: Section) -> &[u8] {
        self.parts().section(section)
    }

    pub(crate) fn records<T: FromBytes + Immutable>(&self, section: Section) -> &[T] {
        self.parts().records(section)
    }

    pub(crate) fn str(&self, slice: Slice) -> &str {
        self.tables().str(slice)
    }

    /// A list of strings.
    pub(crate) fn strs(&self, list: Slice) -> impl Iterator<Item = &str> {
        self.tables().rows(list).map(|[start, len]| self.str(Slice::new(start as usize, len as usize)))
    }
}

impl Parts {
    fn section(&self, section: Section) -> &[u8] {
        self.sections.get(section as usize).and_then(|slice| slice.of(&self.bytes)).unwrap_or_default()
    }

    fn records<T: FromBytes + Immutable>(&self, section: Section) -> &[T] {
        <[T]>::ref_from_bytes(self.section(section)).unwrap_or_default()
    }

    pub(super) fn fold_table(&self) -> Option<FoldTable<'_>> {
        match self.section(Section::Fold) {
            [] => FoldTable::read_unpaged(self.section(Section::Runs)),
            paged => FoldTable::read(paged),
        }
    }

    pub(super) fn tables(&self) -> Tables<'_> {
        let index = |section| Index::read(self.section(section)).unwrap_or_default();
        Tables {
            meta: &self.meta,
            strings: self.section(Section::Strings),
            lists: self.records(Section::Lists),
            code: self.upgraded.as_deref().unwrap_or_else(|| self.records(Section::Code)),
            plans: self.records(Section::Plans),
            rules: self.records(Section::Rules),
            abouts: self.records(Section::About),
            up_tos: self.records(Section::UpTo),
            memories: self.records(Section::Memories),
            screens: self.records(Section::Screens),
            tallies: self.records(Section::Tallies),
            sums: self.records(Section::Sums),
            currencies: self.section(Section::Currencies),
            values: self.records(Section::Values),
            exports: self.records(Section::Exports),
            sets: self.records(Section::Sets),
            patterns: self.records(Section::Patterns),
            automata: self.unpacked.as_deref().unwrap_or_else(|| self.section(Section::Strings)),
            fold: self.fold_table().unwrap_or_default(),
            words: index(Section::Words),
            globs: index(Section::Globs),
            sites: index(Section::Sites),
        }
    }
}

impl<'a> Tables<'a> {
    pub fn str(&self, slice: Slice) -> &'a str {
        slice.of(self.strings).and_then(|bytes| core::str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    #[inline]
    pub fn list(&self, list: Slice) -> impl Iterator<Item = usize> + use<'a> {
        list.of(self.lists).unwrap_or_default().iter().map(|number| number.get() as usize)
    }

    /// A list read `N` numbers at a time.
    #[inline]
    pub fn rows<const N: usize>(&self, list: Slice) -> impl Iterator<Item = [u32; N]> + use<'a, N> {
        let numbers = list.of(self.lists).unwrap_or_default();
        numbers.chunks_exact(N).filter_map(|row| Some(row.first_chunk()?.map(U32::get)))
    }

    pub fn currencies(&self) -> Currencies<'a> {
        Currencies::read(self.currencies).unwrap_or_default()
    }

    /// The operation whose sum a counter adds, unless it only counts.
    #[inline]
    pub fn sum_of(&self, tally: usize) -> Option<usize> {
        self.sums.iter().find(|sum| sum.tally.get() as usize == tally).map(|sum| sum.op.get() as usize)
    }

    /// How many kinds of event there were when the bundle was built.
    #[inline]
    fn known_events(&self) -> usize {
        (self.plans.len() / 2).saturating_sub(1)
    }

    /// Whether the bundle was built with this kind of event in mind.
    #[inline]
    pub fn knows(&self, event: Event) -> bool {
        (event as usize) < self.known_events()
    }

    /// The operations that the rules on an event read, beyond the capture's.
    pub fn plan(&self, event: Event) -> Plan {
        self.plans.get(self.known_events().min(event as usize)).copied().unwrap_or_default()
    }

    /// The operations that a `Rank` reads, for the tiers from `low` up.
    pub fn ranked(&self, op: &Op) -> impl Iterator<Item = usize> + use<'a> {
        self.list(Slice::new(op.a.get() as usize, 4))
    }

    /// Every register that an operation reads.
    pub fn operands(&self, op: &Op) -> impl Iterator<Item = usize> + use<'a> {
        let ranked =
            self.list(if op.code == Code::Rank as u8 { Slice::new(op.a.get() as usize, 4) } else { Slice::default() });
        op.operands().map(|operand| operand as usize).chain(ranked)
    }

    /// An entry of the index that holds sets like `set`.
    pub fn entry(&self, set: &SetRecord, number: u32) -> Option<Entry<'a>> {
        let index = match SetKind::from_code(set.kind)? {
            SetKind::Keywords => &self.words,
            SetKind::Ids | SetKind::Apps => &self.globs,
            SetKind::Sites => &self.sites,
            SetKind::Element => return None,
        };
        index.entry(number as usize)
    }
}
