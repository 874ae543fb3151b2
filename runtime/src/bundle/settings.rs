//! A bundle's settings and inputs, with all that a page needs to draw them.

use alloc::vec::Vec;

use super::Bundle;
use crate::layout::{OfferRecord, Section, VALUE_INPUT, VALUE_MAY_FALL, VALUE_MAY_RISE, ValueKind, ValueRecord};
use crate::{Tier, Value, value};

/// 23:59, in milliseconds.
const LAST_MINUTE: i64 = (24 * 60 - 1) * 60_000;

/// A setting or an input of a bundle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValueInfo<'a> {
    /// What [`crate::Guard::set`] calls it.
    pub name: &'a str,
    /// Its `///` comment.
    pub doc: &'a str,
    /// An input rather than a setting.
    pub is_input: bool,
    /// Whether a lock keeps hosts from moving it one way or both.
    pub locked: bool,
    /// Whether locks leave it no value but its default.
    pub fixed: bool,
    /// Its type in the language.
    pub type_name: &'a str,
    /// Its value until the host sets one.
    pub default: Value,
    /// The lowest value to offer, by its type, its `offer` and locks; absent if nothing sets one.
    pub min: Option<Value>,
    /// The highest value to offer.
    pub max: Option<Value>,
    /// For a tier or an enum, the names from `min` to `max`.
    pub choices: Vec<&'a str>,
}

impl Bundle {
    /// Its settings and inputs.
    pub fn values(&self) -> impl Iterator<Item = ValueInfo<'_>> {
        let records = self.records::<ValueRecord>(Section::Values);
        records.iter().zip(0..).map(|(record, position)| self.describe(record, position))
    }

    fn describe(&self, record: &ValueRecord, position: u32) -> ValueInfo<'_> {
        let (kind, default) = (record.true_kind(), record.number.get());
        let names: Vec<&str> = match ValueKind::from_code(kind) {
            Some(ValueKind::Tier) => Tier::ALL.iter().map(|tier| tier.name()).collect(),
            Some(ValueKind::Variant) => self.strs(record.texts).collect(),
            _ => Vec::new(),
        };
        let offers = self.records::<OfferRecord>(Section::Offers);
        let offer = offers.get(offers.partition_point(|offer| offer.value.get() < position));
        let range = match (offer.filter(|offer| offer.value == position), ValueKind::from_code(kind)) {
            // An importing file may have set it to a value outside the range.
            (Some(offer), _) => Some((offer.least.get().min(default), offer.most.get().max(default))),
            (_, Some(ValueKind::Bool)) => Some((0, 1)),
            (_, Some(ValueKind::TimeOfDay)) => Some((0, LAST_MINUTE)),
            _ => (!names.is_empty()).then(|| (0, names.len() as i64 - 1)),
        };
        let [may_fall, may_rise] = [VALUE_MAY_FALL, VALUE_MAY_RISE].map(|flag| record.flags & flag != 0);
        let min = if may_fall { range.map(|(least, _)| least) } else { Some(default) };
        let max = if may_rise { range.map(|(_, most)| most) } else { Some(default) };
        let locked = !(may_fall && may_rise);
        let holds_texts = matches!(
            ValueKind::from_code(kind),
            Some(ValueKind::Text | ValueKind::Texts | ValueKind::Apps | ValueKind::Sites)
        );
        let typed =
            |end: Option<i64>| end.filter(|_| !holds_texts).map(|end| value::typed(self, kind, record.texts, end));
        let offered = names.into_iter().zip(0..).filter(|(_, number)| min <= Some(*number) && Some(*number) <= max);
        ValueInfo {
            name: self.str(record.name),
            doc: self.str(record.doc),
            is_input: record.flags & VALUE_INPUT != 0,
            locked,
            fixed: locked && (holds_texts || min == max),
            type_name: value::type_name(kind),
            default: value::default_of(self, record),
            min: typed(min),
            max: typed(max),
            choices: offered.map(|(name, _)| name).collect(),
        }
    }
}
