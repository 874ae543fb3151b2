//! The records of the patterns that a bundle needs.

mod pack;
mod shrink;

use std::collections::BTreeSet;
use std::sync::Arc;

use policy_runtime::layout::{Checksum, Code, PatternRecord, Section, Slice};
use zerocopy::IntoBytes;

use super::pools::Pools;
use super::schedule::Schedule;
use super::shared::{Automaton, Shared};
use crate::check::program::{PatternId, Program};
use crate::diagnostic::Diagnostic;
use crate::matching::pattern::{Source, compile};

/// The patterns that the code reads, each with whether it must fit the whole text.
pub struct Patterns<'a> {
    program: &'a Program,
    used: Vec<(u32, u8)>,
}

/// In place of a `Pattern` operation's `y`, for a pattern whose matches a memory keeps.
const REMEMBERED: u8 = 2;

impl<'a> Patterns<'a> {
    pub fn gather(program: &'a Program, schedule: &Schedule<'_>) -> Self {
        let mut used: BTreeSet<_> =
            schedule.nodes().filter(|node| node.code == Code::Pattern).map(|node| (node.a, node.y)).collect();
        used.extend(program.memories.iter().map(|memory| (memory.pattern as u32, REMEMBERED)));
        Self { program, used: used.into_iter().collect() }
    }

    pub fn remembered(&self, pattern: PatternId) -> u32 {
        self.number(pattern as u32, REMEMBERED)
    }

    pub fn number(&self, pattern: u32, whole: u8) -> u32 {
        self.used.partition_point(|other| *other < (pattern, whole)) as u32
    }

    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    fn compile(&self, (id, whole): (u32, u8)) -> Automaton {
        let pattern = &self.program.patterns[id as usize];
        let check = pattern.check.or((whole == REMEMBERED).then_some(Checksum::Anchored));
        let (record, table) = compile(&Source { check, ..pattern.source() }, whole == 1)?;
        Ok(Arc::new(shrink::shrink(record, &table)))
    }

    pub fn sections(
        &self,
        packs: bool,
        shared: Option<&Shared>,
        pools: &mut Pools,
    ) -> Result<Vec<(Section, Vec<u8>)>, Box<Diagnostic>> {
        let (mut records, mut tables) = (Vec::new(), Vec::new());
        for &used in &self.used {
            let automaton =
                shared.map_or_else(|| self.compile(used), |it| it.automaton(used, || self.compile(used)))?;
            let (pattern, (record, table)) = (&self.program.patterns[used.0 as usize], &*automaton);
            let place = if packs { Slice::new(tables.len(), table.len()) } else { pools.text(table) };
            records.push(PatternRecord { name: pools.text(&pattern.declared.name), table: place, ..*record });
            tables.extend_from_slice(if packs { table } else { &[] });
        }
        let rows = (!tables.is_empty()).then(|| (Section::Rows, pack::pack(&tables)));
        Ok(rows.into_iter().chain([(Section::Patterns, records.as_bytes().to_vec())]).collect())
    }
}
