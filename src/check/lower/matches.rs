//! `has` and `is` on texts.

use policy_runtime::Event;

use super::Term;
use crate::check::built_ins::{self, Kind};
use crate::check::checker::Checker;
use crate::check::program::*;
use crate::diagnostic::Span;
use crate::matching;
use crate::syntax::ast::{SetKind, Text};

/// Lists and `if`s between texts multiply out. This bounds what a small file can grow to.
const MAX_EXPRS: usize = 4_000_000;

/// A side of a match, and where it is written.
type Side<'t> = (&'t Term, Span);

impl Checker<'_> {
    pub(super) fn text_match(&mut self, left: Side, whole: bool, right: Side, span: Span) -> Option<ExprId> {
        if self.program.exprs.len() > MAX_EXPRS {
            let message = "the policy is past the limit of 4,000,000 operations";
            return self.error("limit", span, message, "put long lists in sets, which are shared between their uses");
        }
        match (left.0, right.0) {
            (Term::Choice(choice), _) => {
                let then = self.text_match((&choice.then, left.1), whole, right, span)?;
                let otherwise = self.text_match((&choice.otherwise, left.1), whole, right, span)?;
                Some(self.test(ExprKind::If(choice.condition, then, otherwise), span))
            }
            (_, Term::Choice(choice)) => {
                let then = self.text_match(left, whole, (&choice.then, right.1), span)?;
                let otherwise = self.text_match(left, whole, (&choice.otherwise, right.1), span)?;
                Some(self.test(ExprKind::If(choice.condition, then, otherwise), span))
            }
            (Term::Subject(subject), _) => self.match_subject(*subject, whole, right, span),
            (Term::NodeText(nodes, field), _) => {
                let test = self.match_subject(Subject::Field(*field), whole, right, span)?;
                Some(self.any_with(*nodes, test, span))
            }
            (Term::Literal(text), Term::Literal(other)) if whole => {
                let equal = matching::fold(&text.value) == matching::fold(&other.value);
                Some(self.test(ExprKind::Constant(equal.into()), span))
            }
            (Term::Literal(_), _) => {
                let help = "put the text to look at first, as in `target.label has \"pay\"`";
                self.error("type_mismatch", left.1, "a fixed string has nothing to search", help)
            }
            (other, _) => {
                let message = format!("expected a text to look at, found {}", self.describe_term(other));
                self.error("type_mismatch", left.1, message, "name one such as `target.label`, `app` or `typed`")
            }
        }
    }

    fn match_subject(&mut self, subject: Subject, whole: bool, right: Side, span: Span) -> Option<ExprId> {
        let items = if let Term::List(items) = right.0 { items } else { std::slice::from_ref(right.0) };
        let (mut tests, mut strings) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Term::Literal(text) => strings.push(&**text),
                Term::Set(id) => {
                    self.check_set_fits(subject, *id, right.1)?;
                    tests.push(self.test(ExprKind::Match { subject, whole, against: Against::Set(*id) }, span));
                }
                Term::Pattern(_) | Term::Memory(_) | Term::Subject(Subject::Value(_))
                    if matches!(subject, Subject::Field(Field::HiddenText | Field::HiddenId))
                        && !matches!(item, Term::Subject(value) if self.is_stand_in(*value)) =>
                {
                    let message =
                        "a hidden node cannot be tested against a pattern, a `remember`, a setting or an input";
                    return self.error("type_mismatch", right.1, message, "look for a set, a string or a list");
                }
                Term::Pattern(id) => {
                    tests.push(self.test(ExprKind::Match { subject, whole, against: Against::Pattern(*id) }, span));
                }
                Term::Memory(_) if whole => {
                    return self.error(
                        "type_mismatch",
                        right.1,
                        "what is remembered can only be looked for",
                        "write `has`",
                    );
                }
                Term::Memory(id) => {
                    tests.push(self.test(ExprKind::Match { subject, whole, against: Against::Memory(*id) }, span));
                }
                &Term::Subject(Subject::Value(value))
                    if matches!(self.program.values[value].value_type, Type::Apps | Type::Sites) =>
                {
                    let against = Against::Value { value, folded: true };
                    tests.push(self.test(ExprKind::Match { subject, whole, against }, span));
                }
                &Term::Subject(Subject::Value(value)) => {
                    tests.push(
                        self.match_by_subject(subject, whole, span, |_, folded| Against::Value { value, folded }),
                    );
                }
                other => {
                    let message = format!("expected something fixed to look for, found {}", self.describe_term(other));
                    let help = "look for a set, a pattern, a string, a list, or a `texts` setting or input";
                    return self.error("type_mismatch", right.1, message, help);
                }
            }
        }
        if !strings.is_empty() {
            tests.push(self.match_strings(subject, whole, &strings, right.1, span));
        }
        Some(self.one_or_other(tests, span))
    }

    fn check_set_fits(&mut self, subject: Subject, id: SetId, span: Span) -> Option<()> {
        let set = &self.program.sets[id];
        let (kind, help) = match (set.kind, subject) {
            _ if self.is_stand_in(subject) => return Some(()),
            (SetKind::Ids, Subject::Field(Field::Id | Field::HiddenId)) => return Some(()),
            (SetKind::Ids, _) => ("ids", "test it against `id` or `target.id`"),
            (SetKind::Apps, Subject::Field(Field::Id | Field::HiddenId)) => {
                ("apps", "test it against `app` or `package`")
            }
            _ => return Some(()),
        };
        let name =
            if set.declared.name.is_empty() { "the argument".to_owned() } else { format!("`{}`", set.declared.name) };
        self.error("type_mismatch", span, format!("{name} holds {kind}, which this text is not"), help)
    }

    fn match_strings(&mut self, subject: Subject, whole: bool, strings: &[&Text], place: Span, span: Span) -> ExprId {
        self.match_by_subject(subject, whole, span, |checker, folded| {
            if !folded {
                let is_id = matches!(subject, Subject::Field(Field::Id | Field::HiddenId));
                let kind = if is_id { SetKind::Ids } else { SetKind::Apps };
                return Against::Set(checker.inline_set(kind, strings, place));
            }
            // An argument's glob, such as `com.*.beta`, need not also make sense as a keyword.
            let is_only_a_glob = |text: &Text| {
                whole
                    && subject == Subject::Argument
                    && text.value.contains('*')
                    && matching::validate_keyword(&text.value).is_err()
            };
            let keywords: Vec<_> = strings.iter().copied().filter(|text| !is_only_a_glob(text)).collect();
            Against::Set(checker.inline_set(SetKind::Keywords, &keywords, place))
        })
    }

    /// `is` compares identifiers unfolded. An argument is one when it is an app to launch or a permission to grant.
    fn match_by_subject(
        &mut self,
        subject: Subject,
        whole: bool,
        span: Span,
        against: impl Fn(&mut Self, bool) -> Against,
    ) -> ExprId {
        let matching = |checker: &mut Self, folded| {
            let against = against(checker, folded);
            checker.test(ExprKind::Match { subject, whole, against }, span)
        };
        let is_identifier =
            built_ins::of_text(subject).is_some_and(|row| matches!(row.kind, Kind::Text { is_identifier: true, .. }));
        match subject {
            Subject::Argument if whole => {
                let names_something = self.event_is(&[Event::Launch, Event::Grant], span);
                let (unfolded, folded) = (matching(self, false), matching(self, true));
                self.test(ExprKind::If(names_something, unfolded, folded), span)
            }
            _ => matching(self, !(whole && is_identifier)),
        }
    }

    fn event_is(&mut self, events: &[Event], span: Span) -> ExprId {
        let event_type = built_ins::fact_type(Fact::Event);
        let event = self.push(ExprKind::Fact(Fact::Event), event_type.clone(), span);
        let is_one = |&wanted: &Event| {
            let wanted = self.push(ExprKind::Constant(wanted as i64), event_type.clone(), span);
            self.test(ExprKind::Compare(Comparison::Equal, event, wanted), span)
        };
        let tests = events.iter().map(is_one).collect();
        self.one_or_other(tests, span)
    }
}
