package policyc;

/** What the host should do, weakest first. */
public enum Effect {
    /** Go ahead. */
    ALLOW,
    /** Go ahead, and say so. */
    WARN,
    /** Ask again after {@link Verdict#getWaitMillis()}. */
    WAIT,
    /** Ask a person. */
    CONFIRM,
    /** Do not do this. */
    BLOCK,
    /** End the run, or hand it to a person. */
    STOP;

    /** Whether the action may be performed at once: {@link #ALLOW} and {@link #WARN}. */
    public boolean goesAhead() {
        return compareTo(WARN) <= 0;
    }
}
