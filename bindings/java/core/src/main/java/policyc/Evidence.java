package policyc;

import org.jspecify.annotations.Nullable;

/** A match that made a rule fire. */
public final class Evidence {
    private final String set;
    private final Tier tier;
    private final @Nullable String word;
    private final Source source;
    private final @Nullable Integer node;
    private final @Nullable String locale;
    private final @Nullable Integer position;

    Evidence(Unpacker in) {
        set = in.text();
        tier = in.variant(Tier.values());
        word = in.optional(Unpacker::text);
        source = in.variant(Source.values());
        node = in.index();
        locale = in.optional(Unpacker::text);
        position = in.index();
    }

    /** The name of the set, pattern or element. */
    public String getSet() {
        return set;
    }

    /** Its tier. */
    public Tier getTier() {
        return tier;
    }

    /** The entry that matched; null for a pattern, whose match may be a secret. */
    public @Nullable String getWord() {
        return word;
    }

    /** Where it was found. */
    public Source getSource() {
        return source;
    }

    /** The node's number, if it was found in one. */
    public @Nullable Integer getNode() {
        return node;
    }

    /** The locale of the word. */
    public @Nullable String getLocale() {
        return locale;
    }

    /** Where in the text a pattern matched. */
    public @Nullable Integer getPosition() {
        return position;
    }

    @Override
    public String toString() {
        return set + (word == null ? "" : " \"" + word + "\"") + " in " + source;
    }
}
