//! The relation `follows`, which ties a caption such as "Total" to its value.

use alloc::vec::Vec;

use super::Registers;
use crate::screen::{NodeRecord, Tree};

fn says_something(record: &NodeRecord) -> bool {
    record.on_screen && !(record.text.is_empty() && record.description.is_empty() && record.hint.is_empty())
}

impl Registers {
    /// Marks each text that comes next after a node of `of` in its window, or is on one line with it.
    pub(super) fn follows(&mut self, index: usize, of: usize, tree: &Tree, texts: &mut Vec<u32>) {
        self.clear(index);
        for nodes in tree.windows.iter().map(|window| window.nodes.clone()) {
            if self.first(of, nodes.clone()).is_none() {
                continue;
            }
            texts.clear();
            let mut is_next = false;
            for (node, record) in tree.nodes.iter().enumerate().take(nodes.end).skip(nodes.start) {
                if says_something(record) {
                    self.put(index, node, core::mem::take(&mut is_next).into());
                    texts.push(node as u32);
                }
                is_next |= self.at(of, node) != 0;
            }
            self.mark_lines(index, of, tree, texts);
        }
    }

    /// Two texts are on one line if the middle of each lies within the height of the other.
    fn mark_lines(&mut self, index: usize, of: usize, tree: &Tree, texts: &mut [u32]) {
        let bounds = |node: &u32| tree.nodes.get(*node as usize).map(|record| record.bounds).unwrap_or_default();
        texts.sort_unstable_by_key(|node| (bounds(node).center().1, *node));
        let mut rest = &*texts;
        while let Some(first) = rest.first().map(bounds) {
            let is_level = |other: crate::Bounds| other.center().1 < first.bottom && first.center().1 >= other.top;
            let len = 1 + rest.iter().skip(1).take_while(|node| is_level(bounds(node))).count();
            let (line, below) = rest.split_at_checked(len).unwrap_or((rest, &[]));
            let captions = line.iter().filter(|node| self.at(of, **node as usize) != 0).count() as i64;
            for node in line.iter().map(|node| *node as usize) {
                self.put(index, node, (captions > self.at(of, node)).into());
            }
            rest = below;
        }
    }
}
