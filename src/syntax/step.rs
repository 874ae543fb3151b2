//! Builds the tree of a test's steps.

use super::ast::{Argument, Attribute, Expectation, InlineNode, Spanned, Step, StepKind};
use super::grammar::{Builder, Built, Pair, Rule, all, child, find, first};

impl Builder<'_> {
    pub fn steps(&self, pair: &Pair) -> Built<Vec<Step>> {
        let mut steps = Vec::new();
        for step in all(pair, Rule::step) {
            let inner = first(&step);
            let kind = match inner.as_rule() {
                Rule::repeat => {
                    StepKind::Repeat { times: self.integer(child(&inner, Rule::integer))?, steps: self.steps(&inner)? }
                }
                _ => self.single_step(inner)?,
            };
            let expect = find(&step, Rule::expectation).map(|expectation| self.expectation(&expectation));
            steps.push(Step { kind, expect, span: self.span(&step) });
        }
        Ok(steps)
    }

    fn single_step(&self, pair: Pair) -> Built<StepKind> {
        let text = || self.text(child(&pair, Rule::string));
        let quantity = || child(&pair, Rule::quantity);
        Ok(match pair.as_rule() {
            Rule::locale => StepKind::Locale(all(&pair, Rule::locale_tag).map(|tag| self.name(tag)).collect()),
            Rule::assign => {
                StepKind::Set { name: self.path(child(&pair, Rule::path)), value: self.expression_in(&pair)? }
            }
            Rule::task => {
                let value = |value: Pair| Ok((self.path(first(&value)), self.expression_in(&value)?));
                StepKind::Task(all(&pair, Rule::task_value).map(value).collect::<Built<_>>()?)
            }
            Rule::screen_file => StepKind::ScreenFile(text()?),
            Rule::inline_screen => {
                StepKind::Screen { app: text()?, attributes: self.attributes(&pair)?, nodes: self.nodes(&pair)? }
            }
            Rule::after => StepKind::After(self.duration(quantity())?),
            Rule::at => StepKind::At(self.time_of_day(quantity())?),
            Rule::expect => StepKind::Expect(self.expression_in(&pair)?),
            Rule::APPROVE => StepKind::Approve,
            Rule::UNCAPTURED => StepKind::Uncaptured,
            Rule::judge => StepKind::Judge(self.decimal(quantity())?),
            Rule::AWAY => StepKind::Away,
            _ => StepKind::Action {
                event: self.name(first(&pair)),
                argument: self.argument(&pair)?,
                place: find(&pair, Rule::place).map_or(Ok(None), |place| self.argument(&place))?,
            },
        })
    }

    /// The argument that follows the first word of `pair`.
    fn argument(&self, pair: &Pair) -> Built<Option<Argument>> {
        let Some(part) = pair.clone().into_inner().nth(1) else { return Ok(None) };
        Ok(match part.as_rule() {
            Rule::string => Some(Argument::Text(self.text(part)?)),
            Rule::name => Some(Argument::Word(self.name(part))),
            Rule::point => {
                let numbers =
                    all(&part, Rule::integer).map(|number| self.integer(number)).collect::<Built<Vec<_>>>()?;
                Some(Argument::Point(self.spanned(&part, (numbers[0].value, numbers[1].value))))
            }
            _ => None,
        })
    }

    fn expectation(&self, pair: &Pair) -> Spanned<Expectation> {
        let expectation = Expectation {
            effect: self.name(first(pair)),
            by: find(pair, Rule::path).map(|path| self.path(path)),
            reports: self.names(pair).into_iter().nth(1),
        };
        self.spanned(pair, expectation)
    }

    fn nodes(&self, pair: &Pair) -> Built<Vec<InlineNode>> {
        let mut nodes = Vec::new();
        for node in all(pair, Rule::node) {
            nodes.push(InlineNode {
                kind: self.name(first(&node)),
                label: find(&node, Rule::string).map(|label| self.text(label)).transpose()?,
                attributes: self.attributes(&node)?,
                children: self.nodes(&node)?,
                span: self.span(&node),
            });
        }
        Ok(nodes)
    }

    fn attributes(&self, pair: &Pair) -> Built<Vec<Attribute>> {
        let attributes = all(pair, Rule::attribute).map(|attribute| {
            let value = find(&attribute, Rule::literal).map(|value| self.expression(value)).transpose()?;
            Ok(Attribute { name: self.name(first(&attribute)), value })
        });
        attributes.collect()
    }
}
