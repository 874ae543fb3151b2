//! The operations that read sums of money from the screen.

use super::{Context, Machine, Registers, ones};
use crate::money::Sum;

impl Machine {
    /// Fills a column with the largest sum that each node shows.
    pub(super) fn read_sums(&mut self, context: &Context<'_>, index: usize) {
        let (registers, currencies) = (&mut self.registers, context.tables.currencies());
        registers.clear(index);
        self.sum_reader.read(context.tree, &context.tables.fold, &currencies, |node, sum| {
            let largest = currencies.max(Sum::from_bits(registers.at(index, node)), sum);
            registers.put(index, node, largest.bits());
        });
    }
}

impl Registers {
    /// The largest of a column of sums over a mask. A node that the capture lost may have shown a larger one.
    pub(super) fn amount(&self, context: &Context<'_>, mask: usize, sums: usize) -> Sum {
        let shown = ones(self.mask(mask)).map(|node| Sum::from_bits(self.at(sums, node)));
        let largest = shown.filter(|sum| *sum != Sum::NOTHING).reduce(|a, b| context.tables.currencies().max(a, b));
        largest.filter(|_| !context.tree.is_partial).unwrap_or(Sum::UNKNOWN)
    }
}
