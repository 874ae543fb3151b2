//! Makes a pattern's table as small as it can be, by merging the states and the columns that behave alike.

use std::collections::HashMap;

use policy_runtime::layout::PatternRecord;

const MOST_ROUNDS: usize = 64;

/// The same automaton, in the same layout.
pub fn shrink(record: PatternRecord, table: &[u8]) -> (PatternRecord, Vec<u8>) {
    let (classes, cells) = table.split_at(256);
    let cells: Vec<_> = cells.chunks(2).map(|cell| u16::from_le_bytes([cell[0], cell[1]])).collect();
    let rows: Vec<_> = cells.chunks(record.columns.get().into()).collect();
    let first_match = usize::from(record.first_match.get());

    let merged = merge_states(&rows, first_match);
    let kept = firsts(&merged);
    let column = |at: usize| kept.iter().map(|state| merged[usize::from(rows[*state][at])]).collect::<Vec<_>>();
    let end_of_text = usize::from(record.columns.get()) - 1;
    let merged_columns = number_alike((0..end_of_text).map(column));
    let columns: Vec<_> = firsts(&merged_columns).into_iter().chain([end_of_text]).map(column).collect();

    let record = PatternRecord {
        columns: (columns.len() as u16).into(),
        first_match: (kept.partition_point(|state| *state < first_match) as u16).into(),
        starts: record.starts.map(|start| merged[usize::from(start.get())].into()),
        ..record
    };
    let classes = classes.iter().map(|class| merged_columns[usize::from(*class)] as u8);
    let cells = (0..kept.len()).flat_map(|state| columns.iter().map(move |column| column[state]));
    (record, classes.chain(cells.flat_map(u16::to_le_bytes)).collect())
}

/// Splits the dead state, the matching ones and the rest until no group's states lead to different groups.
fn merge_states(rows: &[&[u16]], first_match: usize) -> Vec<u16> {
    let mut groups = number_alike((0..rows.len()).map(|state| vec![(state > 0).into(), (state >= first_match).into()]));
    // A long chain splits off one state in each round. It has nothing to merge, and would take quadratic time.
    for _ in 0..MOST_ROUNDS {
        let leads_to =
            |(row, own): (&&[u16], &u16)| row.iter().map(|next| groups[usize::from(*next)]).chain([*own]).collect();
        let finer = number_alike(rows.iter().zip(&groups).map(leads_to));
        if finer == groups {
            return groups;
        }
        groups = finer;
    }
    (0..rows.len() as u16).collect()
}

/// Gives equal items one number. Numbers rise in the order of first appearance.
fn number_alike(items: impl Iterator<Item = Vec<u16>>) -> Vec<u16> {
    let mut numbers = HashMap::new();
    let number = |item| {
        let next = numbers.len() as u16;
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}

/// Where each number first appears.
fn firsts(numbers: &[u16]) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, number) in numbers.iter().enumerate() {
        if usize::from(*number) == places.len() {
            places.push(place);
        }
    }
    places
}
