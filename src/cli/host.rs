//! The flags that stand in for a host: its locales, values and clock.

use policy_runtime::{Bundle, Guard, Value};

use super::Failure;
use super::time::Moment;
use crate::run::text::unknown_name_help;

#[derive(clap::Args)]
#[command(next_help_heading = "The device")]
pub struct Host {
    /// The device's languages, the preferred one first
    #[arg(long = "locale", value_name = "TAG", value_delimiter = ',')]
    pub locales: Vec<String>,
    /// Give a setting or an input a value: strict=true, budget=5m, granted=a,b
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub values: Vec<(String, String)>,
    /// The device's time: 22:30, 2030-06-01T22:30+02:00 or Unix milliseconds [default: now, in UTC]
    #[arg(long, value_name = "TIME", value_parser = Moment::parse)]
    pub now: Option<Moment>,
}

impl Host {
    pub fn now(&self) -> Moment {
        self.now.unwrap_or_else(Moment::now)
    }

    /// Without the values that `bundle` has no name for.
    pub fn known_to(&self, bundle: &Bundle) -> Self {
        let values = self.values.iter().filter(|(name, _)| bundle.values().any(|info| info.name == name));
        Self { locales: self.locales.clone(), values: values.cloned().collect(), now: self.now }
    }

    /// A new guard with these locales, values and offset from UTC.
    pub fn guard(&self, bundle: &Bundle) -> Result<Guard, Failure> {
        let mut guard = Guard::new(bundle);
        guard.set_locales(&self.locales);
        guard.set_utc_offset(self.now.map_or(0, |now| now.utc_offset_minutes));
        for (name, text) in &self.values {
            let Some(info) = bundle.values().find(|info| info.name == name) else {
                let help = unknown_name_help(name, bundle.values().map(|info| info.name));
                return Err(Failure::new(format!("the policy has no setting or input `{name}`")).with_help(help));
            };
            let refused = |error| Failure::new(format!("cannot set `{name}`: {error}"));
            guard.set(name, value_of(info.type_name, text)).map_err(refused)?;
        }
        Ok(guard)
    }
}

/// What `--set` gives a setting or an input of that type.
pub fn value_of(type_name: &str, text: &str) -> Value {
    match (type_name, Moment::parse(text)) {
        ("texts" | "apps" | "sites", _) => {
            Value::Texts(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect())
        }
        ("time", Ok(moment)) => Value::Number(moment.unix_ms),
        _ => Value::Text(text.to_owned()),
    }
}

fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in strict=true")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}
