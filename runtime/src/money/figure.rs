//! The digits of a sum, in any grouping. Where a mark may stand before thousands or decimals, it is thousands.

use super::cells::{ARABIC_DECIMAL_MARK, Cells, Kind};

/// Figures count in millionths, so that `1.2345万` loses nothing.
pub const ONE: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Figure {
    /// Rounded up; `u64::MAX` if it is too large.
    pub millionths: u64,
    pub end: usize,
    /// Cents may still follow.
    pub is_whole: bool,
}

/// What stands between two groups of digits.
#[derive(Clone, Copy)]
struct Mark {
    /// A space for all those that only ever group.
    character: char,
    /// Where the next group starts.
    next: usize,
}

/// Reads the figure whose first digit is at `start`.
pub fn figure(cells: &Cells, start: usize) -> Figure {
    let first_len = cells.digits(start);
    let may_group = first_len <= 4 && cells.at(start).character != '0';
    let mut end = start + first_len;
    let mut whole = append(0, cells, start, first_len);
    let mut grouping = None;
    while let Some(mark) = mark(cells, end) {
        let len = cells.digits(mark.next);
        let groups = match mark.character {
            ' ' | '٬' => true,
            ARABIC_DECIMAL_MARK | ':' => false,
            _ if grouping.is_some() => grouping == Some(mark.character),
            // India groups by two, and China by four.
            _ if len == 2 => is_repeated(cells, mark),
            _ if len == 3 => may_group && first_len <= 3 || is_repeated(cells, mark),
            _ => len > 3 && may_group && mark.character == ',',
        };
        if !groups {
            let millionths = whole.saturating_mul(ONE).saturating_add(fraction(cells, mark.next, len));
            return Figure { millionths, end: mark.next + len, is_whole: false };
        }
        // In `2024 150 €` the year is no part of the price.
        if mark.character == ' ' && grouping.is_none() && first_len > 3 {
            break;
        }
        grouping = Some(mark.character);
        whole = append(whole, cells, mark.next, len);
        end = mark.next + len;
    }
    Figure { millionths: whole.saturating_mul(ONE), end, is_whole: true }
}

/// The mark at `at`, if more of the figure follows it. A price may be split before or after a dot or a comma.
fn mark(cells: &Cells, at: usize) -> Option<Mark> {
    let past_break = |at: usize| at + usize::from(cells.at(at).kind == Kind::Break);
    let (cell, len) = (cells.at(at), cells.digits(at + 1));
    let is_mark = match cell.kind {
        Kind::Apostrophe => len >= 2,
        Kind::Space => len == 3,
        Kind::Break => len == 3 && cells.at(at + 4).ends_line(),
        _ => cell.character == ':' && len == 2,
    };
    if is_mark {
        // Spain once wrote `12'50`.
        let character = if len == 2 { ':' } else { ' ' };
        return Some(Mark { character, next: at + 1 });
    }
    let at = past_break(at);
    let mark = Mark { character: cells.at(at).character, next: past_break(at + 1) };
    (matches!(mark.character, '.' | ',' | '٬' | ARABIC_DECIMAL_MARK) && cells.digits(mark.next) > 0).then_some(mark)
}

fn is_repeated(cells: &Cells, first: Mark) -> bool {
    mark(cells, first.next + cells.digits(first.next)).is_some_and(|second| second.character == first.character)
}

fn append(number: u64, cells: &Cells, start: usize, len: usize) -> u64 {
    let digit = |at: usize| u64::from(cells.at(at).character.to_digit(10).unwrap_or(0));
    (start..start + len).fold(number, |number, at| number.saturating_mul(10).saturating_add(digit(at)))
}

/// The millionths that these digits are worth after a decimal mark.
pub fn fraction(cells: &Cells, start: usize, len: usize) -> u64 {
    let kept = len.min(6);
    let is_rounded = append(0, cells, start + kept, len - kept) > 0;
    append(0, cells, start, kept) * 10u64.pow(6 - kept as u32) + u64::from(is_rounded)
}
