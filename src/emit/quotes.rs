//! A value that a message or an `about` shows.

use policy_runtime::layout::{NONE, Quote};

use super::graph::NodeId;
use super::lower::{Lowering, subject_code};
use super::schedule::Schedule;
use crate::check::program::{MessagePart, Subject};

#[derive(PartialEq)]
pub struct Quoted {
    pub kind: Quote,
    pub op: Option<NodeId>,
    value: u32,
    pub subject: u8,
    pub variants: Vec<String>,
}

impl Quoted {
    /// Absent for fixed text.
    pub fn lower(lowering: &mut Lowering<'_>, part: &MessagePart) -> Option<Self> {
        let plain = |kind| Self { kind, op: None, value: NONE, subject: 0, variants: Vec::new() };
        Some(match part {
            MessagePart::Literal(_) => return None,
            MessagePart::EvidenceSet => plain(Quote::EvidenceSet),
            MessagePart::EvidenceWord => plain(Quote::EvidenceWord),
            MessagePart::Value(expr) => {
                let value_type = &lowering.program.exprs[*expr].value_type;
                let (subject, variants) = (value_type.kind() as u8, value_type.variants().to_vec());
                Self { op: Some(lowering.expr(*expr)), subject, variants, ..plain(Quote::Number) }
            }
            MessagePart::Text(subject) => {
                let (subject, value) = subject_code(*subject);
                Self { value, subject: subject as u8, ..plain(Quote::Text) }
            }
            MessagePart::NodeText(nodes, field) => {
                let nodes = lowering.expr(*nodes);
                let op = Some(lowering.graph.quoted_nodes(nodes)).filter(|op| *op != NONE);
                Self { op, subject: subject_code(Subject::Field(*field)).0 as u8, ..plain(Quote::NodeText) }
            }
        })
    }

    /// The number of its operation, or of its setting or input.
    pub fn operand(&self, schedule: &Schedule<'_>) -> u32 {
        self.op.map_or(self.value, |op| schedule.number(op))
    }
}
