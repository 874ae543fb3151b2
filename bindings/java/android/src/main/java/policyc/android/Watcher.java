package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.os.Handler;
import android.os.HandlerThread;
import android.view.accessibility.AccessibilityEvent;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import policyc.Guard;
import policyc.Verdict;

/**
 * Keeps a guard up to date with what a person sees and does: screens, taps, scrolls, leaving the policy's apps, the
 * display going off, the locale and the time zone. It also manages the service's subscription.
 *
 * <p>Make one in {@code onServiceConnected}, and use it on the main thread. It captures on a thread of its own.
 */
public final class Watcher implements AutoCloseable {
    /** Hears of each capture, on the main thread. */
    public interface Listener {
        /** A listener for {@link #onBlocked} alone. */
        static Listener whenBlocked(Consumer<Verdict> action) {
            return new Listener() {
                @Override
                public void onVerdict(Verdict verdict) {}

                @Override
                public void onBlocked(Verdict verdict) {
                    action.accept(verdict);
                }
            };
        }

        /** The verdict on the present screen. The same one may come many times. */
        void onVerdict(Verdict verdict);

        /**
         * Follows a verdict that does not go ahead, once for each blocked screen, which suits pressing Back. It comes
         * again when the rule, the app, the activity or the matched screens change, or the user taps or scrolls there.
         */
        default void onBlocked(Verdict verdict) {}

        /** None of the policy's apps is on show any more, or the display is off. */
        default void onAway() {}
    }

    private final AccessibilityService service;
    private final Listener listener;
    private final LongSupplier clock;
    private final @Nullable HandlerThread thread;
    private final Executor toSession;
    private final Executor toListener;
    private final Session session;
    private final BroadcastReceiver receiver = new DeviceReceiver();

    private boolean listenerIsAway = true;
    private boolean closed;

    /** Starts watching, by a clock that the user cannot set. */
    public Watcher(AccessibilityService service, Guard guard, Listener listener) {
        this(service, guard, listener, null, new SteadyClock(service, System::currentTimeMillis));
    }

    /**
     * Starts watching by a clock in Unix milliseconds. Given a handler for the main thread, it does everything there and
     * at once, as a test would; given null, it captures on its own thread.
     */
    public Watcher(
            AccessibilityService service, Guard guard, Listener listener, @Nullable Handler handler, LongSupplier clock) {
        this.service = service;
        this.listener = listener;
        this.clock = clock;
        if (handler == null) {
            thread = new HandlerThread("policyc-watcher");
            thread.start();
            Handler worker = new Handler(thread.getLooper());
            toSession = worker::post;
            toListener = new Handler(service.getMainLooper())::post;
            session = new Session(service, guard, new Relay(), worker, Fetcher.THREADS, clock);
        } else {
            thread = null;
            toSession = Runnable::run;
            toListener = Runnable::run;
            session = new Session(service, guard, new Relay(), handler, Runnable::run, clock);
        }
        IntentFilter changes = new IntentFilter(Intent.ACTION_SCREEN_OFF);
        changes.addAction(Intent.ACTION_SCREEN_ON);
        changes.addAction(Intent.ACTION_TIME_CHANGED);
        service.registerReceiver(receiver, changes);
        submit(session::refreshSoon);
    }

    /** The time that the guard is told. Use it for any that you give the guard, such as the end of a pause. */
    public long now() {
        return clock.getAsLong();
    }

    /** Takes every event of {@code onAccessibilityEvent}. */
    @SuppressWarnings("deprecation")
    public void onEvent(AccessibilityEvent event) {
        // Before Android 13, an event is recycled as soon as the service returns.
        AccessibilityEvent kept = thread == null ? event : AccessibilityEvent.obtain(event);
        submit(() -> session.onEvent(kept));
    }

    /** Captures and judges the screen without waiting for an event. Call it after {@link Guard#set} or {@link Guard#replace}. */
    public void refresh() {
        submit(session::refresh);
    }

    /**
     * Stops watching, which the guard and the listener hear of as leaving, and gives the service back its own
     * subscription. It waits for no app. It does not close the guard, which may be closed straight after.
     */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            service.unregisterReceiver(receiver);
            session.close();
            if (thread != null) {
                thread.quit();
            }
            tellAway();
        }
    }

    private void submit(Runnable work) {
        if (!closed) {
            toSession.execute(() -> session.step(work));
        }
    }

    private void tellAway() {
        if (!listenerIsAway) {
            listenerIsAway = true;
            listener.onAway();
        }
    }

    /** Takes the session's news to the main thread, unless the watcher is closed by then. */
    private final class Relay implements Listener {
        @Override
        public void onVerdict(Verdict verdict) {
            deliver(() -> {
                listenerIsAway = false;
                listener.onVerdict(verdict);
            });
        }

        @Override
        public void onBlocked(Verdict verdict) {
            deliver(() -> listener.onBlocked(verdict));
        }

        @Override
        public void onAway() {
            deliver(Watcher.this::tellAway);
        }

        private void deliver(Runnable news) {
            toListener.execute(() -> {
                if (!closed) {
                    news.run();
                }
            });
        }
    }

    private final class DeviceReceiver extends BroadcastReceiver {
        @Override
        public void onReceive(Context context, Intent intent) {
            if (!Intent.ACTION_TIME_CHANGED.equals(intent.getAction())) {
                submit(() -> session.onDisplay(Intent.ACTION_SCREEN_OFF.equals(intent.getAction())));
            } else if (clock instanceof SteadyClock) {
                submit(((SteadyClock) clock)::onDateSet);
            }
        }
    }
}
