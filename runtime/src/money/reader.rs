//! Finds the sums in a text: a figure with a currency on either side. Where there are two readings it reports both,
//! and the larger counts.

use core::ops::Range;

use super::cells::{Cell, Cells, Key, Kind};
use super::figure::{Figure, ONE, figure, fraction};
use super::{Currencies, Sum, Unit};

/// No currency has a longer name, in cells.
const LONGEST_NAME: usize = 56;
/// How far the cents of `5 dollars and 50 cents` may stand from the dollars.
const FARTHEST_CENTS: usize = 8;

/// A currency, a word that multiplies, or both at once, as a toman is ten rials.
#[derive(Clone, Copy)]
struct Name {
    unit: Unit,
    power: i8,
    start: usize,
    end: usize,
}

/// A sum, and the cells that show it.
#[derive(Clone)]
pub struct Found {
    pub sum: Sum,
    pub cells: Range<usize>,
}

pub struct Reader<'a> {
    pub cells: &'a Cells,
    pub currencies: &'a Currencies<'a>,
}

impl Reader<'_> {
    /// Reports each sum. Time is linear in the text.
    pub fn read(&self, mut report: impl FnMut(&Found)) {
        let (mut at, mut last) = (0, None);
        while at < self.cells.len() {
            if self.cells.at(at).kind != Kind::Digit {
                at += 1;
                continue;
            }
            let (number, is_doubtful) = self.number(at);
            let found = self.cents_of(last.as_ref(), at, number).or_else(|| self.sum(last.as_ref(), at, number));
            if let Some(found) = found {
                let sum = found.sum.with_rest(is_doubtful);
                report(last.insert(Found { sum, ..found }));
            }
            at = self.second_reading(at, number.end).unwrap_or(number.end);
        }
    }

    /// Where a figure's end may be a price of its own: in `2 150,000 ₫`, and in the lines `Step 1.` and `50 €`.
    fn second_reading(&self, start: usize, end: usize) -> Option<usize> {
        let gap = (start + 1..end).rev().find(|at| self.cells.at(*at).is_gap() && self.is(at + 1, Kind::Digit))?;
        let follows_stop = self.is(gap - 1, Kind::Symbol) && !self.cells.before(gap - 1).ends_line();
        (follows_stop || self.is(gap, Kind::Space) && self.cells.at(gap).is_ascii).then_some(gap + 1)
    }

    /// A figure with the words that multiply it, as in `1.5k` and `1億2千万`; and whether such a word may be none.
    fn number(&self, start: usize) -> (Figure, bool) {
        let mut part = figure(self.cells, start);
        let mut parts = tinyvec::ArrayVec::<[u64; 8]>::new();
        let mut is_doubtful = false;
        while let Some(word) = self.multiplier(part.end).filter(|_| parts.len() < parts.capacity()) {
            let (factor, mut value) = (scale(ONE, word.power), part.millionths);
            while parts.last().is_some_and(|earlier| *earlier < factor) {
                value = value.saturating_add(parts.pop().unwrap_or(0));
            }
            parts.push(scale(value, word.power));
            // The M of `$5 M` may be a size.
            let is_letter_apart =
                word.start > part.end && word.end == word.start + 1 && self.is(word.start, Kind::Letter);
            is_doubtful = is_letter_apart && self.currency_after(word.end).is_none();
            part = self.lower_part(word).unwrap_or(Figure { millionths: 0, end: word.end, is_whole: false });
            if part.end == word.end && self.multiplier(word.end).is_none_or(|next| next.power <= word.power) {
                break;
            }
        }
        let millionths = parts.iter().fold(part.millionths, |total, part| total.saturating_add(*part));
        (Figure { millionths, end: part.end, is_whole: part.is_whole && parts.is_empty() }, is_doubtful)
    }

    fn multiplier(&self, at: usize) -> Option<Name> {
        let word = self.name_after(at).filter(|name| name.unit == Unit::NONE && name.power > 0)?;
        let is_hyphenated = self.is(word.end, Kind::Dash) && self.is(word.end + 1, Kind::Letter);
        (!is_hyphenated).then_some(word)
    }

    /// The figure after a multiplier: the 2000 of `1万2000`, or the decimals of `1tr25` and `1万5`.
    fn lower_part(&self, word: Name) -> Option<Figure> {
        let start = word.end + usize::from(self.is(word.end, Kind::Space));
        let part = self.is(start, Kind::Digit).then(|| figure(self.cells, start))?;
        let len = self.cells.digits(start);
        let may_be_decimals = start == word.end && (len == 1 || self.is(word.start, Kind::Letter));
        if may_be_decimals && part.end == start + len && self.multiplier(part.end).is_none() {
            return Some(Figure { millionths: scale(fraction(self.cells, start, len), word.power), ..part });
        }
        Some(part).filter(|part| part.millionths < scale(ONE, word.power))
    }

    /// The last sum with these cents added, if a word for cents follows them.
    fn cents_of(&self, last: Option<&Found>, start: usize, number: Figure) -> Option<Found> {
        let last = last.filter(|last| start <= last.cells.end + FARTHEST_CENTS)?;
        let word = self.name_after(number.end).filter(|name| name.power < 0)?;
        let read = |power: i8, unit: Unit| Sum::new(scale(number.millionths, power).div_ceil(1000), unit);
        let with_cents = self.currencies.add(last.sum, read(word.power, last.sum.unit()));
        // In `£25 £45 p/m` and `£25–450 p/m` it is a price of its own. The sign of `12 € 50 cents` is the 12's.
        let is_free = |sign: &Name| sign.start >= last.cells.end || !self.is(last.cells.start, Kind::Digit);
        let is_whole =
            scale(number.millionths, word.power) >= ONE || self.range_unit(last, start, number.end).is_some();
        let own = match self.currency_before(start).filter(is_free) {
            Some(sign) => read(sign.power, sign.unit),
            None if is_whole => read(0, last.sum.unit()),
            None => Sum::NOTHING,
        };
        Some(Found { sum: self.currencies.max(with_cents, own), cells: last.cells.start..word.end })
    }

    fn sum(&self, last: Option<&Found>, start: usize, mut number: Figure) -> Option<Found> {
        // The sign of `12€50` is used up, and so is no sign of the 50.
        let is_used = |name: &Name| name.end == start && last.is_some_and(|last| last.cells.end > start);
        let before = self.currency_before(start).filter(|name| !is_used(name));
        self.take_cents(&mut number, false);
        let after = self.currency_after(number.end);
        if let Some(name) = after {
            number.end = name.end;
            if before.is_none() {
                self.take_cents(&mut number, true);
            }
        }
        let read = |name: Name| Sum::new(scale(number.millionths, name.power).div_ceil(1000), name.unit);
        let sum = match (before, after) {
            (Some(before), Some(after)) => self.currencies.max(read(before), read(after)),
            // Letters that are not understood may multiply.
            (Some(name), None) => read(name).with_rest(self.is(number.end, Kind::Letter)),
            (None, Some(name)) => read(name).with_rest(self.continues_words(start)),
            (None, None) => Sum::new(number.millionths.div_ceil(1000), self.range_unit(last?, start, number.end)?),
        };
        Some(Found { sum, cells: before.map_or(start, |name| name.start)..number.end })
    }

    /// Whether the figure only ends a number that began in words, as in `一万2000円`.
    fn continues_words(&self, start: usize) -> bool {
        let (last, mut key) = (self.cells.before(start), Key::EMPTY);
        key.append(last);
        last.kind == Kind::Glyph && self.look_up(key, start..start).is_some_and(|name| name.power > 1)
    }

    /// Adds cents that have no decimal mark: `$12 99`, `12 € 50`, `3块5`.
    fn take_cents(&self, number: &mut Figure, after_currency: bool) {
        let start = self.cells.past_gap(number.end);
        let len = self.cells.digits(start);
        let end = start + len;
        let fits = len == 2 || len == 1 && after_currency && start == number.end;
        if !number.is_whole || !fits || figure(self.cells, start).end != end || self.is_percentage(end) {
            return;
        }
        let word = self.name_after(end);
        let is_own_number = word.is_some_and(|word| word.unit == Unit::NONE && word.power != 0);
        let is_alone = self.cells.at(end).ends_line() || !after_currency && word.is_some();
        if !is_own_number && (is_alone || !self.is(number.end, Kind::Break)) {
            let millionths = number.millionths.saturating_add(fraction(self.cells, start, len));
            *number = Figure { millionths, end, is_whole: false };
        }
    }

    /// The upper end of `€10–20` is in euros too.
    fn range_unit(&self, last: &Found, start: usize, end: usize) -> Option<Unit> {
        let dash = self.cells.past_gap(last.cells.end);
        let is_dash = self.is(dash, Kind::Dash) || self.cells.at(dash).character == '~';
        let is_tight = start == last.cells.end + 1;
        let is_range = is_dash && self.cells.past_gap(dash + 1) == start && !self.is_percentage(end);
        (is_range && (is_tight || self.cells.at(end).ends_line())).then(|| last.sum.unit())
    }

    fn is(&self, at: usize, kind: Kind) -> bool {
        self.cells.at(at).kind == kind
    }

    fn is_percentage(&self, end: usize) -> bool {
        matches!(self.cells.at(self.cells.past_gap(end)).character, '%' | '٪')
    }

    /// The currency before a figure, unless it is closer to the figure on its other side.
    fn currency_before(&self, start: usize) -> Option<Name> {
        let is_filler = |cell: Cell| cell.is_gap() || cell.kind == Kind::Dash || "+(:".contains(cell.character);
        let fillers = (1..=start.min(3)).take_while(|back| is_filler(self.cells.at(start - back))).count();
        let name = self.name_ending_at(start - fillers).filter(|name| name.unit != Unit::NONE)?;
        let own = (name.end..start).map(|at| distance(self.cells.at(at))).max().unwrap_or(0);
        let gap = self.cells.before(name.start);
        let has_rival = self.cells.before(name.start - usize::from(gap.is_gap())).kind == Kind::Digit;
        // Across nodes a word is a currency only if it is all that its node says.
        let is_in_sentence =
            own == 2 && self.cells.at(name.start).is_wordy() && !gap.ends_line() && !self.is_code(name);
        let is_taken = has_rival && distance(gap) < own;
        (!is_taken && !is_in_sentence).then_some(name)
    }

    fn is_code(&self, name: Name) -> bool {
        self.cells.at(name.start).capital && name.end - name.start <= 3
    }

    /// The currency after a figure, unless it is closer to the figure on its other side.
    fn currency_after(&self, mut end: usize) -> Option<Name> {
        // `12,- €` has no cents.
        if ".,:/".contains(self.cells.at(end).character) && self.is(end + 1, Kind::Dash) {
            end += 2 + usize::from(self.is(end + 2, Kind::Dash));
        }
        let mut name = self.name_after(end)?;
        // A word with no worth joins the two: `20 de lei`.
        if name.unit == Unit::NONE && name.power == 0 {
            name = self.name_after(name.end + usize::from(self.is(name.end, Kind::Apostrophe)))?;
        }
        let has_rival = self.is(self.cells.past_gap(name.end), Kind::Digit);
        let is_taken = has_rival && distance(self.cells.at(name.end)) < distance(self.cells.at(end));
        (name.unit != Unit::NONE && !is_taken).then_some(name)
    }

    /// The longest name that starts at `at`, or after a gap there.
    fn name_after(&self, at: usize) -> Option<Name> {
        let (start, mut key, mut longest) = (self.cells.past_gap(at), Key::EMPTY, None);
        for end in start + 1..=start + LONGEST_NAME {
            let (cell, next) = (self.cells.before(end), self.cells.at(end));
            if cell.ends_line() || cell.kind == Kind::Digit || end == start + 1 && cell.character == '.' {
                break;
            }
            key.append(cell);
            let is_in_word = cell.kind == Kind::Letter && next.kind == Kind::Letter;
            if cell.character != ' ' && !is_in_word {
                longest = self.look_up(key, start..end).or(longest);
            }
        }
        // The node `Real Madrid` is no currency of the node before it.
        let starts_sentence = |name: &Name| {
            let next = self.cells.at(name.end + usize::from(self.is(name.end, Kind::Space)));
            self.is(at, Kind::Break)
                && self.cells.before(name.end).is_wordy()
                && next.is_wordy()
                && !self.is_code(*name)
        };
        longest.filter(|name| !starts_sentence(name) || self.is(start, Kind::Glyph))
    }

    /// The longest name that ends at `end`.
    fn name_ending_at(&self, end: usize) -> Option<Name> {
        let (mut key, mut longest) = (Key::EMPTY, None);
        for start in (end.saturating_sub(LONGEST_NAME)..end).rev() {
            let (cell, previous) = (self.cells.at(start), self.cells.before(start));
            if cell.ends_line() || cell.kind == Kind::Digit {
                break;
            }
            key.prepend(cell);
            let is_in_word = cell.is_wordy() && previous.kind == cell.kind;
            if !matches!(cell.character, ' ' | '.') && !is_in_word {
                longest = self.look_up(key, start..end).or(longest);
            }
        }
        longest
    }

    fn look_up(&self, key: Key, cells: Range<usize>) -> Option<Name> {
        let name = self.currencies.name(key.hash).filter(|name| key.capitals >= name.capitals)?;
        Some(Name { unit: Unit(name.unit.get()), power: name.power, start: cells.start, end: cells.end })
    }
}

/// How far apart a cell sets its neighbours.
fn distance(between: Cell) -> u8 {
    match between.kind {
        Kind::Break => 2,
        Kind::Space => 1,
        _ => 0,
    }
}

/// Times a power of ten. It saturates, and rounds up.
fn scale(value: u64, power: i8) -> u64 {
    let factor = 10u64.saturating_pow(power.unsigned_abs().into());
    if power < 0 { value.div_ceil(factor) } else { value.saturating_mul(factor) }
}
