package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.util.SparseArray;
import android.view.Display;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What Android says of the windows on show, with their roots. What each window is, the guard works out. */
final class Windows {
    private static final int NO_ID = -1;

    /** Display by display, from bottom to top, without the overlays of accessibility services. */
    final List<Window> all = new ArrayList<>();
    /** Whether there is a further window whose root could not be fetched. */
    final boolean partial;

    Windows(List<AccessibilityWindowInfo> windows) {
        List<AccessibilityWindowInfo> ordered = new ArrayList<>(windows);
        ordered.removeIf(window -> window.getType() == AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY);
        ordered.sort(Comparator.comparingInt(Windows::display).thenComparingInt(AccessibilityWindowInfo::getLayer));
        for (AccessibilityWindowInfo window : ordered) {
            AccessibilityNodeInfo root = window.getRoot();
            if (root != null) {
                boolean keyboard = window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
                all.add(new Window(root, window.getId(), display(window), keyboard, window.isFocused()));
            }
        }
        partial = all.size() < ordered.size();
    }

    /** Those of every display. A service that is given none still has the active one. */
    static Windows of(AccessibilityService service) {
        Windows windows = new Windows(listed(service));
        AccessibilityNodeInfo active = windows.all.isEmpty() ? service.getRootInActiveWindow() : null;
        if (active != null) {
            windows.all.add(new Window(active, NO_ID, Display.DEFAULT_DISPLAY, false, true));
        }
        return windows;
    }

    /** The package that has the input focus; empty unless Android names exactly one. */
    String focusedApp() {
        Set<String> apps = all.stream().filter(window -> window.focused).map(Window::app).collect(Collectors.toSet());
        return apps.size() == 1 ? apps.iterator().next() : "";
    }

    boolean showAny(Predicate<String> apps) {
        return all.stream().map(Window::app).anyMatch(apps);
    }

    int displayOf(int windowId) {
        return all.stream()
                .filter(window -> window.id == windowId)
                .mapToInt(window -> window.display)
                .findFirst()
                .orElse(Display.DEFAULT_DISPLAY);
    }

    private static List<AccessibilityWindowInfo> listed(AccessibilityService service) {
        SparseArray<List<AccessibilityWindowInfo>> displays = service.getWindowsOnAllDisplays();
        List<AccessibilityWindowInfo> windows = new ArrayList<>();
        for (int i = 0; displays != null && i < displays.size(); i++) {
            windows.addAll(displays.valueAt(i));
        }
        return windows.isEmpty() ? service.getWindows() : windows;
    }

    /** A window that was never given a display has a negative id. */
    private static int display(AccessibilityWindowInfo window) {
        return Math.max(window.getDisplayId(), Display.DEFAULT_DISPLAY);
    }

    static final class Window {
        final AccessibilityNodeInfo root;
        final int id;
        final int display;
        final boolean keyboard;
        final boolean focused;

        Window(AccessibilityNodeInfo root, int id, int display, boolean keyboard, boolean focused) {
            this.root = root;
            this.id = id;
            this.display = display;
            this.keyboard = keyboard;
            this.focused = focused;
        }

        String app() {
            CharSequence name = root.getPackageName();
            return name == null ? "" : name.toString();
        }
    }
}
