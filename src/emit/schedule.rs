//! Numbers the operations that are needed, and lists those that each question has to run.

use policy_runtime::Event;
use policy_runtime::layout::{Code, NONE, Op, Plan};

use super::graph::{Graph, Node, NodeId, Phase};
use super::pattern::Patterns;
use super::pools::Pools;
use super::records::Roots;
use super::sets::Sets;
use crate::check::program::Program;

pub struct Schedule<'a> {
    pub graph: &'a Graph,
    /// The nodes that some root needs, in order.
    live: Vec<NodeId>,
    /// For each plan, the nodes that it needs.
    needs: Vec<Vec<NodeId>>,
}

/// Whether a rule or a counter on `events` is about `event`. What is on every action is on unknown ones too.
pub fn concerns(events: &[Event], event: Option<Event>) -> bool {
    match event {
        Some(event) => events.contains(&event),
        None => Event::ALL.iter().all(|event| !event.is_action() || events.contains(event)),
    }
}

fn needed(graph: &Graph, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut is_needed = vec![false; graph.nodes.len()];
    let mut pending: Vec<_> = roots.into_iter().collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_needed[id as usize], true) {
            pending.extend(&graph.node(id).operands);
        }
    }
    (0..graph.nodes.len() as NodeId).filter(|id| is_needed[*id as usize]).collect()
}

impl<'a> Schedule<'a> {
    pub fn new(graph: &'a Graph, roots: &Roots, program: &Program) -> Self {
        let events = || Event::ALL.iter().copied().map(Some).chain([None]);
        let screens = || roots.screens.iter().flat_map(|(_, screen)| [screen.holds, screen.score, screen.kind]);
        let rules = events().map(|event| {
            let rules = roots.rules.iter().filter(|rule| concerns(&program.rules[rule.id].events, event));
            needed(graph, rules.flat_map(|rule| rule.ops()).chain(screens()))
        });
        let tallies = events().map(|event| {
            let due = program.tallies.iter().zip(&roots.tallies).filter(|(tally, _)| {
                concerns(&tally.events, event) || tally.events.is_empty() && event == Some(Event::Screen)
            });
            let memories = roots.memories.iter().filter(|_| event == Some(Event::Screen));
            let memories = memories.flat_map(|ops| [ops.nodes, ops.when]);
            needed(
                graph,
                due.flat_map(|(_, ops)| [ops.condition, ops.within].into_iter().chain(ops.sum)).chain(memories),
            )
        });
        let exports = needed(graph, roots.exports.iter().map(|export| export.op));
        let needs: Vec<_> = rules.chain(tallies).chain([exports]).collect();
        let live = needed(graph, needs.iter().flatten().copied().chain(roots.rules.iter().flat_map(|rule| rule.ops())));
        Self { graph, live, needs }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.live.iter().map(|id| self.graph.node(*id))
    }

    pub fn number(&self, id: NodeId) -> u32 {
        self.live.binary_search(&id).map_or(NONE, |number| number as u32)
    }

    /// The operations of one phase among `ids`. Matches are filled by the pass over the text, not run.
    fn of_phase(&self, ids: &[NodeId], phase: Phase, matches: bool) -> Vec<u32> {
        let fits = |id: &&NodeId| {
            self.graph.traits(**id).phase == phase && (self.graph.node(**id).code == Code::Match) == matches
        };
        ids.iter().filter(fits).map(|id| self.number(*id)).collect()
    }

    /// What runs for each capture, then the matches on a capture and on an action.
    pub fn capture_lists(&self) -> [Vec<u32>; 3] {
        [(Phase::Capture, false), (Phase::Capture, true), (Phase::Moment, true)]
            .map(|(phase, matches)| self.of_phase(&self.live, phase, matches))
    }

    pub fn plans(&self, pools: &mut Pools) -> Vec<Plan> {
        let mut list = |ids: &[NodeId], phase| pools.list(self.of_phase(ids, phase, false));
        self.needs
            .iter()
            .map(|ids| Plan { moment: list(ids, Phase::Moment), target: list(ids, Phase::Target) })
            .collect()
    }

    pub fn code(&self, sets: &Sets<'_>, patterns: &Patterns<'_>, pools: &mut Pools) -> Vec<Op> {
        let op = |node: &Node| {
            let operand = |position: usize| node.operands.get(position).map_or(NONE, |id| self.number(*id));
            let [a, b, c] = match node.code {
                Code::Match | Code::AppTier => [sets.number(node.a), node.b, NONE],
                Code::Pattern => [patterns.number(node.a, node.y), node.b, operand(0)],
                Code::InValue | Code::Remembered => [node.a, node.b, operand(0)],
                Code::Element => [operand(0), sets.element_number(node.b), NONE],
                Code::Rank => [pools.list((0..4).map(operand)).start.get(), NONE, NONE],
                _ if node.operands.is_empty() => [node.a, node.b, NONE],
                _ => [0, 1, 2].map(operand),
            };
            Op {
                code: node.code as u8,
                shape: node.shape as u8,
                x: node.x,
                y: node.y,
                a: a.into(),
                b: b.into(),
                c: c.into(),
            }
        };
        self.nodes().map(op).collect()
    }
}
