package policyc.android;

import android.graphics.Rect;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import policyc.Action;
import policyc.Direction;
import policyc.Event;

/** Reads what the user did from accessibility events. */
final class UserActions {
    /** Longer than the gap between a swipe's events, and than the 150 ms for which Android then stops prefetching. */
    static final long REST_MILLIS = 250;

    /** An item with more than this share of its list is the page on show. */
    private static final int PAGE_PERCENT = 90;

    /** By the view, or for one that is gone by its window and class. */
    private final Map<Object, Scroller> scrollers = new Recent<>();

    private final Map<Scroller, Motion> moving = new LinkedHashMap<>();
    /** The last list that came to rest with two items. */
    private @Nullable Motion between;

    static boolean isAction(AccessibilityEvent event) {
        int types = AccessibilityEvent.TYPE_VIEW_CLICKED
                | AccessibilityEvent.TYPE_VIEW_LONG_CLICKED
                | AccessibilityEvent.TYPE_VIEW_SCROLLED;
        return (event.getEventType() & types) != 0;
    }

    boolean isScrolling() {
        return !moving.isEmpty();
    }

    /** The actions that this event completes. Its view may be gone by the time that it arrives. */
    List<Action> of(AccessibilityEvent event, @Nullable AccessibilityNodeInfo source, int display) {
        UnaryOperator<Action> place = action -> placed(action, source).onDisplay(display);
        if (event.getEventType() != AccessibilityEvent.TYPE_VIEW_SCROLLED) {
            boolean isTap = event.getEventType() == AccessibilityEvent.TYPE_VIEW_CLICKED;
            List<Action> actions = scrollsSoFar();
            actions.add(place.apply(Action.of(isTap ? Event.TAP : Event.LONG_PRESS)));
            return actions;
        }
        Object view = source != null ? source : event.getWindowId() + " " + event.getClassName();
        Scroller scroller = scrollers.computeIfAbsent(view, unused -> new Scroller(event));
        Motion motion = new Motion(scroller, source, place);
        scroller.note(event);
        moving.put(scroller, motion);
        between = between != null && between.scroller == scroller ? null : between;
        List<Action> actions = new ArrayList<>();
        if (scroller.hasTurnedPage()) {
            motion.end(actions);
        }
        return actions;
    }

    /** Ends the scrolls of the views that have gone quiet. */
    List<Action> scrollsAtRest(Fetcher fetcher) {
        List<Action> actions = new ArrayList<>();
        for (Motion motion : new ArrayList<>(moving.values())) {
            if (SystemClock.uptimeMillis() - motion.time >= REST_MILLIS) {
                moving.remove(motion.scroller);
                between = motion.findPage(fetcher) ? motion : between;
                motion.end(actions);
            }
        }
        return actions;
    }

    /** An old {@code ListView} sends no event while it reports the same two items, though it goes from one to the other. */
    List<Action> silentScrolls(Fetcher fetcher) {
        List<Action> actions = new ArrayList<>();
        Motion motion = between;
        if (motion != null && !isScrolling()) {
            between = motion.findPage(fetcher) ? motion : null;
            motion.end(actions);
        }
        return actions;
    }

    /** Ends every scroll, since something else has happened. */
    List<Action> scrollsSoFar() {
        List<Action> actions = new ArrayList<>();
        moving.values().forEach(motion -> motion.end(actions));
        moving.clear();
        return actions;
    }

    /** Views may move while nobody watches. */
    void forgetPlaces() {
        scrollers.clear();
        between = null;
    }

    private static Action placed(Action action, @Nullable AccessibilityNodeInfo source) {
        if (source == null) {
            return action;
        }
        Rect bounds = boundsOf(source);
        return action.at(bounds.centerX(), bounds.centerY());
    }

    private static Rect boundsOf(AccessibilityNodeInfo node) {
        Rect bounds = new Rect();
        node.getBoundsInScreen(bounds);
        return bounds;
    }

    private static long shownArea(AccessibilityNodeInfo node) {
        Rect bounds = boundsOf(node);
        return node.isVisibleToUser() ? (long) bounds.width() * bounds.height() : 0;
    }

    /** A scroller's latest event. */
    private static final class Motion {
        final long time = SystemClock.uptimeMillis();
        final Scroller scroller;
        final @Nullable AccessibilityNodeInfo view;
        final UnaryOperator<Action> place;

        Motion(Scroller scroller, @Nullable AccessibilityNodeInfo view, UnaryOperator<Action> place) {
            this.scroller = scroller;
            this.view = view;
            this.place = place;
        }

        /** Looks whether one of two items fills the view. Says whether there are two. */
        boolean findPage(Fetcher fetcher) {
            if (view == null || view.getChildCount() != 2 || !scroller.reportsTwoItems()) {
                return false;
            }
            List<AccessibilityNodeInfo> items = fetcher.children(view);
            for (int item = 0; item < 2 && items.size() == 2; item++) {
                if (shownArea(items.get(item)) * 100 > shownArea(view) * PAGE_PERCENT) {
                    scroller.showsOnly(item);
                }
            }
            return items.size() == 2;
        }

        void end(List<Action> actions) {
            Direction direction = scroller.rest();
            if (direction != null) {
                actions.add(place.apply(Action.scroll(direction)));
            }
        }
    }
}
