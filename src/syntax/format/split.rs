//! Splits a line that is too long at its loosest joint.

use std::ops::Range;

use super::layout::{Line, spaced};
use super::piece::{Joint, Piece, outermost};
use crate::syntax::token::Kind;

/// Opening up brackets that hold less than this gains too little to be worth three lines.
const SHORTEST_BRACKETS: usize = 40;
const EXCEPT: &str = "except ";

/// The shorter lines to write instead of `line`, unless it fits in `room` or has no joint.
pub fn split(pieces: &[Piece], line: &Line, room: usize) -> Option<Vec<Line>> {
    let range = line.range.clone();
    if width(pieces, range.clone()) + usize::from(line.except) * EXCEPT.len() <= room {
        return None;
    }
    let joints: Vec<_> =
        outermost(pieces, range.clone()).into_iter().filter(|&at| can_split(pieces, &range, at)).collect();
    let loosest = joints.iter().filter_map(|&at| pieces[at].joint).min()?;
    let joints: Vec<_> = joints.into_iter().filter(|&at| pieces[at].joint == Some(loosest)).collect();
    let cuts = match loosest {
        Joint::Braces | Joint::Brackets => {
            let open = joints.into_iter().max_by_key(|&at| width(pieces, at..pieces[at].partner))?;
            vec![open + 1, pieces[open].partner]
        }
        Joint::EntrySeparator | Joint::Comma => return Some(fill(pieces, line, &joints, room)),
        Joint::Separator => joints.into_iter().map(|at| at + 1).collect(),
        _ => joints,
    };
    let starts = [range.start].into_iter().chain(cuts.iter().copied());
    let ends = cuts.iter().copied().chain([range.end]);
    let part = |(start, end)| Line { range: trimmed(pieces, start..end), except: line.except && start == range.start };
    Some(starts.zip(ends).map(part).collect())
}

fn can_split(pieces: &[Piece], line: &Range<usize>, at: usize) -> bool {
    let partner = pieces[at].partner;
    match pieces[at].joint {
        None => false,
        Some(Joint::Braces) => partner < line.end && partner > at + 1,
        Some(Joint::Brackets) => partner < line.end && width(pieces, at..partner) >= SHORTEST_BRACKETS,
        Some(_) => {
            let goes_on = |next: &Piece| !matches!(next.kind, Kind::Comment | Kind::Close | Kind::LineEnd);
            at > line.start && pieces[at + 1..line.end].first().is_some_and(goes_on)
        }
    }
}

/// Puts as many entries on each line as fit.
fn fill(pieces: &[Piece], line: &Line, commas: &[usize], room: usize) -> Vec<Line> {
    let excepts = line.except || pieces[line.range.start].joint == Some(Joint::Except);
    let mut lines = vec![Line { range: line.range.start..line.range.start, except: line.except }];
    let mut used = usize::from(line.except) * EXCEPT.len();
    let mut start = line.range.start;
    for end in commas.iter().map(|comma| comma + 1).chain([line.range.end]) {
        let needed = width(pieces, trimmed(pieces, start..end));
        // The last entry must leave the first line even if all seem to fit, or the split would never end.
        if start > line.range.start && (used + needed > room || end == line.range.end && lines.len() == 1) {
            let except = excepts && pieces[start].text != "unless";
            lines.push(Line { range: start..start, except });
            used = usize::from(except) * EXCEPT.len();
        }
        used += width(pieces, start..end) + 1;
        lines.last_mut().expect("it starts with one").range.end = end;
        start = end;
    }
    lines.into_iter().map(|line| Line { range: trimmed(pieces, line.range), ..line }).collect()
}

/// Leaves out a last comma for which the line end stands.
fn trimmed(pieces: &[Piece], range: Range<usize>) -> Range<usize> {
    let spare = matches!(pieces[range.end - 1].joint, Some(Joint::Separator | Joint::EntrySeparator));
    range.start..range.end - usize::from(spare)
}

/// Comments do not count: moving code cannot shorten them.
fn width(pieces: &[Piece], range: Range<usize>) -> usize {
    let code = spaced(pieces, range).filter(|(_, piece)| piece.kind != Kind::Comment);
    code.map(|(space, piece)| space.len() + piece.text.chars().count()).sum()
}
