//! Packs the patterns' tables, whose rows mostly repeat earlier ones. [`PackedStep`] describes the result.

use std::collections::HashMap;

use policy_runtime::layout::PackedStep;
use zerocopy::IntoBytes;

/// A shorter copy takes as many bytes as it saves.
const SHORTEST_COPY: usize = 3;
const LONGEST: usize = u8::MAX as usize;
/// How many of the earlier places that start alike are tried.
const TRIES: usize = 24;

type Cell = [u8; 2];

/// For each place, the last one before it that starts with the same cells.
fn earlier_alike(cells: &[Cell]) -> Vec<Option<usize>> {
    let mut last = HashMap::new();
    cells.windows(SHORTEST_COPY).enumerate().map(|(at, start)| last.insert(start, at)).collect()
}

pub fn pack(tables: &[u8]) -> Vec<u8> {
    let cells: Vec<Cell> = tables.chunks(2).map(|cell| [cell[0], cell[1]]).collect();
    let earlier = earlier_alike(&cells);
    let before = |at: &usize| earlier.get(*at).copied().flatten();
    let (mut packed, mut written, mut at, mut last_distance) = (Vec::new(), 0, 0, 1);
    while written < cells.len() {
        let alike = std::iter::successors(before(&at), before).take(TRIES).map(|from| at - from);
        // A row that differs from another in one cell goes on like it after that cell.
        let distances = [last_distance].into_iter().chain(alike).filter(|it| *it <= at.min(u16::MAX.into()));
        let shared = |distance: usize| {
            cells[at..].iter().zip(&cells[at - distance..]).take(LONGEST).take_while(|(a, b)| a == b).count()
        };
        let best = distances.map(|distance| (shared(distance), distance)).max();
        let (copied, distance) = best.filter(|(len, _)| *len >= SHORTEST_COPY).unwrap_or((0, last_distance));
        if copied == 0 && at < cells.len() && at - written < LONGEST {
            at += 1;
            continue;
        }
        let step = PackedStep { given: (at - written) as u8, copied: copied as u8, distance: (distance as u16).into() };
        packed.extend(step.as_bytes().iter().chain(cells[written..at].as_flattened()));
        at += copied;
        (written, last_distance) = (at, distance);
    }
    packed
}
