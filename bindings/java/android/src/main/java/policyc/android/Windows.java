package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.graphics.Rect;
import android.os.Build;
import android.util.DisplayMetrics;
import android.util.SparseArray;
import android.view.Display;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What Android says of the windows on show, with their roots. What each window is, the guard works out. */
final class Windows {
    static final Windows NONE = new Windows();

    /** Display by display, from bottom to top, without the overlays of accessibility services. */
    final List<Window> all = new ArrayList<>();
    /** Whether there is a window whose root could not be fetched. */
    boolean partial;

    private Windows() {}

    /** A window without a root is kept if {@code appOf} knows its id. */
    static Windows of(List<AccessibilityWindowInfo> listed, Fetcher fetcher, IntFunction<@Nullable String> appOf) {
        List<AccessibilityWindowInfo> ordered = new ArrayList<>(listed);
        ordered.removeIf(window -> window.getType() == AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY);
        ordered.sort(Comparator.comparingInt(Windows::display).thenComparingInt(AccessibilityWindowInfo::getLayer));
        Windows windows = new Windows();
        for (AccessibilityWindowInfo info : ordered) {
            AccessibilityNodeInfo root = fetcher.root(info);
            String app = root == null ? appOf.apply(info.getId()) : packageOf(root);
            windows.partial |= root == null;
            if (app != null) {
                Window window = new Window(root, app, info.getId(), display(info), info.getType(), info.isFocused());
                info.getBoundsInScreen(window.bounds);
                windows.all.add(window);
            }
        }
        return windows;
    }

    /** Those of every display. A service that is given none still has the active one. */
    static Windows of(AccessibilityService service, Fetcher fetcher, IntFunction<@Nullable String> appOf) {
        Windows windows = of(listed(service), fetcher, appOf);
        AccessibilityNodeInfo active = windows.all.isEmpty() ? fetcher.activeRoot(service) : null;
        if (active != null) {
            int type = AccessibilityWindowInfo.TYPE_APPLICATION;
            windows.all.add(
                    new Window(active, packageOf(active), active.getWindowId(), Display.DEFAULT_DISPLAY, type, true));
        }
        return windows;
    }

    /** The whole of the default display. */
    @NewerApi
    @SuppressWarnings("deprecation")
    static Rect displayBounds(AccessibilityService service) {
        WindowManager manager = (WindowManager) service.getSystemService(AccessibilityService.WINDOW_SERVICE);
        if (knowsDisplays()) {
            return manager.getMaximumWindowMetrics().getBounds();
        }
        DisplayMetrics metrics = new DisplayMetrics();
        manager.getDefaultDisplay().getRealMetrics(metrics);
        return new Rect(0, 0, metrics.widthPixels, metrics.heightPixels);
    }

    /** The package that has the input focus; empty unless Android names exactly one. */
    String focusedApp() {
        Set<String> apps = all.stream().filter(it -> it.focused).map(it -> it.app).collect(Collectors.toSet());
        return apps.size() == 1 ? apps.iterator().next() : "";
    }

    boolean showAny(Predicate<String> apps) {
        return all.stream().map(window -> window.app).anyMatch(apps);
    }

    int displayOf(int windowId) {
        return all.stream()
                .filter(window -> window.id == windowId)
                .mapToInt(window -> window.display)
                .findFirst()
                .orElse(Display.DEFAULT_DISPLAY);
    }

    private static boolean knowsDisplays() {
        return Build.VERSION.SDK_INT >= Build.VERSION_CODES.R;
    }

    @NewerApi
    private static List<AccessibilityWindowInfo> listed(AccessibilityService service) {
        SparseArray<List<AccessibilityWindowInfo>> displays = knowsDisplays() ? service.getWindowsOnAllDisplays() : null;
        List<AccessibilityWindowInfo> windows = new ArrayList<>();
        for (int i = 0; displays != null && i < displays.size(); i++) {
            windows.addAll(displays.valueAt(i));
        }
        return windows.isEmpty() ? service.getWindows() : windows;
    }

    /** A window that was never given a display has a negative id. */
    @NewerApi
    private static int display(AccessibilityWindowInfo window) {
        return knowsDisplays() ? Math.max(window.getDisplayId(), Display.DEFAULT_DISPLAY) : Display.DEFAULT_DISPLAY;
    }

    private static String packageOf(AccessibilityNodeInfo root) {
        return Objects.toString(root.getPackageName(), "");
    }

    static final class Window {
        final @Nullable AccessibilityNodeInfo root;
        final String app;
        final int id;
        final int display;
        final int type;
        final boolean focused;
        final Rect bounds = new Rect();

        Window(@Nullable AccessibilityNodeInfo root, String app, int id, int display, int type, boolean focused) {
            this.root = root;
            this.app = app;
            this.id = id;
            this.display = display;
            this.type = type;
            this.focused = focused;
        }
    }
}
