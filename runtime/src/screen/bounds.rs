//! Where a node is drawn.

/// A rectangle in pixels. The right and bottom edges are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the four edges")]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    /// Inverted corners are kept as they are, and make the rectangle empty.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Zero if inverted.
    pub fn width(self) -> i64 {
        (i64::from(self.right) - i64::from(self.left)).max(0)
    }

    /// Zero if inverted.
    pub fn height(self) -> i64 {
        (i64::from(self.bottom) - i64::from(self.top)).max(0)
    }

    /// In square pixels.
    pub fn area(self) -> i64 {
        self.width().saturating_mul(self.height())
    }

    /// Whether the point lies inside.
    #[inline(always)]
    pub fn contains(self, x: i32, y: i32) -> bool {
        self.top <= y && y < self.bottom && self.left <= x && x < self.right
    }

    /// The middle, as `(x, y)`.
    pub fn center(self) -> (i32, i32) {
        let middle = |low: i32, high: i32| ((i64::from(low) + i64::from(high)) / 2) as i32;
        (middle(self.left, self.right), middle(self.top, self.bottom))
    }

    #[inline]
    pub(crate) fn clipped(self, to: Self) -> Self {
        Self::new(self.left.max(to.left), self.top.max(to.top), self.right.min(to.right), self.bottom.min(to.bottom))
    }

    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let shared = self.clipped(other);
        shared.left < shared.right && shared.top < shared.bottom
    }

    /// The smallest rectangle around both.
    pub(crate) fn joined(self, to: Self) -> Self {
        Self::new(self.left.min(to.left), self.top.min(to.top), self.right.max(to.right), self.bottom.max(to.bottom))
    }

    pub(crate) fn long_side(self) -> i64 {
        self.width().max(self.height())
    }

    pub(crate) fn short_side(self) -> i64 {
        self.width().min(self.height())
    }
}
