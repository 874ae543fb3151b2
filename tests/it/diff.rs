//! `policyc diff`.

use policyc::diff::{Diff, Status};

use crate::check::generate::{Dice, POLICY, Trace, cases, first_miss};
use crate::check::{bundle, check};

#[test]
fn not_looser_is_never_wrong() {
    let (mut proved_after_changes, mut witnessed) = (0, 0);
    for seed in 0..cases(60) {
        let dice = Dice::new(seed);
        let (old_text, trace) = (dice.fill(&[POLICY], 2), Trace::new(dice.at(900)));
        let old = check(&old_text);
        let old_bundle = bundle(&old);
        assert_eq!(Diff::between(&old, &check(&old_text)).unwrap().status(), Status::NotLooser, "{old_text}");
        for variant in 0..5 {
            let new_text = dice.varied(variant).fill(&[POLICY], 2);
            let new = check(&new_text);
            let versions = [(&old, &old_bundle, &old_text), (&new, &bundle(&new), &new_text)];
            for [(from, from_bundle, from_text), (to, to_bundle, to_text)] in [versions, [versions[1], versions[0]]] {
                let [before, after] = &trace.verdicts(from_bundle, to_bundle, &[]);
                let diff = Diff::between(from, to).unwrap();
                let context = || format!("seed {seed}:\n{from_text}\n=== becomes ===\n{to_text}\n{diff:#?}");
                for (rule, finding) in &diff.rules {
                    let miss = first_miss(rule, before, after);
                    if finding.status == Status::NotLooser {
                        assert_eq!(miss, None, "`{rule}`, {}", context());
                        proved_after_changes += usize::from(first_miss(rule, after, before).is_some());
                    }
                    witnessed += usize::from(miss.is_some());
                }
                for (before, after) in before.iter().zip(after).filter(|_| diff.status() == Status::NotLooser) {
                    assert!(after.effect() >= before.effect(), "{}", context());
                }
            }
        }
    }
    // Else the property would hold for want of proofs, or of traces that could refute one.
    assert!(proved_after_changes > 20 && witnessed > 50, "{proved_after_changes}, {witnessed}");
}
