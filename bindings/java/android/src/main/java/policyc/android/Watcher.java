package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.os.Handler;
import android.view.accessibility.AccessibilityEvent;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import policyc.Action;
import policyc.Bundle;
import policyc.Guard;
import policyc.Outcome;
import policyc.Screen;
import policyc.Verdict;

/**
 * Keeps a guard up to date with what a person sees and does: screens, taps, scrolls, leaving the policy's apps, the
 * display going off, the locale and the time zone. It also manages the service's subscription.
 *
 * <p>Make one in {@code onServiceConnected}, and use it on the main thread.
 */
public final class Watcher implements AutoCloseable {
    /** Events come in bursts, and share one capture this long after the first. */
    private static final long SETTLE_MILLIS = 100;
    /** A playing video may send no event at all. */
    private static final long HEARTBEAT_MILLIS = 5_000;
    /** Windows are missing for a moment during a transition, which is not yet the user leaving. */
    private static final int MAX_EMPTY_CAPTURES = 5;

    private static final Windows NO_WINDOWS = new Windows(List.of());

    /** Hears of each capture, on the main thread. */
    public interface Listener {
        /** The verdict on the present screen. The same one may come many times. */
        void onVerdict(Verdict verdict);

        /** None of the policy's apps is on show any more, or the display is off. */
        default void onAway() {}
    }

    private final AccessibilityService service;
    private final Guard guard;
    private final Listener listener;
    private final Handler handler;
    private final LongSupplier clock;
    private final Runnable refresh = this::refresh;
    private final BroadcastReceiver displayReceiver = new DisplayReceiver();

    private Bundle bundle;
    private Subscription subscription;
    private @Nullable Locale locale;
    private @Nullable ZoneOffset offset;
    private @Nullable String activity;
    private Windows windows = NO_WINDOWS;
    private int emptyCaptures;
    private boolean settling;
    private boolean watching;
    private boolean displayOff;
    private boolean closed;

    /** Starts watching. */
    public Watcher(AccessibilityService service, Guard guard, Listener listener) {
        this(service, guard, listener, new Handler(service.getMainLooper()), System::currentTimeMillis);
    }

    /** Starts watching, with a handler for the main thread and a clock in Unix milliseconds, as a test would. */
    public Watcher(AccessibilityService service, Guard guard, Listener listener, Handler handler, LongSupplier clock) {
        this.service = service;
        this.guard = guard;
        this.listener = listener;
        this.handler = handler;
        this.clock = clock;
        bundle = guard.getBundle();
        subscription = new Subscription(service, bundle.getApps());
        subscription.update(false);
        IntentFilter display = new IntentFilter(Intent.ACTION_SCREEN_OFF);
        display.addAction(Intent.ACTION_SCREEN_ON);
        service.registerReceiver(displayReceiver, display);
        refreshSoon();
    }

    /** Takes every event of {@code onAccessibilityEvent}. */
    public void onEvent(AccessibilityEvent event) {
        if (closed) {
            return;
        }
        boolean covered = subscription.covers(event.getPackageName());
        Action action = watching && covered && !isOwn(event) ? UserActions.of(event) : null;
        if (action != null) {
            int display = windows.displayOf(event.getWindowId());
            guard.record(action.onDisplay(display), Outcome.PERFORMED, clock.getAsLong());
        }
        // Dialogs and menus send this event too, but do not fill the screen.
        if (event.getEventType() == AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED && event.isFullScreen()) {
            activity = event.getClassName() == null ? null : event.getClassName().toString();
        }
        if (watching || covered) {
            refreshSoon();
        }
    }

    /** Captures and judges the screen now. Call it after {@link Guard#set} or {@link Guard#replace}. */
    public void refresh() {
        if (closed) {
            return;
        }
        handler.removeCallbacks(refresh);
        settling = false;
        followBundle();
        Windows present = displayOff ? NO_WINDOWS : Windows.of(service);
        boolean covered = present.showAny(subscription::covers);
        boolean empty = !covered && present.focusedApp().isEmpty();
        emptyCaptures = empty ? emptyCaptures + 1 : 0;
        if (covered) {
            windows = present;
            observe(new ScreenReader(bundle).capture(present, ScreenReader.display(service), activity));
        } else if (empty && watching && !displayOff && emptyCaptures < MAX_EMPTY_CAPTURES) {
            refreshSoon();
        } else {
            leave();
        }
    }

    /** Stops watching, which the guard and the listener hear of as leaving. Does not close the guard. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            handler.removeCallbacks(refresh);
            service.unregisterReceiver(displayReceiver);
            leave();
        }
    }

    /** A tap on the service's own overlay is nothing that the user did in the app. */
    private boolean isOwn(AccessibilityEvent event) {
        return event.getPackageName().toString().equals(service.getPackageName());
    }

    private void observe(Screen screen) {
        if (!watching) {
            watching = true;
            subscription.update(true);
        }
        long now = clock.getAsLong();
        followDevice(now);
        Verdict verdict = guard.observe(screen, now);
        Long recheck = verdict.getRecheckMillis();
        long delay = recheck == null ? HEARTBEAT_MILLIS : Math.min(Math.max(recheck, SETTLE_MILLIS), HEARTBEAT_MILLIS);
        handler.postDelayed(refresh, delay);
        listener.onVerdict(verdict);
    }

    private void leave() {
        if (watching) {
            watching = false;
            windows = NO_WINDOWS;
            guard.away(clock.getAsLong());
            subscription.update(false);
            listener.onAway();
        }
    }

    private void refreshSoon() {
        if (!settling) {
            settling = true;
            handler.removeCallbacks(refresh);
            handler.postDelayed(refresh, SETTLE_MILLIS);
        }
    }

    private void followBundle() {
        if (bundle != guard.getBundle()) {
            bundle = guard.getBundle();
            subscription = new Subscription(service, bundle.getApps());
            subscription.update(watching);
        }
    }

    private void followDevice(long now) {
        if (!Locale.getDefault().equals(locale)) {
            locale = Locale.getDefault();
            guard.setLocales(List.of(locale.toLanguageTag()));
        }
        ZoneOffset present = ZoneId.systemDefault().getRules().getOffset(Instant.ofEpochMilli(now));
        if (!present.equals(offset)) {
            offset = present;
            guard.setUtcOffset(present);
        }
    }

    private final class DisplayReceiver extends BroadcastReceiver {
        @Override
        public void onReceive(Context context, Intent intent) {
            displayOff = Intent.ACTION_SCREEN_OFF.equals(intent.getAction());
            refresh();
        }
    }
}
