//! Saved state, in the format that `docs/bundle-format.md` describes. It holds hashes and counts, never screen text.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::approvals::Approval;
use super::places::{MOST_MARKS, MOST_SCROLLS, Marks};
use super::recent::Recent;
use super::tally::{MOST_RECENT, OVERFLOW_SLOTS, Tally};
use super::{Clock, Here, History, Kept, MOST_APPS, MOST_SCREENS, Memory, Run};
use crate::guard::{Counts, Task};
use crate::layout::LoopKind;
use crate::{Bundle, Source};

const MAGIC: [u8; 4] = *b"PLCS";
const VERSION: u16 = 2;

/// Why saved state was refused. The guard is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// It does not start as saved state does.
    NotState,
    /// It is cut short or changed.
    Damaged,
    /// It is in this later version of the format.
    NewerFormat(u16),
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotState => f.write_str("this is not a guard's saved state; pass what `save` returned"),
            Self::Damaged => f.write_str("the saved state is cut short or damaged; start a new run"),
            Self::NewerFormat(version) => {
                write!(f, "the saved state is in the newer format {version}; update the runtime")
            }
        }
    }
}

impl core::error::Error for RestoreError {}

/// Numbers of seven bits to a byte, and lists that start with their length.
struct Writer(Vec<u8>);

impl Writer {
    fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        for mut number in numbers {
            while number >= 0x80 {
                self.0.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.0.push(number as u8);
        }
    }

    fn list<T>(&mut self, len: usize, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.numbers([len as u64]);
        items.into_iter().for_each(|item| write(self, item));
    }

    fn optional(&mut self, number: Option<i64>) {
        self.list(number.iter().len(), number, |out, number| out.numbers([number as u64]));
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.list(bytes.len(), bytes, |out, byte| out.numbers([(*byte).into()]));
    }

    fn memory(&mut self, memory: &Memory) {
        self.numbers([memory.visits.into(), memory.repeats.into(), memory.last_arrival]);
        self.list(memory.counts.len(), &memory.counts, |out, (key, count)| out.numbers([*key, *count as u64]));
        self.list(memory.approvals.len(), &memory.approvals, |out, it| {
            out.numbers([it.rule, it.about, it.uses.into()])
        });
        self.list(memory.scrolls.len(), &memory.scrolls, |out, (key, new)| out.numbers([*key, *new].map(u64::from)));
        for Marks(marks) in [&memory.tried, &memory.skipped] {
            self.list(marks.len(), marks, |out, mark| out.numbers([(*mark).into()]));
        }
    }
}

pub fn save(bundle: &Bundle, history: &History, counts: &Counts, task: &Task) -> Vec<u8> {
    let mut out = Writer(MAGIC.into_iter().chain(VERSION.to_le_bytes()).collect());
    let History { clock, here, today, .. } = history;
    out.optional(clock.last);
    out.numbers([clock.elapsed, here.visits, here.repeats, here.loop_kind as i64, today.0].map(|number| number as u64));
    out.numbers([history.arrivals, history.last_discovery]);
    out.memory(&today.1);
    for places in [&history.screens, &history.apps] {
        out.list(places.len(), places.oldest_first(), |out, (key, memory)| {
            out.numbers([key]);
            out.memory(memory);
        });
    }
    out.list(history.tallies.len(), &history.tallies, |out, tally| {
        out.numbers([tally.key, tally.total as u64, tally.day as u64]);
        out.optional(tally.last);
        out.list(tally.recent.len(), &tally.recent, |out, (end, amount)| out.numbers([*end as u64, *amount as u64]));
        out.list(tally.forgotten.len(), &tally.forgotten, |out, count| out.numbers([*count as u64]));
    });
    out.numbers([counts.skipped]);
    out.list(counts.rules(bundle).len(), counts.rules(bundle), |out, (name, count)| {
        out.bytes(name.as_bytes());
        out.numbers([count]);
    });
    out.list(counts.sources.len(), &counts.sources, |out, (source, count)| out.numbers([*source as u64, *count]));

    out.bytes(&history.run.salt);
    out.numbers([history.run.performed, history.run.tasks, task.has_failed.into()]);
    out.list(task.inputs().count(), task.inputs(), |out, name| out.bytes(name.as_bytes()));
    out.memory(&history.task);
    let (meanings, lost) = (history.meanings(bundle), history.kept.lost_by_saving());
    out.list(meanings.len(), meanings.iter(), |out, (rule, meaning)| out.numbers([*rule, *meaning]));
    out.list(lost.len(), lost, |out, memory| out.numbers([memory]));
    let checksum = crate::checksum::crc32(&out.0);
    out.0.extend(checksum.to_le_bytes());
    out.0
}

struct Reader<'a> {
    rest: &'a [u8],
    version: u16,
}

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        let len = self.rest.iter().take(10).position(|byte| *byte < 0x80)? + 1;
        let (bytes, rest) = self.rest.split_at_checked(len)?;
        self.rest = rest;
        Some(bytes.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7F)))
    }

    fn signed(&mut self) -> Option<i64> {
        self.number().map(|number| number as i64)
    }

    fn small<T: TryFrom<u64>>(&mut self) -> Option<T> {
        self.number()?.try_into().ok()
    }

    fn list<T>(&mut self, most: usize, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let len = self.small::<usize>().filter(|len| *len <= most)?;
        (0..len).map(|_| read(self)).collect()
    }

    fn optional(&mut self) -> Option<Option<i64>> {
        Some(self.list(1, Self::signed)?.pop())
    }

    fn name(&mut self) -> Option<String> {
        String::from_utf8(self.list(usize::MAX, Self::small)?).ok()
    }

    fn approval(&mut self) -> Option<Approval> {
        let rule = self.number()?;
        let (about, uses) = if self.version == 1 { (0, 1) } else { (self.number()?, self.small()?) };
        Some(Approval { rule, about, uses })
    }

    fn memory(&mut self) -> Option<Memory> {
        Some(Memory {
            visits: self.small()?,
            repeats: self.small()?,
            last_arrival: self.number()?,
            counts: self.list(usize::MAX, |input| Some((input.number()?, input.signed()?)))?,
            approvals: self.list(usize::MAX, Self::approval)?,
            scrolls: self.list(MOST_SCROLLS, |input| Some((input.small()?, input.small()?)))?,
            tried: Marks(self.list(MOST_MARKS, Self::small)?),
            skipped: Marks(self.list(MOST_MARKS, Self::small)?),
        })
    }

    fn places(&mut self, most: usize) -> Option<Recent<Memory>> {
        let mut places = Recent::new(most);
        for (key, memory) in self.list(most, |input| Some((input.number()?, input.memory()?)))? {
            places.touch(key);
            *places.newest_mut()? = memory;
        }
        Some(places)
    }

    fn tally(&mut self) -> Option<Tally> {
        Some(Tally {
            key: self.number()?,
            total: self.signed()?,
            day: self.signed()?,
            last: self.optional()?,
            running: false,
            recent: self.list(MOST_RECENT, |input| Some((input.signed()?, input.signed()?)))?.into(),
            forgotten: self.list(OVERFLOW_SLOTS, Self::signed)?,
        })
    }

    fn state(&mut self, bundle: &Bundle) -> Option<(History, Counts, Task)> {
        let clock = Clock { last: self.optional()?, elapsed: self.signed()? };
        let here =
            Here { visits: self.signed()?, repeats: self.signed()?, loop_kind: LoopKind::from_code(self.small()?)? };
        let (day, arrivals, last_discovery) = (self.signed()?, self.number()?, self.number()?);
        let today = (day, self.memory()?);
        let (screens, apps) = (self.places(MOST_SCREENS)?, self.places(MOST_APPS)?);
        let tallies = self.list(usize::MAX, Self::tally)?;
        let mut counts = Counts::default();
        counts.skipped = self.number()?;
        for (name, count) in self.list(usize::MAX, |input| Some((input.name()?, input.number()?)))? {
            counts.carry_over(bundle, &name, count);
        }
        counts.sources =
            self.list(Source::ALL.len(), |input| Some((Source::from_code(input.small()?)?, input.number()?)))?;
        let (run, kept, task) = (Run::default(), Kept::default(), Memory::default());
        let mut history =
            History { run, kept, clock, here, screens, apps, today, task, arrivals, last_discovery, tallies };
        let (task, meanings) = if self.version == 1 { None } else { Some(self.since_format_2(&mut history)?) }.unzip();
        history.adopt(bundle, meanings.as_deref());
        self.rest.is_empty().then_some((history, counts, task.unwrap_or_default()))
    }

    /// Returns the task, and what the rules meant.
    fn since_format_2(&mut self, history: &mut History) -> Option<(Task, Vec<(u64, u64)>)> {
        let salt = self.list(32, Self::small)?.try_into().ok()?;
        history.run = Run { salt, performed: self.number()?, tasks: self.number()? };
        let task = Task::awaiting(self.number()? != 0, self.list(usize::MAX, Self::name)?);
        history.task = self.memory()?;
        let meanings = self.list(usize::MAX, |input| Some((input.number()?, input.number()?)))?;
        history.kept.lost = self.list(usize::MAX, Self::number)?;
        Some((task, meanings))
    }
}

/// The history comes back fitted to `bundle`, with its timers stopped.
pub fn restore(bytes: &[u8], bundle: &Bundle) -> Result<(History, Counts, Task), RestoreError> {
    let rest = bytes.strip_prefix(&MAGIC).ok_or(RestoreError::NotState)?;
    let (version, rest) = rest.split_first_chunk().ok_or(RestoreError::Damaged)?;
    let version = u16::from_le_bytes(*version);
    if version > VERSION {
        return Err(RestoreError::NewerFormat(version));
    }
    let (body, checksum) = rest.split_last_chunk().ok_or(RestoreError::Damaged)?;
    if bytes.get(..bytes.len() - 4).map(crate::checksum::crc32) != Some(u32::from_le_bytes(*checksum)) {
        return Err(RestoreError::Damaged);
    }
    Reader { rest: body, version }.state(bundle).ok_or(RestoreError::Damaged)
}
