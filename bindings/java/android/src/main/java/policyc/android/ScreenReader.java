package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.graphics.Rect;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import policyc.Bundle;
import policyc.Screen;

/** Captures the display as a {@link Screen}, with only the attributes that a bundle reads. */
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

    /** Captures what a service sees; null if there is no window to read, as between two apps. */
    public @Nullable Screen read(AccessibilityService service, @Nullable String activity) {
        return read(service, activity, app -> true);
    }

    /** Captures these windows, such as those of {@code UiAutomation}; null if none can be read. */
    public @Nullable Screen read(List<AccessibilityWindowInfo> windows, Rect display, @Nullable String activity) {
        return capture(roots(windows), display, activity, app -> true);
    }

    /** For an app that is not {@code wanted}, the screen has no nodes, and none is fetched. */
    @Nullable Screen read(AccessibilityService service, @Nullable String activity, Predicate<String> wanted) {
        List<Root> roots = roots(service.getWindows());
        AccessibilityNodeInfo active = roots.isEmpty() ? service.getRootInActiveWindow() : null;
        if (active != null) {
            roots.add(new Root(active, AccessibilityWindowInfo.TYPE_APPLICATION, true));
        }
        WindowManager manager = (WindowManager) service.getSystemService(AccessibilityService.WINDOW_SERVICE);
        return capture(roots, manager.getMaximumWindowMetrics().getBounds(), activity, wanted);
    }

    private @Nullable Screen capture(
            List<Root> roots, Rect display, @Nullable String activity, Predicate<String> wanted) {
        String app = foreground(roots);
        if (app == null) {
            return null;
        }
        Screen.Builder screen = Screen.builder(app).activity(activity).display(display.width(), display.height());
        if (wanted.test(app)) {
            TreeWalk walk = new TreeWalk(bundle, screen, app);
            for (Root root : roots) {
                boolean keyboard = root.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
                walk.addWindow(root.node, !keyboard && Popups.isPopupWindow(root.node, root.type, display), keyboard);
            }
        }
        return screen.build();
    }

    /** From bottom to top, without the overlays of accessibility services, this one's included. */
    private static List<Root> roots(List<AccessibilityWindowInfo> windows) {
        List<AccessibilityWindowInfo> ordered = new ArrayList<>(windows);
        ordered.sort(Comparator.comparingInt(AccessibilityWindowInfo::getLayer));
        List<Root> roots = new ArrayList<>();
        for (AccessibilityWindowInfo window : ordered) {
            boolean overlay = window.getType() == AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY;
            AccessibilityNodeInfo node = overlay ? null : window.getRoot();
            if (node != null) {
                roots.add(new Root(node, window.getType(), window.isFocused()));
            }
        }
        return roots;
    }

    /** The package of the window with the input focus, or else of the top app. A keyboard is never in front. */
    private static @Nullable String foreground(List<Root> roots) {
        String top = null;
        for (Root root : roots) {
            CharSequence name = root.node.getPackageName();
            if (name == null || root.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD) {
                continue;
            }
            if (root.focused) {
                return name.toString();
            }
            if (root.type == AccessibilityWindowInfo.TYPE_APPLICATION) {
                top = name.toString();
            }
        }
        return top;
    }

    private static final class Root {
        final AccessibilityNodeInfo node;
        final int type;
        final boolean focused;

        Root(AccessibilityNodeInfo node, int type, boolean focused) {
            this.node = node;
            this.type = type;
            this.focused = focused;
        }
    }
}
