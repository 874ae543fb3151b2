package policyc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A guard's latest calls as they were made, for {@code export.rs} to mask and write. Its user holds its lock. */
final class Journal {
    private static final int MOST_UNITS = 4 << 20;

    /** In the order of {@code export.rs}. From {@code SET} on, a call holds until the next like it. */
    enum Kind {
        OBSERVE,
        RECORD,
        AWAY,
        RESET,
        SET,
        TASK,
        LOCALES,
        UTC_OFFSET
    }

    private static final class Entry {
        final Kind kind;
        final String name;
        final long number;
        final Packer request;
        final @Nullable Verdict verdict;

        Entry(Kind kind, String name, long number, Packer request, @Nullable Verdict verdict) {
            this.kind = kind;
            this.name = name;
            this.number = number;
            this.request = request;
            this.verdict = verdict;
        }

        void pack(Packer out) {
            out.variant(kind).int64(number).nested(request);
            if (verdict != null) {
                out.variant(verdict.getEffect()).text(Objects.toString(verdict.getRule(), ""));
            }
        }
    }

    /** The calls from before the recent ones that still held then. */
    private final Map<String, Entry> standing = new LinkedHashMap<>();
    private final Deque<Entry> recent = new ArrayDeque<>();
    private int mostEntries;
    private long units;

    void keep(int entries) {
        mostEntries = entries;
        trim();
    }

    void observed(Screen screen, long now, Verdict verdict) {
        if (mostEntries > 0) {
            add(new Entry(Kind.OBSERVE, "", now, screen.packed, verdict));
        }
    }

    void changed(Kind kind, String name, long number, Packer request) {
        add(new Entry(kind, name, number, request, null));
    }

    Packer pack() {
        Packer out = new Packer(1024);
        standing.values().forEach(entry -> entry.pack(out));
        recent.forEach(entry -> entry.pack(out));
        return out;
    }

    private void add(Entry entry) {
        recent.add(entry);
        units += entry.request.units.length;
        trim();
    }

    private void trim() {
        while (recent.size() > mostEntries || units > MOST_UNITS) {
            Entry oldest = recent.remove();
            units -= oldest.request.units.length;
            if (oldest.kind.compareTo(Kind.SET) >= 0) {
                // Taken out first, so that it moves to the end: a task takes back what was set for the one before.
                String key = oldest.kind + oldest.name;
                standing.remove(key);
                standing.put(key, oldest);
            }
        }
    }
}
