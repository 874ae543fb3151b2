package policyc;

import org.jspecify.annotations.Nullable;

/** A rectangle in display pixels. The right and bottom edges are outside it. */
public final class Bounds {
    private final int left;
    private final int top;
    private final int right;
    private final int bottom;

    Bounds(Unpacker in) {
        left = in.int32();
        top = in.int32();
        right = in.int32();
        bottom = in.int32();
    }

    /** The left edge. */
    public int getLeft() {
        return left;
    }

    /** The top edge. */
    public int getTop() {
        return top;
    }

    /** The right edge. */
    public int getRight() {
        return right;
    }

    /** The bottom edge. */
    public int getBottom() {
        return bottom;
    }

    @Override
    public String toString() {
        return "[" + left + ", " + top + ", " + right + ", " + bottom + "]";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Bounds)) {
            return false;
        }
        Bounds that = (Bounds) other;
        return left == that.left && top == that.top && right == that.right && bottom == that.bottom;
    }

    @Override
    public int hashCode() {
        return ((left * 31 + top) * 31 + right) * 31 + bottom;
    }
}
