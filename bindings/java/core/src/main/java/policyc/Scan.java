package policyc;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every control of the present screen, judged at once. Immutable. */
public final class Scan {
    private final boolean exhausted;
    private final List<Control> controls;
    private final Map<String, List<Integer>> elements;
    private final Map<String, Object> values;

    Scan(Unpacker in) {
        exhausted = in.flag();
        controls = in.list(Control::new);
        elements = in.map(Unpacker::text, nodes -> nodes.list(Unpacker::int32));
        values = in.map(Unpacker::text, Unpacker::value);
    }

    /** Whether no control is left that may be acted on and has not been tried. */
    public boolean isExhausted() {
        return exhausted;
    }

    /** The controls, and every other node on which a tap would be held, in the order of their nodes. */
    public List<Control> getControls() {
        return controls;
    }

    /** The nodes of each exported element. */
    public Map<String, List<Integer>> getElements() {
        return elements;
    }

    /** The exported values, as {@link Guard#values(long)} gives them. */
    public Map<String, Object> getValues() {
        return values;
    }

    /** A node that can be acted on, with the verdict that acting on it would get. */
    public static final class Control {
        private final int node;
        private final boolean tried;
        private final boolean dynamic;
        private final Bounds bounds;
        private final int display;
        private final @Nullable Point point;
        private final Verdict verdict;

        Control(Unpacker in) {
            node = in.int32();
            tried = in.flag();
            dynamic = in.flag();
            bounds = new Bounds(in);
            display = in.int32();
            point = in.optional(Point::new);
            verdict = new Verdict(in.section());
        }

        /** Its number: nodes count from 0, in the order in which they were opened. */
        public int getNode() {
            return node;
        }

        /** Whether it was acted on before, on this screen. */
        public boolean isTried() {
            return tried;
        }

        /** Whether it changed between two captures with no action between them. */
        public boolean isDynamic() {
            return dynamic;
        }

        /** Where it is. */
        public Bounds getBounds() {
            return bounds;
        }

        /** The id of the display that it is on; 0 is Android's default one. */
        public int getDisplay() {
            return display;
        }

        /** Where on its display a tap lands on it and gets its verdict; null if none does, as when it is covered. */
        public @Nullable Point getPoint() {
            return point;
        }

        /** What the policy says of it. */
        public Verdict getVerdict() {
            return verdict;
        }

        @Override
        public String toString() {
            return "node " + node + ": " + verdict;
        }
    }

    /** A place in display pixels. */
    public static final class Point {
        private final int x;
        private final int y;

        Point(Unpacker in) {
            x = in.int32();
            y = in.int32();
        }

        /** How far it is from the left edge. */
        public int getX() {
            return x;
        }

        /** How far it is from the top edge. */
        public int getY() {
            return y;
        }

        @Override
        public String toString() {
            return "[" + x + ", " + y + "]";
        }
    }
}
