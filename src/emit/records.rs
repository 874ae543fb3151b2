//! The records of rules, screens, tallies, values and exports, and the operations that they start from.

use policy_runtime::Event;
use policy_runtime::layout::{
    Code, ExportRecord, NONE, Quote, RULE_LOCKED, RULE_READS_SCREEN, RULE_READS_TIME, RuleRecord, ScopeKind,
    ScreenRecord, Section, Slice, TallyRecord, UNKNOWN_EVENT, VALUE_INPUT, VALUE_MAY_FALL, VALUE_MAY_RISE, ValueKind,
    ValueRecord, hash,
};
use zerocopy::{Immutable, IntoBytes};

use super::graph::NodeId;
use super::lower::{Lowering, ScreenOps, subject_code};
use super::pools::Pools;
use super::schedule::{Schedule, concerns};
use super::{Locales, too_many};
use crate::check::program::{
    ExprKind, Literal, Message, MessagePart, Once, Program, Scope, ScreenId, Subject, Tally, Type, Value,
};
use crate::diagnostic::Diagnostic;

/// Rules, screens and exports are sorted by name.
pub struct Roots {
    pub rules: Vec<RuleOps>,
    pub screens: Vec<(ScreenId, ScreenOps)>,
    pub tallies: Vec<TallyOps>,
    pub exports: Vec<Export>,
}

pub struct RuleOps {
    pub id: usize,
    pub when: NodeId,
    unless: NodeId,
    wait: NodeId,
    quotes: Vec<Quoted>,
    /// Each with its locale.
    templates: Vec<(u32, Vec<u8>)>,
}

#[derive(PartialEq)]
struct Quoted {
    kind: Quote,
    op: Option<NodeId>,
    value: u32,
    subject: u8,
    variants: Vec<String>,
}

pub struct TallyOps {
    pub condition: NodeId,
    pub within: NodeId,
}

pub struct Export {
    name: String,
    pub op: NodeId,
    value_type: Type,
}

impl RuleOps {
    fn lower(lowering: &mut Lowering<'_>, id: usize, locales: &Locales) -> Result<Self, Box<Diagnostic>> {
        let rule = &lowering.program.rules[id];
        let mut ops = Self {
            id,
            when: lowering.join(Code::And, &rule.when),
            unless: lowering.join(Code::Or, &rule.unless),
            wait: match rule.wait {
                Some(wait) => lowering.expr(wait),
                None => lowering.graph.constant(0),
            },
            quotes: Vec::new(),
            templates: Vec::new(),
        };
        let translations =
            rule.translations.iter().filter_map(|(locale, text)| Some((locales.position(*locale)? as u32, text)));
        for (locale, message) in rule.message.iter().map(|message| (NONE, message)).chain(translations) {
            let template = ops
                .template(lowering, message)
                .ok_or_else(|| too_many(rule.declared.span, "256 values in a message"))?;
            ops.templates.push((locale, template));
        }
        Ok(ops)
    }

    fn template(&mut self, lowering: &mut Lowering<'_>, message: &Message) -> Option<Vec<u8>> {
        let mut template = Vec::new();
        for part in message {
            let plain = |kind| Quoted { kind, op: None, value: NONE, subject: 0, variants: Vec::new() };
            let quoted = match part {
                MessagePart::Literal(text) => {
                    template.extend(text.bytes().filter(|byte| *byte != 0));
                    continue;
                }
                MessagePart::EvidenceSet => plain(Quote::EvidenceSet),
                MessagePart::EvidenceWord => plain(Quote::EvidenceWord),
                MessagePart::Value(expr) => {
                    let (kind, variants) = value_kind(&lowering.program.exprs[*expr].value_type);
                    Quoted {
                        op: Some(lowering.expr(*expr)),
                        subject: kind as u8,
                        variants: variants.to_vec(),
                        ..plain(Quote::Number)
                    }
                }
                MessagePart::Text(subject) => {
                    let (subject, value) = subject_code(*subject);
                    Quoted { value, subject: subject as u8, ..plain(Quote::Text) }
                }
                MessagePart::NodeText(nodes, field) => {
                    let nodes = lowering.expr(*nodes);
                    let op = Some(lowering.graph.quoted_nodes(nodes)).filter(|op| *op != NONE);
                    Quoted { op, subject: subject_code(Subject::Field(*field)).0 as u8, ..plain(Quote::NodeText) }
                }
            };
            let position = self.quotes.iter().position(|known| *known == quoted).unwrap_or_else(|| {
                self.quotes.push(quoted);
                self.quotes.len() - 1
            });
            template.extend([0, u8::try_from(position).ok()?]);
        }
        Some(template)
    }

    pub fn ops(&self) -> impl Iterator<Item = NodeId> {
        [self.when, self.unless, self.wait].into_iter().chain(self.quotes.iter().filter_map(|quote| quote.op))
    }

    fn record(&self, program: &Program, schedule: &Schedule<'_>, pools: &mut Pools) -> RuleRecord {
        let rule = &program.rules[self.id];
        let traits = [self.when, self.unless, self.wait].map(|op| schedule.graph.traits(op));
        let (mut messages, mut quotes) = (Vec::new(), Vec::new());
        for (locale, template) in &self.templates {
            let text = pools.text(template);
            messages.extend([*locale, text.start.get(), text.len.get()]);
        }
        for quote in &self.quotes {
            let (operand, variants) =
                (quote.op.map_or(quote.value, |op| schedule.number(op)), pools.texts(&quote.variants));
            quotes.extend([quote.kind as u32, operand, quote.subject.into(), variants.start.get(), variants.len.get()]);
        }
        RuleRecord {
            name: pools.text(&rule.declared.name),
            doc: pools.text(&rule.declared.doc),
            events: event_bits(&rule.events).into(),
            effect: rule.effect as u8,
            flags: flags([
                (RULE_LOCKED, rule.locked),
                (RULE_READS_SCREEN, traits.iter().any(|traits| traits.reads_screen)),
                (RULE_READS_TIME, traits.iter().any(|traits| traits.reads_time)),
            ]),
            once: match rule.once {
                None => ScopeKind::Run,
                Some(Once::PerApp) => ScopeKind::PerApp,
                Some(Once::PerScreen) => ScopeKind::PerScreen,
                Some(Once::PerDay) => ScopeKind::PerDay,
            } as u8,
            steps: rule.review.map_or(0, |review| review.steps.max(1)).into(),
            above: rule.review.map_or(0, |review| review.above.to_bits()).into(),
            when: schedule.number(self.when).into(),
            unless: schedule.number(self.unless).into(),
            wait: schedule.number(self.wait).into(),
            messages: pools.list(messages),
            quotes: pools.list(quotes),
            tags: pools.texts(&rule.tags),
        }
    }
}

impl Roots {
    pub fn lower(lowering: &mut Lowering<'_>, locales: &Locales) -> Result<Self, Box<Diagnostic>> {
        let program = lowering.program;
        let mut rules =
            (0..program.rules.len()).map(|id| RuleOps::lower(lowering, id, locales)).collect::<Result<Vec<_>, _>>()?;
        rules.sort_by_key(|rule| &program.rules[rule.id].declared.name);

        let is_public = |id: &ScreenId| {
            !program.screens[*id].declared.name.rsplit('.').next().is_some_and(|name| name.starts_with('_'))
        };
        let mut screens: Vec<_> =
            (0..program.screens.len()).filter(is_public).map(|id| (id, lowering.screen(id))).collect();
        screens.sort_by_key(|(id, _)| &program.screens[*id].declared.name);

        let tallies = program.tallies.iter().map(|tally| TallyOps {
            condition: lowering.join(Code::And, tally.condition.as_slice()),
            within: if let Scope::Within(window) = tally.scope {
                lowering.expr(window)
            } else {
                lowering.graph.constant(0)
            },
        });
        let tallies = tallies.collect();

        let mut exports = Vec::new();
        for element in program.elements.iter().filter(|element| element.export) {
            let condition = lowering.expr(element.condition);
            exports.push(Export {
                name: element.declared.name.clone(),
                op: lowering.graph.mask(condition),
                value_type: Type::Bool,
            });
        }
        for value in program.lets.iter().filter(|value| value.export) {
            let value_type = program.exprs[value.value].value_type.clone();
            exports.push(Export { name: value.declared.name.clone(), op: lowering.expr(value.value), value_type });
        }
        exports.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { rules, screens, tallies, exports })
    }

    pub fn sections(&self, program: &Program, schedule: &Schedule<'_>, pools: &mut Pools) -> [(Section, Vec<u8>); 5] {
        let number = |op: NodeId| schedule.number(op).into();
        let rules = bytes(self.rules.iter().map(|rule| rule.record(program, schedule, pools)));
        let screens = bytes(self.screens.iter().map(|(id, ops)| ScreenRecord {
            name: pools.text(&program.screens[*id].declared.name),
            holds: number(ops.holds),
            score: number(ops.score),
            kind: number(ops.kind),
            kinds: pools.texts(&program.screens[*id].kinds),
        }));
        let tallies = bytes(program.tallies.iter().zip(&self.tallies).map(|(tally, ops)| TallyRecord {
            condition: number(ops.condition),
            within: number(ops.within),
            ..tally_record(program, tally, pools)
        }));
        let values = bytes(program.values.iter().map(|value| value_record(value, pools)));
        let exports = bytes(self.exports.iter().map(|export| {
            let (kind, variants) = value_kind(&export.value_type);
            ExportRecord {
                name: pools.text(&export.name),
                op: number(export.op),
                kind: kind as u8,
                variants: pools.texts(variants),
            }
        }));
        [
            (Section::Rules, rules),
            (Section::Screens, screens),
            (Section::Tallies, tallies),
            (Section::Values, values),
            (Section::Exports, exports),
        ]
    }
}

fn bytes<T: IntoBytes + Immutable>(records: impl Iterator<Item = T>) -> Vec<u8> {
    records.collect::<Vec<_>>().as_bytes().to_vec()
}

fn flags<const N: usize>(flags: [(u8, bool); N]) -> u8 {
    flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum()
}

fn event_bits(events: &[Event]) -> u32 {
    events.iter().fold(u32::from(concerns(events, None)) << UNKNOWN_EVENT, |bits, event| bits | 1 << *event as u32)
}

fn value_kind(value_type: &Type) -> (ValueKind, &[String]) {
    (value_type.kind(), value_type.variants())
}

fn tally_record(program: &Program, tally: &Tally, pools: &mut Pools) -> TallyRecord {
    let (scope, until, window) = match &tally.scope {
        Scope::Run => (ScopeKind::Run, 0, String::new()),
        Scope::PerScreen => (ScopeKind::PerScreen, 0, String::new()),
        Scope::PerApp => (ScopeKind::PerApp, 0, String::new()),
        Scope::PerDay => (ScopeKind::PerDay, 0, String::new()),
        Scope::Until(events) => (ScopeKind::Until, event_bits(events), String::new()),
        Scope::Within(window) => match program.exprs[*window].kind {
            ExprKind::Value(value) => (ScopeKind::Within, 0, program.values[value].declared.name.clone()),
            ExprKind::Constant(length) => (ScopeKind::Within, 0, length.to_string()),
            _ => (ScopeKind::Within, 0, String::new()),
        },
    };
    // Saved state knows a tally by this, so its wording never changes.
    let kind = if tally.events.is_empty() { "timer" } else { "counter" };
    let identity = format!("{} {kind} {} {until} {window}", tally.declared.name, scope as u8);
    TallyRecord {
        name: pools.text(&tally.declared.name),
        key: hash(identity.as_bytes()).into(),
        events: event_bits(&tally.events).into(),
        until: until.into(),
        scope: scope as u8,
        ..TallyRecord::default()
    }
}

fn value_record(value: &Value, pools: &mut Pools) -> ValueRecord {
    let (kind, variants) = value_kind(&value.value_type);
    let (number, texts): (i64, Slice) = match &value.default {
        Literal::Number(number) => (*number, pools.texts(variants)),
        Literal::Texts(texts) => (0, pools.texts(texts)),
    };
    ValueRecord {
        name: pools.text(&value.declared.name),
        doc: pools.text(&value.declared.doc),
        kind: kind as u8,
        flags: flags([
            (VALUE_INPUT, value.is_input),
            (VALUE_MAY_RISE, value.may_rise),
            (VALUE_MAY_FALL, value.may_fall),
        ]),
        number: number.into(),
        texts,
    }
}
