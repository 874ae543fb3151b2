//! A yes to a whole call.

use policy_runtime::layout::hash;
use policy_runtime::{Effect, Guard, Verdict};

use super::checking::Call;

impl Call {
    /// What a yes to the call, as it stands, is.
    pub fn ticket(&self, guard: &Guard, _now: i64) -> String {
        let about = |checked: &super::checking::Checked| {
            format!("{:?}{:?}", checked.verdict.reason(), checked.verdict.target())
        };
        let subject =
            format!("{:?}{:?}", guard.screen().map(|screen| screen.app()), self.all().map(about).collect::<Vec<_>>());
        format!("{:016x}", hash(subject.as_bytes()))
    }

    /// Lifts every `confirm` if the ticket is this call's, and says whether it did.
    pub fn lift(&mut self, guard: &Guard, ticket: &str, now: i64) -> bool {
        let holds = self.strongest().verdict.effect() == Effect::Confirm
            && self.wait_ms() == 0
            && ticket == self.ticket(guard, now);
        if holds {
            self.readings
                .iter_mut()
                .chain(&mut self.on_screen)
                .for_each(|each| each.verdict = Verdict::allow(guard.bundle()));
        }
        holds
    }
}
