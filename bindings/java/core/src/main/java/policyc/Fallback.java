package policyc;

/** Why a guard could not judge. Later versions may add constants. */
public enum Fallback {
    /** No screen has been observed. */
    NO_SCREEN,
    /** An action was performed after the last capture. */
    STALE_SCREEN,
    /** The screen is past 50,000 nodes, 512 levels or 8 MiB of text. */
    SCREEN_TOO_LARGE,
    /** The point lies outside every window. */
    OUTSIDE_WINDOWS,
    /** The action is {@link Action#unknown()}. */
    UNKNOWN_ACTION,
    /** The bundle has expired. */
    EXPIRED_BUNDLE,
    /** The host knows that its capture lost nodes. */
    PARTIAL_SCREEN,
    /** The task was given an invalid value, or its inputs were not given again after {@link Guard#restore}. */
    UNKNOWN_TASK
}
