package policyc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a reply from {@code reply.rs}. */
final class Unpacker {
    private final char[] units;
    private int at;

    Unpacker(char[] units) {
        this.units = units;
    }

    /** A reader at the same place, which moves on its own. */
    Unpacker copy() {
        Unpacker copy = new Unpacker(units);
        copy.at = at;
        return copy;
    }

    /** Skips a part that follows its length, and returns a reader for it. */
    Unpacker section() {
        int length = int32();
        Unpacker section = copy();
        at += length;
        return section;
    }

    int unit() {
        return units[at++];
    }

    boolean flag() {
        return unit() != 0;
    }

    int int32() {
        return unit() | unit() << 16;
    }

    long int64() {
        return Integer.toUnsignedLong(int32()) | (long) int32() << 32;
    }

    @Nullable Integer index() {
        int index = int32();
        return index < 0 ? null : index;
    }

    String text() {
        int length = int32();
        at += length;
        return new String(units, at - length, length);
    }

    List<String> texts() {
        return list(Unpacker::text);
    }

    <T> T variant(T[] all) {
        return all[unit()];
    }

    <T> @Nullable T optionalVariant(T[] all) {
        int position = unit();
        return position == Character.MAX_VALUE ? null : all[position];
    }

    <T> @Nullable T optional(Function<Unpacker, T> read) {
        return flag() ? read.apply(this) : null;
    }

    <T> List<T> list(Function<Unpacker, T> read) {
        int count = int32();
        if (count == 0) {
            return Collections.emptyList();
        }
        List<T> list = new ArrayList<>(count);
        while (list.size() < count) {
            list.add(read.apply(this));
        }
        return Collections.unmodifiableList(list);
    }

    <K, V> Map<K, V> map(Function<Unpacker, K> key, Function<Unpacker, V> value) {
        Map<K, V> map = new LinkedHashMap<>();
        for (int left = int32(); left > 0; left--) {
            map.put(key.apply(this), value.apply(this));
        }
        return Collections.unmodifiableMap(map);
    }

    Object value() {
        switch (unit()) {
            case Native.BOOL:
                return flag();
            case Native.NUMBER:
                return int64();
            case Native.TEXT:
                return text();
            case Native.TEXTS:
                return texts();
            case Native.SUM:
                return new Sum(this);
            default:
                return Sum.UNKNOWN;
        }
    }
}
