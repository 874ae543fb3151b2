//! The operations that read only registers and fit one word. Most do, so they have a tight loop of their own.

use super::registers::{Registers, value_at};
use crate::layout::{Binary, Code, Op, Shape};

impl Registers {
    /// Runs operations until it meets one of another kind, which it returns.
    #[inline(always)]
    pub(super) fn run_simple<'a>(
        &mut self,
        code: &'a [Op],
        pending: &mut impl Iterator<Item = usize>,
        target: Option<usize>,
    ) -> Option<(usize, &'a Op)> {
        // Most screens have under 64 nodes.
        let (fits_a_word, shown) = (self.words == 1, self.shown.first().copied().unwrap_or(0));
        let Self { cells, places, .. } = self;
        let (cells, places) = (cells.as_mut_slice(), places.as_slice());
        loop {
            let index = pending.next()?;
            let op = code.get(index)?;
            let get = |cell: usize| cells.get(cell).copied().unwrap_or(0);
            let (a, b, is_scalar) = (op.a.get() as usize, op.b.get() as usize, op.shape == Shape::Scalar as u8);
            let value = if !is_scalar && !fits_a_word {
                return Some((index, op));
            } else if op.code == Code::And as u8 || op.code == Code::Or as u8 {
                if op.code == Code::And as u8 { get(a) & get(b) } else { get(a) | get(b) }
            } else {
                match (Code::from_code(op.code)?, is_scalar) {
                    (Code::Not, false) => !get(a) & shown,
                    (Code::Spread, false) if places.get(a)?.0 == Shape::Scalar => -i64::from(get(a) != 0) & shown,
                    (Code::Not, true) => (get(a) == 0).into(),
                    (Code::Constant, true) => (u64::from(op.b.get()) << 32 | u64::from(op.a.get())) as i64,
                    (Code::Binary, true) => Binary::from_code(op.x)?.apply(get(a), get(b)),
                    (Code::Select, true) => get(if get(a) != 0 { b } else { op.c.get() as usize }),
                    (Code::Element, true) => get(a),
                    (Code::AtTarget, true) => target.map_or(0, |node| value_at(cells, places, a, node)),
                    _ => return Some((index, op)),
                }
            };
            *cells.get_mut(index)? = value;
        }
    }
}
