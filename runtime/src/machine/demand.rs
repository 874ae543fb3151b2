//! Works out an operation when something asks for it, and then only the operands that can change it.

use super::progress::END;
use super::steps::{PENDING, Phase, Step, ZERO};
use super::{Context, Machine};
use crate::layout::{Binary, Code, Op, Shape, U32};

impl Machine {
    /// A scalar's value.
    #[inline(always)]
    pub fn value(&mut self, context: &Context<'_>, op: U32) -> i64 {
        self.need(context, op.get());
        self.registers.get(op.get() as usize)
    }

    /// A mask's words.
    pub fn nodes(&mut self, context: &Context<'_>, op: U32) -> &[i64] {
        self.need(context, op.get());
        self.registers.mask(op.get() as usize)
    }

    /// Brings a register up to date. So are those that it rests on, unless it is zero.
    #[inline(always)]
    pub fn need(&mut self, context: &Context<'_>, op: u32) {
        if self.progress.state(op) == PENDING {
            self.work_out(context, op);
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

    #[inline(never)]
    fn work_out(&mut self, context: &Context<'_>, mut index: u32) -> Option<()> {
        self.progress.descend(index, END);
        loop {
            let step = *self.progress.steps.steps.get(index as usize)?;
            let [first, second] = step.operands;
            let (is_and, fits_a_word) = (step.code == Code::And, step.is_scalar || self.registers.words == 1);
            let states = (self.progress.state(first), self.progress.state(second));
            let awaited = match states {
                (ZERO, _) | (_, ZERO) if is_and => END,
                (PENDING, _) => first,
                _ if matches!(step.code, Code::Select | Code::Rank | Code::Largest | Code::Amount) => {
                    self.awaited(context, index, step).unwrap_or(END)
                }
                (_, PENDING) => second,
                _ => END,
            };
            if awaited != END {
                self.progress.descend(awaited, index);
                index = awaited;
                continue;
            }
            let is_zero = if fits_a_word && (is_and || step.code == Code::Or) {
                let (a, b) = (self.registers.get(first as usize), self.registers.get(second as usize));
                let value = if is_and { a & b } else { a | b };
                self.registers.set(index as usize, value);
                value == 0
            } else {
                self.compute(context, index as usize, step, context.tables.code.get(index as usize)?)
            };
            index = self.progress.finish(index, step.phase, is_zero)?;
        }
    }

    /// The next operand after the first that the result still depends on.
    #[inline(always)]
    fn awaited(&self, context: &Context<'_>, index: u32, step: Step) -> Option<u32> {
        let ([first, second], op) = (step.operands, context.tables.code.get(index as usize)?);
        let pending = |operand: u32| (self.progress.state(operand) == PENDING).then_some(operand);
        match step.code {
            Code::Largest | Code::Amount if self.progress.state(first) == ZERO => None,
            Code::Select if self.registers.shape(first as usize) == Shape::Scalar => {
                pending(if self.registers.get(first as usize) != 0 { second } else { op.c.get() })
            }
            Code::Select => pending(second).or(pending(op.c.get())),
            Code::Rank => context.tables.ranked(op).find_map(|operand| pending(operand as u32)),
            _ => pending(second),
        }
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
            Code::Not if is_scalar => (registers.get(a) == 0).into(),
            Code::Not if registers.words == 1 => !registers.get(a) & registers.shown.first().unwrap_or(&0),
            _ if !is_scalar => {
                self.for_nodes(context, index, op);
                return op.shape == Shape::Mask as u8 && self.registers.mask(index).iter().all(|word| *word == 0);
            }
            Code::Constant => (u64::from(op.b.get()) << 32 | u64::from(op.a.get())) as i64,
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
