package example.crawler;

import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import policyc.Action;
import policyc.Effect;
import policyc.Event;
import policyc.Guard;
import policyc.Outcome;
import policyc.Scan;
import policyc.Screen;
import policyc.ScreenMatch;
import policyc.Status;
import policyc.Verdict;

/** Explores an app under {@code std.crawler}: taps each control that the guard allows, then goes back. */
final class Crawler {
    static final long STEP_MILLIS = 1_000;

    /** What the crawler acts and reports through. */
    interface Device {
        void tap(int x, int y);

        void back();

        /** The banner is empty when there is nothing to announce. */
        void show(String banner, String card);
    }

    private final Guard guard;
    private final Device device;

    Crawler(Guard guard, Device device) {
        this.guard = guard;
        this.device = device;
    }

    /** Does one thing on this screen. Returns the delay before the next step, or nothing if the run is over. */
    OptionalLong step(Screen screen, long now) {
        Verdict verdict = guard.observe(screen, now);
        if (verdict.goesAhead() && !tapSomething(now)) {
            attempt(Action.of(Event.BACK), device::back, now);
        }
        device.show(banner(verdict), card(guard.status()));
        boolean over = verdict.getEffect().compareTo(Effect.WAIT) > 0;
        return over ? OptionalLong.empty() : OptionalLong.of(Math.max(STEP_MILLIS, verdict.getWaitMillis()));
    }

    private boolean tapSomething(long now) {
        for (Scan.Control control : guard.scan(now).getControls()) {
            // A covered control has no point, and the device's gestures go to the default display.
            Scan.Point point = control.getPoint();
            if (point == null || control.getDisplay() != 0 || control.isTried() || control.isDynamic()) {
                continue;
            }
            int x = point.getX();
            int y = point.getY();
            if (attempt(Action.tap(x, y), () -> device.tap(x, y), now)) {
                return true;
            }
        }
        return false;
    }

    private boolean attempt(Action action, Runnable perform, long now) {
        boolean allowed = guard.check(action, now).goesAhead();
        if (allowed) {
            perform.run();
        }
        guard.record(action, allowed ? Outcome.PERFORMED : Outcome.SKIPPED, now);
        return allowed;
    }

    private static String banner(Verdict verdict) {
        ScreenMatch login = verdict.getScreen("login");
        if (login != null && login.getKind() != null) {
            return "Login required: " + login.getKind().replace('_', '-');
        }
        return verdict.getReason() == null ? "" : verdict.getReason();
    }

    private static String card(Status status) {
        return "Screens: " + status.getScreenCount()
                + "\nSkipped: " + status.getSkippedCount()
                + "\nBy rule: " + counts(status.getRules())
                + "\nBy source: " + counts(status.getSources());
    }

    private static String counts(Map<?, Long> counts) {
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getKey().toString().toLowerCase(Locale.ROOT) + " " + count.getValue())
                .collect(Collectors.joining(", "));
    }
}
