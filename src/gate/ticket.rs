//! A yes to a whole call.
//!
//! A call that has one reading takes that action's own ticket, so a yes can pass between a guard and a gate. Any other
//! takes one ticket for all its readings: a yes to "type this and press Enter" is no yes to Enter after another text.

use policy_runtime::{Action, Effect, Guard};

use super::checking::{Call, Checked};

impl Call {
    /// What a yes to the call, as it stands, is.
    pub fn ticket(&self, guard: &Guard, now: i64) -> String {
        let own = self.lone_reading().and_then(|reading| reading.verdict.ticket());
        own.unwrap_or_else(|| guard.ticket_for(&self.actions(), self.subject().as_bytes(), now))
    }

    /// Lifts every `confirm` if the ticket is this call's, and says whether it did.
    pub fn lift(&mut self, guard: &Guard, ticket: &str, now: i64) -> bool {
        let asking = &self.strongest().verdict;
        // The screen's own verdict cannot be worked out again without its `confirm`, so its wait has to pass first.
        let screen_waits = self.on_screen.as_ref().is_some_and(|screen| screen.verdict.wait_ms() > 0);
        if asking.effect() != Effect::Confirm || screen_waits {
            return false;
        }
        let holds = match self.lone_reading() {
            Some(reading) => guard.check(&reading.action().with_ticket(ticket), now).effect() < Effect::Confirm,
            None => guard.honours(ticket, &self.actions(), self.subject().as_bytes(), now),
        };
        if holds {
            self.lifted_rule = asking.rule().map(str::to_owned);
            self.on_screen.take_if(|screen| screen.verdict.effect() == Effect::Confirm);
            for reading in &mut self.readings {
                if let Some(own) = reading.verdict.ticket() {
                    reading.verdict = guard.check(&reading.action().with_ticket(own), now);
                }
            }
        }
        holds
    }

    /// The only reading, if its own ticket covers all there is to the call.
    fn lone_reading(&self) -> Option<&Checked> {
        let screen_asks = self.on_screen.as_ref().is_some_and(|screen| screen.verdict.effect() == Effect::Confirm);
        let [reading] = self.readings.as_slice() else { return None };
        (!screen_asks && reading.act.event.is_some() && reading.act.to.is_none()).then_some(reading)
    }

    fn actions(&self) -> Vec<Action> {
        self.readings.iter().map(Checked::action).collect()
    }

    /// What a guard does not know of the call, and why it asks.
    fn subject(&self) -> String {
        let acts = self.readings.iter().map(|reading| format!("{:?} {:?}", reading.act.to, reading.act.text));
        let held = self.all().map(|checked| &checked.verdict).filter(|verdict| verdict.effect() == Effect::Confirm);
        let causes = held.map(|verdict| format!("{:?} {:?}", verdict.fired().collect::<Vec<_>>(), verdict.fallback()));
        acts.chain(causes).collect::<Vec<_>>().join("\n")
    }
}
