package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.view.accessibility.AccessibilityEvent;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which apps' events a service gets. Android filters by the app that sends an event, so a service that listens only to
 * the policy's apps never hears of the user leaving one. Hence the filter is lifted while one of them is on show.
 *
 * <p>Whatever the service has asked for itself, it goes on getting. Throughout, no package stands for all, as in Android.
 */
final class Subscription {
    private static final int EVENTS = AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED
            | AccessibilityEvent.TYPE_WINDOW_CONTENT_CHANGED
            | AccessibilityEvent.TYPE_WINDOWS_CHANGED
            | AccessibilityEvent.TYPE_VIEW_CLICKED
            | AccessibilityEvent.TYPE_VIEW_LONG_CLICKED
            | AccessibilityEvent.TYPE_VIEW_SCROLLED;

    private final AccessibilityService service;
    private Pattern apps = Pattern.compile("");
    /** Empty where Android's filter, which takes whole names, cannot express the policy's apps. */
    private Set<String> policyPackages = new HashSet<>();

    private Set<String> ownPackages = new HashSet<>();
    private int ownEvents;
    /** What was last written here. Anything else is the service's doing. */
    private @Nullable Set<String> writtenPackages;

    private int writtenEvents;

    Subscription(AccessibilityService service) {
        this.service = service;
    }

    void follow(@Nullable List<String> appGlobs) {
        List<String> globs = appGlobs == null ? Collections.singletonList("*") : appGlobs;
        apps = Pattern.compile(globs.stream().map(Subscription::toRegex).collect(Collectors.joining("|")));
        policyPackages = globs.stream().anyMatch(glob -> glob.contains("*")) ? new HashSet<>() : new HashSet<>(globs);
    }

    boolean covers(String app) {
        return apps.matcher(app).matches();
    }

    void update(boolean inCoveredApp) {
        AccessibilityServiceInfo info = read();
        if (info == null) {
            return;
        }
        Set<String> packages = new HashSet<>();
        boolean listensToAll = ownEvents != 0 && ownPackages.isEmpty();
        if (!inCoveredApp && !listensToAll && !policyPackages.isEmpty()) {
            packages.addAll(ownPackages);
            packages.addAll(policyPackages);
        }
        info.flags |= ScreenReader.SERVICE_FLAGS;
        write(info, packages, ownEvents | EVENTS);
    }

    /** Leaves the service with the apps and events that it had asked for. */
    void cancel() {
        AccessibilityServiceInfo info = read();
        if (info != null) {
            write(info, ownPackages, ownEvents);
        }
    }

    private @Nullable AccessibilityServiceInfo read() {
        AccessibilityServiceInfo info = service.getServiceInfo();
        if (info != null) {
            Set<String> packages = new HashSet<>();
            Collections.addAll(packages, info.packageNames == null ? new String[0] : info.packageNames);
            ownPackages = packages.equals(writtenPackages) ? ownPackages : packages;
            ownEvents = info.eventTypes == writtenEvents ? ownEvents : info.eventTypes;
        }
        return info;
    }

    private void write(AccessibilityServiceInfo info, Set<String> packages, int events) {
        writtenPackages = packages;
        writtenEvents = events;
        info.packageNames = packages.isEmpty() ? null : packages.toArray(new String[0]);
        info.eventTypes = events;
        service.setServiceInfo(info);
    }

    private static String toRegex(String glob) {
        return Arrays.stream(glob.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
