//! Operations as a graph in which equal ones are shared, and what each depends on.

use std::collections::HashMap;

use policy_runtime::Flag;
use policy_runtime::layout::{Binary, Code, Fact, Measure, NONE, Shape, Subject};

use crate::check::built_ins::{self, BuiltIn, Reads};
use crate::check::program::ExprKind;

pub type NodeId = u32;

/// How far under `and` and `or` a costly test is looked for. Each one found is copied, so this bounds the growth.
const GUARD_DEPTH: usize = 3;

/// When an operation has to be run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// For each capture.
    Capture,
    /// For each question.
    Moment,
    /// For each node that an action may land on.
    Target,
}

/// An operation. `a`, `b` and `c` are what is not an operand; sets and patterns have the program's numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub code: Code,
    pub shape: Shape,
    pub x: u8,
    pub y: u8,
    pub a: u32,
    pub b: u32,
    pub operands: Vec<NodeId>,
}

impl Node {
    pub fn new(code: Code, shape: Shape, operands: impl Into<Vec<NodeId>>) -> Self {
        Self { code, shape, x: 0, y: 0, a: 0, b: 0, operands: operands.into() }
    }
}

#[derive(Clone, Copy)]
pub struct Traits {
    pub phase: Phase,
    pub reads_screen: bool,
    pub reads_time: bool,
}

/// Operands come before the operations that read them.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub traits: Vec<Traits>,
    known: HashMap<Node, NodeId>,
}

impl Graph {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn shape(&self, id: NodeId) -> Shape {
        self.node(id).shape
    }

    pub fn traits(&self, id: NodeId) -> Traits {
        self.traits[id as usize]
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(id) = self.known.get(&node) {
            return *id;
        }
        let traits = node.operands.iter().map(|operand| self.traits(*operand)).fold(own_traits(&node), |a, b| Traits {
            phase: a.phase.max(b.phase),
            reads_screen: a.reads_screen || b.reads_screen,
            reads_time: a.reads_time || b.reads_time,
        });
        self.traits.push(traits);
        self.nodes.push(node.clone());
        self.known.insert(node, self.nodes.len() as NodeId - 1);
        self.nodes.len() as NodeId - 1
    }

    pub fn constant(&mut self, value: i64) -> NodeId {
        self.add(Node { a: value as u32, b: (value >> 32) as u32, ..Node::new(Code::Constant, Shape::Scalar, []) })
    }

    pub fn as_constant(&self, id: NodeId) -> Option<i64> {
        let node = self.node(id);
        (node.code == Code::Constant).then_some((u64::from(node.b) << 32 | u64::from(node.a)) as i64)
    }

    /// A condition as a mask.
    pub fn mask(&mut self, id: NodeId) -> NodeId {
        if self.shape(id) == Shape::Scalar { self.add(Node::new(Code::Spread, Shape::Mask, [id])) } else { id }
    }

    pub fn not(&mut self, id: NodeId) -> NodeId {
        match self.as_constant(id) {
            Some(value) => self.constant((value == 0).into()),
            None => self.add(Node::new(Code::Not, self.shape(id), [id])),
        }
    }

    /// An `And` or an `Or` of any number of conditions. Those that change least often are joined first,
    /// so that their part is not computed again.
    pub fn join(&mut self, code: Code, mut parts: Vec<NodeId>) -> NodeId {
        let neutral = i64::from(code == Code::And);
        parts.retain(|part| self.as_constant(*part) != Some(neutral));
        if let Some(deciding) = parts.iter().find(|part| self.as_constant(**part).is_some()) {
            return *deciding;
        }
        parts.sort_by_key(|part| (self.traits(*part).phase, code == Code::And && self.is_costly(*part, GUARD_DEPTH)));
        let Some(mut joined) = parts.first().copied() else { return self.constant(neutral) };
        for mut part in parts.into_iter().skip(1) {
            if self.shape(joined) != self.shape(part) {
                (joined, part) = (self.mask(joined), self.mask(part));
            }
            if code == Code::And && self.traits(joined).phase == self.traits(part).phase {
                part = self.guarded(part, joined, GUARD_DEPTH);
            }
            joined = self.add(Node::new(code, self.shape(part), [joined, part]));
        }
        joined
    }

    /// Whether it reads the text of every node, and could skip those that the rest of an `and` rules out.
    fn is_costly(&self, id: NodeId, depth: usize) -> bool {
        let node = self.node(id);
        match node.code {
            Code::Pattern | Code::InValue => node.x < Subject::Label as u8,
            Code::And | Code::Or if depth > 0 => node.operands.iter().any(|part| self.is_costly(*part, depth - 1)),
            _ => false,
        }
    }

    /// The same for the nodes of `guard`, but reading the text of no others.
    fn guarded(&mut self, id: NodeId, guard: NodeId, depth: usize) -> NodeId {
        if !self.is_costly(id, depth) {
            return id;
        }
        let mut node = self.node(id).clone();
        node.operands = match (node.code, &node.operands[..]) {
            (Code::And | Code::Or, parts) => parts.iter().map(|part| self.guarded(*part, guard, depth - 1)).collect(),
            (_, &[inner]) => vec![self.add(Node::new(Code::And, Shape::Mask, [inner, guard]))],
            _ => vec![guard],
        };
        self.add(node)
    }

    pub fn binary(&mut self, binary: Binary, a: NodeId, b: NodeId) -> NodeId {
        if let (Some(a), Some(b)) = (self.as_constant(a), self.as_constant(b)) {
            return self.constant(binary.apply(a, b));
        }
        let shape = self.shape_of(&[a, b], binary <= Binary::LessOrEqual);
        self.add(Node { x: binary as u8, ..Node::new(Code::Binary, shape, [a, b]) })
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId, is_bool: bool) -> NodeId {
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => {
                let operands = [condition, then, otherwise];
                self.add(Node::new(Code::Select, self.shape_of(&operands, is_bool), operands))
            }
        }
    }

    fn shape_of(&self, operands: &[NodeId], is_bool: bool) -> Shape {
        match operands.iter().all(|operand| self.shape(*operand) == Shape::Scalar) {
            true => Shape::Scalar,
            false if is_bool => Shape::Mask,
            false => Shape::Column,
        }
    }

    /// If `mask` holds for the target alone, the rest of its condition.
    fn beyond_target(&mut self, mask: NodeId) -> Option<NodeId> {
        let (mut pending, mut rest, mut has_target) = (vec![mask], Vec::new(), false);
        let mut seen = std::collections::HashSet::new();
        while let Some(id) = pending.pop() {
            match self.node(id) {
                _ if !seen.insert(id) => {}
                Node { code: Code::Target, .. } => has_target = true,
                Node { code: Code::And, operands, .. } if self.traits(id).phase == Phase::Target => {
                    pending.extend(operands.iter().rev())
                }
                _ => rest.push(id),
            }
        }
        has_target.then(|| self.join(Code::And, rest))
    }

    fn at_target(&mut self, id: NodeId) -> NodeId {
        self.add(Node::new(Code::AtTarget, Shape::Scalar, [id]))
    }

    pub fn any(&mut self, condition: NodeId) -> NodeId {
        let mask = self.mask(condition);
        match self.beyond_target(mask) {
            Some(rest) => self.at_target(rest),
            None => self.add(Node::new(Code::Any, Shape::Scalar, [mask])),
        }
    }

    pub fn largest(&mut self, condition: NodeId, value: NodeId) -> NodeId {
        let mask = self.mask(condition);
        let Some(rest) = self.beyond_target(mask) else {
            return self.add(Node::new(Code::Largest, Shape::Scalar, [mask, value]));
        };
        let (value, zero) = (self.at_target(value), self.constant(0));
        let fits = if self.as_constant(rest).is_some() { rest } else { self.at_target(rest) };
        self.select(fits, value, zero, false)
    }

    /// `NONE` for the target itself, which needs no mask.
    pub fn quoted_nodes(&mut self, condition: NodeId) -> NodeId {
        if self.node(condition).code == Code::Target { NONE } else { self.mask(condition) }
    }
}

impl Node {
    /// The row of the text, fact, flag, measure or function that it reads.
    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        match self.code {
            Code::Match | Code::Pattern | Code::InValue | Code::Remembered => built_ins::of_text_code(self.x),
            Code::Fact => built_ins::of(&ExprKind::Fact(Fact::from_code(self.x)?)),
            Code::Measure => built_ins::of(&ExprKind::Measure(Measure::from_code(self.x)?)),
            Code::Flag => built_ins::of(&ExprKind::Flag(Flag::from_code(self.x)?)),
            Code::Dynamic => built_ins::of(&ExprKind::Dynamic),
            Code::Tried => built_ins::of(&ExprKind::Tried),
            Code::Sums => built_ins::of(&ExprKind::Priced),
            code => built_ins::of_operation(code, self.x),
        }
    }
}

fn own_traits(node: &Node) -> Traits {
    let reads = match node.code {
        Code::Target | Code::AtTarget => Reads::Target,
        Code::Tally | Code::Since => Reads::Time,
        Code::AppTier => Reads::Capture,
        _ if node.shape != Shape::Scalar => Reads::Capture,
        _ => node.built_in().map_or(Reads::Nothing, |row| row.reads),
    };
    let phase = match reads {
        // A memory changes when a task begins, with no new capture.
        _ if node.code == Code::Remembered => Phase::Moment,
        Reads::Nothing | Reads::Capture => Phase::Capture,
        Reads::Time | Reads::Action => Phase::Moment,
        Reads::Target => Phase::Target,
    };
    // `y` says that a tally is kept for each screen or app.
    let reads_screen = matches!(reads, Reads::Capture | Reads::Target) || node.code == Code::Tally && node.y != 0;
    Traits { phase, reads_screen, reads_time: reads == Reads::Time }
}
