//! The operations that have a value for each node. Each is at most two passes over the nodes.

use super::{Context, Machine, Registers};
use crate::layout::{Binary, Code, Measure, Op, Shape};
use crate::screen::{Bounds, NodeRecord, Tree, Window};

impl Registers {
    /// Fills a mask from its operands' words and the word of nodes that are shown.
    #[inline(always)]
    fn combine(&mut self, index: usize, a: usize, b: usize, combine: impl Fn(i64, i64, i64) -> i64) {
        let (out, a, b) = (self.start(index), self.start(a), self.start(b));
        for word in 0..self.words {
            let shown = self.shown.get(word).copied().unwrap_or(0);
            self.set(out + word, combine(self.get(a + word), self.get(b + word), shown));
        }
    }

    /// Fills a mask or a column in document order. `value` may read the nodes before its own.
    #[inline(always)]
    fn fill(&mut self, index: usize, tree: &Tree, mut value: impl FnMut(&Self, usize, &NodeRecord) -> i64) {
        self.clear(index);
        for (node, record) in tree.shown() {
            self.put(index, node, value(self, node, record));
        }
    }

    /// Calls `visit` for each node of a mask, in document order.
    #[inline(always)]
    pub(super) fn for_each_in(&mut self, mask: usize, mut visit: impl FnMut(&mut Self, usize)) {
        let start = self.start(mask);
        for word in 0..self.words {
            let mut bits = self.get(start + word);
            while bits != 0 {
                visit(self, word * 64 + bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
            }
        }
    }

    /// Copies a mask, or spreads a scalar.
    fn copy_mask(&mut self, index: usize, from: usize) {
        if self.shape(from) == Shape::Scalar {
            let holds = self.get(from) != 0;
            self.combine(index, index, index, |_, _, shown| if holds { shown } else { 0 });
        } else {
            self.combine(index, from, from, |bits, _, _| bits);
        }
    }

    /// Does the usual comparison, of a column with a threshold, without asking for each node's shape.
    fn compare_to_scalar(&mut self, index: usize, binary: Binary, a: usize, b: usize, nodes: usize) -> Option<()> {
        let (column, (least, most), flip) = match (self.shape(a), binary, self.shape(b)) {
            (_, Binary::Less, Shape::Scalar) => (a, (i64::MIN, self.get(b).checked_sub(1)?), 0),
            (_, Binary::LessOrEqual, Shape::Scalar) => (a, (i64::MIN, self.get(b)), 0),
            (Shape::Scalar, Binary::Less, _) => (b, (i64::MIN, self.get(a)), !0),
            (Shape::Scalar, Binary::LessOrEqual, _) => (b, (self.get(a), i64::MAX), 0),
            (_, Binary::Equal, Shape::Scalar) => (a, (self.get(b), self.get(b)), 0),
            (Shape::Scalar, Binary::Equal, _) => (b, (self.get(a), self.get(a)), 0),
            _ => return None,
        };
        let is_within = |value: i64| value.wrapping_sub(least) as u64 <= most.wrapping_sub(least) as u64;
        for word in 0..self.words {
            let values = self.column(column, word)?.iter().take(nodes.saturating_sub(word * 64));
            let bits = values.rfold(0, |bits, value| bits << 1 | i64::from(is_within(*value)));
            self.set(self.start(index) + word, (bits ^ flip) & self.shown.get(word)?);
        }
        Some(())
    }

    fn measure(&mut self, index: usize, measure: Measure, tree: &Tree) {
        match measure {
            Measure::Area => self.fill_percent(index, tree, |seen, it| (seen.area(), it.display_bounds.area())),
            Measure::Width => self.fill_percent(index, tree, |seen, it| (seen.width(), it.display_bounds.width())),
            Measure::Height => self.fill_percent(index, tree, |seen, it| (seen.height(), it.display_bounds.height())),
            Measure::Top => self.fill_percent(index, tree, |seen, it| (seen.top.into(), it.display_bounds.height())),
            Measure::Left => self.fill_percent(index, tree, |seen, it| (seen.left.into(), it.display_bounds.width())),
            Measure::Tall => self.fill_percent(index, tree, |seen, it| (seen.height(), it.display_bounds.long_side())),
            Measure::FromTop => self.fill_percent(index, tree, |seen, it| {
                (seen.top.saturating_sub(it.origin()).max(0).into(), it.display_bounds.long_side())
            }),
            Measure::Rows => self.fill(index, tree, |_, _, record| record.rows.into()),
            Measure::Words => {
                let column = self.column_mut(index);
                for (cell, node) in column.iter_mut().zip(&tree.nodes) {
                    *cell = if node.on_screen { node.words(tree) as i64 } else { 0 };
                }
            }
        }
    }

    /// `share` gives a part and its whole, from what is on the display of a node and from its window.
    #[inline(always)]
    fn fill_percent(&mut self, index: usize, tree: &Tree, share: impl Fn(Bounds, &Window) -> (i64, i64)) {
        let column = self.column_mut(index);
        for window in tree.windows.iter() {
            let (nodes, window) = (tree.nodes.get(window.nodes.clone()).unwrap_or_default(), &window.clone());
            for (node, cell) in nodes.iter().zip(column.get_mut(window.nodes.start..).unwrap_or_default()) {
                let (part, whole) = share(node.bounds.clipped(window.display_bounds), window);
                *cell = if node.on_screen { part.saturating_mul(100).checked_div(whole).unwrap_or(0) } else { 0 };
            }
        }
    }

    fn keep_shown(&mut self, index: usize) {
        self.combine(index, index, index, |bits, _, shown| bits & shown);
    }

    fn inside(&mut self, index: usize, of: usize, tree: &Tree) {
        self.clear(index);
        let mut done = 0;
        self.for_each_in(of, |registers, ancestor| {
            let end = tree.nodes.get(ancestor).map_or(0, |record| usize::from(record.end));
            let mut node = done.max(ancestor + 1);
            while node < end {
                let (cell, run) = (registers.start(index) + node / 64, (end - node).min(64 - node % 64));
                registers.set(cell, registers.get(cell) | ((u64::MAX >> (64 - run)) << (node % 64)) as i64);
                node += run;
            }
            done = done.max(end);
        });
        self.keep_shown(index);
    }

    /// Marks the ancestors of the nodes of a mask, shown or not.
    fn ancestors(&mut self, index: usize, of: usize, tree: &Tree) {
        self.clear(index);
        let start = self.start(index);
        self.for_each_in(of, |registers, mut node| {
            while let Some(parent) = tree.parent(node).filter(|parent| registers.mark_new(start, *parent)) {
                node = parent;
            }
        });
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn for_nodes(&mut self, context: &Context<'_>, index: usize, op: &Op) -> Option<()> {
        let (a, b, c) = (op.a.get() as usize, op.b.get() as usize, op.c.get() as usize);
        let (tree, registers) = (context.tree, &mut self.registers);
        match Code::from_code(op.code)? {
            Code::Not => registers.combine(index, a, a, |a, _, shown| !a & shown),
            Code::And => registers.combine(index, a, b, |a, b, _| a & b),
            Code::Or => registers.combine(index, a, b, |a, b, _| a | b),
            Code::Element | Code::Spread => registers.copy_mask(index, a),
            Code::Binary => {
                let binary = Binary::from_code(op.x)?;
                if registers.compare_to_scalar(index, binary, a, b, tree.nodes.len()).is_none() {
                    let apply =
                        |registers: &Registers, node| binary.apply(registers.at(a, node), registers.at(b, node));
                    registers.fill(index, tree, |registers, node, _| apply(registers, node));
                }
            }
            Code::Select if registers.shape(a) == Shape::Scalar && registers.shape(index) == Shape::Mask => {
                registers.copy_mask(index, if registers.get(a) != 0 { b } else { c });
            }
            Code::Select => registers.fill(index, tree, |registers, node, _| {
                registers.at(if registers.at(a, node) != 0 { b } else { c }, node)
            }),
            Code::Rank => {
                registers.clear(index);
                for (operand, tier) in context.tables.ranked(op).zip(1..) {
                    registers.for_each_in(operand, |registers, node| registers.put(index, node, tier));
                }
            }
            Code::Target => {
                registers.clear(index);
                registers.put(index, context.target?, 1);
            }
            Code::Flag => {
                let start = registers.start(index);
                registers.clear(index);
                for (word, nodes) in tree.nodes.chunks(64).enumerate() {
                    let bits = nodes.iter().rfold(0, |bits, node| bits << 1 | i64::from(node.flags >> (op.x & 15) & 1));
                    registers.set(start + word, bits & registers.shown.get(word)?);
                }
            }
            Code::Dynamic if context.outline.dynamic.is_empty() => registers.clear(index),
            Code::Dynamic => registers.fill(index, tree, |_, node, _| context.outline.dynamic.has(node).into()),
            Code::Tried if !context.history.has_tried_any() => registers.clear(index),
            Code::Tried => registers.fill(index, tree, |_, node, _| context.is_tried(node).into()),
            Code::Measure => registers.measure(index, Measure::from_code(op.x)?, tree),
            Code::Inside => registers.inside(index, a, tree),
            Code::Holds => {
                registers.ancestors(index, a, tree);
                registers.keep_shown(index);
            }
            Code::Follows => registers.follows(index, a, tree, &mut self.per_node),
            Code::Sums => self.read_sums(context, index),
            Code::Beside => self.beside(index, a, tree),
            Code::Pattern | Code::InValue | Code::Remembered => self.test_nodes(context, index, op),
            _ => registers.clear(index),
        }
        Some(())
    }

    /// Windows are not each other's siblings.
    fn beside(&mut self, index: usize, of: usize, tree: &Tree) {
        let Self { registers, per_node, .. } = self;
        if registers.first(of, 0..usize::MAX).is_none() {
            return registers.clear(index);
        }
        registers.ancestors(index, of, tree);
        registers.combine(index, index, of, |holds, is, _| holds | is);
        // For each node: twice the number of its children that are or hold one, plus one if it does so itself.
        per_node.clear();
        per_node.resize(tree.nodes.len(), 0);
        registers.for_each_in(index, |_, node| {
            for (slot, amount) in [(Some(node), 1), (tree.parent(node), 2)] {
                if let Some(count) = slot.and_then(|slot| per_node.get_mut(slot)) {
                    *count += amount;
                }
            }
        });
        let count = |node: usize| per_node.get(node).copied().unwrap_or(0);
        registers.fill(index, tree, |_, node, record| (count(record.parent.into()) / 2 > count(node) % 2).into());
    }
}

impl Context<'_> {
    #[inline]
    pub fn is_tried(&self, node: usize) -> bool {
        let tried = self.history.screen().map(|screen| &screen.tried).filter(|tried| !tried.is_empty());
        tried.is_some_and(|tried| tried.contains(self.outline.keys(self.whole).control_key(self.tree, node)))
    }
}
