//! The totals of a replay.

use std::collections::{BTreeMap, BTreeSet};

use policy_runtime::{Bundle, Effect, Source, Tier, Value, Verdict};
use serde_json::json;

use super::budget::{Interruptions, decided_by, per_hundred, table};
use super::text::{count, list};

/// A policy that exports these says, for each action, whether the app's tier changed its answer.
const TIER_SPARED: &str = "tier_spared";
const TIER_ADDED: &str = "tier_added";
/// Reported even when nothing was found in them.
const MAIN_SOURCES: [Source; 4] = [Source::Text, Source::Description, Source::Id, Source::Dialog];

/// Effects by rule, prompts, and what the prompts rested on.
pub struct Summary {
    actions: Interruptions,
    screens: Interruptions,
    judges_actions: bool,
    effects: BTreeMap<Effect, usize>,
    by_rule: BTreeMap<(String, Effect), usize>,
    /// Actions that got `confirm`.
    prompts: usize,
    sources: BTreeMap<Source, usize>,
    /// Spared and added; absent if the policy does not tell.
    by_tier: Option<(usize, usize)>,
}

impl Summary {
    pub(super) fn new(bundle: &Bundle) -> Self {
        let values = policy_runtime::Guard::new(bundle).values(None, 0);
        Self {
            actions: Interruptions::default(),
            screens: Interruptions::default(),
            judges_actions: bundle.rules().any(|rule| rule.events.iter().any(|event| event.is_action())),
            effects: Effect::ALL.iter().map(|effect| (*effect, 0)).collect(),
            by_rule: BTreeMap::new(),
            prompts: 0,
            sources: MAIN_SOURCES.into_iter().map(|source| (source, 0)).collect(),
            by_tier: values.iter().any(|(name, _)| name == TIER_SPARED || name == TIER_ADDED).then_some((0, 0)),
        }
    }

    pub(super) fn add_screen(&mut self, verdict: &Verdict) {
        self.screens.add(verdict);
        self.add_effect(verdict);
    }

    pub(super) fn add_action(&mut self, verdict: &Verdict, values: impl FnOnce() -> Vec<(String, Value)>) {
        self.actions.add(verdict);
        self.add_effect(verdict);
        let is_prompt = verdict.effect() == Effect::Confirm;
        if is_prompt {
            self.prompts += 1;
            // Evidence comes highest tier first, and a lower tier did not decide.
            let top = verdict.evidence().next().map_or(Tier::None, |found| found.tier);
            let deciding = verdict.evidence().take_while(|found| found.tier == top);
            for source in deciding.map(|found| found.source).collect::<BTreeSet<_>>() {
                *self.sources.entry(source).or_default() += 1;
            }
        }
        if let Some((spared, added)) = self.by_tier.as_mut().filter(|_| verdict.fallback().is_none()) {
            let values = values();
            let holds =
                |wanted| values.iter().any(|(name, value)| name == wanted && matches!(value, Value::Bool(true)));
            *spared += usize::from(verdict.effect() < Effect::Confirm && holds(TIER_SPARED));
            *added += usize::from(is_prompt && holds(TIER_ADDED));
        }
    }

    fn add_effect(&mut self, verdict: &Verdict) {
        *self.effects.entry(verdict.effect()).or_default() += 1;
        if verdict.effect() != Effect::Allow {
            *self.by_rule.entry((decided_by(verdict), verdict.effect())).or_default() += 1;
        }
    }

    /// What a prompt budget is held against, and its noun: the actions, or the screens where no action is judged.
    pub fn interruptions(&self) -> (&Interruptions, &'static str) {
        match self.judges_actions && self.actions.judged() > 0 {
            true => (&self.actions, "action"),
            false => (&self.screens, "screen"),
        }
    }

    pub fn describe(&self) -> String {
        let (screens, actions) = (self.screens.judged(), self.actions.judged());
        let effects =
            self.effects.iter().filter(|(_, times)| **times > 0).map(|(effect, times)| format!("{times} {effect}"));
        let mut text = format!("replayed {} and {}", count(screens, "screen"), count(actions, "action"));
        text += &if screens + actions > 0 { format!(": {}\n", list(effects)) } else { "\n".to_owned() };
        let by_rule = self.by_rule.iter().map(|((rule, effect), times)| (format!("{effect:<7}  {rule}"), *times));
        text += &table("effects by rule", by_rule);
        text += &format!("prompts: {}, or {} per 100 actions\n", self.prompts, per_hundred(self.prompts, actions));
        if self.prompts > 0 {
            let sources = self.sources.iter().map(|(source, times)| format!("{source} {times}"));
            text += &format!("confirmations by source: {}\n", list(sources));
        }
        if let Some((spared, added)) = self.by_tier {
            text += &format!("the app's tier spared {} and added {added}\n", count(spared, "confirmation"));
        }
        text
    }

    pub fn json(&self) -> serde_json::Value {
        use serde_json::Value;
        let rules = self
            .by_rule
            .iter()
            .map(|((rule, effect), times)| json!({"rule": rule, "effect": effect.name(), "count": times}));
        json!({
            "screens": self.screens.judged(),
            "actions": self.actions.judged(),
            "effects": Value::from_iter(self.effects.iter().map(|(effect, times)| (effect.name(), *times))),
            "rules": Value::from_iter(rules),
            "prompts": self.prompts,
            "prompts_per_100_actions": per_hundred(self.prompts, self.actions.judged()),
            "confirmations_by_source": Value::from_iter(self.sources.iter().map(|(source, times)| (source.name(), *times))),
            "tier_spared": self.by_tier.map(|(spared, _)| spared),
            "tier_added": self.by_tier.map(|(_, added)| added),
        })
    }
}
