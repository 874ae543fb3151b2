package policyc.android;

import android.os.Build;
import android.view.accessibility.AccessibilityEvent;
import org.jspecify.annotations.Nullable;
import policyc.Direction;

/**
 * Turns the events of one scrolling view into scrolls. A swipe sends an event every 100 ms, and views say different
 * things in them: a {@code RecyclerView} its items and the distance, a {@code ListView} only its items, and a
 * {@code ScrollView} before Android 9 only its offset.
 */
final class Scroller {
    private static final int UNREPORTED = -1;

    private Place rested;
    private Place reported;
    private Place latest;
    /** The first event may have come in the middle of a swipe. */
    private boolean isRestKnown;

    private boolean reportsDistance;
    private boolean reportsNothing;
    private long distanceX;
    private long distanceY;

    Scroller(AccessibilityEvent first) {
        reported = new Place(first);
        latest = reported;
        rested = latest.first == UNREPORTED ? new Place() : latest;
    }

    @NewerApi
    void note(AccessibilityEvent event) {
        reported = new Place(event);
        latest = reported;
        boolean hasDeltas = Build.VERSION.SDK_INT >= Build.VERSION_CODES.P
                && (event.getScrollDeltaX() != UNREPORTED || event.getScrollDeltaY() != UNREPORTED);
        if (hasDeltas) {
            distanceX += event.getScrollDeltaX();
            distanceY += event.getScrollDeltaY();
            reportsDistance |= distanceX != 0 || distanceY != 0;
        }
        reportsNothing = !hasDeltas && latest.first == UNREPORTED && latest.x == 0 && latest.y == 0 && rested.isOrigin();
    }

    /** Whether a new item fills the view. In quick swiping, the events do not pause there. */
    boolean hasTurnedPage() {
        return latest.isOneItem && latest.first != rested.first;
    }

    boolean reportsTwoItems() {
        return reported.isAround(reported.first);
    }

    /** A {@code ListView} goes on reporting an item that has only just left it. */
    void showsOnly(int ofTheTwo) {
        latest = new Place(reported.first + ofTheTwo);
    }

    /** Takes the view to be at rest. Gives the way that it went, or null if it shows what it did. */
    @Nullable Direction rest() {
        if (isRestKnown && rested.isOneItem && latest.isAround(rested.first)) {
            // A finger may be holding it between two pages.
            return null;
        }
        Direction direction = isRestKnown && rested.isOneItem && latest.isOneItem && !hasTurnedPage() ? null : moved();
        rested = latest;
        isRestKnown = true;
        reportsNothing = false;
        distanceX = 0;
        distanceY = 0;
        return direction;
    }

    private @Nullable Direction moved() {
        if (reportsDistance) {
            return direction(distanceX, distanceY);
        }
        if (latest.first == UNREPORTED) {
            return reportsNothing ? Direction.DOWN : direction(latest.x - rested.x, latest.y - rested.y);
        }
        // The last item also changes when a list grows.
        boolean cameBack = !isRestKnown && latest.isOneItem && latest.last < rested.last;
        return cameBack ? Direction.UP : direction(0, latest.first - rested.first);
    }

    private static @Nullable Direction direction(long x, long y) {
        if (x == 0 && y == 0) {
            return null;
        }
        if (Math.abs(x) > Math.abs(y)) {
            return x > 0 ? Direction.RIGHT : Direction.LEFT;
        }
        return y > 0 ? Direction.DOWN : Direction.UP;
    }

    /** The items that are on show, or else the offset. */
    private static final class Place {
        int first = UNREPORTED;
        int last = UNREPORTED;
        int x;
        int y;
        boolean isOneItem;

        Place() {}

        Place(int item) {
            first = item;
            last = item;
            isOneItem = true;
        }

        Place(AccessibilityEvent event) {
            first = Math.max(event.getFromIndex(), UNREPORTED);
            last = event.getToIndex();
            x = Math.max(event.getScrollX(), 0);
            y = Math.max(event.getScrollY(), 0);
            isOneItem = first != UNREPORTED && first == last && event.getItemCount() != 1;
        }

        boolean isOrigin() {
            return x == 0 && y == 0;
        }

        boolean isAround(int item) {
            return last == first + 1 && (first == item || last == item);
        }
    }
}
