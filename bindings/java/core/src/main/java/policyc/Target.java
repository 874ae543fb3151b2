package policyc;

/** The node that an action lands on. */
public final class Target {
    private final int node;
    private final String label;
    private final Bounds bounds;

    Target(Unpacker in) {
        node = in.int32();
        label = in.text();
        bounds = new Bounds(in);
    }

    /** Its number: nodes count from 0, in the order in which they were opened. */
    public int getNode() {
        return node;
    }

    /** What a person would call it, or empty. Never typed text. */
    public String getLabel() {
        return label;
    }

    /** Where it is. */
    public Bounds getBounds() {
        return bounds;
    }

    @Override
    public String toString() {
        return "\"" + label + "\" " + bounds;
    }
}
