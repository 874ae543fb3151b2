package policyc;

import org.jspecify.annotations.Nullable;

/** One of the policy's named screens that the present screen is. */
public final class ScreenMatch {
    private final String name;
    private final @Nullable String kind;
    private final long score;

    ScreenMatch(Unpacker in) {
        name = in.text();
        kind = in.optional(Unpacker::text);
        score = in.int64();
    }

    /** Its name, such as {@code login}. */
    public String getName() {
        return name;
    }

    /** The kind of its heaviest signal, such as {@code pin}. */
    public @Nullable String getKind() {
        return kind;
    }

    /** The sum of the signals that held. */
    public long getScore() {
        return score;
    }

    @Override
    public String toString() {
        return kind == null ? name : name + " (" + kind + ")";
    }
}
