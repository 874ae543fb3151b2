package example.reels;

import android.content.SharedPreferences;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import policyc.Guard;
import policyc.Verdict;
import policyc.android.Watcher;

/** Shows the verdicts of {@code std.focus}, and keeps its settings and the day's budget across restarts. */
final class Blocker implements Watcher.Listener {
    static final String SETTINGS_FILE = "settings";
    static final String STRICT = "strict";
    static final Duration PAUSE = Duration.ofMinutes(5);

    private static final String PAUSED_UNTIL = "paused_until";
    private static final String HISTORY = "history";
    private static final long SAVE_EVERY_MILLIS = 5_000;

    /** What covers a blocked feed. */
    interface Cover {
        void show(String reason, boolean mayPause);

        void hide();
    }

    private final Guard guard;
    private final SharedPreferences settings;
    private final SharedPreferences state;
    private final Cover cover;
    private final LongSupplier clock;
    private long savedAt;

    Blocker(Guard guard, SharedPreferences settings, SharedPreferences state, Cover cover, LongSupplier clock) {
        this.guard = guard;
        this.settings = settings;
        this.state = state;
        this.cover = cover;
        this.clock = clock;
        applySettings();
        String history = state.getString(HISTORY, null);
        try {
            if (history != null) {
                guard.restore(Base64.getDecoder().decode(history));
            }
        } catch (IllegalArgumentException damaged) {
            // A fresh budget is better than a service that crashes at every start.
            state.edit().remove(HISTORY).apply();
        }
    }

    void applySettings() {
        settings.getAll().forEach((name, value) -> {
            try {
                set(guard, name, value);
            } catch (IllegalArgumentException outdated) {
                // A newer bundle has dropped or locked this setting, so its default holds.
            }
        });
        guard.set("paused_until", state.getLong(PAUSED_UNTIL, 0));
    }

    /** A preference has its setting's name. A text holds a list, as the user typed it. */
    static void set(Guard guard, String name, Object value) {
        if (value instanceof Boolean) {
            guard.set(name, (Boolean) value);
        } else if (value instanceof Number) {
            guard.set(name, ((Number) value).longValue());
        } else {
            Stream<String> items = Arrays.stream(value.toString().split("[\\s,]+"));
            guard.set(name, items.filter(item -> !item.isEmpty()).collect(Collectors.toList()));
        }
    }

    /** In strict mode the policy itself ignores this. */
    void pause() {
        state.edit().putLong(PAUSED_UNTIL, clock.getAsLong() + PAUSE.toMillis()).apply();
        applySettings();
    }

    @Override
    public void onVerdict(Verdict verdict) {
        if (verdict.goesAhead()) {
            cover.hide();
        } else {
            cover.show(Objects.toString(verdict.getReason(), "Blocked"), !settings.getBoolean(STRICT, false));
        }
        // Android may kill the process without notice.
        if (Math.abs(clock.getAsLong() - savedAt) >= SAVE_EVERY_MILLIS) {
            save();
        }
    }

    @Override
    public void onAway() {
        cover.hide();
        save();
    }

    private void save() {
        savedAt = clock.getAsLong();
        state.edit().putString(HISTORY, Base64.getEncoder().encodeToString(guard.save())).apply();
    }
}
