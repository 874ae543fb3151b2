package policyc.testing;

import static org.robolectric.Shadows.shadowOf;

import android.accessibilityservice.AccessibilityService;
import android.content.Intent;
import android.graphics.Rect;
import android.os.Looper;
import android.os.SystemClock;
import android.view.View;
import android.view.ViewGroup;
import android.view.WindowManagerGlobal;
import android.view.accessibility.AccessibilityEvent;
import android.widget.TextView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TimeZone;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowLooper;
import org.robolectric.shadows.ShadowSystemClock;
import org.robolectric.util.ReflectionHelpers;

/** Apps, a service and time. Each thread runs only while the test waits for it, so nothing depends on real speed. */
public final class Phone extends SystemServer {
    public static final Rect DISPLAY = new Rect(0, 0, 1080, 2400);

    private static final long FRAME_MILLIS = 10;
    /** From an app to the service, to its worker, and back to the main thread. */
    private static final int MOST_HOPS = 4;

    private AccessibilityService service;
    private int lastWindowId;

    public Phone() {
        ShadowChoreographer.setPaused(true);
        ShadowChoreographer.setFrameDelay(Duration.ofMillis(FRAME_MILLIS));
        // It is about noon, so no day ends by chance.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour())));
    }

    /** Gives the service's app a shipped policy as {@code NAME.bundle}. */
    @SuppressWarnings("deprecation")
    public void addAsset(String name) throws IOException {
        Path archive = RuntimeEnvironment.getTempDirectory().create("assets").resolve("assets.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            out.putNextEntry(new ZipEntry("assets/" + name + ".bundle"));
            out.write(Policyc.built("std." + name));
        }
        RuntimeEnvironment.getApplication().getAssets().addAssetPath(archive.toString());
    }

    public <S extends AccessibilityService> S connect(Class<S> type) {
        S started = Robolectric.buildService(type).create().get();
        service = started;
        bind(started);
        ReflectionHelpers.callInstanceMethod(AccessibilityService.class, started, "onServiceConnected");
        return started;
    }

    /** Lays a window out, but neither lists nor announces it. */
    public Window create(App app, Rect bounds, View... views) {
        Window window = new Window(++lastWindowId, app, bounds, views);
        pass(3 * FRAME_MILLIS);
        return window;
    }

    /** Puts a window above the others. */
    public Window add(int type, App app, Rect bounds, View... views) {
        Window window = create(app, bounds, views);
        window.type = type;
        list(window);
        return window;
    }

    public void list(Window window) {
        windows.add(window);
        send(event(AccessibilityEvent.TYPE_WINDOWS_CHANGED, null));
    }

    /** Brings an activity to the front, and waits until a watcher has captured it. */
    public Window show(App app, View... views) {
        Window window = create(app, DISPLAY, views);
        window.focused = true;
        windows.clear();
        list(window);
        announce(window, app.getPackageName() + ".Main", true);
        pass(100);
        return window;
    }

    public void announce(Window window, String className, boolean fullScreen) {
        AccessibilityEvent event = event(AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED, window);
        event.setClassName(className);
        event.setFullScreen(fullScreen);
        send(event);
    }

    @SuppressWarnings("deprecation")
    public static AccessibilityEvent event(int type, Window window) {
        AccessibilityEvent event = AccessibilityEvent.obtain(type);
        if (window != null) {
            event.setSource(window.root);
            event.setPackageName(window.app.getPackageName());
        }
        return event;
    }

    public void send(AccessibilityEvent event) {
        deliver(event, service);
    }

    /** What the service's overlay shows. */
    public List<String> overlayTexts() {
        return overlay().map(view -> view.getText().toString()).toList();
    }

    public void tapOverlay(String label) {
        overlay().filter(view -> label.contentEquals(view.getText())).findFirst().orElseThrow().performClick();
        pass(3 * FRAME_MILLIS);
    }

    private static Stream<TextView> overlay() {
        return WindowManagerGlobal.getInstance().getWindowViews().stream()
                .filter(root -> root.getContext() instanceof AccessibilityService)
                .flatMap(root -> IntStream.range(0, ((ViewGroup) root).getChildCount()).mapToObj(((ViewGroup) root)::getChildAt))
                .filter(view -> view.getVisibility() == View.VISIBLE)
                .map(TextView.class::cast);
    }

    public void broadcast(String action) {
        RuntimeEnvironment.getApplication().sendBroadcast(new Intent(action));
        pass(0);
    }

    /** Moves a view so far in 400 ms, which makes it send several events. */
    public void drag(IntConsumer scrollBy, int distance) {
        for (int step = 0; step < 20; step++) {
            scrollBy.accept(distance / 20);
            pass(20);
        }
    }

    public void pass(long millis) {
        long start = SystemClock.uptimeMillis();
        runWhatIsDue();
        for (long now = SystemClock.uptimeMillis(); now < start + millis; now = SystemClock.uptimeMillis()) {
            // Frames are no looper's tasks until they are due, and nothing here is animated for long.
            long next = Math.min(start + millis, now < start + 200 ? now + FRAME_MILLIS : Long.MAX_VALUE);
            for (ShadowLooper looper : loopers()) {
                long due = looper.getNextScheduledTaskTime().toMillis();
                next = due > now ? Math.min(next, due) : next;
            }
            ShadowSystemClock.advanceBy(Duration.ofMillis(next - now));
            runWhatIsDue();
        }
    }

    public List<ShadowLooper> loopers() {
        return ShadowLooper.getAllLoopers().stream()
                .filter(looper -> !ReflectionHelpers.<Boolean>getField(looper.getQueue(), "mQuitting"))
                .filter(looper -> looper == Looper.getMainLooper() || isProjects(looper.getThread()))
                .map(looper -> shadowOf(looper))
                .toList();
    }

    private static boolean isProjects(Thread thread) {
        return thread.getName().startsWith("policyc-") || thread.getName().startsWith("crawler-");
    }

    private void runWhatIsDue() {
        loopers().stream().filter(looper -> !looper.isPaused()).forEach(ShadowLooper::pause);
        for (int hops = 0; hops < MOST_HOPS || !events.isEmpty(); hops++) {
            while (!events.isEmpty()) {
                send(events.remove());
            }
            loopers().forEach(ShadowLooper::idle);
        }
    }
}
