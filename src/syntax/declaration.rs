//! Builds the tree of a declaration.

use super::ast::{
    self, Clause, Effect, Entry, EntryValue, Expr, ItemKind, Name, Parameter, Scope, ScreenBody, Set, SetKind, Signal,
    Spanned, Test,
};
use super::grammar::{Builder, Built, Pair, Rule, all, child, error, find, first};
use super::token::RESERVED;

const MAX_PARAMETERS: usize = 32;

impl Builder<'_> {
    pub fn declaration(&self, pair: Pair) -> Built<ItemKind> {
        let name = || self.name(child(&pair, Rule::name));
        let second_name = || self.names(&pair).into_iter().nth(1);
        let path = || self.path(child(&pair, Rule::path));
        let annotation = || self.name_in(&pair, Rule::annotation);
        let has = |rule| find(&pair, rule).is_some();
        let usable_name = || usable(name());
        Ok(match pair.as_rule() {
            Rule::policy => ItemKind::Policy { name: name(), fallback: second_name() },
            Rule::import => ItemKind::Use(path()),
            Rule::set => {
                let kind = match first(&pair).as_str() {
                    "keywords" => SetKind::Keywords,
                    "ids" => SetKind::Ids,
                    "apps" => SetKind::Apps,
                    _ => SetKind::Sites,
                };
                ItemKind::Set(Set { kind, name: usable_name()?, tier: annotation(), entries: self.entries(&pair)? })
            }
            Rule::pattern => {
                let regex = child(&pair, Rule::regex);
                let regex = self.spanned(&regex, regex.as_str()[1..regex.as_str().len() - 1].to_owned());
                ItemKind::Pattern { name: usable_name()?, regex, check: second_name() }
            }
            Rule::extend => ItemKind::Extend {
                name: path(),
                entries: self.entries(&pair)?,
                unless: all(&pair, Rule::unless).map(|unless| self.expression_in(&unless)).collect::<Built<_>>()?,
            },
            Rule::element => ItemKind::Element {
                export: has(Rule::EXPORT),
                name: usable_name()?,
                parameters: self.parameters(&pair)?,
                tier: annotation(),
                body: self.expression_in(&pair)?,
            },
            Rule::screen => ItemKind::Screen { name: usable_name()?, body: self.screen_body(&pair)? },
            Rule::binding => ItemKind::Let {
                export: has(Rule::EXPORT),
                name: usable_name()?,
                parameters: self.parameters(&pair)?,
                value: self.expression_in(&pair)?,
            },
            Rule::counter => ItemKind::Counter {
                name: usable_name()?,
                events: self.names(&child(&pair, Rule::events)),
                when: self.expression_after(&pair, Rule::when)?,
                sum: self.expression_after(&pair, Rule::sum)?,
                scope: self.scope(&pair)?,
            },
            Rule::timer => ItemKind::Timer {
                name: usable_name()?,
                condition: self.expression_in(&pair)?,
                scope: self.scope(&pair)?,
            },
            Rule::remember => ItemKind::Remember {
                name: usable_name()?,
                pattern: path(),
                nodes: self.expression_in(&pair)?,
                when: self.expression_after(&pair, Rule::when)?,
            },
            Rule::value => ItemKind::Value {
                is_input: has(Rule::INPUT),
                name: usable_name()?,
                type_name: annotation(),
                default: self.expression_in(&pair)?,
                offer: find(&pair, Rule::offer).map(|offer| self.ends(&offer)).transpose()?,
            },
            Rule::assign => ItemKind::Assign { name: path(), value: self.expression_in(&pair)? },
            Rule::rule_block => ItemKind::Rule(ast::Rule {
                name: name(),
                events: self.names(&child(&pair, Rule::events)),
                clauses: body(&pair).map(|clause| self.clause(first(&clause))).collect::<Built<_>>()?,
            }),
            Rule::lock => ItemKind::Lock(path()),
            _ => ItemKind::Test(Test { title: self.text(child(&pair, Rule::string))?, steps: self.steps(&pair)? }),
        })
    }

    pub fn expression_in(&self, pair: &Pair) -> Built<Expr> {
        self.expression(child(pair, Rule::expression))
    }

    /// The expression inside an optional part, such as `when C`.
    fn expression_after(&self, pair: &Pair, part: Rule) -> Built<Option<Expr>> {
        let expression = find(pair, part).and_then(|part| find(&part, Rule::expression));
        expression.map(|expression| self.expression(expression)).transpose()
    }

    fn ends(&self, range: &Pair) -> Built<Box<[Expr; 2]>> {
        let most = all(range, Rule::expression).last().unwrap_or_else(|| child(range, Rule::expression));
        Ok(Box::new([self.expression_in(range)?, self.expression(most)?]))
    }

    fn parameters(&self, pair: &Pair) -> Built<Vec<Parameter>> {
        let Some(list) = find(pair, Rule::parameters) else { return Ok(Vec::new()) };
        if let Some(extra) = all(&list, Rule::parameter).nth(MAX_PARAMETERS) {
            let message = format!("this is past the limit of {MAX_PARAMETERS} parameters");
            return Err(error("limit", self.span(&extra), message, "split the declaration into several"));
        }
        if let Some(part) = find(pair, Rule::EXPORT).or_else(|| find(pair, Rule::annotation)) {
            let message = "a declaration with parameters cannot be exported or have a tier";
            let help = "put that on one that calls it, as in `element refund: high { says(refunds) }`";
            return Err(error("syntax", self.span(&part), message, help));
        }
        let parameter = |pair: Pair| {
            let type_name = self.name(child(&child(&pair, Rule::annotation), Rule::name));
            Ok(Parameter { name: usable(self.name(first(&pair)))?, type_name })
        };
        all(&list, Rule::parameter).map(parameter).collect()
    }

    fn entries(&self, pair: &Pair) -> Built<Vec<Entry>> {
        let (mut entries, mut except) = (Vec::new(), false);
        for part in body(pair) {
            match part.as_rule() {
                Rule::EXCEPT => except = true,
                Rule::string => entries.push(Entry { except, value: EntryValue::Text(self.text(part)?) }),
                Rule::path => entries.push(Entry { except, value: EntryValue::Set(self.path(part)) }),
                _ => {}
            }
        }
        Ok(entries)
    }

    fn screen_body(&self, pair: &Pair) -> Built<ScreenBody> {
        let Some(needs) = find(pair, Rule::integer) else { return self.expression_in(pair).map(ScreenBody::Condition) };
        let signals = all(pair, Rule::signal).map(|signal| {
            Ok(Signal {
                weight: self.integer(child(&signal, Rule::integer))?,
                condition: self.expression_in(&signal)?,
                kind: self.names(&signal).pop(),
                span: self.span(&signal),
            })
        });
        Ok(ScreenBody::Weighted { needs: self.integer(needs)?, signals: signals.collect::<Built<_>>()? })
    }

    fn scope(&self, pair: &Pair) -> Built<Option<Spanned<Scope>>> {
        let Some(pair) = find(pair, Rule::scope) else { return Ok(None) };
        let scope = match first(&pair).as_rule() {
            Rule::WITHIN => Scope::Within(self.expression_in(&pair)?),
            Rule::PER => Scope::Per(self.name(child(&pair, Rule::name))),
            _ => Scope::Until(self.names(&child(&pair, Rule::events))),
        };
        Ok(Some(self.spanned(&pair, scope)))
    }

    fn clause(&self, pair: Pair) -> Built<Spanned<Clause>> {
        let clause = match pair.as_rule() {
            Rule::when => Clause::When(self.expression_in(&pair)?),
            Rule::unless => Clause::Unless(self.expression_in(&pair)?),
            Rule::about => {
                let value = |value: Pair| Ok((self.spelled(&value), self.expression(value)?));
                Clause::About(all(&pair, Rule::expression).map(value).collect::<Built<_>>()?)
            }
            Rule::tag => Clause::Tag(self.names(&pair)),
            Rule::review => {
                let last = find(&pair, Rule::integer).map(|last| self.integer(last)).transpose()?;
                let above = self.decimal(child(&pair, Rule::quantity))?;
                let mut otherwise = find(&pair, Rule::effect).map(|effect| self.effect(&effect)).transpose()?;
                let question = match &mut otherwise {
                    Some(effect) => effect.message.take(),
                    None => self.message_in(&pair)?,
                };
                Clause::Review { last, above, otherwise, question }
            }
            _ => Clause::Effect(self.effect(&pair)?),
        };
        Ok(self.spanned(&pair, clause))
    }

    fn effect(&self, pair: &Pair) -> Built<Effect> {
        Ok(Effect {
            name: self.name(first(pair)),
            duration: find(pair, Rule::expression).map(|duration| self.expression(duration)).transpose()?,
            message: self.message_in(pair)?,
            once_per: self.name_in(pair, Rule::once),
            up_to: self.expression_after(pair, Rule::once)?,
        })
    }
}

/// The parts between a declaration's braces.
fn body<'a>(pair: &Pair<'a>) -> impl Iterator<Item = Pair<'a>> {
    let from_brace = pair.clone().into_inner().skip_while(|part| part.as_rule() != Rule::open_brace);
    from_brace.skip(1).take_while(|part| part.as_rule() != Rule::close_brace)
}

fn usable(name: Name) -> Built<Name> {
    if RESERVED.contains(&name.value.as_str()) {
        let message = format!("`{}` has a meaning of its own in every condition, so it cannot be a name", name.value);
        return Err(error("syntax", name.span, message, "choose another name"));
    }
    Ok(name)
}
