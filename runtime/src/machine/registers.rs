//! Where operations keep their results: one array, laid out for the size of the screen.

use alloc::vec::Vec;
use core::ops::Range;

use crate::bundle::Tables;
use crate::layout::{Op, Shape};
use crate::screen::Tree;

#[derive(Default)]
pub struct Registers {
    /// Operation `n` has cell `n` for a scalar or a mask of one word. Anything longer lies further on.
    cells: Vec<i64>,
    /// For each operation its shape, and where its mask or column starts; for a scalar, the node that explains it.
    places: Vec<(Shape, usize)>,
    /// The length of a mask.
    pub words: usize,
    /// Where the columns start, after all masks.
    columns: usize,
    /// The nodes that are on the screen. Only a match on a hidden text or id marks any other.
    pub shown: Vec<i64>,
}

/// The numbers of the bits that are set.
#[inline]
pub fn ones(mask: &[i64]) -> impl Iterator<Item = usize> {
    mask.iter().enumerate().flat_map(|(word, bits)| {
        let rest = core::iter::successors(Some(*bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|bits| *bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
    })
}

impl Registers {
    /// Makes room for a screen, with every scalar and mask zero.
    pub fn prepare(&mut self, code: &[Op], tree: &Tree) {
        let words = tree.nodes.len().div_ceil(64).max(1);
        if words != self.words || self.places.len() != code.len() {
            self.lay_out(code, words);
        }
        self.cells.get_mut(..self.columns).unwrap_or_default().fill(0);
        self.shown.clear();
        self.shown.extend((0..words).map(|word| tree.sorts.get(word).map_or(0, |sorts| sorts.shown)));
    }

    fn lay_out(&mut self, code: &[Op], words: usize) {
        let mask_len = if words > 1 { words } else { 0 };
        self.columns = code.len() + mask_len * code.iter().filter(|op| op.shape == Shape::Mask as u8).count();
        let (mut next_mask, mut next_column) = (code.len(), self.columns);
        self.places.clear();
        self.places.extend(code.iter().enumerate().map(|(index, op)| {
            let shape = Shape::from_code(op.shape).unwrap_or(Shape::Scalar);
            let (next, len) = match shape {
                Shape::Mask if words > 1 => (&mut next_mask, words),
                Shape::Column => (&mut next_column, words * 64),
                _ => return (shape, index),
            };
            *next += len;
            (shape, *next - len)
        }));
        self.cells.resize(next_column, 0);
        self.words = words;
    }

    #[inline(always)]
    pub fn get(&self, op: usize) -> i64 {
        self.cells.get(op).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn set(&mut self, op: usize, value: i64) {
        if let Some(cell) = self.cells.get_mut(op) {
            *cell = value;
        }
    }

    /// The cell at which a mask or a column starts.
    #[inline(always)]
    pub fn start(&self, op: usize) -> usize {
        self.places.get(op).map_or(0, |(_, start)| *start)
    }

    #[inline]
    pub fn mask(&self, op: usize) -> &[i64] {
        self.cells.get(self.start(op)..).and_then(|cells| cells.get(..self.words)).unwrap_or_default()
    }

    /// The values of a column for the 64 nodes of one word.
    #[inline]
    pub fn column(&self, op: usize, word: usize) -> Option<&[i64]> {
        let (_, start) = self.places.get(op).filter(|(shape, _)| *shape == Shape::Column)?;
        self.cells.get(start + word * 64..)?.get(..64)
    }

    /// Empty unless it is a column.
    pub fn column_mut(&mut self, op: usize) -> &mut [i64] {
        let start = self.places.get(op).filter(|(shape, _)| *shape == Shape::Column).map(|(_, start)| *start);
        start.and_then(|start| self.cells.get_mut(start..start + self.words * 64)).unwrap_or_default()
    }

    #[inline(always)]
    pub fn shape(&self, op: usize) -> Shape {
        self.places.get(op).map_or(Shape::Scalar, |(shape, _)| *shape)
    }

    /// An operation's value for one node, whatever its shape.
    #[inline(always)]
    pub fn at(&self, op: usize, node: usize) -> i64 {
        match self.places.get(op) {
            Some((Shape::Mask, start)) => self.get(start + node / 64) >> (node % 64) & 1,
            Some((Shape::Column, start)) => self.get(start + node),
            _ => self.get(op),
        }
    }

    /// The nodes of one word at which an operation has this value.
    #[inline]
    pub fn equal_to(&self, op: usize, word: usize, value: i64) -> i64 {
        match (self.shape(op), self.column(op, word)) {
            (Shape::Mask, _) => self.get(self.start(op) + word) ^ value.wrapping_sub(1),
            (_, Some(values)) => values.iter().rfold(0, |bits, other| bits << 1 | i64::from(*other == value)),
            _ => !0,
        }
    }

    /// Gives a value to a node whose value is zero.
    #[inline(always)]
    pub fn put(&mut self, op: usize, node: usize, value: i64) {
        match self.places.get(op).copied() {
            Some((Shape::Mask, start)) => {
                let cell = start + node / 64;
                self.set(cell, self.get(cell) | i64::from(value != 0) << (node % 64));
            }
            Some((Shape::Column, start)) => self.set(start + node, value),
            _ => self.set(op, value),
        }
    }

    /// Sets a node's bit in the mask that starts at a cell, and says whether it was clear.
    #[inline(always)]
    pub fn mark_new(&mut self, start: usize, node: usize) -> bool {
        let (cell, bit) = (self.cells.get_mut(start + node / 64), 1 << (node % 64));
        cell.is_some_and(|bits| core::mem::replace(bits, *bits | bit) & bit == 0)
    }

    #[inline]
    pub fn clear(&mut self, op: usize) {
        match self.places.get(op).copied() {
            Some((Shape::Mask, start)) if self.words > 1 => {
                self.cells.get_mut(start..start + self.words).unwrap_or_default().fill(0)
            }
            Some((Shape::Column, start)) => {
                self.cells.get_mut(start..start + self.words * 64).unwrap_or_default().fill(0)
            }
            _ => self.set(op, 0),
        }
    }

    /// The first node of a mask among `nodes`.
    #[inline]
    pub fn first(&self, op: usize, nodes: Range<usize>) -> Option<usize> {
        let mut words =
            self.mask(op).iter().enumerate().skip(nodes.start / 64).take_while(|(word, _)| word * 64 < nodes.end);
        let node = words.find_map(|(word, bits)| {
            let bits = if word == nodes.start / 64 { bits & -1 << (nodes.start % 64) } else { *bits };
            (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize)
        })?;
        (node < nodes.end).then_some(node)
    }

    /// The highest tier of a `Rank` that holds for a node.
    pub fn rank(&self, tables: &Tables<'_>, op: &Op, node: usize) -> i64 {
        let tiers = tables.ranked(op).zip(1..);
        tiers.filter(|(operand, _)| self.at(*operand, node) != 0).last().map_or(0, |(_, tier)| tier)
    }

    #[inline]
    pub fn set_witness(&mut self, op: usize, node: usize) {
        if let Some((Shape::Scalar, witness)) = self.places.get_mut(op) {
            *witness = node;
        }
    }

    /// The node for which an `Any` or a `Largest` has its value.
    pub fn witness(&self, op: usize) -> usize {
        self.start(op)
    }
}
