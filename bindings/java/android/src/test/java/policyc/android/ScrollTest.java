package policyc.android;

import static org.junit.Assert.assertEquals;

import android.view.accessibility.AccessibilityEvent;
import android.widget.ListView;
import android.widget.ScrollView;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.Before;
import org.junit.Test;

public class ScrollTest extends OnPhone {
    private static final int PAGE = 2400;

    @Before
    public void start() throws IOException {
        host.watch(guard("""
                counter downs = scroll when direction is down
                counter ups = scroll when direction is up
                """));
    }

    private void swipe(IntConsumer view, int distance) {
        phone.drag(view, distance);
        phone.pass(600);
    }

    private void assertScrolls(long downs, long ups) {
        assertEquals(List.of(downs, ups), List.of(host.count("downs"), host.count("ups")));
    }

    private IntConsumer showList(int itemHeight) {
        ListView list = app.list(itemHeight);
        phone.show(app, list);
        phone.pass(600);
        return list::scrollListBy;
    }

    /** Reports both its items and the distance, as a {@code RecyclerView} does. */
    private IntConsumer showPager() {
        ScrollView pager = new ScrollView(app) {
            @Override
            public void onInitializeAccessibilityEvent(AccessibilityEvent event) {
                super.onInitializeAccessibilityEvent(event);
                event.setFromIndex(getScrollY() / PAGE);
                event.setToIndex((getScrollY() + PAGE - 1) / PAGE);
                event.setItemCount(5);
            }
        };
        pager.addView(app.page(120));
        phone.show(app, pager);
        return distance -> pager.scrollBy(0, distance);
    }

    @Test
    public void eachItemOfAListViewThatComesToRestIsOneScroll() {
        IntConsumer feed = showList(PAGE);
        assertScrolls(0, 0);
        swipe(feed, PAGE);
        swipe(feed, PAGE);
        swipe(feed, -PAGE);
        assertScrolls(2, 1);
    }

    @Test
    public void quickSwipesAreEachCounted() {
        IntConsumer feed = showPager();
        for (int swipes = 0; swipes < 3; swipes++) {
            phone.drag(feed, PAGE);
            phone.pass(120);
        }
        phone.pass(600);
        assertScrolls(3, 0);
    }

    @Test
    public void aPageThatIsHeldHalfWayCountsOnlyIfItTurns() {
        IntConsumer feed = showPager();
        swipe(feed, PAGE);
        swipe(feed, -PAGE / 2);
        swipe(feed, PAGE / 2);
        assertScrolls(1, 0);
        swipe(feed, PAGE / 2);
        swipe(feed, PAGE / 2);
        assertScrolls(2, 0);
    }

    @Test
    public void aFlingPastManyRowsIsOneScroll() {
        swipe(showList(200), 3000);
        assertScrolls(1, 0);
    }

    @Test
    public void aViewWithoutItemsScrollsOnceForEachGesture() {
        ScrollView view = new ScrollView(app);
        view.addView(app.page(60));
        phone.show(app, view);
        swipe(distance -> view.scrollBy(0, distance), 1000);
        swipe(distance -> view.scrollBy(0, distance), -400);
        assertScrolls(1, 1);
    }

    @Test
    public void endlessScrollingIsStillJudgedEverySecond() {
        IntConsumer feed = showList(200);
        host.heard.clear();
        for (int drags = 0; drags < 7; drags++) {
            phone.drag(feed, 1000);
        }
        assertEquals(List.of("allow", "allow"), host.heard);
    }
}
