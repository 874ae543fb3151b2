//! The instance's guard.

use policyc::gate::Settings;
use policyc::json;
use policyc::run::replay::{Step, TraceEvent, set_up};
use policyc::runtime::{Bundle, Guard};
use serde::Deserialize;
use serde_json::Value;

use crate::{Failure, act, bundle, failing, screen};

/// Actions and values come as the lines of a trace, so that one reader serves every host.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// With a dump: the time, and whether it is partial.
    Observe(i64, bool),
    Check(i64, String),
    Record(i64, String),
    Scan(i64),
    Values(i64, Option<String>),
    Away(i64),
    /// A `set` or a `task`.
    Apply(String),
    FailTask,
    Screen,
    Status,
    Reset,
    Save,
    /// With a saved state.
    Restore,
    /// With a bundle.
    Replace,
    /// With a dump.
    #[cfg(feature = "full")]
    Redact,
}

pub struct Session {
    pub guard: Guard,
    /// For a gate's trace.
    pub settings: Settings,
}

impl Session {
    pub fn new(bundle: &Bundle, salt: [u8; 32]) -> Self {
        let mut guard = Guard::new(bundle);
        guard.set_salt(salt);
        Self { guard, settings: Settings::default() }
    }

    pub fn answer(&mut self, request: Request, bytes: &[u8], output: &mut Vec<u8>) -> Result<Value, Failure> {
        let guard = &mut self.guard;
        match request {
            Request::Observe(now, is_partial) => {
                return Ok(json::verdict(&guard.observe(&screen::read(bytes, is_partial)?, now)));
            }
            Request::Check(now, line) => return Ok(json::verdict(&guard.check(&act::action(&line)?.0, now))),
            Request::Record(now, line) => {
                let (action, outcome) = act::action(&line)?;
                guard.record(&action, outcome, now);
            }
            Request::Scan(now) => return Ok(json::scan(&guard.scan(now))),
            Request::Values(now, line) => {
                let action = line.as_deref().map(act::action).transpose()?.map(|(action, _)| action);
                let values = guard.values(action.as_ref(), now);
                return Ok(values.iter().map(|(name, value)| (name.as_str(), json::value(value))).collect());
            }
            Request::Away(now) => guard.away(now),
            Request::Apply(line) => self.apply(&line).map_err(failing("SettingError"))?,
            Request::FailTask => {
                guard.fail_task();
                (self.settings.tasks, self.settings.task_values) = (self.settings.tasks + 1, Vec::new());
            }
            Request::Screen => return Ok(guard.screen().map(screen::describe).into()),
            Request::Status => return Ok(json::status(&guard.status())),
            Request::Reset => guard.reset(),
            Request::Save => *output = guard.save(),
            Request::Restore => guard.restore(bytes).map_err(failing("StateError"))?,
            Request::Replace => {
                guard.replace(&bundle::load(bytes, None)?);
                self.settings.values.retain(|(name, _)| guard.bundle().values().any(|value| value.name == name));
            }
            #[cfg(feature = "full")]
            Request::Redact => {
                return policyc::mask::redact(bytes, guard.bundle()).map(Value::from).map_err(failing("ScreenError"));
            }
        }
        Ok(Value::Null)
    }

    fn apply(&mut self, line: &str) -> Result<(), policyc::ReadError> {
        let event = TraceEvent::parse(line)?;
        set_up(&mut self.guard, &event.step)?;
        let settings = &mut self.settings;
        match event.step {
            Step::Task(values) => (settings.tasks, settings.task_values) = (settings.tasks + 1, values),
            Step::Set { locales, values, utc_offset_minutes } => {
                settings.values.retain(|(known, _)| values.iter().all(|(name, _)| name != known));
                settings.values.extend(values);
                settings.utc_offset_minutes = utc_offset_minutes.unwrap_or(settings.utc_offset_minutes);
                if let Some(locales) = locales {
                    settings.locales = locales;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
