package policyc.android;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import policyc.PolicyBundle;
import policyc.Needs;
import policyc.Screen;

/** Fetches as little of the windows as the guard asks for: their roots, then views by id, and only then their trees. */
final class Capture {
    /** Each is a call, and a walk brings up to fifty nodes with one. */
    private static final int MAX_LOOK_UPS = 32;

    /** The ids that were searched for. */
    final List<String> lookedUp = new ArrayList<>();

    private final PolicyBundle bundle;
    private final Fetcher fetcher;
    private final Windows windows;
    private final Rect display;
    private final @Nullable String activity;
    private final Map<Windows.Window, Set<AccessibilityNodeInfo>> found = new LinkedHashMap<>();
    private boolean walked;

    Capture(PolicyBundle bundle, Fetcher fetcher, Windows windows, Rect display, @Nullable String activity) {
        this.bundle = bundle;
        this.fetcher = fetcher;
        this.windows = windows;
        this.display = display;
        this.activity = activity;
        for (Windows.Window window : windows.all) {
            if (window.type == AccessibilityWindowInfo.TYPE_APPLICATION && window.root != null) {
                found.put(window, new LinkedHashSet<>());
            }
        }
    }

    /** Whether the trees were walked, so that the screen serves any action. */
    boolean isWalked() {
        return walked;
    }

    Screen least(BiFunction<Screen, List<String>, Needs> guard) {
        // With no focus to go by, the guard tells the app in front from what the windows hold.
        while (!windows.focusedApp().isEmpty()) {
            Screen fetched = fetched().build();
            Needs needs = guard.apply(fetched, lookedUp);
            if (needs.getKind() == Needs.Kind.NOTHING) {
                return fetched;
            }
            List<String> ids = needs.getIds();
            if (needs.getKind() != Needs.Kind.IDS || (lookedUp.size() + ids.size()) * found.size() > MAX_LOOK_UPS) {
                return walk(needs.getKind() != Needs.Kind.SHOWN);
            }
            if (!ids.stream().allMatch(this::lookUp)) {
                return fetched().partial().build();
            }
        }
        return walk(true);
    }

    Screen walk(boolean wantsHidden) {
        walked = true;
        return copy(wantsHidden, Collections.emptyMap()).build();
    }

    /** Says whether every window answered. */
    private boolean lookUp(String id) {
        lookedUp.add(id);
        for (Windows.Window window : found.keySet()) {
            List<AccessibilityNodeInfo> nodes =
                    fetcher.withId(window.root, id.contains(":id/") ? id : window.app + ":id/" + id);
            if (nodes == null) {
                return false;
            }
            found.get(window).addAll(nodes);
        }
        return true;
    }

    private Screen.Builder fetched() {
        Map<Windows.Window, Set<AccessibilityNodeInfo>> nodes = new LinkedHashMap<>(found);
        // Once any id is wanted, bars and keyboards are walked: Android's cache has their trees, but never a search.
        if (lookedUp.isEmpty()) {
            windows.all.forEach(window -> nodes.put(window, Collections.emptySet()));
        }
        return copy(true, nodes);
    }

    private Screen.Builder copy(boolean wantsHidden, Map<Windows.Window, Set<AccessibilityNodeInfo>> unwalked) {
        Screen.Builder screen = TreeWalk.screenOf(windows, display, activity);
        new TreeWalk(bundle, fetcher, screen, wantsHidden).addWindows(windows, unwalked);
        return screen;
    }
}
