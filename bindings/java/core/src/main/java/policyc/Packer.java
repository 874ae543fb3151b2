package policyc;

import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes a request for {@code request.rs}. Numbers go low unit first; a text or a list follows its length. */
final class Packer {
    char[] units;
    int length;

    Packer(int capacity) {
        units = new char[capacity];
    }

    Packer unit(int unit) {
        int at = claim(1);
        units[at] = (char) unit;
        return this;
    }

    /** Enums cross by position, so their order is that of the runtime's. */
    Packer variant(@Nullable Enum<?> variant) {
        return unit(variant == null ? Character.MAX_VALUE : variant.ordinal());
    }

    Packer int32(int number) {
        putInt32(claim(2), number);
        return this;
    }

    Packer int64(long number) {
        return int32((int) number).int32((int) (number >> 32));
    }

    Packer text(String text) {
        int at = claim(2 + text.length());
        putInt32(at, text.length());
        text.getChars(0, text.length(), units, at + 2);
        return this;
    }

    Packer texts(Collection<String> texts) {
        int32(texts.size());
        texts.forEach(this::text);
        return this;
    }

    /** Another request, after its length. */
    Packer nested(Packer other) {
        int at = int32(other.length).claim(other.length);
        System.arraycopy(other.units, 0, units, at, other.length);
        return this;
    }

    void putInt32(int at, int number) {
        units[at] = (char) number;
        units[at + 1] = (char) (number >> 16);
    }

    /** Adds {@code count} units, which may replace {@link #units}, and returns where they start. */
    int claim(int count) {
        int at = length;
        length = Math.addExact(at, count);
        if (length > units.length) {
            units = Arrays.copyOf(units, Math.max(length, 2 * units.length));
        }
        return at;
    }
}
