//! Checked expressions to operations.

use policy_runtime::layout::{self, Binary, Code, Likeness, Shape};

use super::graph::{Graph, Node, NodeId};
use crate::check::built_ins::{self, Kind, Operand};
use crate::check::program::{
    Against, Arithmetic, Comparison, ExprId, ExprKind, Function, Program, Relation, Scope, ScreenId, Subject, Type,
};

pub struct Lowering<'a> {
    pub program: &'a Program,
    pub graph: Graph,
    lowered: Vec<Option<NodeId>>,
    screens: Vec<Option<ScreenOps>>,
    /// `risk(self)`, which many expressions share.
    pub(super) node_risk: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub struct ScreenOps {
    pub holds: NodeId,
    pub score: NodeId,
    pub kind: NodeId,
}

/// A subject's code, and the value that it names if it is one.
pub fn subject_code(subject: Subject) -> (layout::Subject, u32) {
    match (subject, built_ins::of_text(subject).map(|row| &row.kind)) {
        (Subject::Value(value), _) => (layout::Subject::Value, value as u32),
        (_, Some(Kind::Text { code, .. })) => (*code, 0),
        _ => unreachable!("a program's texts come from rows"),
    }
}

impl<'a> Lowering<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (lowered, screens) = (vec![None; program.exprs.len()], vec![None; program.screens.len()]);
        Self { program, graph: Graph::default(), lowered, screens, node_risk: None }
    }

    pub fn expr(&mut self, id: ExprId) -> NodeId {
        if let Some(node) = self.lowered[id] {
            return node;
        }
        let node = self.lower(id);
        *self.lowered[id].insert(node)
    }

    pub fn join(&mut self, code: Code, parts: &[ExprId]) -> NodeId {
        let parts = parts.iter().map(|part| self.expr(*part)).collect();
        self.graph.join(code, parts)
    }

    fn lower(&mut self, id: ExprId) -> NodeId {
        let program = self.program;
        match program.exprs[id].kind {
            ExprKind::Constant(value) => self.graph.constant(value),
            ExprKind::Screen(screen) => self.screen(screen).holds,
            ExprKind::ScreenKind(screen) => self.screen(screen).kind,
            ExprKind::ScreenScore(screen) => self.screen(screen).score,
            ExprKind::Element(element) => self.expr(program.elements[element].condition),
            ExprKind::And(ref parts) => self.join(Code::And, parts),
            ExprKind::Or(ref parts) => self.join(Code::Or, parts),
            ExprKind::Not(a) => self.unary(a, Graph::not),
            ExprKind::Any(a) => self.unary(a, Graph::any),
            ExprKind::Count(a) => self.over_mask(Code::Count, Shape::Scalar, a),
            ExprKind::Related(Relation::Inside, a) => self.over_mask(Code::Inside, Shape::Mask, a),
            ExprKind::Related(Relation::Holds, a) => self.over_mask(Code::Holds, Shape::Mask, a),
            ExprKind::Related(Relation::Beside, a) => self.over_mask(Code::Beside, Shape::Mask, a),
            ExprKind::Compare(comparison, a, b) => match comparison {
                Comparison::Equal => self.binary(Binary::Equal, a, b),
                Comparison::NotEqual => self.binary(Binary::NotEqual, a, b),
                Comparison::Less => self.binary(Binary::Less, a, b),
                Comparison::LessOrEqual => self.binary(Binary::LessOrEqual, a, b),
                Comparison::Greater => self.binary(Binary::Less, b, a),
                Comparison::GreaterOrEqual => self.binary(Binary::LessOrEqual, b, a),
            },
            ExprKind::Arithmetic(arithmetic, a, b) => match arithmetic {
                Arithmetic::Add => self.binary(Binary::Add, a, b),
                Arithmetic::Subtract => self.binary(Binary::Subtract, a, b),
                Arithmetic::Max => self.binary(Binary::Max, a, b),
                Arithmetic::Min => self.binary(Binary::Min, a, b),
            },
            ExprKind::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.expr(condition), self.expr(then), self.expr(otherwise));
                self.graph.select(condition, then, otherwise, program.exprs[id].value_type == Type::Bool)
            }
            ExprKind::Call(function, ref operands) => self.call(function, operands),
            ExprKind::Largest(among, value) => {
                let (among, value) = (self.expr(among), self.expr(value));
                self.graph.largest(among, value)
            }
            ExprKind::Match { subject, whole, against } => self.matches(subject, whole, against),
            ExprKind::Risk { of, only } => self.risk(of, only),
            ExprKind::Value(value) => self.leaf(Code::Value, Shape::Scalar, 0, value),
            ExprKind::Since(tally) => self.leaf(Code::Since, Shape::Scalar, 0, tally),
            ExprKind::Tally(tally) => {
                let by_place = matches!(program.tallies[tally].scope, Scope::PerScreen | Scope::PerApp);
                self.graph.add(Node {
                    a: tally as u32,
                    y: by_place.into(),
                    ..Node::new(Code::Tally, Shape::Scalar, [])
                })
            }
            ExprKind::Fact(fact) => self.leaf(Code::Fact, Shape::Scalar, fact as u8, 0),
            ExprKind::Target => self.leaf(Code::Target, Shape::Mask, 0, 0),
            ExprKind::Flag(flag) => self.leaf(Code::Flag, Shape::Mask, flag as u8, 0),
            ExprKind::Dynamic => self.leaf(Code::Dynamic, Shape::Mask, 0, 0),
            ExprKind::Priced => {
                let (sums, none) = (self.sums(), self.graph.constant(0));
                self.graph.binary(Binary::NotEqual, sums, none)
            }
            ExprKind::Tried => self.leaf(Code::Tried, Shape::Mask, 0, 0),
            ExprKind::Measure(measure) => self.leaf(Code::Measure, Shape::Column, measure as u8, 0),
        }
    }

    fn call(&mut self, function: Function, operands: &[ExprId]) -> NodeId {
        let signature = function.signature();
        let mut node = Node { x: signature.detail, ..Node::new(signature.code, signature.shape, []) };
        for (&operand, kind) in operands.iter().zip(signature.operands) {
            match (kind, &self.program.exprs[operand].kind) {
                (Operand::List, ExprKind::Value(value)) => node.a = *value as u32,
                (Operand::Nodes, _) => node.operands.push(self.unary(operand, Graph::mask)),
                _ => node.operands.push(self.expr(operand)),
            }
        }
        if function == Function::Amount {
            node.operands.push(self.sums());
        }
        self.graph.add(node)
    }

    /// The sum that each node shows, read once for all who ask.
    fn sums(&mut self) -> NodeId {
        self.leaf(Code::Sums, Shape::Column, 0, 0)
    }

    fn leaf(&mut self, code: Code, shape: Shape, x: u8, a: usize) -> NodeId {
        self.graph.add(Node { x, a: a as u32, ..Node::new(code, shape, []) })
    }

    fn unary(&mut self, a: ExprId, build: fn(&mut Graph, NodeId) -> NodeId) -> NodeId {
        let a = self.expr(a);
        build(&mut self.graph, a)
    }

    fn over_mask(&mut self, code: Code, shape: Shape, a: ExprId) -> NodeId {
        let mask = self.unary(a, Graph::mask);
        self.graph.add(Node::new(code, shape, [mask]))
    }

    fn binary(&mut self, binary: Binary, a: ExprId, b: ExprId) -> NodeId {
        let (a, b) = (self.expr(a), self.expr(b));
        self.graph.binary(binary, a, b)
    }

    pub fn matches(&mut self, subject: Subject, whole: bool, against: Against) -> NodeId {
        let shape = if matches!(subject, Subject::Field(_)) { Shape::Mask } else { Shape::Scalar };
        let (code, a, y) = match against {
            Against::Set(set) => (Code::Match, set, whole.into()),
            Against::Pattern(pattern) => (Code::Pattern, pattern, whole.into()),
            Against::Listed(value) => (Code::InValue, value, Likeness::Lists as u8),
            Against::Memory(memory) => (Code::Remembered, memory, 0),
            Against::Value { value, folded: false } => (Code::InValue, value, Likeness::Identical as u8),
            Against::Value { value, .. } => {
                (Code::InValue, value, if whole { Likeness::Is } else { Likeness::Has } as u8)
            }
        };
        let (subject, b) = subject_code(subject);
        self.graph.add(Node { x: subject as u8, y, a: a as u32, b, ..Node::new(code, shape, []) })
    }

    pub fn screen(&mut self, id: ScreenId) -> ScreenOps {
        if let Some(ops) = self.screens[id] {
            return ops;
        }
        let screen = &self.program.screens[id];
        let zero = self.graph.constant(0);
        let mut signals: Vec<_> = screen.signals.iter().map(|signal| (signal, self.expr(signal.condition))).collect();
        // The heaviest comes last and so has the last word on the kind. Sums saturate, so they too need one order.
        signals.sort_by_key(|(signal, _)| (signal.weight, std::cmp::Reverse(signal.kind)));
        let (mut score, mut kind) = (None, zero);
        for (signal, held) in &signals {
            let weight = self.graph.constant(signal.weight);
            let points = if signal.weight == 1 { *held } else { self.graph.select(*held, weight, zero, false) };
            score = Some(score.map_or(points, |score| self.graph.binary(Binary::Add, score, points)));
            if let Some(position) = signal.kind {
                let this_kind = self.graph.constant(position as i64 + 1);
                kind = self.graph.select(*held, this_kind, kind, false);
            }
        }
        let (score, needs) = (score.unwrap_or(zero), self.graph.constant(screen.needs));
        let holds = match signals[..] {
            [(signal, held)] if (1..=signal.weight).contains(&screen.needs) => held,
            _ => self.graph.binary(Binary::LessOrEqual, needs, score),
        };
        let kind = if kind == zero { zero } else { self.graph.select(holds, kind, zero, false) };
        *self.screens[id].insert(ScreenOps { holds, score, kind })
    }
}
