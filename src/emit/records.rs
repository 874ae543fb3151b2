//! The records of rules, screens, tallies, values and exports, and the operations that they start from.

use policy_runtime::Event;
use policy_runtime::layout::{
    AboutRecord, Code, ExportRecord, MemoryRecord, NONE, OfferRecord, Quote, RULE_LOCKED, RULE_READS_SCREEN,
    RULE_READS_TIME, RuleRecord, ScopeKind, ScreenRecord, Section, Slice, Subject, SumRecord, TallyRecord,
    UNKNOWN_EVENT, UpToRecord, VALUE_INPUT, VALUE_MAY_FALL, VALUE_MAY_RISE, ValueRecord, hash,
};
use zerocopy::{Immutable, IntoBytes};

use super::graph::{Graph, NodeId};
use super::lower::{Lowering, ScreenOps};
use super::pattern::Patterns;
use super::pools::Pools;
use super::quotes::Quoted;
use super::schedule::{Schedule, concerns};
use super::{Locales, too_many};
use crate::check::program::{
    ExprKind, Literal, Message, MessagePart, Once, Program, Scope, ScreenId, Tally, Type, Value,
};
use crate::diagnostic::Diagnostic;

/// Rules, screens and exports are sorted by name.
pub struct Roots {
    pub rules: Vec<RuleOps>,
    pub screens: Vec<(ScreenId, ScreenOps)>,
    pub tallies: Vec<TallyOps>,
    pub memories: Vec<MemoryOps>,
    pub exports: Vec<Export>,
}

pub struct RuleOps {
    pub id: usize,
    pub when: NodeId,
    unless: NodeId,
    wait: NodeId,
    up_to: Option<NodeId>,
    about: Vec<Quoted>,
    quotes: Vec<Quoted>,
    /// Each with its locale.
    templates: Vec<(u32, Vec<u8>)>,
}

pub struct TallyOps {
    pub condition: NodeId,
    pub within: NodeId,
    pub sum: Option<NodeId>,
}

pub struct MemoryOps {
    pub nodes: NodeId,
    pub when: NodeId,
}

pub struct Export {
    name: String,
    pub op: NodeId,
    value_type: Type,
}

impl RuleOps {
    pub(super) fn lower(lowering: &mut Lowering<'_>, id: usize, locales: &Locales) -> Result<Self, Box<Diagnostic>> {
        let rule = &lowering.program.rules[id];
        let mut ops = Self {
            id,
            when: lowering.join(Code::And, &rule.when),
            unless: lowering.join(Code::Or, &rule.unless),
            wait: match rule.wait {
                Some(wait) => lowering.expr(wait),
                None => lowering.graph.constant(0),
            },
            up_to: rule.up_to.map(|most| lowering.expr(most)),
            about: rule.about.iter().filter_map(|about| Quoted::lower(lowering, &about.value)).collect(),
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
            if let MessagePart::Literal(text) = part {
                template.extend(text.bytes().filter(|byte| *byte != 0));
            }
            let Some(quoted) = Quoted::lower(lowering, part) else { continue };
            let position = self.quotes.iter().position(|known| *known == quoted).unwrap_or_else(|| {
                self.quotes.push(quoted);
                self.quotes.len() - 1
            });
            template.extend([0, u8::try_from(position).ok()?]);
        }
        Some(template)
    }

    /// A yes is not recognised by what a stale screen showed, so under `once` the values of `about` count too.
    pub fn reads_screen(&self, program: &Program, graph: &Graph) -> bool {
        let about = if program.rules[self.id].once.is_some() { &self.about[..] } else { &[] };
        let mut ops = [self.when, self.unless, self.wait].into_iter().chain(about.iter().filter_map(|quote| quote.op));
        let is_screen_text = |quote: &Quoted| match quote.kind {
            Quote::Text => quote.subject != Subject::Value as u8,
            kind => kind == Quote::NodeText,
        };
        ops.any(|op| graph.traits(op).reads_screen) || about.iter().any(is_screen_text)
    }

    pub fn ops(&self) -> impl Iterator<Item = NodeId> {
        let quoted = self.about.iter().chain(&self.quotes).filter_map(|quote| quote.op);
        [self.when, self.unless, self.wait].into_iter().chain(self.up_to).chain(quoted)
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
            let (operand, variants) = (quote.operand(schedule), pools.texts(&quote.variants));
            quotes.extend([quote.kind as u32, operand, quote.subject.into(), variants.start.get(), variants.len.get()]);
        }
        RuleRecord {
            name: pools.text(&rule.declared.name),
            doc: pools.text(&rule.declared.doc),
            events: event_bits(&rule.events).into(),
            effect: rule.effect as u8,
            flags: flags([
                (RULE_LOCKED, rule.locked),
                (RULE_READS_SCREEN, self.reads_screen(program, schedule.graph)),
                (RULE_READS_TIME, traits.iter().any(|traits| traits.reads_time)),
            ]),
            once: match rule.once {
                None => ScopeKind::Run,
                Some(Once::PerApp) => ScopeKind::PerApp,
                Some(Once::PerScreen) => ScopeKind::PerScreen,
                Some(Once::PerDay) => ScopeKind::PerDay,
                Some(Once::PerTask) => ScopeKind::PerTask,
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
            sum: tally.sum.map(|sum| lowering.expr(sum)),
            within: if let Scope::Within(window) = tally.scope {
                lowering.expr(window)
            } else {
                lowering.graph.constant(0)
            },
        });
        let tallies = tallies.collect();

        let memories = program.memories.iter().map(|memory| {
            let nodes = lowering.expr(memory.nodes);
            MemoryOps { nodes: lowering.graph.mask(nodes), when: lowering.join(Code::And, memory.when.as_slice()) }
        });
        let memories = memories.collect();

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
        Ok(Self { rules, screens, tallies, memories, exports })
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
            let (kind, variants) = (export.value_type.kind(), export.value_type.variants());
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

    /// The sections that came after format 1. One without rows is left out, so that it strands no runtime.
    pub fn later_sections(
        &self,
        program: &Program,
        schedule: &Schedule<'_>,
        patterns: &Patterns<'_>,
        pools: &mut Pools,
    ) -> Vec<(Section, Vec<u8>)> {
        let number = |op: NodeId| schedule.number(op).into();
        let (mut about, mut up_to) = (Vec::new(), Vec::new());
        for (ops, position) in self.rules.iter().zip(0_u32..) {
            up_to.extend(ops.up_to.map(|most| UpToRecord { rule: position.into(), most: number(most) }));
            about.extend(program.rules[ops.id].about.iter().zip(&ops.about).map(|(written, quoted)| AboutRecord {
                rule: position.into(),
                name: pools.text(&written.name),
                kind: quoted.kind as u8,
                subject: quoted.subject,
                operand: quoted.operand(schedule).into(),
                variants: pools.texts(&quoted.variants),
            }));
        }
        let memories = program.memories.iter().zip(&self.memories).map(|(memory, ops)| MemoryRecord {
            name: pools.text(&memory.declared.name),
            pattern: patterns.remembered(memory.pattern).into(),
            nodes: number(ops.nodes),
            when: number(ops.when),
        });
        let sums = self.tallies.iter().zip(0_u32..);
        let sums = sums.filter_map(|(ops, tally)| Some(SumRecord { tally: tally.into(), op: number(ops.sum?) }));
        let offers = program.values.iter().zip(0_u32..).filter_map(|(value, position)| {
            value.offer.map(|[least, most]| OfferRecord {
                value: position.into(),
                least: least.into(),
                most: most.into(),
            })
        });
        let sections = [
            (Section::Offers, bytes(offers)),
            (Section::Sums, bytes(sums)),
            (Section::About, bytes(about.into_iter())),
            (Section::UpTo, bytes(up_to.into_iter())),
            (Section::Memories, bytes(memories)),
        ];
        sections.into_iter().filter(|(_, rows)| !rows.is_empty()).collect()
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

fn tally_record(program: &Program, tally: &Tally, pools: &mut Pools) -> TallyRecord {
    let (scope, until, window) = match &tally.scope {
        Scope::Run => (ScopeKind::Run, 0, String::new()),
        Scope::PerScreen => (ScopeKind::PerScreen, 0, String::new()),
        Scope::PerApp => (ScopeKind::PerApp, 0, String::new()),
        Scope::PerDay => (ScopeKind::PerDay, 0, String::new()),
        Scope::PerTask => (ScopeKind::PerTask, 0, String::new()),
        Scope::Until(events) => (ScopeKind::Until, event_bits(events), String::new()),
        Scope::Within(window) => match program.exprs[*window].kind {
            ExprKind::Value(value) => (ScopeKind::Within, 0, program.values[value].declared.name.clone()),
            ExprKind::Constant(length) => (ScopeKind::Within, 0, length.to_string()),
            _ => (ScopeKind::Within, 0, String::new()),
        },
    };
    // Saved state knows a tally by this, so its wording never changes.
    let kind = match tally.sum {
        Some(_) => "sum",
        None if tally.events.is_empty() => "timer",
        None => "counter",
    };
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
    let (kind, variants) = (value.value_type.kind(), value.value_type.variants());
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
