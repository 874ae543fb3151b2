package policyc;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a policy says of a screen or an action. Immutable, and holds no native memory. */
public final class Verdict {
    private static final Effect[] EFFECTS = Effect.values();

    private final Effect effect;
    private final Unpacker packed;
    /** Most callers want only the effect. Threads may race to fill this in: its fields are final. */
    private @Nullable Details details;

    Verdict(Unpacker in) {
        effect = in.variant(EFFECTS);
        packed = in;
    }

    /** What the host should do. */
    public Effect getEffect() {
        return effect;
    }

    /** Whether the action may be performed at once: {@link Effect#ALLOW} and {@link Effect#WARN}. */
    public boolean goesAhead() {
        return effect.goesAhead();
    }

    /** The rule that decided; null if none did. */
    public @Nullable String getRule() {
        return details().rule;
    }

    /** That rule's message, in the guard's locale. It may quote the screen, so show it as plain text. */
    public @Nullable String getReason() {
        return details().reason;
    }

    /** Why the guard could not judge; null if it could. */
    public @Nullable Fallback getFallback() {
        return details().fallback;
    }

    /** Every rule that fired. */
    public List<String> getFired() {
        return details().fired;
    }

    /** The rules that an {@code unless} held back. */
    public List<String> getExcused() {
        return details().excused;
    }

    /** The tags of the rules that fired. */
    public List<String> getTags() {
        return details().tags;
    }

    /** How long to wait before asking again; 0 if no rule says so. */
    public long getWaitMillis() {
        return details().waitMillis;
    }

    /** After how long time alone could change a screen's verdict; null if it cannot. */
    public @Nullable Long getRecheckMillis() {
        return details().recheckMillis;
    }

    /** How many different sources of evidence agree. */
    public int getConfidence() {
        return details().confidence;
    }

    /** The questions whose answers could change the effect. */
    public List<Review> getReviews() {
        return details().reviews;
    }

    /** The node that the action lands on, if any. */
    public @Nullable Target getTarget() {
        return details().target;
    }

    /** The policy's named screens that the present screen is. */
    public List<ScreenMatch> getScreens() {
        return details().screens;
    }

    /** What made the rules fire, highest tier first. */
    public List<Evidence> getEvidence() {
        return details().evidence;
    }

    /** The {@code about} values of the rules that fired: what a person would be saying yes to. */
    public List<About> getAbout() {
        return details().about;
    }

    /**
     * For a {@code confirm} on an action, what to give {@link Action#withTicket} once a person has said yes; otherwise
     * null. Keep it out of logs and away from the agent.
     */
    public @Nullable String getTicket() {
        return details().ticket;
    }

    /** The match of the named screen, such as {@code login}; null if the present screen is not that one. */
    public @Nullable ScreenMatch getScreen(String name) {
        return getScreens().stream().filter(screen -> screen.getName().equals(name)).findFirst().orElse(null);
    }

    @Override
    public String toString() {
        return effect.name().toLowerCase(Locale.ROOT)
                + (getRule() == null ? "" : " by " + getRule())
                + (getFallback() == null ? "" : " (" + getFallback() + ")")
                + (getReason() == null ? "" : ": " + getReason());
    }

    private Details details() {
        Details known = details;
        if (known == null) {
            known = new Details(packed.copy());
            details = known;
        }
        return known;
    }

    /** A value that a rule says its question is about. */
    public static final class About {
        private final String name;
        private final String text;

        About(Unpacker in) {
            name = in.text();
            text = in.text();
        }

        /** As the rule writes it, such as {@code target.label}. */
        public String getName() {
            return name;
        }

        /** As a message would quote it. It may come from the screen, so show it as plain text. */
        public String getText() {
            return text;
        }

        @Override
        public String toString() {
            return name + ": " + text;
        }
    }

    private static final class Details {
        final @Nullable String rule;
        final @Nullable String reason;
        final @Nullable Fallback fallback;
        final List<String> fired;
        final List<String> excused;
        final List<String> tags;
        final long waitMillis;
        final @Nullable Long recheckMillis;
        final int confidence;
        final List<Review> reviews;
        final @Nullable Target target;
        final List<ScreenMatch> screens;
        final List<Evidence> evidence;
        final List<About> about;
        final @Nullable String ticket;

        Details(Unpacker in) {
            rule = in.optional(Unpacker::text);
            reason = in.optional(Unpacker::text);
            fallback = in.optionalVariant(Fallback.values());
            fired = in.texts();
            excused = in.texts();
            tags = in.texts();
            waitMillis = in.int64();
            recheckMillis = in.optional(Unpacker::int64);
            confidence = in.int32();
            reviews = in.list(Review::new);
            target = in.optional(Target::new);
            screens = in.list(ScreenMatch::new);
            evidence = in.list(Evidence::new);
            about = in.list(About::new);
            ticket = in.optional(Unpacker::text);
        }
    }
}
