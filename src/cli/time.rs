//! Times on the command line.
//!
//! They are counted as `jiff`'s civil times, since its timestamps end before 9999-12-31, which people write for "never".

use jiff::civil::{self, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::{SignedDuration, Timestamp};

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// A time, and the offset from UTC that it was written with.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub unix_ms: i64,
    pub utc_offset_minutes: i32,
}

impl Moment {
    pub fn now() -> Self {
        Self { unix_ms: Timestamp::now().as_millisecond(), utc_offset_minutes: 0 }
    }

    /// Takes RFC 3339, a date, a time of day (today) or Unix milliseconds. Without an offset it is UTC.
    pub fn parse(text: &str) -> Result<Self, String> {
        let moment = match text.parse() {
            Ok(unix_ms) => Some(Self { unix_ms, utc_offset_minutes: 0 }),
            Err(_) if is_time_of_day(text) => Self::from_date(&format!("{}T{text}", Timestamp::now().strftime("%F"))),
            Err(_) => Self::from_date(text),
        };
        moment.ok_or_else(|| {
            "write a time such as 2030-06-01, 2030-06-01T22:30+02:00 or 22:30, or Unix milliseconds".to_owned()
        })
    }

    fn from_date(text: &str) -> Option<Self> {
        let text = to_the_millisecond(text);
        let pieces = Pieces::parse(&text).ok()?;
        let offset_seconds = match pieces.to_numeric_offset() {
            Some(offset) => offset.seconds(),
            // A zone's name alone, as in `22:30[Europe/Paris]`, must not pass for UTC.
            None if pieces.time_zone_annotation().is_some() => return None,
            None => 0,
        };
        let written = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let since_epoch = written.duration_since(EPOCH) - SignedDuration::from_secs(offset_seconds.into());
        Some(Self { unix_ms: since_epoch.as_millis().try_into().ok()?, utc_offset_minutes: offset_seconds / 60 })
    }
}

/// RFC 3339 with its own offset, to the second.
impl std::fmt::Display for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let minutes = self.utc_offset_minutes;
        let local = format(self.unix_ms.saturating_add(i64::from(minutes) * 60_000));
        match local.strip_suffix('Z') {
            None => write!(f, "{}", self.unix_ms),
            Some(_) if minutes == 0 => f.write_str(&local),
            Some(local) => {
                let sign = if minutes < 0 { '-' } else { '+' };
                write!(f, "{local}{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
            }
        }
    }
}

fn is_time_of_day(text: &str) -> bool {
    text.get(2..3) == Some(":")
}

/// RFC 3339 allows a fraction of any length, and `jiff` only nine digits.
fn to_the_millisecond(text: &str) -> String {
    let Some((whole, rest)) = text.split_once('.') else { return text.to_owned() };
    let offset = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    format!("{whole}.{:.3}{offset}", &rest[..rest.len() - offset.len()])
}

/// A time that is kept or compared with a kept one, so it must name its day.
pub fn parse_dated(text: &str) -> Result<i64, String> {
    // 1973 in milliseconds; anything less was surely meant as seconds, days or a year.
    const EARLIEST: i64 = 100_000_000_000;
    match Moment::parse(text) {
        Ok(moment) if !is_time_of_day(text) && moment.unix_ms >= EARLIEST => Ok(moment.unix_ms),
        _ => Err("write a date such as 2030-06-01 or 2030-06-01T22:30Z, or Unix milliseconds".into()),
    }
}

/// RFC 3339 in UTC, to the second.
pub fn format(unix_ms: i64) -> String {
    match EPOCH.checked_add(SignedDuration::from_millis(unix_ms)) {
        Ok(time) if unix_ms >= 0 => time.strftime("%FT%TZ").to_string(),
        _ => format!("{unix_ms} ms"),
    }
}
