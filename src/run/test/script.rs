//! A test with its screens built and its names looked up, so that it can be played many times.

use std::fmt;

use policy_runtime::{Action, Direction, Effect, Event, Place, Screen, Verdict};

use super::{Problem, inline};
use crate::Span;
use crate::check::program::{self, ExprId, Program};
use crate::run::explain;
use crate::syntax::ast::{self, Argument, StepKind};

const MAX_STEPS: u64 = 1_000_000;
/// A failure explains at most this many rules that did not fire.
const MAX_SUSPECTS: usize = 3;

pub struct Script<'a> {
    pub title: &'a str,
    pub steps: Result<Vec<Step<'a>>, Problem>,
    /// The rules that a `judge` step answers.
    pub reviewed: Vec<&'a str>,
    pub checks_conditions: bool,
}

#[derive(Clone)]
pub struct Step<'a> {
    pub span: Span,
    pub op: Op<'a>,
    pub expected: Option<Expected>,
}

#[derive(Clone)]
pub enum Op<'a> {
    Locales(Vec<&'a str>),
    Set(&'a str, &'a ast::Expr),
    Task(Vec<(&'a str, &'a ast::Expr)>),
    Capture(Screen),
    /// With a label, it lands on the node of that name.
    Act(Action, Option<&'a str>),
    After(i64),
    At(i64),
    Expect(ExprId),
    Approve,
    Uncaptured,
    Judge(f64),
    Away,
    Repeat(u64, Vec<Step<'a>>),
}

/// `=> stop by at_login as pin`
#[derive(Clone)]
pub struct Expected {
    effect: Effect,
    /// The rule, and whether it can have this effect at all.
    by: Option<(String, bool)>,
    reports: Option<String>,
}

impl<'a> Script<'a> {
    pub fn new(
        test: &'a program::Test,
        program: &'a Program,
        read_screen: &dyn Fn(&str) -> Result<Screen, String>,
    ) -> Self {
        let steps = Reader { test, program, read_screen }.steps(&test.syntax.steps).and_then(|steps| {
            let too_long = || Problem::new(test.syntax.title.span, "the test is past the limit of 1,000,000 steps");
            if length(&steps) > MAX_STEPS { Err(too_long()) } else { Ok(steps) }
        });
        let reviewed =
            program.rules.iter().filter(|rule| rule.review.is_some()).map(|rule| rule.declared.name.as_str());
        Self { title: &test.syntax.title.value, steps, reviewed: reviewed.collect(), checks_conditions: true }
    }

    /// For a bundle that does not export the conditions of the `expect` steps.
    pub fn without_conditions(&self) -> Self {
        Self { title: self.title, steps: self.steps.clone(), reviewed: self.reviewed.clone(), checks_conditions: false }
    }
}

fn length(steps: &[Step<'_>]) -> u64 {
    let of_step = |step: &Step<'_>| match &step.op {
        Op::Repeat(times, steps) => times.saturating_mul(length(steps).max(1)),
        _ => 1,
    };
    steps.iter().map(of_step).fold(0, u64::saturating_add)
}

struct Reader<'a, 'r> {
    test: &'a program::Test,
    program: &'a Program,
    read_screen: &'r dyn Fn(&str) -> Result<Screen, String>,
}

impl<'a> Reader<'a, '_> {
    fn steps(&self, steps: &'a [ast::Step]) -> Result<Vec<Step<'a>>, Problem> {
        let read = |step: &'a ast::Step| {
            let expected = step.expect.as_ref().map(|expectation| self.expected(&expectation.value)).transpose()?;
            Ok(Step { span: step.span, op: self.op(step)?, expected })
        };
        steps.iter().map(read).collect()
    }

    fn op(&self, step: &'a ast::Step) -> Result<Op<'a>, Problem> {
        let problem = |message: String| Problem::new(step.span, message);
        Ok(match &step.kind {
            StepKind::Locale(tags) => Op::Locales(tags.iter().map(|tag| tag.value.as_str()).collect()),
            StepKind::Set { name, value } => Op::Set(self.value_name(name)?, value),
            StepKind::Task(values) => Op::Task(
                values.iter().map(|(name, value)| Ok((self.value_name(name)?, value))).collect::<Result<_, _>>()?,
            ),
            StepKind::Screen { app, attributes, nodes } => Op::Capture(inline::screen(&app.value, attributes, nodes)?),
            StepKind::ScreenFile(path) => Op::Capture((self.read_screen)(&path.value).map_err(problem)?),
            StepKind::Action { event, argument, place } => {
                let event = Event::from_name(&event.value).ok_or_else(|| Problem::unknown(event.span, &event.value))?;
                action(event, argument.as_ref(), place.as_ref()).map_err(problem)?
            }
            StepKind::After(duration) => Op::After(duration.value),
            StepKind::At(time) => Op::At(time.value),
            StepKind::Expect(condition) => {
                let checked = self.test.conditions.iter().find(|(span, _)| *span == condition.span);
                Op::Expect(checked.ok_or_else(|| problem("the condition was not checked".into()))?.1)
            }
            StepKind::Approve => Op::Approve,
            StepKind::Uncaptured => Op::Uncaptured,
            StepKind::Judge(score) => Op::Judge(score.value),
            StepKind::Away => Op::Away,
            StepKind::Repeat { times, steps } => Op::Repeat(times.value.max(0) as u64, self.steps(steps)?),
        })
    }

    fn value_name(&self, path: &ast::Path) -> Result<&'a str, Problem> {
        Ok(&look_up(path, &self.program.values, |value| &value.declared)?.declared.name)
    }

    fn expected(&self, written: &ast::Expectation) -> Result<Expected, Problem> {
        let name = &written.effect.value;
        let effect = Effect::from_name(name).ok_or_else(|| Problem::unknown(written.effect.span, name))?;
        let by = written.by.as_ref().map(|path| look_up(path, &self.program.rules, |rule| &rule.declared));
        let by = by.transpose()?.map(|rule| (rule.declared.name.clone(), rule.effect == effect));
        Ok(Expected { effect, by, reports: written.reports.as_ref().map(|name| name.value.clone()) })
    }
}

/// The checker has made the path spell the name that the bundle uses.
fn look_up<'a, T>(path: &ast::Path, items: &'a [T], declared: fn(&T) -> &program::Declared) -> Result<&'a T, Problem> {
    let name = path.value.iter().map(|part| part.value.as_str()).collect::<Vec<_>>().join(".");
    items.iter().find(|item| declared(item).name == name).ok_or_else(|| Problem::unknown(path.span, &name))
}

fn action<'a>(event: Event, argument: Option<&'a Argument>, place: Option<&'a Argument>) -> Result<Op<'a>, String> {
    let (action, place) = match (event, argument, place) {
        (Event::Tap | Event::LongPress | Event::Swipe, None, None) => {
            return Err(format!("`{event}` needs a label or a point, as in `{event} \"Pay\"`"));
        }
        (Event::Tap | Event::LongPress | Event::Swipe | Event::Submit, place, None)
        | (Event::Tap | Event::LongPress | Event::Swipe | Event::Submit, None, place) => (Action::new(event), place),
        (Event::Scroll, direction, place) => {
            let direction = direction.and_then(word).and_then(Direction::from_name);
            (Action::scroll(direction.ok_or("`scroll` needs `up`, `down`, `left` or `right`")?), place)
        }
        (_, _, Some(_)) if event != Event::Type => return Err(format!("`{event}` takes no `in` here")),
        (Event::Back | Event::Home, None, _) => (Action::new(event), None),
        (_, text, place) => {
            let text = text.and_then(word).ok_or_else(|| format!("`{event}` needs a text in quotes"))?;
            (Action::new(event).with_text(text), place)
        }
    };
    let pixel = |number: i64| number.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    Ok(match place {
        Some(Argument::Point(point)) => {
            Op::Act(action.at(Place::Point(pixel(point.value.0), pixel(point.value.1))), None)
        }
        label => Op::Act(action, label.and_then(word)),
    })
}

fn word(argument: &Argument) -> Option<&str> {
    match argument {
        Argument::Text(text) | Argument::Word(text) => Some(&text.value),
        Argument::Point(_) => None,
    }
}

impl Expected {
    /// In a tie any of the strongest rules may be named, so that a new rule's name breaks no test.
    pub fn is_met_by(&self, verdict: &Verdict) -> bool {
        let decided = |(rule, has_effect): &(String, bool)| {
            verdict.rule() == Some(rule) || *has_effect && verdict.fired().any(|fired| fired == rule)
        };
        let reported = |name: &str| verdict.screens().any(|screen| screen.name == name || screen.kind == Some(name));
        verdict.effect() == self.effect
            && self.by.as_ref().is_none_or(decided)
            && self.reports.as_deref().is_none_or(reported)
    }

    /// The verdict, in the same form as this.
    pub fn counterpart(&self, verdict: &Verdict) -> String {
        let mut text = verdict.effect().to_string();
        text.extend(verdict.rule().map(|rule| format!(" by {rule}")));
        if self.reports.is_some() {
            let screens = explain::screens(verdict);
            text += &format!(" as {}", if screens.is_empty() { "no screen" } else { &screens });
        }
        text
    }

    /// The rules whose clauses show why the verdict differs: one that fired too strongly, or those that should have.
    pub fn suspects<'a>(&self, program: &'a Program, verdict: &Verdict, event: Option<Event>) -> Vec<&'a str> {
        let is_on_event = |rule: &program::Rule| match event {
            Some(event) => rule.events.contains(&event),
            None => rule.events.iter().any(|event| !event.is_action()),
        };
        let is_suspect = |rule: &&program::Rule| match &self.by {
            _ if verdict.effect() > self.effect => verdict.rule() == Some(&rule.declared.name),
            Some((name, _)) => *name == rule.declared.name,
            None => verdict.effect() < self.effect && rule.effect == self.effect && is_on_event(rule),
        };
        program.rules.iter().filter(is_suspect).take(MAX_SUSPECTS).map(|rule| rule.declared.name.as_str()).collect()
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.effect)?;
        self.by.iter().try_for_each(|(rule, _)| write!(f, " by {rule}"))?;
        self.reports.iter().try_for_each(|name| write!(f, " as {name}"))
    }
}
