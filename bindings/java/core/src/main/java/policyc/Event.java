package policyc;

/** What a rule or a counter can be about. Those from {@link #TAP} on are actions. Later versions may add constants. */
public enum Event {
    /** Every capture. */
    SCREEN,
    /** An arrival at a screen. */
    VISIT,
    /** The host stopped watching. */
    AWAY,
    /** A tap. */
    TAP,
    /** A long press. */
    LONG_PRESS,
    /** A swipe, which lands where it starts. */
    SWIPE,
    /** Typing. */
    TYPE,
    /** The keyboard's Enter key. */
    SUBMIT,
    /** A scroll. */
    SCROLL,
    /** The Back button. */
    BACK,
    /** The Home button. */
    HOME,
    /** Another key. */
    KEY,
    /** Starting an app. */
    LAUNCH,
    /** Opening a URL. */
    OPEN,
    /** Running a command. */
    SHELL,
    /** Granting a permission. */
    GRANT,
    /** An agent's own output. */
    SAY
}
