package policyc;

/** How much is at stake, lowest first. */
public enum Tier {
    /** The set has no tier. */
    NONE,
    /** The lowest tier. */
    LOW,
    /** Above low. */
    MEDIUM,
    /** Above medium. */
    HIGH,
    /** The highest tier. */
    CRITICAL
}
