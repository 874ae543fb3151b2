package policyc.android;

import android.content.ComponentName;
import android.content.pm.PackageManager;
import android.os.Build;
import android.view.accessibility.AccessibilityEvent;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers the activity of each window. Android names one only in the event that dialogs, menus and panes send too. */
final class Activities {
    private final PackageManager packages;
    private final Map<Integer, String> byWindow = new Recent<>();
    private final Map<String, String> lastByApp = new Recent<>();

    Activities(PackageManager packages) {
        this.packages = packages;
    }

    /** Takes a {@code TYPE_WINDOW_STATE_CHANGED}. */
    void note(AccessibilityEvent event, String app) {
        CharSequence name = event.getClassName();
        if (name != null && isActivity(event, app, name.toString())) {
            byWindow.put(event.getWindowId(), name.toString());
            lastByApp.put(app, name.toString());
        }
    }

    /** That of the focused app. Android may leave the window under a dialog out of its list. */
    @Nullable String inFront(Windows windows) {
        String app = windows.focusedApp();
        String activity = lastByApp.get(app);
        for (Windows.Window window : windows.all) {
            if (window.app.equals(app)) {
                activity = byWindow.getOrDefault(window.id, activity);
            }
        }
        return activity;
    }

    private boolean isActivity(AccessibilityEvent event, String app, String name) {
        try {
            packages.getApplicationInfo(app, 0);
        } catch (PackageManager.NameNotFoundException hiddenFromThisApp) {
            boolean isPane = Build.VERSION.SDK_INT >= Build.VERSION_CODES.P && event.getContentChangeTypes() != 0;
            return event.isFullScreen()
                    && !isPane
                    && Stream.of("android.", "androidx.", "com.google.android.material.").noneMatch(name::startsWith);
        }
        try {
            packages.getActivityInfo(new ComponentName(app, name), 0);
            return true;
        } catch (PackageManager.NameNotFoundException noActivity) {
            return false;
        }
    }
}
