//! `risk(…)` as operations: for each tier, whether anything of that tier matches.

use policy_runtime::Tier;
use policy_runtime::layout::{Code, NONE, Shape};

use super::graph::{Node, NodeId};
use super::lower::Lowering;
use crate::check::program::{Against, Field, RiskOf, Subject, Tiered};
use crate::syntax::ast::SetKind;

impl Lowering<'_> {
    pub(super) fn risk(&mut self, of: RiskOf, only: Option<Tiered>) -> NodeId {
        let (among, tiers) = match of {
            RiskOf::This => return self.node_risk(only),
            RiskOf::Text(subject) => return self.text_risk(subject, only),
            RiskOf::App => {
                let a = if let Some(Tiered::Set(set)) = only { set as u32 } else { NONE };
                return self.graph.add(Node { a, ..Node::new(Code::AppTier, Shape::Scalar, []) });
            }
            RiskOf::Nodes(among) => (self.expr(among), self.node_risk(only)),
            RiskOf::NodeText(among, field) => (self.expr(among), self.text_risk(Subject::Field(field), only)),
        };
        self.graph.largest(among, tiers)
    }

    fn node_risk(&mut self, only: Option<Tiered>) -> NodeId {
        if let (Some(known), None) = (self.node_risk, only) {
            return known;
        }
        let (label, id) = (Subject::Field(Field::Label), Subject::Field(Field::Id));
        let readings = [(SetKind::Keywords, label), (SetKind::Keywords, id), (SetKind::Ids, id)];
        let mut found: Vec<_> =
            readings.into_iter().flat_map(|(kind, subject)| self.tiered_matches(kind, subject, only)).collect();
        for (number, element) in self.program.elements.iter().enumerate() {
            if element.tier > Tier::None && self.counts(Tiered::Element(number), only) {
                let condition = self.expr(element.condition);
                let mask = self.graph.mask(condition);
                found.push((
                    element.tier,
                    self.graph.add(Node { b: number as u32, ..Node::new(Code::Element, Shape::Mask, [mask]) }),
                ));
            }
        }
        let risk = self.rank(&found, Shape::Column);
        if only.is_none() {
            self.node_risk = Some(risk);
        }
        risk
    }

    fn counts(&self, source: Tiered, only: Option<Tiered>) -> bool {
        match only {
            None => true,
            Some(Tiered::AllBut(list)) => !self.program.exclusions[list].contains(&source),
            Some(only) => only == source,
        }
    }

    fn text_risk(&mut self, subject: Subject, only: Option<Tiered>) -> NodeId {
        let found = self.tiered_matches(SetKind::Keywords, subject, only);
        self.rank(&found, if matches!(subject, Subject::Field(_)) { Shape::Column } else { Shape::Scalar })
    }

    fn tiered_matches(&mut self, kind: SetKind, subject: Subject, only: Option<Tiered>) -> Vec<(Tier, NodeId)> {
        let sets = self.program.sets.iter().enumerate();
        let tiered =
            sets.filter(|(id, set)| set.kind == kind && set.tier > Tier::None && self.counts(Tiered::Set(*id), only));
        let tiered: Vec<_> = tiered.collect();
        tiered.into_iter().map(|(id, set)| (set.tier, self.matches(subject, false, Against::Set(id)))).collect()
    }

    fn rank(&mut self, found: &[(Tier, NodeId)], shape: Shape) -> NodeId {
        let tiers = [Tier::Low, Tier::Medium, Tier::High, Tier::Critical].map(|tier| {
            let matches = found.iter().filter(|(other, _)| *other == tier).map(|(_, node)| *node).collect();
            let any = self.graph.join(Code::Or, matches);
            if shape == Shape::Scalar { any } else { self.graph.mask(any) }
        });
        self.graph.add(Node::new(Code::Rank, shape, tiers))
    }
}
