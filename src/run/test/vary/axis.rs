//! Where the pixels of one axis go when a screen is laid out anew.

use std::ops::Range;

/// Gaps keep this share of an axis that is too short for what it shows.
const LEAST_GAPS: f64 = 0.1;

/// Pairs of an old and a new position, in order. It never swaps two positions, so what held a node still does.
#[derive(Clone, Default)]
pub struct Axis(Vec<(i32, f64)>);

impl Axis {
    pub fn stretched(old: Range<i32>, new: Range<i32>) -> Self {
        Self(vec![(old.start, new.start.into()), (old.end, new.end.into())])
    }

    /// As a layout does it: the `rigid` spans keep their length, and the gaps between them take up the difference.
    /// If that is not enough, the spans shrink too, so that everything stays on show.
    pub fn refitted(old_length: i32, new_length: i32, rigid: impl Iterator<Item = Range<i32>>) -> Self {
        let spans = merged(rigid.map(|span| span.start.max(0)..span.end.min(old_length)));
        let taken: f64 = spans.iter().map(|span| f64::from(span.end - span.start)).sum();
        let (gaps, room) = (f64::from(old_length) - taken, f64::from(new_length));
        if taken == 0.0 || gaps == 0.0 {
            return Self::stretched(0..old_length, 0..new_length);
        }
        let kept = taken.min(room - gaps.min(room * LEAST_GAPS));
        let (span_scale, gap_scale) = (kept / taken, (room - kept) / gaps);

        let (mut pairs, mut old, mut new) = (vec![(0, 0.0)], 0, 0.0);
        for (edge, scale) in spans.iter().flat_map(|span| [(span.start, gap_scale), (span.end, span_scale)]) {
            (old, new) = (edge, new + f64::from(edge - old) * scale);
            pairs.push((old, new));
        }
        pairs.push((old_length, room));
        Self(pairs)
    }

    /// What lies beyond the first or the last pair keeps its distance from it.
    pub fn moved(&self, position: i32) -> i32 {
        let next = self.0.partition_point(|(old, _)| *old <= position);
        let distance = |from: i32, to: i32| f64::from(to) - f64::from(from);
        let moved = match (next.checked_sub(1).map(|before| self.0[before]), self.0.get(next).copied()) {
            (Some((old, new)), Some((old_end, new_end))) => {
                new + distance(old, position) * (new_end - new) / distance(old, old_end)
            }
            (Some((old, new)), None) | (None, Some((old, new))) => new + distance(old, position),
            (None, None) => position.into(),
        };
        moved.round() as i32
    }
}

/// In order, with those that overlap joined.
fn merged(spans: impl Iterator<Item = Range<i32>>) -> Vec<Range<i32>> {
    let mut spans = Vec::from_iter(spans.filter(|span| !span.is_empty()));
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Range<i32>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}
