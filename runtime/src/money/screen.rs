//! The sum that each node of a screen shows. A price that is split over neighbours belongs to each of its pieces.

use super::cells::Cells;
use super::reader::Reader;
use super::{Currencies, Sum};
use crate::screen::{NodeRecord, Tree};
use crate::text::fold::FoldTable;

/// A neighbour with a longer text holds no piece of a price.
const LONGEST_PIECE: usize = 64;

/// Keeps its buffers between screens.
#[derive(Default)]
pub struct SumReader {
    cells: Cells,
}

impl SumReader {
    /// The largest sum in a text; `nothing` if it shows none.
    pub fn largest(&mut self, text: &str, table: &FoldTable<'_>, currencies: &Currencies<'_>) -> Sum {
        let (cells, mut largest) = (&mut self.cells, Sum::NOTHING);
        cells.push_line(table, text, 0);
        Reader { cells, currencies }.read(|found| largest = currencies.max(largest, found.sum));
        cells.clear();
        largest
    }

    /// Reports each sum with each node that shows it. Time is linear in the screen's text.
    pub(crate) fn read(
        &mut self,
        tree: &Tree,
        table: &FoldTable<'_>,
        currencies: &Currencies<'_>,
        mut report: impl FnMut(usize, Sum),
    ) {
        let mut flush = |cells: &mut Cells| {
            Reader { cells, currencies }.read(|found| {
                let (first, last) = (cells.at(found.cells.start).node, cells.before(found.cells.end).node);
                if first == last {
                    return report(first.into(), found.sum);
                }
                let pieces = found.cells.clone().filter(|at| *at == found.cells.start || cells.before(*at).ends_line());
                pieces.for_each(|at| report(cells.at(at).node.into(), found.sum));
            });
            cells.clear();
        };
        let cells = &mut self.cells;
        for window in &tree.windows {
            let nodes = tree
                .nodes
                .iter()
                .enumerate()
                .take(window.nodes.end)
                .skip(window.nodes.start)
                .filter(|(_, it)| it.on_screen);
            // Texts with digits are read together, and with the short text on either side of them.
            let (mut waiting, mut after_digits) = (None, false);
            for (node, text) in nodes.clone().map(|(node, record)| (node as u16, shown_text(tree, record))) {
                if text.is_empty() {
                    continue;
                }
                let (has_digits, is_short) = (has_digits(text), text.len() <= LONGEST_PIECE);
                if let Some((node, text)) = waiting.take().filter(|_| has_digits) {
                    cells.push_line(table, text, node);
                }
                if has_digits || after_digits && is_short {
                    cells.push_line(table, text, node);
                } else {
                    flush(cells);
                    waiting = is_short.then_some((node, text));
                }
                after_digits = has_digits || after_digits && text.chars().nth(1).is_none();
            }
            flush(cells);
            for (node, record) in nodes.filter(|(_, it)| !it.text.is_empty() && has_digits(tree.str(it.description))) {
                cells.push_line(table, tree.str(record.description), node as u16);
                flush(cells);
            }
        }
    }
}

fn shown_text<'a>(tree: &'a Tree, record: &NodeRecord) -> &'a str {
    tree.str(if record.text.is_empty() { record.description } else { record.text })
}

fn has_digits(text: &str) -> bool {
    text.chars().any(char::is_numeric)
}
