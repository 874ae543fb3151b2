//! Rules, their effects, and which of them are locked.

use policy_runtime::{Effect, Event};

use super::checker::Checker;
use super::names::{Meaning, Space, words};
use super::program::*;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Clause, Path, Spanned};

impl Checker<'_> {
    pub(super) fn declare_rule(&mut self, declared: Declared, rule: &ast::Rule) -> usize {
        if let Some(away) = rule.events.iter().find(|event| event.value == Event::Away.name()) {
            let help = "`away` has no verdict; it is for counters, as in `until away`";
            self.complain("bad_event", away.span, "a rule cannot be on `away`", help);
        }
        let events = self.events(&rule.events);
        self.program.rules.push(Rule {
            declared,
            events,
            when: Vec::new(),
            unless: Vec::new(),
            effect: Effect::Allow,
            wait: None,
            once: None,
            up_to: None,
            about: Vec::new(),
            review: None,
            message: None,
            translations: Vec::new(),
            tags: Vec::new(),
            locked: false,
        });
        self.program.rules.len() - 1
    }

    pub(super) fn define_rule(&mut self, id: usize, rule: &ast::Rule) {
        let mut effects = Vec::new();
        for clause in &rule.clauses {
            match &clause.value {
                Clause::When(condition) => {
                    let condition = self.condition(condition);
                    self.program.rules[id].when.push(condition);
                }
                Clause::Unless(condition) => {
                    let condition = self.condition(condition);
                    self.program.rules[id].unless.push(condition);
                }
                Clause::About(values) => {
                    let values: Vec<_> = values.iter().filter_map(|(name, value)| self.about(name, value)).collect();
                    self.program.rules[id].about.extend(values);
                }
                Clause::Tag(tags) => self.program.rules[id].tags.extend(tags.iter().map(|tag| tag.value.clone())),
                Clause::Effect(effect) => {
                    effects.push(clause.span);
                    if effect.name.value == Effect::Allow.name() {
                        let help = "the strongest effect wins; to make an exception, give the other rule an `unless`";
                        self.complain("bad_effect", effect.name.span, "a rule that allows would do nothing", help);
                    }
                    self.define_effect(id, effect);
                }
                Clause::Review { last, above, otherwise, question } => {
                    effects.push(clause.span);
                    self.define_review(id, last.as_ref(), above);
                    if let Some(effect) = otherwise {
                        self.define_effect(id, effect);
                    }
                    self.program.rules[id].message = question.as_ref().map(|question| self.message(id, question));
                }
            }
        }
        let tags = &mut self.program.rules[id].tags;
        tags.sort();
        tags.dedup();
        match effects[..] {
            [] => {
                let help = "add `warn`, `wait`, `confirm`, `block`, `stop` or `review`";
                self.complain("bad_effect", rule.name.span, format!("`{}` has no effect", rule.name.value), help);
            }
            [first, second, ..] => {
                let error = Diagnostic::error("bad_effect", second, "a rule has one effect", "split it into two rules");
                self.report::<()>(error.with_note(first, "the first is here"));
            }
            [_] => {}
        }
    }

    fn define_effect(&mut self, id: usize, syntax: &ast::Effect) {
        let effect = self.effect(&syntax.name).unwrap_or(Effect::Confirm);
        let wait = syntax.duration.as_ref().and_then(|duration| self.single(duration, &Type::Duration));
        let once = syntax.once_per.as_ref().and_then(|name| {
            if effect != Effect::Confirm {
                let help = "`once` remembers a person's yes; remove it, or use `confirm`";
                return self.error("bad_effect", name.span, "only `confirm` can be `once`", help);
            }
            let choices =
                [("app", Once::PerApp), ("screen", Once::PerScreen), ("day", Once::PerDay), ("task", Once::PerTask)];
            self.one_of(name, "something to ask once for", &choices)
        });
        let message = syntax.message.as_ref().map(|message| self.message(id, message));
        let up_to = syntax.up_to.as_ref().and_then(|most| self.up_to(most));
        let rule = &mut self.program.rules[id];
        (rule.effect, rule.wait, rule.once, rule.up_to, rule.message) = (effect, wait, once, up_to, message);
    }

    fn up_to(&mut self, most: &ast::Expr) -> Option<ExprId> {
        let id = self.typed(most, &Type::Number)?;
        if let ExprKind::Constant(1..) | ExprKind::Value(_) = self.program.exprs[id].kind {
            return Some(id);
        }
        let message = "`up to` takes a fixed number above zero, or a setting";
        self.error("bad_effect", most.span, message, "write one such as `up to 30`; it includes the approved action")
    }

    fn define_review(&mut self, id: usize, last: Option<&Spanned<i64>>, above: &Spanned<f64>) {
        if !self.program.rules[id].events.iter().all(|event| event.is_action()) {
            let help = "a judge scores actions; put the rule `on action`, or on some of them";
            self.complain("bad_effect", above.span, "a screen cannot be reviewed", help);
        }
        if !(0.0..=1.0).contains(&above.value) {
            self.complain("bad_effect", above.span, "a judge's score lies between 0 and 1", "write one such as `0.5`");
        }
        let steps = last.and_then(|last| {
            let steps = u16::try_from(last.value).ok().filter(|steps| *steps > 0);
            steps.or_else(|| self.error("bad_effect", last.span, "a review covers 1 to 65,535 steps", "write `last 5`"))
        });
        self.program.rules[id].review = Some(Review { steps: steps.unwrap_or(1), above: above.value });
    }

    pub(super) fn lock(&mut self, path: &Path) {
        if words(&path.value) == ["all"] {
            self.locks.push((path.span, None));
        } else if let Some(Meaning::Rule(rule)) = self.resolve(Space::Rules, path) {
            self.locks.push((path.span, Some(rule)));
        }
    }

    /// The rules that a file's `lock` lines cover.
    pub(super) fn rules_locked_by(&self, file: usize) -> Vec<usize> {
        let locks = self.locks.iter().filter(|(span, _)| span.file == file);
        let named: Option<Vec<_>> = locks.map(|(_, rule)| *rule).collect();
        named.unwrap_or_else(|| {
            let rules = self.program.rules.iter().enumerate();
            rules.filter(|(_, rule)| self.names.reaches(file, rule.declared.span.file)).map(|(id, _)| id).collect()
        })
    }

    /// Gives, for each file, whether it locks a rule or declares a locked one.
    pub(super) fn mark_locked_rules(&mut self) -> Vec<bool> {
        let mut locked_files = vec![false; self.modules.len()];
        for file in 0..self.modules.len() {
            for id in self.rules_locked_by(file) {
                let rule = &mut self.program.rules[id];
                rule.locked = true;
                locked_files[rule.declared.span.file] = true;
                locked_files[file] = true;
            }
        }
        locked_files
    }
}
