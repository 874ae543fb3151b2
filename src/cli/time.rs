//! Times on the command line.

use std::time::{SystemTime, UNIX_EPOCH};

use toml::value::{Date, Datetime, Offset};

use crate::run::text::{DAY, HOUR, MINUTE};

/// A time, and the offset from UTC that it was written with.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub unix_ms: i64,
    pub utc_offset_minutes: i32,
}

impl Moment {
    pub fn now() -> Self {
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { unix_ms: since_epoch.as_millis() as i64, utc_offset_minutes: 0 }
    }

    /// Takes RFC 3339, a date, a time of day (today) or Unix milliseconds. Without an offset it is UTC.
    pub fn parse(text: &str) -> Result<Self, String> {
        if let Ok(unix_ms) = text.parse() {
            return Ok(Self { unix_ms, utc_offset_minutes: 0 });
        }
        let written: Datetime = text.parse().map_err(|_| {
            "write a time such as 2030-06-01, 2030-06-01T22:30+02:00 or 22:30, or Unix milliseconds".to_owned()
        })?;
        let day = written.date.map_or_else(|| Self::now().unix_ms / DAY, days_since_epoch);
        let time = written.time.map_or(0, |time| {
            let milliseconds =
                i64::from(time.second.unwrap_or(0)) * 1000 + i64::from(time.nanosecond.unwrap_or(0)) / 1_000_000;
            i64::from(time.hour) * HOUR + i64::from(time.minute) * MINUTE + milliseconds
        });
        let utc_offset_minutes = match written.offset {
            Some(Offset::Custom { minutes }) => minutes.into(),
            Some(Offset::Z) | None => 0,
        };
        Ok(Self { unix_ms: day * DAY + time - i64::from(utc_offset_minutes) * MINUTE, utc_offset_minutes })
    }
}

/// A time that is kept or compared with a kept one, so it must name its day.
pub fn parse_dated(text: &str) -> Result<i64, String> {
    // 1973 in milliseconds; anything less was surely meant as seconds, days or a year.
    const EARLIEST: i64 = 100_000_000_000;
    let undated = text.parse::<Datetime>().is_ok_and(|written| written.date.is_none());
    match Moment::parse(text) {
        Ok(moment) if !undated && moment.unix_ms >= EARLIEST => Ok(moment.unix_ms),
        _ => Err("write a date such as 2030-06-01 or 2030-06-01T22:30Z, or Unix milliseconds".into()),
    }
}

/// RFC 3339 in UTC, to the second.
pub fn format(unix_ms: i64) -> String {
    let day = unix_ms.div_euclid(DAY);
    let first_day = |year, month| days_since_epoch(Date { year, month, day: 1 });
    let Some(year) = (1970..=9999).find(|year| (first_day(*year, 1)..first_day(year + 1, 1)).contains(&day)) else {
        return format!("{unix_ms} ms");
    };
    let month = (1..=12).rfind(|month| first_day(year, *month) <= day).unwrap_or(1);
    let (day, time) = (day - first_day(year, month) + 1, unix_ms.rem_euclid(DAY));
    format!("{year}-{month:02}-{day:02}T{:02}:{:02}:{:02}Z", time / HOUR, time / MINUTE % 60, time / 1000 % 60)
}

fn days_since_epoch(date: Date) -> i64 {
    // Years start in March here, which puts the leap day last.
    let year = i64::from(date.year) - i64::from(date.month < 3);
    let day_of_year = (153 * ((i64::from(date.month) + 9) % 12) + 2) / 5 + i64::from(date.day) - 1;
    year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 719_468
}
