//! Unpacks the `ROWS` section into the patterns' tables.

use alloc::vec::Vec;

use zerocopy::FromBytes;

use crate::layout::PackedStep;

const CELL: usize = 2;

/// Absent if a step is cut short or copies from before the start. A step gives at most 128 times its own size.
pub fn unpack(mut packed: &[u8]) -> Option<Vec<u8>> {
    let mut tables = Vec::new();
    while !packed.is_empty() {
        let (step, rest) = PackedStep::ref_from_prefix(packed).ok()?;
        let (given, rest) = rest.split_at_checked(CELL * usize::from(step.given))?;
        tables.extend_from_slice(given);
        let end = tables.len() + CELL * usize::from(step.copied);
        let from = tables.len().checked_sub(CELL * usize::from(step.distance.get())).filter(|it| *it < tables.len())?;
        // A copy may overlap itself, and so repeat what it starts with.
        while tables.len() < end {
            tables.extend_from_within(from..tables.len().min(from + end - tables.len()));
        }
        packed = rest;
    }
    Some(tables)
}
