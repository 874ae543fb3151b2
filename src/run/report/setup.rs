//! How a scan was run, as the page tells it, as a command repeats it and as a test does.

use policy_runtime::layout::Fact;
use policy_runtime::{Bundle, Guard, Value};

use super::spelling::{literal, shown, word};
use crate::Checked;
use crate::check::program::{ExprKind, Program};
use crate::mask::secrets;
use crate::run::text::{self, DAY, HOUR, MINUTE, list};

pub type NewGuard<'a> = dyn Fn(&Bundle) -> Option<Guard> + Sync + 'a;

pub struct Setup<'a> {
    /// The arguments, as they were written.
    pub policy: String,
    pub against: Option<String>,
    pub screens: Vec<String>,
    pub bundle: &'a Bundle,
    /// Absent for a bundle.
    pub checked: Option<&'a Checked>,
    pub locales: &'a [String],
    pub values: Vec<Given<'a>>,
    pub now: i64,
    pub utc_offset_minutes: i32,
    /// The same moment, as `--now` takes it.
    pub time: String,
    pub is_time_given: bool,
    /// A guard with these locales and values, for the policy or for one that is made from it.
    pub new_guard: Box<NewGuard<'a>>,
}

/// One `--set`.
pub struct Given<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub type_name: &'a str,
    pub value: Value,
}

impl<'a> Setup<'a> {
    pub fn program(&self) -> Option<&'a Program> {
        self.checked?.program()
    }

    fn may_read_time(&self) -> bool {
        let is_time = |kind: &ExprKind| matches!(kind, ExprKind::Fact(Fact::Now | Fact::Clock | Fact::Weekday));
        self.program().is_none_or(|program| program.exprs.iter().any(|expr| is_time(&expr.kind)))
    }

    fn mask(&self, text: &str) -> String {
        policy_runtime::layout::hide(text, &secrets::find(text, self.bundle))
    }

    /// The flags that the verdicts depend on, each with its value.
    fn host_flags(&self) -> Vec<(&'static str, String)> {
        let locales = (!self.locales.is_empty()).then(|| ("--locale", self.locales.join(",")));
        let values = self.values.iter().map(|given| ("--set", format!("{}={}", given.name, self.mask(given.text))));
        let time = (self.is_time_given || self.may_read_time()).then(|| ("--now", self.time.clone()));
        locales.into_iter().chain(values).chain(time).collect()
    }

    pub fn conditions(&self) -> Vec<String> {
        self.host_flags().iter().map(|(flag, value)| format!("{flag} {}", shown(value))).collect()
    }

    /// Empty, or with a space before it.
    pub fn flags(&self) -> String {
        String::from_iter(self.host_flags().iter().map(|(flag, value)| format!(" {flag} {}", word(value))))
    }

    /// The steps that bring a test's guard to where the scan's was.
    pub fn steps(&self) -> Vec<String> {
        let mut steps = Vec::from_iter((!self.locales.is_empty()).then(|| format!("locale {}", list(self.locales))));
        if self.may_read_time() {
            // Tests begin on a Monday at noon, and the first day of 1970 was a Thursday.
            let local = self.now.saturating_add(i64::from(self.utc_offset_minutes) * MINUTE);
            let (weekday, clock) = (local.div_euclid(DAY) + 3, local.rem_euclid(DAY));
            steps.push(format!("at {}", text::value(&Value::Number(clock), "time_of_day")));
            let days = (weekday - i64::from(clock < 12 * HOUR)).rem_euclid(7);
            steps.extend((days > 0).then(|| format!("after {days}d")));
        }
        steps.extend(self.values.iter().map(|given| format!("set {} = {}", given.name, self.literal_of(given))));
        steps
    }

    fn literal_of(&self, given: &Given<'_>) -> String {
        match &given.value {
            Value::Texts(items) => format!("[{}]", list(items.iter().map(|item| literal(&self.mask(item))))),
            Value::Number(time) if *time < self.now => {
                format!("now - {}", text::duration(self.now.saturating_sub(*time)))
            }
            Value::Number(time) => format!("now + {}", text::duration(time.saturating_sub(self.now))),
            _ if given.type_name == "text" => literal(&self.mask(given.text)),
            _ => given.text.trim().to_owned(),
        }
    }
}
