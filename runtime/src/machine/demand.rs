//! Works out an operation when something asks for it, and then only the operands that can change it.

use super::steps::{PENDING, Phase, State, Step, ZERO};
use super::{Context, Machine};
use crate::bundle::Tables;
use crate::layout::{Binary, Code, Op, Shape, U32};

/// How deep one operation waits for another. A bundle may chain any number, and must not overflow the stack.
const MOST_WAITING: u32 = 128;

impl Machine {
    /// A scalar's value.
    #[inline(always)]
    pub fn value(&mut self, context: &Context<'_>, op: U32) -> i64 {
        self.need(context, op.get());
        self.registers.get(op.get() as usize)
    }

    /// False for a condition that is known not to hold, as most are.
    #[inline(always)]
    pub fn may_hold(&self, op: U32) -> bool {
        self.progress.state(op.get()) != ZERO
    }

    /// A mask's words.
    pub fn nodes(&mut self, context: &Context<'_>, op: U32) -> &[i64] {
        self.need(context, op.get());
        self.registers.mask(op.get() as usize)
    }

    /// Brings a register up to date. So are those that it rests on, unless it is zero.
    #[inline(always)]
    pub fn need(&mut self, context: &Context<'_>, op: u32) {
        self.settle(context, op, MOST_WAITING);
    }

    #[inline(always)]
    fn settle(&mut self, context: &Context<'_>, op: u32, room: u32) -> State {
        match self.progress.state(op) {
            PENDING => self.work_out(context, op, room),
            state => state,
        }
    }

    /// Moves the action to the context's target. If all that was read of the last one is the same here, every result
    /// stands, and so it is for most controls of a screen.
    pub fn retarget(&mut self, context: &Context<'_>) {
        let is_same = |probe: &u32| {
            context.tables.code.get(*probe as usize).is_some_and(|op| {
                let value = context.target.map_or(0, |node| self.registers.at(op.a.get() as usize, node));
                op.code == Code::AtTarget as u8 && value == self.registers.get(*probe as usize)
            })
        };
        if !self.progress.probes.iter().all(is_same) {
            self.progress.forget(Phase::Target);
        }
    }

    /// The nodes, among the 64 of the target's word, at which every result would be what it is at the target.
    pub fn nodes_like_target(&self, tables: &Tables<'_>, target: usize) -> i64 {
        let word = target / 64;
        self.progress.probes.iter().fold(!0, |alike, probe| {
            let op = tables.code.get(*probe as usize).filter(|op| op.code == Code::AtTarget as u8);
            let same =
                op.map(|op| self.registers.equal_to(op.a.get() as usize, word, self.registers.get(*probe as usize)));
            alike & same.unwrap_or(1 << (target % 64))
        })
    }

    /// Most operations make one word of one or two, so all else is kept out of line.
    #[inline(never)]
    fn work_out(&mut self, context: &Context<'_>, index: u32, room: u32) -> State {
        let Some(&step) = self.progress.steps.steps.get(index as usize) else { return ZERO };
        let ([first, second], room) = (step.operands, room.wrapping_sub(1));
        if room == 0 || self.registers.words > usize::from(step.most_words) {
            return self.work_out_other(context, index, step, room);
        }
        let value = if step.code == Code::And {
            if self.both_hold(context, step, room) {
                self.registers.get(first as usize) & self.registers.get(second as usize)
            } else {
                0
            }
        } else {
            self.settle(context, first, room);
            let all = || if step.is_scalar { 1 } else { self.registers.shown.first().copied().unwrap_or(0) };
            match (step.code, self.registers.get(first as usize)) {
                (Code::Or, value) => {
                    self.settle(context, second, room);
                    value | self.registers.get(second as usize)
                }
                (Code::Not, value) if step.is_scalar => (value == 0).into(),
                (Code::Not, value) => !value & all(),
                (Code::Spread, 0) | (Code::Any, 0) => 0,
                (Code::Spread, _) => all(),
                (Code::Any, nodes) => {
                    self.registers.set_witness(index as usize, nodes.trailing_zeros() as usize);
                    1
                }
                (_, value) => value,
            }
        };
        self.registers.set(index as usize, value);
        self.progress.finish(index, step.phase, value == 0)
    }

    #[inline(always)]
    fn both_hold(&mut self, context: &Context<'_>, step: Step, room: u32) -> bool {
        let [first, second] = step.operands;
        self.progress.state(second) != ZERO
            && self.settle(context, first, room) != ZERO
            && self.settle(context, second, room) != ZERO
    }

    #[inline(never)]
    fn work_out_other(&mut self, context: &Context<'_>, index: u32, step: Step, room: u32) -> State {
        let Some(op) = context.tables.code.get(index as usize) else { return ZERO };
        if room == 0 {
            return self.work_out_in_order(context, index);
        }
        let [first, second] = step.operands;
        match step.code {
            Code::And => _ = self.both_hold(context, step, room),
            Code::Rank => context.tables.ranked(op).for_each(|operand| _ = self.settle(context, operand as u32, room)),
            Code::Largest | Code::Amount if self.settle(context, first, room) == ZERO => {}
            Code::Select if self.registers.shape(first as usize) == Shape::Scalar => {
                self.settle(context, first, room);
                self.settle(context, if self.registers.get(first as usize) != 0 { second } else { op.c.get() }, room);
            }
            code => {
                self.settle(context, first, room);
                self.settle(context, second, room);
                if code == Code::Select {
                    self.settle(context, op.c.get(), room);
                }
            }
        }
        let is_zero = self.compute(context, index as usize, step, op);
        self.progress.finish(index, step.phase, is_zero)
    }

    /// Operands come before what reads them, so in order no operation waits.
    #[cold]
    fn work_out_in_order(&mut self, context: &Context<'_>, last: u32) -> State {
        (0..=last).fold(ZERO, |_, op| self.settle(context, op, MOST_WAITING))
    }

    /// Fills a register, and says whether it is zero.
    #[inline(always)]
    fn compute(&mut self, context: &Context<'_>, index: usize, step: Step, op: &Op) -> bool {
        if step.phase == Phase::Target && matches!(step.code, Code::AtTarget | Code::Target | Code::Fact) {
            self.progress.probes.push(index as u32);
        }
        let registers = &self.registers;
        let (a, b, is_scalar) = (op.a.get() as usize, op.b.get() as usize, step.is_scalar);
        let value = match step.code {
            _ if !is_scalar => {
                self.for_nodes(context, index, op);
                return op.shape == Shape::Mask as u8 && self.registers.mask(index).iter().all(|word| *word == 0);
            }
            Code::Binary => Binary::from_code(op.x).map_or(0, |it| it.apply(registers.get(a), registers.get(b))),
            Code::Select => registers.get(if registers.get(a) != 0 { b } else { op.c.get() as usize }),
            Code::Element => registers.get(a),
            Code::AtTarget => context.target.map_or(0, |node| registers.at(a, node)),
            _ => self.scalar(context, index, op).unwrap_or(0),
        };
        self.registers.set(index, value);
        value == 0
    }
}
