package policyc;

/** The way in which a scroll moves through the content. Later versions may add constants. */
public enum Direction {
    /** Shows what is further up. */
    UP,
    /** Shows what is further down. */
    DOWN,
    /** Shows what is further left. */
    LEFT,
    /** Shows what is further right. */
    RIGHT
}
