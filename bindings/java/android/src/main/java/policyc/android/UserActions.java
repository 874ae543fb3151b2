package policyc.android;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import org.jspecify.annotations.Nullable;
import policyc.Action;
import policyc.Direction;
import policyc.Event;

/** Reads what the user did from an accessibility event. */
final class UserActions {
    /** Both deltas of a scroll whose view reports none. */
    private static final int UNREPORTED = -1;

    private UserActions() {}

    static @Nullable Action of(AccessibilityEvent event) {
        switch (event.getEventType()) {
            case AccessibilityEvent.TYPE_VIEW_CLICKED:
                return placed(Action.of(Event.TAP), event);
            case AccessibilityEvent.TYPE_VIEW_LONG_CLICKED:
                return placed(Action.of(Event.LONG_PRESS), event);
            case AccessibilityEvent.TYPE_VIEW_SCROLLED:
                Direction direction = direction(event.getScrollDeltaX(), event.getScrollDeltaY());
                return direction == null ? null : placed(Action.scroll(direction), event);
            default:
                return null;
        }
    }

    /** Null if nothing moved, as when a list is merely laid out. */
    private static @Nullable Direction direction(int x, int y) {
        if (x == 0 && y == 0) {
            return null;
        }
        if (x == UNREPORTED && y == UNREPORTED) {
            return Direction.DOWN;
        }
        if (Math.abs(x) > Math.abs(y)) {
            return x > 0 ? Direction.RIGHT : Direction.LEFT;
        }
        return y > 0 ? Direction.DOWN : Direction.UP;
    }

    /** The view may be gone by the time that its event arrives. */
    private static Action placed(Action action, AccessibilityEvent event) {
        AccessibilityNodeInfo source = event.getSource();
        if (source == null) {
            return action;
        }
        Rect bounds = new Rect();
        source.getBoundsInScreen(bounds);
        return action.at(bounds.centerX(), bounds.centerY());
    }
}
