//! Which clause kept a rule from firing.

use policy_runtime::{Action, Bundle, Event, Guard, Tier, Value, Verdict};
use serde::Serialize;

use super::probe::{self, Readings};
use super::text::{self, Style, list, unknown_name_help};
use super::{explain, source};
use crate::Checked;
use crate::check::built_ins::Operand;
use crate::check::program::{ExprId, ExprKind, Program, Rule, Type};

/// Lets can share their parts, so an unfolded condition may be far larger than its source.
const MAX_DEPTH: usize = 6;
const MAX_PARTS: usize = 200;

/// One rule of a policy, compiled so that its clauses can be read.
pub struct Inquiry<'a> {
    checked: &'a Checked,
    program: &'a Program,
    rule: &'a Rule,
    bundle: Bundle,
}

#[derive(Serialize)]
pub struct Answer {
    rule: String,
    fired: bool,
    cause: String,
    clauses: Vec<Clause>,
}

#[derive(Serialize)]
struct Clause {
    kind: &'static str,
    /// Whether it alone keeps the rule from firing.
    blocks: bool,
    #[serde(flatten)]
    condition: Part,
}

/// An expression with its value, and those that it was computed from.
#[derive(Serialize)]
pub struct Part {
    text: String,
    value: String,
    parts: Vec<Part>,
}

impl<'a> Inquiry<'a> {
    pub fn new(checked: &'a Checked, name: &str) -> Result<Self, String> {
        let program = checked.program().ok_or("the policy has errors")?;
        let rule = program.rules.iter().find(|rule| rule.declared.name == name).ok_or_else(|| {
            let names = program.rules.iter().map(|rule| rule.declared.name.as_str());
            format!("the policy has no rule `{name}`; {}", unknown_name_help(name, names))
        })?;
        let probed = rule.when.iter().chain(&rule.unless).flat_map(|clause| with_operands(program, *clause));
        let bundle = probe::compile(program.clone(), probed)
            .map_err(|errors| list(errors.iter().map(|error| &error.message)))?;
        Ok(Self { checked, program, rule, bundle })
    }

    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// `guard` runs [`Self::bundle`], and has seen what the guard that gave `verdict` had.
    pub fn answer(&self, guard: &Guard, action: Option<&Action>, verdict: &Verdict, now: i64) -> Answer {
        let (rule, readings) = (self.rule, Readings::take(guard, action, now));
        let clause = |kind, blocks_if, condition: &ExprId| Clause {
            kind,
            blocks: readings.holds(*condition) == blocks_if,
            condition: Part::unfold(self.checked, self.program, *condition, &readings),
        };
        let when = rule.when.iter().map(|condition| clause("when", false, condition));
        let clauses: Vec<_> =
            when.chain(rule.unless.iter().map(|condition| clause("unless", true, condition))).collect();

        let events = action.map_or(vec![Event::Screen, Event::Visit], |action| action.event().into_iter().collect());
        let fired = verdict.fired().any(|name| name == rule.declared.name);
        let cause = if fired {
            "it fired, as no clause holds it back".to_owned()
        } else if !events.iter().any(|event| rule.events.contains(event)) {
            format!("it is on {}, not on {}", list(&rule.events), list(&events))
        } else if let Some(cause) = verdict.fallback() {
            explain::fallback(cause).to_owned()
        } else if let Some(clause) = clauses.iter().find(|clause| clause.blocks) {
            format!("`{} {}` is {}", clause.kind, clause.condition.text, clause.condition.value)
        } else if let Some(review) = rule.review {
            format!("no judge gave a score above {}", review.above)
        } else if rule.once.is_some() && !rule.about.is_empty() {
            let about = list(rule.about.iter().map(|about| format!("`{}`", about.name)));
            format!("it was confirmed before with the same {about}, and asks only once")
        } else if rule.once.is_some() {
            "it was confirmed before, and asks only once".to_owned()
        } else {
            "its clauses hold, but it has nothing to wait for or this is no new visit".to_owned()
        };
        Answer { rule: rule.declared.name.clone(), fired, cause, clauses }
    }
}

impl Answer {
    pub fn draw(&self, style: Style) -> String {
        let mut out =
            format!("why {}{}: {}\n", if self.fired { "" } else { "not " }, style.bold(&self.rule), self.cause);
        for clause in &self.clauses {
            let mark = if clause.blocks { style.bad("✗") } else { style.good("✓") };
            out += &format!("  {mark} {} {}", clause.kind, clause.condition.draw(6, style));
        }
        out
    }
}

impl Part {
    /// `readings` must hold the values of [`with_operands`].
    pub fn unfold(checked: &Checked, program: &Program, expr: ExprId, readings: &Readings) -> Self {
        Unfolding { checked, program, readings, parts_left: MAX_PARTS }.part(expr, 0)
    }

    /// Its own line, and its parts on lines that start `indent` columns in.
    pub fn draw(&self, indent: usize, style: Style) -> String {
        let mut out = format!("{} {} {}\n", self.text, style.dim("→"), style.bold(&self.value));
        for part in &self.parts {
            out += &format!("{:indent$}{}", "", part.draw(indent + 2, style));
        }
        out
    }
}

struct Unfolding<'a> {
    checked: &'a Checked,
    program: &'a Program,
    readings: &'a Readings,
    parts_left: usize,
}

impl Unfolding<'_> {
    fn part(&mut self, id: ExprId, depth: usize) -> Part {
        let expr = &self.program.exprs[id];
        let named = self.program.lets.iter().find(|named| named.value == id).map(|named| &named.declared);
        // How a library works out a value such as `stake` is long, and no clause of the rule.
        let is_library_value =
            expr.value_type != Type::Bool && named.is_some_and(|named| named.span.file != source::ROOT);
        let mut shown = if is_library_value { Vec::new() } else { operands(&expr.kind) };
        // `A > B` on money is the negation of a comparison that nobody wrote.
        if let [only] = shown[..]
            && self.program.exprs[only].span == expr.span
            && let inner @ ExprKind::Call(..) = &self.program.exprs[only].kind
        {
            shown = operands(inner);
        }
        shown.retain(|operand| !matches!(self.program.exprs[*operand].kind, ExprKind::Constant(_)));
        // Operands that the compiler made up have no text of their own.
        shown.retain(|operand| self.program.exprs[*operand].span != expr.span);
        shown.truncate(if depth < MAX_DEPTH { self.parts_left } else { 0 });
        self.parts_left -= shown.len();
        Part {
            text: named.map_or_else(|| source::quote(self.checked, expr.span), |named| named.name.clone()),
            value: self.readings.get(id).map_or_else(|| "unknown".to_owned(), |value| show(value, &expr.value_type)),
            parts: shown.into_iter().map(|operand| self.part(operand, depth + 1)).collect(),
        }
    }
}

/// `expr` and all that [`Part::unfold`] may show under it.
pub fn with_operands(program: &Program, expr: ExprId) -> Vec<ExprId> {
    let (mut found, mut level) = (Vec::new(), vec![expr]);
    for _ in 0..=MAX_DEPTH {
        let mut next: Vec<_> = level.iter().flat_map(|id| operands(&program.exprs[*id].kind)).collect();
        next.sort_unstable();
        next.dedup();
        found.extend(std::mem::replace(&mut level, next));
    }
    found
}

/// Stops at `any`, `count` and the like, under which there is a value for each node.
pub(super) fn operands(kind: &ExprKind) -> Vec<ExprId> {
    match kind {
        ExprKind::Not(operand) => vec![*operand],
        ExprKind::And(operands) | ExprKind::Or(operands) => operands.clone(),
        ExprKind::Compare(_, left, right) | ExprKind::Arithmetic(_, left, right) => vec![*left, *right],
        ExprKind::Call(function, sums) if function.signature().operands.iter().all(|it| *it == Operand::Money) => {
            sums.clone()
        }
        ExprKind::If(condition, then, otherwise) => vec![*condition, *then, *otherwise],
        _ => Vec::new(),
    }
}

pub(super) fn show(value: &Value, value_type: &Type) -> String {
    let variant = match (value, value_type) {
        (Value::Number(position), Type::Tier) => Tier::ALL.get(*position as usize).map(Tier::to_string),
        (Value::Number(position), Type::Variants(names)) => names.get(*position as usize).cloned(),
        _ => None,
    };
    variant.unwrap_or_else(|| text::value(value, value_type.name().unwrap_or_default()))
}
