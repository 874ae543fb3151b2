package policyc;

import org.jspecify.annotations.Nullable;

/**
 * A capture of the display. Immutable, and holds no native memory.
 *
 * <pre>{@code
 * Screen screen = Screen.builder("com.shop")
 *         .open(0, 0, 1080, 2400)
 *         .open(40, 2000, 1040, 2150).text("Pay").flag(Flag.CLICKABLE).close()
 *         .close()
 *         .build();
 * }</pre>
 */
public final class Screen {
    final Packer packed;
    private final String app;
    private final int nodeCount;
    private final boolean partial;

    private Screen(Packer packed, String app, int nodeCount, boolean partial) {
        this.packed = packed;
        this.app = app;
        this.nodeCount = nodeCount;
        this.partial = partial;
    }

    /** Starts a screen of the app with this package name. Given an empty one, the windows tell which is in front. */
    public static Builder builder(String app) {
        return new Builder(app);
    }

    /** The package in the foreground. */
    public String getApp() {
        return app.isEmpty() ? new Unpacker(Native.foregroundApp(packed.units, packed.length)).text() : app;
    }

    /** How many nodes it has, hidden ones included. */
    public int getNodeCount() {
        return nodeCount;
    }

    /** Whether its builder was told that the capture lost nodes. */
    public boolean isPartial() {
        return partial;
    }

    /** Leaves the text out, since some of it was typed. */
    @Override
    public String toString() {
        return getApp() + " (" + nodeCount + " nodes)";
    }

    /**
     * Takes nodes in document order: {@link #open} a node, describe it, add its children, {@link #close} it. Nodes at
     * the top are windows, from bottom to top. A null text is an absent one, and a lone surrogate is read as U+FFFD.
     *
     * <p>A builder makes one screen, on one thread. Calls out of order throw {@link IllegalStateException}.
     */
    public static final class Builder {
        // The tags of screen.rs.
        private static final int OPEN = 0;
        private static final int CLOSE = 1;
        private static final int ACTIVITY = 2;
        private static final int DISPLAY = 3;
        private static final int UNORDERED = 4;
        private static final int PARTIAL = 5;
        private static final int TEXT = 8;
        private static final int DESCRIPTION = 9;
        private static final int HINT = 10;
        private static final int ID = 11;
        private static final int CLASS = 12;
        private static final int PACKAGE = 13;
        private static final int DRAWING_ORDER = 14;
        private static final int ROWS = 15;
        private static final int ON_DISPLAY = 16;
        private static final int INFER_POPUP = 1 << 14;
        private static final int HIDDEN = 1 << 15;

        private static final int NOWHERE = -1;

        private final String app;
        private final Packer out = new Packer(4096);
        /** Where the flags are of the node that is being described. */
        private int flagsAt = NOWHERE;
        private int depth;
        private int nodeCount;
        private boolean partial;
        private boolean built;

        private Builder(String app) {
            this.app = app;
            out.text(app);
        }

        /** Names the activity in the foreground. */
        public Builder activity(@Nullable String activity) {
            entry(ACTIVITY).text(activity == null ? "" : activity);
            return this;
        }

        /** Gives the display's size. Without it, the display reaches as far as the windows do. */
        public Builder display(int width, int height) {
            entry(DISPLAY).int32(width).int32(height);
            return this;
        }

        /** Says that the order of the windows is unknown, so that a tap is judged in each that it may reach. */
        public Builder windowsUnordered() {
            entry(UNORDERED);
            return this;
        }

        /** Says that the capture lost nodes, so that actions get at least the fallback. It may be said at any point. */
        public Builder partial() {
            requireUnbuilt();
            partial = true;
            return this;
        }

        /** Adds a node as the next child of the open one. It is visible and has no flag, not even enabled. */
        public Builder open(int left, int top, int right, int bottom) {
            flagsAt = entry(OPEN).claim(9);
            out.putInt32(flagsAt + 1, left);
            out.putInt32(flagsAt + 3, top);
            out.putInt32(flagsAt + 5, right);
            out.putInt32(flagsAt + 7, bottom);
            depth++;
            nodeCount++;
            return this;
        }

        /** Its text. For a field that is showing its hint, give only the {@link #hint}. */
        public Builder text(@Nullable CharSequence text) {
            return attribute(TEXT, text);
        }

        /** Its content description. */
        public Builder description(@Nullable CharSequence description) {
            return attribute(DESCRIPTION, description);
        }

        /** What it shows while it is empty. */
        public Builder hint(@Nullable CharSequence hint) {
            return attribute(HINT, hint);
        }

        /** Its resource id, such as {@code com.shop:id/pay}. */
        public Builder id(@Nullable CharSequence id) {
            return attribute(ID, id);
        }

        /** Its widget's class. */
        public Builder className(@Nullable CharSequence className) {
            return attribute(CLASS, className);
        }

        /** The package that drew it. Left out, it is the parent's, or for a window the screen's app. */
        public Builder packageName(@Nullable CharSequence packageName) {
            return attribute(PACKAGE, packageName);
        }

        /** Its place among its siblings from 1, the highest on top. */
        public Builder drawingOrder(int order) {
            node().unit(DRAWING_ORDER).int32(order);
            return this;
        }

        /** How many items a list says it has. */
        public Builder rows(int rows) {
            node().unit(ROWS).int32(rows);
            return this;
        }

        /**
         * For a window, the id of its display. Left out, it is 0, which is Android's default one.
         *
         * @throws IllegalArgumentException if the id is negative
         */
        public Builder onDisplay(int display) {
            Action.requireDisplay(display);
            node().unit(ON_DISPLAY).int32(display);
            return this;
        }

        /** Leaves {@link Flag#POPUP} to the guard, which tells by the node's place and its id. */
        public Builder inferPopup() {
            return bit(INFER_POPUP, true);
        }

        /** Sets a flag. */
        public Builder flag(Flag flag) {
            return flag(flag, true);
        }

        /** Sets or clears a flag. */
        public Builder flag(Flag flag, boolean on) {
            return bit(1 << flag.ordinal(), on);
        }

        /** Says whether the user can see it. Policies see only visible nodes. */
        public Builder visible(boolean visible) {
            return bit(HIDDEN, !visible);
        }

        /** Ends the open node. */
        public Builder close() {
            if (depth == 0) {
                throw new IllegalStateException("no node is open");
            }
            entry(CLOSE);
            depth--;
            return this;
        }

        /** Closes whatever is open and hands over the screen. */
        public Screen build() {
            requireUnbuilt();
            if (partial) {
                entry(PARTIAL);
            }
            built = true;
            flagsAt = NOWHERE;
            return new Screen(out, app, nodeCount, partial);
        }

        private Builder attribute(int tag, @Nullable CharSequence value) {
            Packer node = node();
            if (value != null && value.length() > 0) {
                node.unit(tag).text(value.toString());
            }
            return this;
        }

        private Builder bit(int bit, boolean on) {
            char[] units = node().units;
            units[flagsAt] = (char) (on ? units[flagsAt] | bit : units[flagsAt] & ~bit);
            return this;
        }

        private Packer node() {
            if (flagsAt == NOWHERE) {
                throw new IllegalStateException("describe a node right after open(), before its children");
            }
            return out;
        }

        private Packer entry(int tag) {
            requireUnbuilt();
            flagsAt = NOWHERE;
            return out.unit(tag);
        }

        private void requireUnbuilt() {
            if (built) {
                throw new IllegalStateException("this builder has made its screen; start another");
            }
        }
    }
}
