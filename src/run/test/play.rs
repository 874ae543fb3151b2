//! Plays a test's steps to a guard, as a host would.

use policy_runtime::{Action, Bundle, Event, Guard, Outcome, Screen, Value, Verdict};

use super::script::{Expected, Op, Script, Step};
use super::vary::Lens;
use crate::Span;
use crate::check::program::ExprId;
use crate::run::find;
use crate::run::probe::Readings;
use crate::run::text::DAY;
use crate::syntax::ast::{self, Binary, ExprKind, Prefix};

/// Monday 1 January 2024, 12:00 UTC.
const START: i64 = 1_704_110_400_000;

/// A verdict as it is given, before its action is recorded.
pub struct Judged<'a> {
    /// How many verdicts the test had before.
    pub number: usize,
    pub guard: &'a Guard,
    pub action: Option<&'a Action>,
    pub verdict: &'a Verdict,
    pub now: i64,
    /// The step that it belongs to. A screen that is captured again belongs to the step that showed it.
    pub span: Span,
    /// Whether a lens changed the screen.
    pub is_varied: bool,
}

/// All that a verdict contributes to the rest of its test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Turn {
    goes_ahead: bool,
    target: Option<usize>,
    falls_back: bool,
}

impl Turn {
    pub fn of(judged: &Judged<'_>) -> Self {
        let of_action = judged.action.map(|_| judged.verdict);
        Self {
            goes_ahead: of_action.is_none_or(|verdict| verdict.effect().goes_ahead()),
            target: of_action.and_then(Verdict::target).map(|target| target.node),
            falls_back: of_action.and_then(Verdict::fallback).is_some(),
        }
    }

    /// Whether the two actions leave the same history if both go ahead.
    pub fn lands_as(&self, other: &Self) -> bool {
        (self.target, self.falls_back) == (other.target, other.falls_back)
    }
}

/// What a play does beyond following the test.
#[derive(Default)]
struct Manner<'a> {
    lens: Option<Lens<'a>>,
    /// The verdict that an `expect` asks for again is announced too.
    audits: bool,
    turns: Option<&'a [Turn]>,
}

/// Where and why a test failed.
pub struct Stop {
    pub span: Span,
    pub mismatch: Mismatch,
    /// Of the innermost `repeat`, from 1.
    pub round: Option<u64>,
    /// The action last asked about; absent for a capture.
    pub event: Option<Event>,
    pub guard: Guard,
}

pub enum Mismatch {
    Problem(String),
    Condition(ExprId, Readings),
    Verdict { expected: Expected, verdict: Box<Verdict>, number: usize },
}

/// `watch` sees every verdict.
pub fn play(script: &Script<'_>, bundle: &Bundle, watch: &mut dyn FnMut(Judged<'_>)) -> Result<(), Box<Stop>> {
    perform_all(Manner::default(), script, bundle, watch)
}

/// `watch` also sees the verdicts behind the `expect` steps, as verdicts without an action. With `turns`, actions go
/// ahead as they did there, and no verdict is compared.
pub fn audit(
    script: &Script<'_>,
    bundle: &Bundle,
    turns: Option<&[Turn]>,
    watch: &mut dyn FnMut(Judged<'_>),
) -> Result<(), Box<Stop>> {
    perform_all(Manner { lens: None, audits: true, turns }, script, bundle, watch)
}

/// Plays on changed screens. What the test expects is not compared; that is for `watch` to do.
pub fn play_through(lens: Lens<'_>, script: &Script<'_>, bundle: &Bundle, watch: &mut dyn FnMut(Judged<'_>)) {
    drop(perform_all(Manner { lens: Some(lens), ..Manner::default() }, script, bundle, watch));
}

fn perform_all(
    Manner { lens, audits, turns }: Manner<'_>,
    script: &Script<'_>,
    bundle: &Bundle,
    watch: &mut dyn FnMut(Judged<'_>),
) -> Result<(), Box<Stop>> {
    let mut player = Player {
        script,
        watch,
        lens,
        audits,
        turns,
        span: Span::default(),
        screen_span: Span::default(),
        guard: Guard::new(bundle),
        now: START,
        screen: None,
        pending: Pending::Nothing,
        last_action: None,
        score: None,
        verdicts: 0,
        round: None,
        event: None,
    };
    let played = match &script.steps {
        Ok(steps) => player.steps(steps),
        Err(problem) => Err((problem.span, Mismatch::Problem(problem.message.clone()))),
    };
    let Player { round, event, guard, .. } = player;
    played.map_err(|(span, mismatch)| Box::new(Stop { span, mismatch, round, event, guard }))
}

/// What the last action leaves for the next step to settle.
enum Pending {
    Nothing,
    /// It was held back, and happens only if `approve` follows.
    Held(Action),
    /// It happened, so the screen is captured again unless another follows.
    Performed,
}

struct Player<'a> {
    script: &'a Script<'a>,
    watch: &'a mut dyn FnMut(Judged<'_>),
    lens: Option<Lens<'a>>,
    audits: bool,
    turns: Option<&'a [Turn]>,
    /// Of the present step, and of the last `screen` step.
    span: Span,
    screen_span: Span,
    guard: Guard,
    now: i64,
    screen: Option<Screen>,
    pending: Pending,
    /// The last action on this screen, which `expect` may ask about.
    last_action: Option<Action>,
    /// The judge's answer for the next action.
    score: Option<f64>,
    verdicts: usize,
    round: Option<u64>,
    event: Option<Event>,
}

impl Player<'_> {
    fn steps(&mut self, steps: &[Step<'_>]) -> Result<(), (Span, Mismatch)> {
        for step in steps {
            let at_step = |mismatch| (step.span, mismatch);
            if let Op::Repeat(times, steps) = &step.op {
                let outer = self.round;
                for round in 1..=*times {
                    self.round = Some(round);
                    self.steps(steps)?;
                }
                self.round = outer;
            }
            self.span = step.span;
            let verdict = self.perform(&step.op).map_err(at_step)?;
            if let Some(expected) = &step.expected {
                self.compare(expected, verdict).map_err(at_step)?;
            }
        }
        Ok(())
    }

    /// A step without a verdict of its own, such as `after 5m => block`, is about the screen as it is now.
    fn compare(&mut self, expected: &Expected, verdict: Option<Verdict>) -> Result<(), Mismatch> {
        let verdict = verdict.or_else(|| {
            self.settle(false);
            self.capture(self.span)
        });
        let verdict = verdict.ok_or_else(|| Mismatch::Problem("there is no screen to have a verdict".into()))?;
        if self.lens.is_some() || self.turns.is_some() || expected.is_met_by(&verdict) {
            return Ok(());
        }
        Err(Mismatch::Verdict { expected: expected.clone(), verdict: Box::new(verdict), number: self.verdicts - 1 })
    }

    fn perform(&mut self, op: &Op<'_>) -> Result<Option<Verdict>, Mismatch> {
        if !matches!(op, Op::Approve | Op::Repeat(..)) {
            self.settle(!matches!(op, Op::Capture(_) | Op::Uncaptured));
        }
        match op {
            Op::Locales(tags) => self.guard.set_locales(tags),
            Op::Set(name, value) => self.set(name, value).map_err(Mismatch::Problem)?,
            Op::Task(values) => self.begin_task(values).map_err(Mismatch::Problem)?,
            Op::Capture(screen) => {
                self.screen = Some(screen.clone());
                self.screen_span = self.span;
                self.lens.iter_mut().for_each(|lens| lens.show(screen));
                self.last_action = None;
                return Ok(self.capture(self.span));
            }
            Op::Act(action, label) => return self.act(action.clone(), *label).map(Some).map_err(Mismatch::Problem),
            Op::After(duration) => self.now = self.now.saturating_add(*duration),
            Op::At(time) => self.now = next(*time, self.now),
            Op::Expect(condition) => {
                if let Some(action) = self.last_action.as_ref().filter(|_| self.audits) {
                    self.announce(None, &self.guard.check(action, self.now), self.span);
                }
                let take = || Readings::take(&self.guard, self.last_action.as_ref(), self.now);
                if let Some(readings) = self.script.checks_conditions.then(take).filter(|it| !it.holds(*condition)) {
                    return Err(Mismatch::Condition(*condition, readings));
                }
            }
            Op::Approve => match std::mem::replace(&mut self.pending, Pending::Performed) {
                Pending::Held(action) => self.guard.record(&action, Outcome::Performed, self.now),
                Pending::Performed => {}
                Pending::Nothing => return Err(Mismatch::Problem("`approve` must come right after an action".into())),
            },
            Op::Judge(score) => self.score = Some(*score),
            Op::Away => {
                self.screen = None;
                self.last_action = None;
                self.guard.away(self.now);
            }
            Op::Repeat(..) | Op::Uncaptured => {}
        }
        Ok(None)
    }

    fn settle(&mut self, recapture: bool) {
        match std::mem::replace(&mut self.pending, Pending::Nothing) {
            Pending::Held(action) => self.guard.record(&action, Outcome::Skipped, self.now),
            Pending::Performed if recapture => drop(self.capture(self.screen_span)),
            Pending::Performed | Pending::Nothing => {}
        }
    }

    fn capture(&mut self, span: Span) -> Option<Verdict> {
        let written = self.screen.as_ref()?;
        let verdict = self.guard.observe(self.lens.as_ref().and_then(Lens::screen).unwrap_or(written), self.now);
        self.announce(None, &verdict, span);
        Some(verdict)
    }

    fn act(&mut self, mut action: Action, label: Option<&str>) -> Result<Verdict, String> {
        if let Some(label) = label {
            let place = find::by_label(self.screen.as_ref(), label, &action)?;
            action = action.at(place);
        }
        if let Some(score) = self.score.take() {
            action = self.script.reviewed.iter().fold(action, |action, rule| action.with_score(*rule, score));
        }
        let mut unchanged_effect = None;
        if let Some(lens) = &self.lens {
            (action, unchanged_effect) = (lens.aim(action), lens.unchanged_effect(self.verdicts));
        }
        let verdict = self.guard.check(&action, self.now);
        let turn = self.turns.and_then(|turns| turns.get(self.verdicts));
        let goes_ahead = turn.map_or(unchanged_effect.unwrap_or(verdict.effect()).goes_ahead(), |it| it.goes_ahead);
        self.announce(Some(&action), &verdict, self.span);
        self.last_action = Some(action.clone());
        self.pending = if goes_ahead {
            self.guard.record(&action, Outcome::Performed, self.now);
            Pending::Performed
        } else {
            Pending::Held(action)
        };
        Ok(verdict)
    }

    fn announce(&mut self, action: Option<&Action>, verdict: &Verdict, span: Span) {
        let is_varied = self.screen.is_some() && self.lens.as_ref().and_then(Lens::screen).is_some();
        (self.watch)(Judged {
            number: self.verdicts,
            guard: &self.guard,
            action,
            verdict,
            now: self.now,
            span,
            is_varied,
        });
        self.verdicts += 1;
        self.event = action.and_then(Action::event);
    }

    fn begin_task(&mut self, written: &[(&str, &ast::Expr)]) -> Result<(), String> {
        let values = written.iter().map(|(name, value)| Ok((*name, self.value(name, value)?)));
        let values = values.collect::<Result<Vec<_>, String>>()?;
        self.guard.begin_task(&values).map_err(|error| format!("cannot begin the task: {error}"))
    }

    fn value(&self, name: &str, written: &ast::Expr) -> Result<Value, String> {
        literal(written, self.now).ok_or_else(|| format!("cannot set `{name}` to a computed value"))
    }

    fn set(&mut self, name: &str, written: &ast::Expr) -> Result<(), String> {
        let value = self.value(name, written)?;
        self.guard.set(name, value).map_err(|error| format!("cannot set `{name}`: {error}"))
    }
}

/// The first moment from `now` on at which the clock shows `time_of_day`.
fn next(time_of_day: i64, now: i64) -> i64 {
    now.saturating_add((time_of_day - now % DAY).rem_euclid(DAY))
}

fn literal(expr: &ast::Expr, now: i64) -> Option<Value> {
    let number = |expr| match literal(expr, now)? {
        Value::Number(number) => Some(number),
        _ => None,
    };
    let text = |expr: &ast::Expr| match &expr.value {
        ExprKind::Text(text) => Some(text.clone()),
        _ => None,
    };
    Some(match &expr.value {
        ExprKind::Bool(value) => Value::Bool(*value),
        ExprKind::Number(value) | ExprKind::Duration(value) | ExprKind::TimeOfDay(value) => Value::Number(*value),
        ExprKind::Text(value) | ExprKind::Money(value) => Value::Text(value.clone()),
        ExprKind::List(items) => Value::Texts(items.iter().map(text).collect::<Option<_>>()?),
        ExprKind::Path(path) => match path.value.last()?.value.as_str() {
            "now" => Value::Number(now),
            word => Value::Text(word.to_owned()),
        },
        ExprKind::Prefix(Prefix::Minus, operand) => Value::Number(number(operand)?.saturating_neg()),
        ExprKind::Binary(Binary::Add, left, right) => Value::Number(number(left)?.saturating_add(number(right)?)),
        ExprKind::Binary(Binary::Subtract, left, right) => Value::Number(number(left)?.saturating_sub(number(right)?)),
        _ => return None,
    })
}
