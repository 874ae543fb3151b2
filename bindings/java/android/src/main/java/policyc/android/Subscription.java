package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.view.accessibility.AccessibilityEvent;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which apps' events a service gets. Android filters by the app that sends an event, so a service that listens only to
 * the policy's apps never hears of the user leaving one. Hence the filter is lifted while one of them is on show.
 */
final class Subscription {
    private static final int EVENTS = AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED
            | AccessibilityEvent.TYPE_WINDOW_CONTENT_CHANGED
            | AccessibilityEvent.TYPE_WINDOWS_CHANGED
            | AccessibilityEvent.TYPE_VIEW_CLICKED
            | AccessibilityEvent.TYPE_VIEW_LONG_CLICKED
            | AccessibilityEvent.TYPE_VIEW_SCROLLED;

    private final AccessibilityService service;
    private final Pattern apps;
    /** Null where Android's filter, which takes whole names, cannot express the policy's apps. */
    private final String @Nullable [] packageNames;

    Subscription(AccessibilityService service, @Nullable List<String> appGlobs) {
        List<String> globs = appGlobs == null ? List.of("*") : appGlobs;
        this.service = service;
        apps = Pattern.compile(globs.stream().map(Subscription::toRegex).collect(Collectors.joining("|")));
        packageNames = globs.stream().anyMatch(glob -> glob.contains("*")) ? null : globs.toArray(new String[0]);
    }

    boolean covers(@Nullable CharSequence app) {
        return app != null && apps.matcher(app).matches();
    }

    void update(boolean inCoveredApp) {
        AccessibilityServiceInfo info = service.getServiceInfo();
        if (info != null) {
            info.eventTypes |= EVENTS;
            info.flags |= ScreenReader.SERVICE_FLAGS;
            info.packageNames = inCoveredApp ? null : packageNames;
            service.setServiceInfo(info);
        }
    }

    private static String toRegex(String glob) {
        return Arrays.stream(glob.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
