package policyc.android;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells dialogs, sheets and menus by their bounds and ids, as the command's dump readers do. */
final class Popups {
    /** A window that starts lower than this share of the display is not merely clear of the status bar. */
    private static final int STATUS_BAR_PERCENT = 6;
    /** A system window no thicker than this share of its length is a bar. */
    private static final int BAR_PERCENT = 20;

    private static final Set<String> PANELS =
            Set.of("parentPanel", "design_bottom_sheet", "grant_dialog", "grant_singleton");

    private Popups() {}

    static boolean isPopupWindow(AccessibilityNodeInfo root, int type, Rect display) {
        Rect bounds = new Rect();
        root.getBoundsInScreen(bounds);
        long thickness = Math.min(bounds.width(), bounds.height());
        long length = Math.max(bounds.width(), bounds.height());
        boolean bar = type != AccessibilityWindowInfo.TYPE_APPLICATION && thickness * 100 <= length * BAR_PERCENT;
        boolean floats = bounds.left > 0 && bounds.top > 0 || bounds.top * 100L > display.height() * STATUS_BAR_PERCENT;
        return floats && !bar;
    }

    static boolean isPanel(@Nullable String id) {
        return id != null
                && (PANELS.contains(id.substring(id.indexOf('/') + 1)) || id.equals("android:id/contentPanel"));
    }
}
