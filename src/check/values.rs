//! Settings, inputs and `set`.

use super::analysis::literals;
use super::built_ins::{self, types::TYPES};
use super::checker::{ChangeKind, Checker};
use super::names::{Meaning, Space, words};
use super::program::*;
use super::sets::MAX_GLOB_BYTES;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Name, Path, Prefix};

impl Checker<'_> {
    pub(super) fn declare_value(
        &mut self,
        declared: Declared,
        is_input: bool,
        type_name: Option<&Name>,
        default: &ast::Expr,
    ) -> Option<ValueId> {
        let (value_type, default) = match type_name {
            Some(name) => {
                let value_type = self.named_type(name)?;
                let default = self.literal_of(default, &value_type)?;
                (value_type, default)
            }
            None => self.literal(default)?,
        };
        let value = Value { declared, is_input, value_type, default, may_rise: true, may_fall: true, offer: None };
        self.program.values.push(value);
        Some(self.program.values.len() - 1)
    }

    pub(super) fn offered_range(&mut self, id: ValueId, [least, most]: &[ast::Expr; 2]) -> Option<[i64; 2]> {
        let Value { value_type, default, .. } = self.program.values[id].clone();
        let span = Span { end: most.span.end, ..least.span };
        if !matches!(value_type, Type::Number | Type::Duration | Type::TimeOfDay) {
            let help = "remove `offer`, which is for a number, a duration or a time of day";
            return self.error("bad_offer", span, format!("{} has no range to offer", value_type.noun()), help);
        }
        match (self.literal_of(least, &value_type)?, default, self.literal_of(most, &value_type)?) {
            (Literal::Number(least), Literal::Number(default), Literal::Number(most))
                if (least..=most).contains(&default) =>
            {
                Some([least, most])
            }
            _ => {
                let help = "write the lower end first, with the default between the two";
                self.error("bad_offer", span, "this range does not hold the default", help)
            }
        }
    }

    fn named_type(&mut self, name: &Name) -> Option<Type> {
        let choices: Vec<_> = TYPES.iter().map(|row| (row.name, &row.value_type)).collect();
        self.one_of(name, "a type", &choices).cloned()
    }

    fn literal(&mut self, expr: &ast::Expr) -> Option<(Type, Literal)> {
        let text = |item: &ast::Expr| match &item.value {
            ast::ExprKind::Text(text) => Some(text.clone()),
            _ => None,
        };
        let literal = match &expr.value {
            ast::ExprKind::Text(text) => Some((Type::Text, Literal::Texts(vec![text.clone()]))),
            ast::ExprKind::Money(text) => Some((Type::Money, Literal::Number(self.sum_literal(text, expr.span)?))),
            ast::ExprKind::List(items) => {
                items.iter().map(text).collect::<Option<_>>().map(|items| (Type::Texts, Literal::Texts(items)))
            }
            _ => number(expr).map(|(value_type, number)| (value_type, Literal::Number(number))),
        };
        let help =
            "write one such as `true`, `10`, `30s`, `22:30`, `never`, `high`, `20 EUR`, `\"text\"` or `[\"a\", \"b\"]`";
        literal.or_else(|| self.error("not_a_literal", expr.span, "this must be a plain value", help))
    }

    /// A number may stand for a time, as Unix milliseconds, and one text for a list.
    pub(super) fn literal_of(&mut self, expr: &ast::Expr, wanted: &Type) -> Option<Literal> {
        let (found, literal) = self.literal(expr)?;
        if found == *wanted || matches!((&found, wanted), (Type::Number, Type::Time) | (Type::Text, Type::Texts)) {
            return Some(literal);
        }
        if let (Type::Apps | Type::Sites, Literal::Texts(globs)) = (wanted, &literal) {
            if globs.iter().any(|glob| glob.is_empty() || glob.len() > MAX_GLOB_BYTES) {
                let message = format!("an item of this list is empty, or past the limit of {MAX_GLOB_BYTES} bytes");
                return self.error("bad_entry", expr.span, message, wanted.help());
            }
            return Some(literal);
        }
        self.mismatch(expr.span, wanted, &found.noun())
    }

    pub(super) fn resolve_value(&mut self, path: &Path) -> Option<ValueId> {
        let Meaning::Value(id) = self.resolve(Space::Values, path)? else {
            let message = format!("`{}` is not a setting", words(&path.value).join("."));
            return self.error("not_a_setting", path.span, message, "only what is declared with `setting` can be set");
        };
        Some(id)
    }

    pub(super) fn assign(&mut self, path: &Path, expr: &ast::Expr) {
        let Some(id) = self.resolve_value(path) else { return };
        let value = self.program.values[id].clone();
        let name = &value.declared.name;
        if value.is_input {
            let help = "the host supplies an input; declare it with `setting` if it is a choice";
            return self.complain("not_a_setting", path.span, format!("`{name}` is an input, not a setting"), help);
        }
        let Some(literal) = self.literal_of(expr, &value.value_type) else { return };
        let first = *self.assigned.entry(id).or_insert(expr.span);
        if first != expr.span && literal != value.default {
            let message = format!("`{name}` is set to two different values");
            let error = Diagnostic::error("conflicting_set", first, message, "remove one, or make them agree");
            self.report::<()>(error.with_note(expr.span, "the other is here"));
            return;
        }
        let rises = !literals::at_least(&value.value_type, &value.default, &literal);
        let falls = !literals::at_least(&value.value_type, &literal, &value.default);
        self.record_change(ChangeKind::Setting { value: id, rises, falls }, expr.span);
        self.program.values[id].default = literal;
    }
}

/// A literal of any type but the texts.
pub(super) fn number(expr: &ast::Expr) -> Option<(Type, i64)> {
    match &expr.value {
        ast::ExprKind::Bool(value) => Some((Type::Bool, i64::from(*value))),
        ast::ExprKind::Number(value) => Some((Type::Number, *value)),
        ast::ExprKind::Duration(value) => Some((Type::Duration, *value)),
        ast::ExprKind::TimeOfDay(value) => Some((Type::TimeOfDay, *value)),
        ast::ExprKind::Prefix(Prefix::Minus, inner) => match inner.value {
            ast::ExprKind::Number(value) => Some((Type::Number, value.saturating_neg())),
            ast::ExprKind::Duration(value) => Some((Type::Duration, value.saturating_neg())),
            _ => None,
        },
        ast::ExprKind::Path(path) if path.value.len() == 1 => built_ins::constant(&path.value[0].value),
        _ => None,
    }
}
