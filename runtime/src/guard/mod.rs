//! The host's handle on one run.

mod about;
mod captures;
mod digest;
mod events;
mod idle_taps;
mod judge;
mod listing;
mod message;
mod needs;
mod points;
mod readings;
mod rules;
mod scan;
mod spending;
mod status;
mod tallies;
mod task;
mod ticket;
mod typed;
mod views;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

pub use needs::Needs;
pub use scan::{Control, Exported, Scan};
use spin::mutex::SpinMutex;
pub(crate) use status::Counts;
pub use status::{LogEntry, Status};
pub(crate) use task::Task;
pub use task::TaskError;
pub(crate) use ticket::Ticket;
use views::Buffers;

use crate::bundle::Tables;
use crate::history::{self, History, Moment, RestoreError, Run};
use crate::locale::locale_fit;
use crate::machine::{Context, Machine};
use crate::outline::{Keys, Outline};
use crate::text::matcher::Packs;
use crate::value::Slot;
use crate::{Bundle, Fallback, Screen, SetError, Value, sorted};

/// What the log and the typed tails can grow to.
pub(crate) const MOST_BYTES: usize = status::MOST_BYTES + typed::MOST_BYTES;

/// Judges the screens and actions of one run by one bundle. Every `now` is Unix time in milliseconds.
pub struct Guard {
    bundle: Bundle,
    state: State,
    /// Locked so that `check` can reuse its buffers and still take `&self`.
    buffers: SpinMutex<Buffers>,
}

struct State {
    values: Vec<Slot>,
    host_locales: Vec<String>,
    /// The bundle's locales that fit the host's, the best first.
    languages: Vec<u32>,
    utc_offset_minutes: i32,
    history: History,
    task: Task,
    counts: Counts,
    log: status::Log,
    tails: typed::Tails,
    /// The last capture; empty when there is none.
    screen: Screen,
    no_screen: Screen,
    /// Why an action on the screen cannot be judged.
    obstacle: Option<Fallback>,
    /// These two change places at each capture.
    outline: Box<Outline>,
    previous_outline: Box<Outline>,
    since_capture: events::SinceCapture,
    tapped_states: idle_taps::TappedStates,
}

impl State {
    fn moment(&self, now: i64) -> Moment {
        self.history.clock.read(now, self.utc_offset_minutes)
    }

    /// The time of the last event.
    fn last_moment(&self) -> Moment {
        self.moment(self.history.clock.last.unwrap_or(0))
    }

    #[inline]
    fn context<'a>(&'a self, tables: &'a Tables<'a>, moment: Moment) -> Context<'a> {
        Context {
            tables,
            tree: &self.screen.0,
            whole: &self.screen.0,
            outline: &self.outline,
            history: &self.history,
            kept: &self.history.kept,
            is_fresh: self.obstacle.is_none(),
            values: &self.values,
            moment,
            event: None,
            direction: None,
            target: None,
            typed: [""; 2],
            argument: [""; 2],
            commands: "",
        }
    }

    fn keys(&self) -> &Keys {
        self.outline.keys(&self.screen.0)
    }

    fn has_screen(&self) -> bool {
        matches!(self.obstacle, None | Some(Fallback::StaleScreen))
    }

    fn forget_screen(&mut self) {
        self.screen = self.no_screen.clone();
        self.obstacle = Some(Fallback::NoScreen);
        self.outline.trace(&self.screen.0, None);
        self.since_capture = events::SinceCapture::default();
        self.tapped_states.clear();
    }
}

impl Guard {
    /// Starts a run.
    pub fn new(bundle: &Bundle) -> Self {
        let no_screen = Screen::default();
        let state = State {
            values: Vec::new(),
            host_locales: Vec::new(),
            languages: Vec::new(),
            utc_offset_minutes: 0,
            history: History::new(bundle),
            task: Task::default(),
            counts: Counts::default(),
            log: status::Log::new(),
            tails: typed::Tails::default(),
            screen: no_screen.clone(),
            no_screen,
            obstacle: Some(Fallback::NoScreen),
            outline: Box::default(),
            previous_outline: Box::default(),
            since_capture: events::SinceCapture::default(),
            tapped_states: idle_taps::TappedStates::default(),
        };
        let mut guard = Self { bundle: bundle.clone(), state, buffers: SpinMutex::default() };
        guard.replace(bundle);
        guard
    }

    /// The bundle that it judges by.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// The last capture, stale or not.
    pub fn screen(&self) -> Option<&Screen> {
        self.state.has_screen().then_some(&self.state.screen)
    }

    /// Gives a value to an input, or to a setting as far as locks allow. After a [`Guard::restore`] in the middle of a
    /// task, this is how its inputs are given again.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), SetError> {
        let earlier = self.assign(name, value)?;
        if self.state.task.awaited.iter().any(|awaited| awaited == name) {
            self.state.task.note_given(name, earlier);
        }
        self.analyse();
        Ok(())
    }

    /// Returns what the host had given before.
    fn assign(&mut self, name: &str, value: Value) -> Result<Option<Value>, SetError> {
        let tables = self.bundle.tables();
        let mut slots = tables.values.iter().zip(&mut self.state.values);
        let (record, slot) = slots.find(|(record, _)| tables.str(record.name) == name).ok_or(SetError::Unknown)?;
        Ok(core::mem::replace(slot, Slot::given(&self.bundle, record, value)?).given)
    }

    /// Names the device's languages, the preferred first, as BCP 47 or Android tags. They choose the language of
    /// messages and switch on their packs' local words.
    pub fn set_locales(&mut self, locales: &[impl AsRef<str>]) {
        self.state.host_locales = locales.iter().map(|tag| tag.as_ref().into()).collect();
        self.choose_packs();
        self.analyse();
    }

    fn choose_packs(&mut self) {
        let (state, mut packs) = (&mut self.state, Packs::default());
        state.languages.clear();
        for host in &state.host_locales {
            let fits = self.bundle.locales().map(|pack| locale_fit(pack, host)).zip(0..);
            let mut fitting: Vec<(usize, u32)> = fits.filter(|(fit, _)| *fit > 0).collect();
            sorted::sort_by_key(&mut fitting, |fit| *fit);
            for (_, locale) in fitting.into_iter().rev() {
                packs.insert((locale + 1) as u8);
                state.languages.push(locale);
            }
            if locale_fit("en", host) > 0 {
                state.languages.push(crate::layout::NONE);
            }
        }
        self.buffers.get_mut().scratch.machine.matcher.packs = packs;
    }

    /// Sets how far local time is ahead of UTC, for `clock`, `weekday` and `per day`.
    pub fn set_utc_offset(&mut self, minutes: i32) {
        self.state.utc_offset_minutes = minutes;
    }

    /// Starts a new run, with the same values, locales and offset.
    pub fn reset(&mut self) {
        let mut history = History::new(&self.bundle);
        // A ticket of the last run must not hold in this one.
        history.run = Run { tasks: self.state.history.run.tasks.wrapping_add(1), ..self.state.history.run };
        self.start_from(history, Counts::default());
    }

    /// Goes on under another bundle. Counters and timers whose name, kind and scope are unchanged are kept,
    /// and so are the values that the host gave, where the new bundle takes them, and each yes to an unchanged rule.
    pub fn replace(&mut self, bundle: &Bundle) {
        let old = core::mem::replace(&mut self.bundle, bundle.clone());
        let tables = bundle.tables();
        let initial = tables.values.iter().map(|record| Slot::initial(bundle, record)).collect();
        for (record, slot) in old.tables().values.iter().zip(core::mem::replace(&mut self.state.values, initial)) {
            if let Some(given) = slot.given {
                // A value that the new bundle lacks or locks goes back to its default.
                let _ = self.assign(old.str(record.name), given);
            }
        }
        let meanings = self.state.history.meanings(&old);
        self.state.history.adopt(bundle, Some(&meanings));
        self.state.counts.move_on(&old, bundle);
        self.buffers.get_mut().scratch.machine = Machine::new(bundle.steps());
        self.choose_packs();
        self.analyse();
    }

    /// The run's history and counts. The log, typed text, the screen and the host's values are left out; the
    /// salt of tickets is not.
    pub fn save(&self) -> Vec<u8> {
        history::save(&self.bundle, &self.state.history, &self.state.counts, &self.state.task)
    }

    /// Goes on from saved state, keeping what [`Guard::replace`] would. Timers wait for the next capture.
    ///
    /// If it was saved during a task, every action gets at least the fallback until [`Guard::set`] has given that task's
    /// inputs again, or another task begins.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), RestoreError> {
        let (mut history, counts, task) = history::restore(saved, &self.bundle)?;
        history.run = history.run.following(self.state.history.run);
        self.take_back_inputs();
        self.state.task = task;
        self.start_from(history, counts);
        Ok(())
    }

    fn start_from(&mut self, history: History, counts: Counts) {
        (self.state.history, self.state.counts) = (history, counts);
        self.state.log.clear();
        self.state.tails = typed::Tails::default();
        self.state.forget_screen();
        self.analyse();
    }

    fn analyse(&mut self) {
        let tables = self.bundle.tables();
        // The locales may be others, and no text should outlive its screen.
        self.buffers.get_mut().scratch.machine.matcher.forget();
        self.buffers.get_mut().scratch.analyse(&self.state.context(tables, self.state.last_moment()), None);
    }

    /// Starts writing screens and events down, with only the words that this guard's policy needs.
    #[doc(hidden)]
    pub fn export(&self) -> crate::Export {
        crate::Export::new(&self.bundle, self.packs())
    }

    pub(crate) fn packs(&self) -> Packs {
        self.buffers.lock().scratch.machine.matcher.packs
    }

    /// The fingerprint of the last capture.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Option<u64> {
        self.state.has_screen().then_some(self.state.outline.fingerprint)
    }

    /// The words of `text` that match a pattern which the policy tries on `typed` or `argument`, as byte ranges.
    #[doc(hidden)]
    pub fn secret_spans(&self, text: &str) -> Vec<Range<usize>> {
        crate::text::pattern::matching_words(self.bundle.tables(), text)
    }
}

impl core::fmt::Debug for Guard {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Guard").field("bundle", &self.bundle).finish_non_exhaustive()
    }
}
