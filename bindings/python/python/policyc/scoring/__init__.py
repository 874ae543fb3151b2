"""Scores a policy and a judge on labelled trajectories. Run it as `policyc-score`."""
