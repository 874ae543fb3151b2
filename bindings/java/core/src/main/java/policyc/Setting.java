package policyc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A setting or an input of a policy, as a settings page needs it. Its values are typed as in {@link Guard#values(long)}.
 * Immutable.
 */
public final class Setting {
    private final String name;
    private final String doc;
    private final String type;
    private final boolean input;
    private final boolean fixed;
    private final Object initial;
    private final @Nullable Object min;
    private final @Nullable Object max;
    private final List<String> choices;

    Setting(Unpacker in) {
        name = in.text();
        doc = in.text();
        type = in.text();
        input = in.flag();
        fixed = in.flag();
        initial = in.value();
        min = in.optional(Unpacker::value);
        max = in.optional(Unpacker::value);
        choices = in.texts();
    }

    /** What {@code Guard.set} calls it. */
    public String getName() {
        return name;
    }

    /** Its {@code ///} comment, as its author wrote it; empty if it has none. */
    public String getDoc() {
        return doc;
    }

    /**
     * One of {@code bool}, {@code number}, {@code duration}, {@code time}, {@code time_of_day}, {@code tier}, {@code enum},
     * {@code money}, {@code text}, {@code texts}, {@code apps} and {@code sites}. A later version may add others.
     */
    public String getType() {
        return type;
    }

    /** Whether it is a live fact for the app to give, rather than a choice for a person. */
    public boolean isInput() {
        return input;
    }

    /** Whether locks leave it no value but its default. */
    public boolean isFixed() {
        return fixed;
    }

    /** Its value until the app sets one. */
    public Object getDefault() {
        return initial;
    }

    /** The lowest value to offer, by its type, its {@code offer} and locks; null if nothing sets one. */
    public @Nullable Object getMin() {
        return min;
    }

    /** The highest value to offer; null if nothing sets one. */
    public @Nullable Object getMax() {
        return max;
    }

    /** For a tier or an enum, the names from the lowest to the highest. Otherwise empty. */
    public List<String> getChoices() {
        return choices;
    }

    @Override
    public String toString() {
        return name + ": " + type + " = " + initial;
    }
}
