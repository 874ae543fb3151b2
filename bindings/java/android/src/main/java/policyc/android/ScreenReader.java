package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.graphics.Rect;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import policyc.Bundle;
import policyc.Screen;

/**
 * Captures what is on show as a {@link Screen}, with only the texts that a bundle reads. If a window or a node cannot
 * be fetched, the screen is {@linkplain Screen#isPartial() partial}.
 */
public final class ScreenReader {
    /** The flags that a service needs, to be given the ids, windows and layouts that policies are written for. */
    public static final int SERVICE_FLAGS = AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS
            | AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS
            | AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS;

    private final Bundle bundle;

    /** Makes a reader for this bundle. After {@link policyc.Guard#replace}, make another. */
    public ScreenReader(Bundle bundle) {
        this.bundle = bundle;
    }

    /** Captures what a service sees on every display; null if there is no window to read, as between two apps. */
    public @Nullable Screen read(AccessibilityService service, @Nullable String activity) {
        Windows windows = Windows.of(service);
        return windows.all.isEmpty() ? null : capture(windows, display(service), activity);
    }

    /** Captures these windows, such as those of {@code UiAutomation}; null if none can be read. */
    public @Nullable Screen read(List<AccessibilityWindowInfo> windows, Rect display, @Nullable String activity) {
        Windows readable = new Windows(windows);
        return readable.all.isEmpty() ? null : capture(readable, display, activity);
    }

    Screen capture(Windows windows, Rect display, @Nullable String activity) {
        Screen.Builder screen = Screen.builder(windows.focusedApp());
        screen.activity(activity).display(display.width(), display.height());
        if (windows.partial) {
            screen.partial();
        }
        windows.all.forEach(new TreeWalk(bundle, screen)::addWindow);
        return screen.build();
    }

    /** The whole of the default display. */
    static Rect display(AccessibilityService service) {
        WindowManager manager = (WindowManager) service.getSystemService(AccessibilityService.WINDOW_SERVICE);
        return manager.getMaximumWindowMetrics().getBounds();
    }
}
