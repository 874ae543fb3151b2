//! Changes to what rules depend on, each with the levers that it moves.

use std::collections::HashMap;

use policy_runtime::Tier;
use policy_runtime::layout::{Currencies, Sum};

use super::version::{Version, becomes, pair};
use super::{Change, NEW, OLD, Pull, sets};
use crate::check::analysis::literals;
use crate::check::analysis::order::{At, Order};
use crate::check::analysis::pull::{Lever, Pulls, Way};
use crate::program::{Declared, Literal, Program, Type, Value};

/// A lever, by its position on one side, and the way it moves from old to new.
pub(super) type Move = (usize, Lever, Way);

#[derive(Default)]
pub(super) struct Edits {
    /// What each says, and whether some rule has turned out to depend on it.
    texts: Vec<(String, bool)>,
    by_lever: HashMap<(usize, Lever), Vec<(usize, Way)>>,
}

/// The ways in which something may have moved, given what could be proved.
pub(super) fn ways(never_falls: bool, never_rises: bool) -> Vec<Way> {
    [(Way::Down, never_falls), (Way::Up, never_rises)].into_iter().filter(|(_, never)| !never).map(|it| it.0).collect()
}

pub(super) fn moves(lever: impl Fn(usize) -> Lever, ids: [usize; 2], ways: &[Way]) -> Vec<Move> {
    ways.iter().flat_map(|&way| [OLD, NEW].map(|side| (side, lever(ids[side]), way))).collect()
}

impl Edits {
    pub fn between<'a>(versions: &[Version<'a>; 2], order: &mut Order<'a>) -> Self {
        let mut edits = Self::default();
        sets::compare(&mut edits, versions, order);
        edits.values(versions);
        edits.element_tiers(versions);

        let program = |at: At| versions[at.side].program;
        let mut bodies = Bodies { edits: &mut edits, versions };
        bodies.compare(|it| &it.patterns, |it| &it.declared, |at| Lever::Pattern(at.id), |_, _| false);
        let condition = |at: At| at.to(program(at).elements[at.id].condition);
        let at_least = |a, b| order.at_least(condition(a), condition(b));
        bodies.compare(|it| &it.elements, |it| &it.declared, |at| Lever::Element(at.id), at_least);
        let value = |at: At| at.to(program(at).lets[at.id].value);
        let at_least = |a, b| order.at_least(value(a), value(b));
        bodies.compare(|it| &it.lets, |it| &it.declared, |at| Lever::Expr(value(at).id), at_least);
        let at_least = |a, b| order.screen_at_least(a, b);
        bodies.compare(|it| &it.screens, |it| &it.declared, |at| Lever::Screen(at.id), at_least);
        let at_least = |a, b| order.tally_at_least(a, b);
        bodies.compare(|it| &it.tallies, |it| &it.declared, |at| Lever::Tally(at.id), at_least);
        let at_least = |a, b| order.memory_at_least(a, b);
        bodies.compare(|it| &it.memories, |it| &it.declared, |at| Lever::Memory(at.id), at_least);
        edits
    }

    pub fn add(&mut self, text: String, moves: Vec<Move>) {
        if moves.is_empty() {
            return;
        }
        for (side, lever, way) in moves {
            self.by_lever.entry((side, lever)).or_default().push((self.texts.len(), way));
        }
        self.texts.push((text, false));
    }

    /// The edits that reach a rule, given how things pull on it on each side that has it.
    pub fn reaching(&mut self, sides: &[(usize, &Pulls)]) -> Vec<Change> {
        let mut found: HashMap<usize, (bool, bool)> = HashMap::new();
        for &(side, pulls) in sides {
            for lever in pulls.levers() {
                for &(edit, way) in self.by_lever.get(&(side, lever)).into_iter().flatten() {
                    let (loosens, tightens) = found.entry(edit).or_default();
                    *loosens |= pulls.loosened_by(lever, way).is_some();
                    *tightens |= pulls.loosened_by(lever, way.reversed()).is_some();
                }
            }
        }
        let changes = found.into_iter().map(|(edit, (loosens, tightens))| {
            self.texts[edit].1 = true;
            Pull::new(loosens, tightens).because(&self.texts[edit].0)
        });
        changes.collect()
    }

    /// The levers of one side that an edit moves.
    pub fn levers(&self, side: usize) -> impl Iterator<Item = Lever> {
        self.by_lever.keys().filter(move |(own, _)| *own == side).map(|(_, lever)| *lever)
    }

    pub fn unread(self) -> Vec<String> {
        self.texts.into_iter().filter(|(_, is_read)| !is_read).map(|(text, _)| text).collect()
    }

    fn values(&mut self, versions: &[Version; 2]) {
        for (name, ids) in pair(versions, |it| &it.values, |it| &it.declared) {
            let [Some(old_id), Some(new_id)] = ids else { continue };
            let (old, new) = (&versions[OLD].program.values[old_id], &versions[NEW].program.values[new_id]);
            let at_least = |a: &Value, b: &Value| {
                a.value_type == b.value_type && literals::at_least(&a.value_type, &a.default, &b.default)
            };
            let ways = ways(at_least(new, old), at_least(old, new));
            let text = format!("`{name}` goes from {} to {}", default_of(old), default_of(new));
            self.add(text, moves(Lever::Value, [old_id, new_id], &ways));
        }
    }

    fn element_tiers(&mut self, versions: &[Version; 2]) {
        for (name, ids) in pair(versions, |it| &it.elements, |it| &it.declared) {
            let tiers = [OLD, NEW].map(|side| ids[side].map(|id| versions[side].program.elements[id].tier));
            let [old, new] = tiers.map(Option::unwrap_or_default);
            let ways = ways(new >= old, new <= old);
            self.add(tier_change("element", name, tiers), moves(|_| Lever::TieredElements, [0; 2], &ways));
        }
    }
}

pub(super) fn tier_change(noun: &str, name: &str, tiers: [Option<Tier>; 2]) -> String {
    match tiers {
        [Some(old), Some(new)] => format!("the tier of `{name}` goes from `{old}` to `{new}`"),
        [Some(old), None] => format!("the `{old}` {noun} `{name}` is gone"),
        [None, new] => format!("the `{}` {noun} `{name}` is new", new.unwrap_or_default()),
    }
}

struct Bodies<'b, 'a> {
    edits: &'b mut Edits,
    versions: &'b [Version<'a>; 2],
}

impl<'a> Bodies<'_, 'a> {
    /// Notes the declarations of one list that are written differently, and may now mean something else.
    fn compare<T: 'a>(
        &mut self,
        list: impl Fn(&'a Program) -> &'a Vec<T>,
        declared: impl Fn(&'a T) -> &'a Declared,
        lever: impl Fn(At) -> Lever,
        mut at_least: impl FnMut(At, At) -> bool,
    ) {
        for (name, ids) in pair(self.versions, &list, &declared) {
            let [Some(old), Some(new)] = ids else { continue };
            let places = [self.versions[OLD].at(old), self.versions[NEW].at(new)];
            let [old_text, new_text] = places.map(|at| {
                let version = &self.versions[at.side];
                version.quote_body(declared(&list(version.program)[at.id]).span)
            });
            if old_text != new_text {
                let ways = ways(at_least(places[NEW], places[OLD]), at_least(places[OLD], places[NEW]));
                let moves = ways.iter().flat_map(|&way| places.map(|at| (at.side, lever(at), way)));
                self.edits.add(format!("in `{name}`, {}", becomes(&old_text, &new_text)), moves.collect());
            }
        }
    }
}

fn default_of(value: &Value) -> String {
    const UNITS: [(i64, &str); 3] = [(3_600_000, "h"), (60_000, "m"), (1000, "s")];
    let number = match &value.default {
        Literal::Texts(texts) if value.value_type == Type::Text => return format!("{:?}", texts.concat()),
        Literal::Texts(texts) => return format!("{texts:?}"),
        Literal::Number(number) => *number,
    };
    match &value.value_type {
        Type::Bool => (number != 0).to_string(),
        Type::Time if number == i64::MIN => "never".to_owned(),
        Type::TimeOfDay => format!("{:02}:{:02}", number / 3_600_000, number / 60_000 % 60),
        Type::Money => Currencies::default().show(Sum::from_bits(number)),
        Type::Tier => Tier::ALL[number as usize].to_string(),
        Type::Variants(names) => names[number as usize].clone(),
        Type::Duration => {
            let (size, unit) =
                UNITS.into_iter().find(|(size, _)| number != 0 && number % size == 0).unwrap_or((1, "ms"));
            format!("{}{unit}", number / size)
        }
        _ => number.to_string(),
    }
}
