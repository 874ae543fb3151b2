package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.graphics.Rect;
import android.os.Build;
import android.view.accessibility.AccessibilityWindowInfo;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import policyc.Bundle;
import policyc.PolicyBundle;
import policyc.Screen;

/**
 * Captures what is on show as a {@link Screen}, with only the texts that a bundle reads. If a window or a node cannot
 * be fetched, the screen is {@linkplain Screen#isPartial() partial}. Reading waits for other apps, so keep it
 * off the main thread.
 */
public final class ScreenReader {
    /** The flags that a service needs, to be given the ids, windows and layouts that policies are written for. */
    public static final int SERVICE_FLAGS = AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS
            | AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS
            | AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS;

    private static final long NO_DEADLINE = Integer.MAX_VALUE;

    private final PolicyBundle bundle;
    private final @Nullable Duration deadline;

    /** Makes a reader for this bundle. After {@link policyc.Guard#replace}, make another. */
    public ScreenReader(PolicyBundle bundle) {
        this(bundle, null);
    }

    /** Like the other constructor. */
    public ScreenReader(Bundle bundle) {
        this(bundle, null);
    }

    private ScreenReader(PolicyBundle bundle, @Nullable Duration deadline) {
        this.bundle = bundle;
        this.deadline = deadline;
    }

    /**
     * Whether this service is given the views that an app marks as sensitive. From Android 14 only an accessibility
     * tool is, and to any other service a missing view may leave no trace.
     */
    @NewerApi
    public static boolean seesSensitiveViews(AccessibilityService service) {
        AccessibilityServiceInfo info = service.getServiceInfo();
        return Build.VERSION.SDK_INT < Build.VERSION_CODES.UPSIDE_DOWN_CAKE || info != null && info.isAccessibilityTool();
    }

    /** A reader that stops after so long, even if an app hangs, and gives what it has as a partial screen. */
    public ScreenReader withDeadline(Duration limit) {
        return new ScreenReader(bundle, limit);
    }

    /** Captures what a service sees on every display; null if there is no window to read, as between two apps. */
    public @Nullable Screen read(AccessibilityService service, @Nullable String activity) {
        Fetcher fetcher = fetcher();
        return walk(Windows.of(service, fetcher, id -> null), fetcher, Windows.displayBounds(service), activity);
    }

    /** Captures these windows, such as those of {@code UiAutomation}; null if none can be read. */
    public @Nullable Screen read(List<AccessibilityWindowInfo> windows, Rect display, @Nullable String activity) {
        Fetcher fetcher = fetcher();
        return walk(Windows.of(windows, fetcher, id -> null), fetcher, display, activity);
    }

    private Fetcher fetcher() {
        return deadline == null
                ? new Fetcher(Runnable::run, new Object(), NO_DEADLINE)
                : new Fetcher(Fetcher.THREADS, new Object(), Math.min(deadline.toMillis(), NO_DEADLINE));
    }

    private @Nullable Screen walk(Windows windows, Fetcher fetcher, Rect display, @Nullable String activity) {
        if (windows.all.isEmpty()) {
            return null;
        }
        Screen.Builder screen = TreeWalk.screenOf(windows, display, activity);
        new TreeWalk(bundle, fetcher, screen, true).addWindows(windows, Collections.emptyMap());
        return screen.build();
    }
}
