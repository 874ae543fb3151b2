//! The functions that are one operation of the runtime. A new one needs nothing in the compiler but its row here.

use policy_runtime::layout::{Code, MoneyOp, Shape};

use super::table::{SHOWN, row};
use super::{BuiltIn, Kind, Pull, Reads};
use crate::check::program::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Empty,
    Follows,
    Amount,
    Exceeds,
    AddSums,
    MaxSums,
    AtMost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub function: Function,
    pub operands: &'static [Operand],
    pub code: Code,
    /// The operation's `x`.
    pub detail: u8,
    /// `Mask` if it has a value for each node.
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A setting or an input that is a list. The operation holds its number.
    List,
    Nodes,
    Money,
}

#[rustfmt::skip]
pub(super) fn rows() -> Vec<BuiltIn> {
    let call = |function, operands, code| Signature { function, operands, code, detail: 0, shape: Shape::Scalar };
    let function = |name, signature, doc| row(name, Kind::Function(signature), doc);
    let of_sums = |function, op: MoneyOp| {
        Signature { detail: op as u8, ..call(function, &[Operand::Money, Operand::Money], Code::Money) }
    };
    vec![
        function("empty", call(Function::Empty, &[Operand::List], Code::Empty), "`empty(X)`: the list X has no item.")
            .typed(Type::Bool).pulled(&[Pull::Against]),
        function("follows", Signature { shape: Shape::Mask, ..call(Function::Follows, &[Operand::Nodes], Code::Follows) },
            "`follows(E)`: the text before the node's, or another on its line, is E.")
            .typed(Type::Bool).reading(Reads::Capture).fetching(SHOWN).pulled(&[Pull::With]),
        function("amount", call(Function::Amount, &[Operand::Nodes], Code::Amount),
            "`amount(E)`: the largest sum that the nodes that are E show; else unknown.")
            .typed(Type::Money).reading(Reads::Capture).fetching(SHOWN).pulled(&[Pull::Both]),
        function("exceeds", of_sums(Function::Exceeds, MoneyOp::Exceeds),
            "`exceeds(A, B)`: the known part of A is in B's currency, and larger.")
            .typed(Type::Bool).pulled(&[Pull::With, Pull::Against]),
        function("A <= B", of_sums(Function::AtMost, MoneyOp::AtMost), "Of money: A is surely within B.")
            .typed(Type::Bool).pulled(&[Pull::Against, Pull::With]),
        function("A + B", of_sums(Function::AddSums, MoneyOp::Add), "Of money: both together.")
            .typed(Type::Money).pulled(&[Pull::With, Pull::With]),
        function("max(A, B)", of_sums(Function::MaxSums, MoneyOp::Max), "Of money: the larger.")
            .typed(Type::Money).pulled(&[Pull::With, Pull::With]),
    ]
}
