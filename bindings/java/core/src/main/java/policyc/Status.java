package policyc;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a guard has seen in this run. Immutable. */
public final class Status {
    private final Map<String, Long> rules;
    private final Map<Source, Long> sources;
    private final Map<String, Long> counters;
    private final Map<String, Long> timers;
    private final Map<String, Object> sums;
    private final long skippedCount;
    private final int screenCount;
    private final List<LogEntry> log;

    Status(Unpacker in) {
        rules = in.map(Unpacker::text, Unpacker::int64);
        sources = in.map(source -> source.variant(Source.values()), Unpacker::int64);
        counters = in.map(Unpacker::text, Unpacker::int64);
        timers = in.map(Unpacker::text, Unpacker::int64);
        sums = in.map(Unpacker::text, Unpacker::value);
        skippedCount = in.int64();
        screenCount = in.int32();
        log = in.list(LogEntry::new);
    }

    /** How often each rule fired. */
    public Map<String, Long> getRules() {
        return rules;
    }

    /** How often evidence came from each source. */
    public Map<Source, Long> getSources() {
        return sources;
    }

    /** The policy's counters, but for those of money. */
    public Map<String, Long> getCounters() {
        return counters;
    }

    /** The policy's timers, in milliseconds. */
    public Map<String, Long> getTimers() {
        return timers;
    }

    /** The policy's counters of money. Each is a {@link Sum}, or the text {@code nothing}. */
    public Map<String, Object> getSums() {
        return sums;
    }

    /** How many controls were skipped, each counted once for each screen. */
    public long getSkippedCount() {
        return skippedCount;
    }

    /** How many different screens the guard remembers. */
    public int getScreenCount() {
        return screenCount;
    }

    /** The latest decisions. The log is bounded and never saved. */
    public List<LogEntry> getLog() {
        return log;
    }

    /** One line of the log. */
    public static final class LogEntry {
        private final long time;
        private final @Nullable Event event;
        private final Effect effect;
        private final @Nullable String rule;
        private final @Nullable Outcome outcome;
        private final String label;

        LogEntry(Unpacker in) {
            time = in.int64();
            event = in.optionalVariant(Event.values());
            effect = in.variant(Effect.values());
            rule = in.optional(Unpacker::text);
            outcome = in.optionalVariant(Outcome.values());
            label = in.text();
        }

        /** When it happened, in Unix milliseconds. */
        public long getTime() {
            return time;
        }

        /** What happened; null for an unknown action. */
        public @Nullable Event getEvent() {
            return event;
        }

        /** What the policy said. */
        public Effect getEffect() {
            return effect;
        }

        /** The rule that decided. */
        public @Nullable String getRule() {
            return rule;
        }

        /** What became of an action; null for a screen. */
        public @Nullable Outcome getOutcome() {
            return outcome;
        }

        /** The target's label, or empty. Never typed text. */
        public String getLabel() {
            return label;
        }

        @Override
        public String toString() {
            return effect + " " + event + " \"" + label + "\"";
        }
    }
}
