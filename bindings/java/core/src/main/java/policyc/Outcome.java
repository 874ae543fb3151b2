package policyc;

/** What became of an action. Later versions may add constants. */
public enum Outcome {
    /** The host did it. */
    PERFORMED,
    /** The host left it out. */
    SKIPPED
}
