//! What is worked out once about a bundle's operations: when each goes stale, and what can make it needless.

use alloc::vec;
use alloc::vec::Vec;

use crate::Flag;
use crate::bundle::Tables;
use crate::layout::{Binary, Code, Fact, NONE, Op, Shape};
use crate::text::lookups::Lookups;
use crate::text::pattern::{Automaton, numbers_for_secrets};

/// How long a result holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Capture,
    /// Until the time or the action is another.
    Moment,
    /// Until the action lands on another node.
    Target,
}

/// What is known of a result. One that is `KNOWN` may yet be zero.
pub type State = u8;
pub const ZERO: State = 0;
pub const KNOWN: State = 1;
pub const PENDING: State = 2;

#[derive(Clone, Copy)]
pub struct Step {
    pub code: Code,
    pub phase: Phase,
    pub is_scalar: bool,
    /// On a screen whose masks have up to this many words, it only makes one word of others.
    pub most_words: u16,
    /// In the order in which to work them out. One that it lacks is the number after the last operation.
    pub operands: [u32; 2],
}

/// An operation that wakes with one of its operands, provided that `also` is awake.
#[derive(Clone, Copy, Default)]
pub struct Reader {
    pub op: u32,
    pub also: u32,
}

#[derive(Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// For a screen with no match and no flag. One more stands for the operand that is lacking.
    pub initial: Vec<State>,
    /// By operand. Those of operation `n` lie between the `n`th of `first_readers` and the next.
    readers: Vec<Reader>,
    first_readers: Vec<u32>,
    /// Each operation that reads a flag, and that flag's bit.
    pub flags: Vec<(u32, u16)>,
    /// The scalar constants, each with its operation.
    pub constants: Vec<(u32, i64)>,
    /// For each pattern, whether it matches only texts with a digit.
    needs_digit: Vec<bool>,
    /// The patterns whose matches are masked in messages.
    pub secrets: Vec<u32>,
    pub lookups: Lookups,
}

/// Roughly, in steps of a loop over the nodes.
fn own_cost(code: Code, op: &Op) -> u32 {
    match code {
        Code::Sums => 400,
        Code::Pattern | Code::InValue | Code::Remembered | Code::Follows => 60,
        Code::Measure | Code::Beside | Code::Tried => 30,
        Code::Holds | Code::Inside | Code::Flag | Code::Binary | Code::Rank if op.shape != Shape::Scalar as u8 => 8,
        Code::Match => 0,
        _ => 1,
    }
}

impl Steps {
    pub fn of(tables: &Tables<'_>) -> Self {
        let lacking = tables.code.len() as u32;
        let mut all = Self { initial: vec![PENDING; tables.code.len()], ..Self::default() };
        all.initial.push(ZERO);
        all.steps.resize(
            tables.code.len(),
            Step { code: Code::Constant, phase: Phase::Moment, is_scalar: true, most_words: 0, operands: [lacking; 2] },
        );
        for index in tables.list(tables.meta.capture).chain(tables.list(tables.meta.capture_matches)) {
            all.steps.get_mut(index).into_iter().for_each(|step| step.phase = Phase::Capture);
        }
        // For each operation: its cost with all that it reads, and whether it starts as zero.
        let mut traits: Vec<(u32, bool)> = Vec::with_capacity(tables.code.len());
        let mut readers = Vec::with_capacity(2 * tables.code.len());
        for (op, index) in tables.code.iter().zip(0..) {
            let code = Code::from_code(op.code).unwrap_or(Code::Constant);
            let of = |operand: u32| traits.get(operand as usize).copied().unwrap_or_default();
            let (mut operands, mut cost) = ([lacking; 2], own_cost(code, op));
            let mut reads_target =
                matches!(code, Code::Target | Code::AtTarget) || code == Code::Fact && op.x == Fact::NewNodes as u8;
            for (place, operand) in tables.operands(op).enumerate() {
                operands.get_mut(place).into_iter().for_each(|slot| *slot = operand as u32);
                cost = cost.saturating_add(of(operand as u32).0);
                reads_target |= all.steps.get(operand).is_some_and(|step| step.phase == Phase::Target);
            }
            if code == Code::And && of(op.b.get()).0 < of(op.a.get()).0 {
                operands.reverse();
            }
            let rests_on = rests_on(tables, code, op, operands).filter(|([a, b], least)| match least {
                1 => of(*a).1 && of(*b).1,
                _ => of(*a).1 || of(*b).1,
            });
            let (Some(step), Some(state)) = (all.steps.get_mut(index as usize), all.initial.get_mut(index as usize))
            else {
                break;
            };
            *step = Step {
                code,
                phase: if reads_target { Phase::Target } else { step.phase },
                is_scalar: op.shape == Shape::Scalar as u8,
                most_words: most_words(tables, code, op),
                operands,
            };
            match (code, rests_on) {
                (Code::Match, _) => *state = if step.phase == Phase::Capture { ZERO } else { KNOWN },
                (Code::Constant, _) if step.is_scalar => {
                    *state = if op.constant() == 0 { ZERO } else { KNOWN };
                    all.constants.push((index, op.constant()));
                }
                // Nearly every screen has these two.
                (Code::Flag, _) if op.x != Flag::Clickable as u8 && op.x != Flag::Enabled as u8 => {
                    *state = ZERO;
                    all.flags.push((index, 1 << (op.x & 15)));
                }
                (_, Some(([a, b], least))) => {
                    *state = ZERO;
                    for (operand, other) in [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 }) {
                        let reader = Reader { op: index, also: if least == 2 { other } else { operand } };
                        readers.extend(of(operand).1.then_some((operand, reader)));
                    }
                }
                _ => {}
            }
            traits.push((cost, *state == ZERO));
        }
        all.file_readers(&readers);
        let automata = tables.patterns.iter().map(|record| Automaton::read(tables, record));
        all.needs_digit = automata.map(|it| it.is_some_and(|it| it.proves_need_of_digit())).collect();
        all.secrets = numbers_for_secrets(tables).collect();
        all.lookups = Lookups::of(tables);
        all
    }

    /// Sorts them by operand, by counting.
    fn file_readers(&mut self, readers: &[(u32, Reader)]) {
        self.first_readers.resize(self.initial.len(), 0);
        for (operand, _) in readers {
            self.first_readers.get_mut(*operand as usize).into_iter().for_each(|count| *count += 1);
        }
        let mut end = 0;
        for count in &mut self.first_readers {
            end += *count;
            *count = end;
        }
        self.readers.resize(readers.len(), Reader::default());
        for (operand, reader) in readers {
            let Some(first) = self.first_readers.get_mut(*operand as usize) else { continue };
            *first -= 1;
            self.readers.get_mut(*first as usize).into_iter().for_each(|slot| *slot = *reader);
        }
    }

    #[inline(always)]
    pub fn readers_of(&self, op: u32) -> &[Reader] {
        let Some(&[first, end, ..]) = self.first_readers.get(op as usize..) else { return &[] };
        self.readers.get(first as usize..end as usize).unwrap_or_default()
    }

    pub fn needs_digit(&self, pattern: u32) -> bool {
        self.needs_digit.get(pattern as usize) == Some(&true)
    }

    pub fn automaton<'a>(&self, tables: &Tables<'a>, pattern: u32) -> Option<Automaton<'a>> {
        let mut automaton = Automaton::read(tables, tables.patterns.get(pattern as usize)?)?;
        automaton.needs_digit = self.needs_digit(pattern);
        Some(automaton)
    }
}

fn most_words(tables: &Tables<'_>, code: Code, op: &Op) -> u16 {
    let operand = tables.code.get(op.a.get() as usize).and_then(|operand| Shape::from_code(operand.shape));
    match (code, Shape::from_code(op.shape), operand) {
        (Code::And | Code::Or | Code::Not, Some(Shape::Scalar), _) => u16::MAX,
        (Code::And | Code::Or | Code::Not, Some(Shape::Mask), _)
        | (Code::Element, Some(Shape::Mask), Some(Shape::Mask))
        | (Code::Spread, Some(Shape::Mask), Some(Shape::Scalar))
        | (Code::Any, Some(Shape::Scalar), Some(Shape::Mask)) => 1,
        _ => 0,
    }
}

/// Two operands, and how many of them must be other than zero for the operation to be.
fn rests_on(tables: &Tables<'_>, code: Code, op: &Op, [a, b]: [u32; 2]) -> Option<([u32; 2], u8)> {
    let constant =
        |op: u32| tables.code.get(op as usize).filter(|op| op.code == Code::Constant as u8).map(Op::constant);
    let apply = |a: Option<i64>, b: Option<i64>| Some(Binary::from_code(op.x)?.apply(a?, b?));
    Some(match code {
        _ if op.shape == Shape::Column as u8 => return None,
        Code::And => ([a, b], 2),
        Code::Select if constant(op.c.get()) == Some(0) => ([a, b], 2),
        Code::Or => ([a, b], 1),
        Code::Binary if op.x == Binary::Add as u8 || op.x == Binary::Max as u8 => ([a, b], 1),
        Code::Binary if apply(constant(a), Some(0)) == Some(0) => ([b, b], 1),
        Code::Binary if apply(Some(0), constant(b)) == Some(0) => ([a, a], 1),
        Code::Spread | Code::Element | Code::Inside | Code::Holds | Code::Beside | Code::Follows => ([a, a], 1),
        Code::Any | Code::Count | Code::Largest | Code::AtTarget => ([a, a], 1),
        Code::Pattern | Code::InValue if op.shape == Shape::Mask as u8 && op.c != NONE => ([a, a], 1),
        _ => return None,
    })
}
