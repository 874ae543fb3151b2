//! Depth-first walks that use no stack, since a policy may chain any number of names.

use super::program::{ExprId, ExprKind, RiskOf};

/// Each costs its length to record, and a few are enough to report.
const MAX_CYCLES: usize = 8;

pub(super) struct Walk {
    /// Every vertex, after those that it leads to.
    pub order: Vec<usize>,
    /// For each vertex, how many lie on the longest path from it.
    pub depths: Vec<usize>,
    pub cycles: Vec<Vec<usize>>,
}

/// `edges` gives, for each vertex, those that it leads to.
pub(super) fn walk(edges: &[Vec<usize>]) -> Walk {
    let mut walk = Walk { order: Vec::new(), depths: vec![0; edges.len()], cycles: Vec::new() };
    let mut entered = vec![false; edges.len()];
    for start in 0..edges.len() {
        if std::mem::replace(&mut entered[start], true) {
            continue;
        }
        let mut path = vec![(start, edges[start].iter())];
        while let Some((vertex, rest)) = path.last_mut() {
            match rest.next() {
                Some(&next) if !std::mem::replace(&mut entered[next], true) => path.push((next, edges[next].iter())),
                Some(&next) if walk.depths[next] == 0 && walk.cycles.len() < MAX_CYCLES => {
                    walk.cycles.push(path.iter().map(|step| step.0).skip_while(|&step| step != next).collect());
                }
                Some(_) => {}
                None => {
                    walk.depths[*vertex] = 1 + edges[*vertex].iter().map(|&next| walk.depths[next]).max().unwrap_or(0);
                    walk.order.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    walk
}

/// The expressions directly inside one. They always come before it in the program.
pub(crate) fn operands(kind: &ExprKind) -> Vec<ExprId> {
    use ExprKind::*;
    match kind {
        Not(a) | Related(_, a) | Any(a) | Count(a) => vec![*a],
        Risk { of: RiskOf::Nodes(a) | RiskOf::NodeText(a, _), .. } => vec![*a],
        Compare(_, a, b) | Arithmetic(_, a, b) | Largest(a, b) => vec![*a, *b],
        If(a, b, c) => vec![*a, *b, *c],
        And(all) | Or(all) | Call(_, all) => all.clone(),
        Constant(_) | Value(_) | Fact(_) | Tally(_) | Since(_) | Screen(_) | ScreenKind(_) | ScreenScore(_) => {
            Vec::new()
        }
        Match { .. } | Target | Element(_) | Flag(_) | Dynamic | Tried | Priced | Measure(_) | Risk { .. } => {
            Vec::new()
        }
    }
}
