package policyc;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packs the values of a task. One that has no counterpart goes as unknown, so that the runtime words the error. */
final class TaskValues {
    private TaskValues() {}

    static Packer pack(Map<String, ?> values) {
        Packer out = new Packer(128).int32(values.size());
        values.forEach((name, value) -> add(out.text(Objects.requireNonNull(name, "an input's name")), plain(value)));
        return out;
    }

    private static void add(Packer out, @Nullable Object value) {
        if (value instanceof Boolean) {
            out.unit(Native.BOOL).unit((Boolean) value ? 1 : 0);
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short) {
            out.unit(Native.NUMBER).int64(((Number) value).longValue());
        } else if (value instanceof CharSequence || value instanceof Sum) {
            out.unit(Native.TEXT).text(value.toString());
        } else if (value instanceof Collection && allTexts((Collection<?>) value)) {
            Collection<?> texts = (Collection<?>) value;
            out.unit(Native.TEXTS).int32(texts.size());
            texts.forEach(text -> out.text(text.toString()));
        } else {
            out.unit(Native.UNKNOWN);
        }
    }

    private static boolean allTexts(Collection<?> items) {
        return items.stream().allMatch(CharSequence.class::isInstance);
    }

    /** Durations and times become milliseconds; null if there are too many. */
    private static @Nullable Object plain(@Nullable Object value) {
        try {
            if (value instanceof Duration) {
                return ((Duration) value).toMillis();
            }
            if (value instanceof Instant) {
                return ((Instant) value).toEpochMilli();
            }
            if (value instanceof LocalTime) {
                return Duration.ofNanos(((LocalTime) value).toNanoOfDay()).toMillis();
            }
            return value;
        } catch (ArithmeticException overflow) {
            return null;
        }
    }
}
