package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.os.Handler;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import policyc.Action;
import policyc.Bundle;
import policyc.Event;
import policyc.Guard;
import policyc.Needs;
import policyc.Outcome;
import policyc.Screen;
import policyc.Verdict;

/**
 * The work behind a {@link Watcher}: when to capture, and what to tell the guard. It runs on one handler, inside
 * {@link #step}. Only {@link #close} comes from elsewhere, and may do so whenever an app is being waited for.
 */
final class Session {
    /** Events come in bursts, and share one capture this long after the first. */
    private static final long SETTLE_MILLIS = 100;
    /** A capture in the middle of a scroll is dear and soon wrong, but endless scrolling must not put it off for ever. */
    private static final long SCROLLING_MILLIS = 1_000;
    /** A playing video may send no event at all. */
    private static final long HEARTBEAT_MILLIS = 5_000;
    /** Windows and nodes are missing for a moment during a transition, which is not yet the user leaving. */
    private static final int MAX_DOUBTFUL_CAPTURES = 5;
    /** An app announces its window before Android lists it, and may then send nothing more. */
    private static final int MAX_EARLY_CAPTURES = 30;

    private static final long NEVER = Long.MAX_VALUE;

    private final AccessibilityService service;
    private final Guard guard;
    private final Watcher.Listener listener;
    private final Handler handler;
    private final Executor fetching;
    private final LongSupplier clock;
    private final Subscription subscription;
    private final Activities activities;
    private final UserActions actions = new UserActions();
    private final Map<Integer, String> appOfWindow = new Recent<>();
    private final Runnable scheduledCapture = () -> step(this::refresh);

    private Bundle bundle;
    private @Nullable Locale locale;
    private @Nullable ZoneOffset offset;
    private Windows windows = Windows.NONE;
    /** The last screen, if it has only the nodes that the guard asked for. */
    private @Nullable Screen sparse;

    private List<String> lookedUp = Collections.emptyList();
    /** What tells the blocked screen from another; null while none is. */
    private @Nullable List<Object> blocked;

    private boolean actedSinceCapture;
    private long captureAt = NEVER;
    private int doubtfulCaptures;
    private int earlyCapturesLeft;
    private boolean watching;
    private boolean displayOff;
    private boolean closed;

    Session(
            AccessibilityService service,
            Guard guard,
            Watcher.Listener listener,
            Handler handler,
            Executor fetching,
            LongSupplier clock) {
        this.service = service;
        this.guard = guard;
        this.listener = listener;
        this.handler = handler;
        this.fetching = fetching;
        this.clock = clock;
        activities = new Activities(service.getPackageManager());
        subscription = new Subscription(service);
        bundle = guard.getBundle();
        subscription.follow(bundle.getApps());
        subscription.update(false);
    }

    synchronized void step(Runnable work) {
        try {
            requireOpen();
            work.run();
        } catch (CancellationException closedMeanwhile) {
            // The host may have closed the guard too, so nothing more is done.
        }
    }

    /** Once this returns, the guard is not called again. */
    synchronized void close() {
        sparse = null;
        leave();
        closed = true;
        handler.removeCallbacks(scheduledCapture);
        subscription.cancel();
    }

    void refreshSoon() {
        captureWithin(SETTLE_MILLIS);
    }

    void onDisplay(boolean off) {
        displayOff = off;
        refresh();
    }

    void onEvent(AccessibilityEvent event) {
        String app = Objects.toString(event.getPackageName(), "");
        boolean covered = !app.isEmpty() && subscription.covers(app);
        boolean isNewWindow = event.getEventType() == AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED;
        if (isNewWindow && covered) {
            appOfWindow.put(event.getWindowId(), app);
            activities.note(event, app);
            earlyCapturesLeft = MAX_EARLY_CAPTURES;
        }
        // A tap on the service's own overlay is nothing that the user did in the app.
        if (covered && UserActions.isAction(event) && !app.equals(service.getPackageName())) {
            onAction(event);
        }
        if (watching || covered) {
            captureWithin(watching && !isNewWindow ? delayAfter(event) : SETTLE_MILLIS);
        }
    }

    private long delayAfter(AccessibilityEvent event) {
        if (actions.isScrolling()) {
            return SCROLLING_MILLIS;
        }
        // A list says that its content has changed 100 ms before it says that it is scrolling.
        return event.isScrollable() ? UserActions.REST_MILLIS : SETTLE_MILLIS;
    }

    void refresh() {
        handler.removeCallbacks(scheduledCapture);
        captureAt = NEVER;
        followBundle();
        record(actions.silentScrolls(fetcher()));
        Fetcher fetcher = fetcher();
        Windows present = displayOff ? Windows.NONE : Windows.of(service, fetcher, appOfWindow::get);
        requireOpen();
        if (present.showAny(subscription::covers)) {
            capture(present, fetcher, false);
        } else if (displayOff || !(watching && present.focusedApp().isEmpty() && triesAgain())) {
            leave();
            if (!displayOff && earlyCapturesLeft > 0) {
                earlyCapturesLeft--;
                refreshSoon();
            }
        }
    }

    private void onAction(AccessibilityEvent event) {
        AccessibilityNodeInfo source = fetcher().source(event);
        boolean wasScrolling = actions.isScrolling();
        record(actions.of(event, source, windows.displayOf(event.getWindowId())));
        if (actions.isScrolling()) {
            if (watching && !wasScrolling) {
                captureIn(SCROLLING_MILLIS);
            }
            handler.postDelayed(() -> step(this::onQuiet), UserActions.REST_MILLIS);
        }
    }

    private void onQuiet() {
        if (actions.isScrolling()) {
            record(actions.scrollsAtRest(fetcher()));
            if (watching && !actions.isScrolling()) {
                refresh();
            }
        }
    }

    private void record(List<Action> done) {
        requireOpen();
        for (Action action : watching ? done : Collections.<Action>emptyList()) {
            Event event = Objects.requireNonNull(action.getEvent());
            if (sparse != null && needs(sparse, lookedUp, event).getKind() != Needs.Kind.NOTHING) {
                Fetcher fetcher = fetcher();
                Windows present = Windows.of(service, fetcher, appOfWindow::get);
                if (present.showAny(subscription::covers)) {
                    capture(present, fetcher, true);
                }
                requireOpen();
            }
            guard.record(action, Outcome.PERFORMED, clock.getAsLong());
            actedSinceCapture = true;
        }
    }

    private void capture(Windows present, Fetcher fetcher, boolean whole) {
        requireOpen();
        followDevice();
        String activity = activities.inFront(present);
        Capture capture = new Capture(bundle, fetcher, present, Windows.displayBounds(service), activity);
        Screen screen = whole ? capture.walk(true) : capture.least((it, ids) -> needs(it, ids, Event.SCREEN));
        requireOpen();
        // What is missing may be the very thing that was blocked.
        if (screen.isPartial() && blocked != null && triesAgain()) {
            return;
        }
        doubtfulCaptures = screen.isPartial() ? doubtfulCaptures : 0;
        earlyCapturesLeft = 0;
        windows = present;
        present.all.forEach(window -> appOfWindow.put(window.id, window.app));
        sparse = capture.isWalked() ? null : screen;
        lookedUp = capture.lookedUp;
        if (!watching) {
            watching = true;
            subscription.update(true);
        }
        Verdict verdict = guard.observe(screen, clock.getAsLong());
        Long recheck = verdict.getRecheckMillis();
        captureIn(recheck == null ? HEARTBEAT_MILLIS : Math.min(Math.max(recheck, SETTLE_MILLIS), HEARTBEAT_MILLIS));
        if (screen.isPartial() && blocked == null) {
            // The next walk gets further, since what this one fetched is in Android's cache.
            triesAgain();
        }
        report(verdict, activity);
    }

    private void report(Verdict verdict, @Nullable String activity) {
        List<Object> key = new ArrayList<>(Arrays.asList(verdict.getRule(), windows.focusedApp(), activity));
        verdict.getScreens().forEach(match -> key.add(match.getName()));
        boolean isNewBlock = !verdict.goesAhead() && (actedSinceCapture || !key.equals(blocked));
        blocked = verdict.goesAhead() ? null : key;
        actedSinceCapture = false;
        listener.onVerdict(verdict);
        if (isNewBlock) {
            listener.onBlocked(verdict);
        }
    }

    private void leave() {
        if (watching) {
            sparse = null;
            record(actions.scrollsSoFar());
            actions.forgetPlaces();
            watching = false;
            windows = Windows.NONE;
            blocked = null;
            doubtfulCaptures = 0;
            guard.away(clock.getAsLong());
            subscription.update(false);
            listener.onAway();
        }
    }

    private Needs needs(Screen fetched, List<String> ids, Event event) {
        requireOpen();
        return guard.needs(fetched, ids, event, clock.getAsLong());
    }

    private boolean triesAgain() {
        if (doubtfulCaptures + 1 >= MAX_DOUBTFUL_CAPTURES) {
            return false;
        }
        doubtfulCaptures++;
        refreshSoon();
        return true;
    }

    private void captureWithin(long millis) {
        if (SystemClock.uptimeMillis() + millis < captureAt) {
            captureIn(millis);
        }
    }

    private void captureIn(long millis) {
        captureAt = SystemClock.uptimeMillis() + millis;
        handler.removeCallbacks(scheduledCapture);
        handler.postDelayed(scheduledCapture, millis);
    }

    private Fetcher fetcher() {
        return new Fetcher(fetching, this, Fetcher.DEADLINE_MILLIS);
    }

    private void requireOpen() {
        if (closed) {
            throw new CancellationException();
        }
    }

    private void followBundle() {
        if (bundle != guard.getBundle()) {
            bundle = guard.getBundle();
            subscription.follow(bundle.getApps());
            subscription.update(watching);
        }
    }

    private void followDevice() {
        if (!Locale.getDefault().equals(locale)) {
            locale = Locale.getDefault();
            guard.setLocales(Collections.singletonList(locale.toLanguageTag()));
        }
        ZoneOffset present = ZoneId.systemDefault().getRules().getOffset(Instant.ofEpochMilli(clock.getAsLong()));
        if (!present.equals(offset)) {
            offset = present;
            guard.setUtcOffset(present);
        }
    }
}
