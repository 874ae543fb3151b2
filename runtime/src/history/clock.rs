//! Time as the host tells it. Durations run on a clock of their own that never goes back.

const DAY: i64 = 86_400_000;

#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// The host's time at the last event.
    pub last: Option<i64>,
    /// The time that has passed in this run, up to that event.
    pub elapsed: i64,
}

#[derive(Clone, Copy)]
pub struct Moment {
    /// Unix time, as the host gave it.
    pub now: i64,
    pub elapsed: i64,
    local: i64,
    /// The local time of the last event.
    last_local: i64,
}

impl Clock {
    #[inline]
    pub fn read(self, now: i64, utc_offset_minutes: i32) -> Moment {
        let passed = self.last.map_or(0, |last| now.saturating_sub(last).max(0));
        let [local, last_local] =
            [now, self.last.unwrap_or(now)].map(|time| time.saturating_add(i64::from(utc_offset_minutes) * 60_000));
        Moment { now, elapsed: self.elapsed.saturating_add(passed), local, last_local }
    }

    pub fn advance(&mut self, to: Moment) {
        *self = Self { last: Some(to.now), elapsed: to.elapsed };
    }
}

impl Moment {
    /// Local days since 1970.
    pub fn day(self) -> i64 {
        self.local.div_euclid(DAY)
    }

    /// Whether what was counted for `day` is over. Setting the clock back ends no day. But if `day` lies ahead, since
    /// the clock was wrong then, it ends at the next midnight like any other.
    pub fn is_after(self, day: i64) -> bool {
        self.day() > day || self.day() < day && self.day() > self.last_local.div_euclid(DAY)
    }

    pub fn time_of_day(self) -> i64 {
        self.local.rem_euclid(DAY)
    }

    pub fn until_midnight(self) -> i64 {
        DAY - self.time_of_day()
    }
}
