package policyc;

import java.util.List;

/** What a host has yet to fetch of a tree, as {@link Guard#needs} tells it. */
public final class Needs {
    /** How much. Take a kind that you do not know for {@link #ALL}. */
    public enum Kind {
        /** No other node can change a verdict, a reported screen or a count. */
        NOTHING,
        /** Every node with one of the {@linkplain #getIds() ids}. Then ask again. */
        IDS,
        /** Every node that the user can see. */
        SHOWN,
        /** Every node. */
        ALL
    }

    private final Kind kind;
    private final List<String> ids;

    Needs(Unpacker in) {
        kind = in.variant(Kind.values());
        ids = in.texts();
    }

    /** How much is lacking. */
    public Kind getKind() {
        return kind;
    }

    /** The ids to look up, each a name or a whole {@code package:id/name}. */
    public List<String> getIds() {
        return ids;
    }
}
