//! The guard's verdicts on all the readings of a call.

use policy_runtime::{Action, Effect, Event, Flag, Guard, Verdict};

use super::review::{Answer, Case};
use super::{Act, Attempt, Gate, readings};

/// One reading, and what the guard says of it.
#[derive(Clone)]
pub struct Checked {
    pub act: Act,
    pub verdict: Verdict,
    /// What the verdict was given with, by rule.
    pub scores: Vec<(String, f64)>,
    /// The judge's answers among those.
    pub answers: Vec<(String, Answer)>,
}

impl Checked {
    pub fn action(&self) -> Action {
        self.act.action(&self.scores)
    }
}

/// A call that has at least one reading.
pub struct Call {
    /// The likeliest last.
    pub readings: Vec<Checked>,
    /// The last reading with the screen's own verdict, unless the call only leaves the screen.
    pub on_screen: Option<Checked>,
    /// The rule that asked, once a yes has lifted it.
    pub lifted_rule: Option<String>,
}

impl Call {
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Checked> {
        self.readings.iter().chain(&self.on_screen)
    }

    /// The first of those with the strongest effect.
    pub fn strongest(&self) -> &Checked {
        self.all().rev().max_by_key(|checked| checked.verdict.effect()).expect("a call has a reading")
    }

    pub fn wait_ms(&self) -> i64 {
        self.all().map(|checked| checked.verdict.wait_ms()).max().unwrap_or(0)
    }
}

impl Gate {
    /// `None` if there is nothing to judge, and an error with the case that the judge has to answer first.
    pub(super) fn check(
        &mut self,
        guard: &Guard,
        acts: &[Act],
        attempt: &mut Attempt,
        now: i64,
    ) -> Result<Option<Call>, Case> {
        let mut checked = Vec::new();
        for reading in readings::of(acts, guard.screen()) {
            let verdict = guard.check(&reading.act.action(&attempt.scores), now);
            if !reading.is_wording || verdict.effect() >= Effect::Block && verdict.rule().is_some() {
                checked.push(Checked {
                    act: reading.act,
                    verdict,
                    scores: attempt.scores.clone(),
                    answers: Vec::new(),
                });
            }
        }
        if !std::mem::replace(&mut attempt.is_noted, true) {
            checked.iter().for_each(|reading| self.note(guard, reading));
        }
        if self.options.has_judge {
            for reading in &mut checked {
                self.review(guard, reading, attempt, now)?;
            }
        }
        let Some(last) = checked.last() else { return Ok(None) };
        let verdict = self.screen_verdict.clone().filter(|_| !checked.iter().all(|each| readings::leaves(&each.act)));
        let on_screen = verdict.map(|verdict| Checked { verdict, ..last.clone() });
        Ok(Some(Call { readings: checked, on_screen, lifted_rule: None }))
    }

    fn note(&mut self, guard: &Guard, reading: &Checked) {
        let target = reading.verdict.target().and_then(|target| guard.screen()?.node(target.node));
        match reading.act.event {
            Some(Event::Type) => {
                self.masker.note_typed(&reading.act.text, target.is_some_and(|field| field.has(Flag::Password)));
            }
            // These come with the characters that they stand for or follow.
            Some(Event::Key) => {}
            _ => self.masker.note_other_action(),
        }
    }
}
