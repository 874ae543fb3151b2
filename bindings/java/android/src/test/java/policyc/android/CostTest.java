package policyc.android;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_SYSTEM;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import android.graphics.Rect;
import android.view.View;
import android.widget.ListView;
import android.widget.TextView;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.Test;
import org.robolectric.shadows.ShadowSystemClock;
import policyc.Guard;
import policyc.PolicyBundle;
import policyc.Screen;
import policyc.Verdict;
import policyc.testing.App;
import policyc.testing.Drawn;
import policyc.testing.Policyc;
import policyc.testing.Window;

/** How many calls reach the app, and that fetching less changes no verdict. */
public class CostTest extends OnPhone {
    private final App chrome = new App("com.android.chrome");

    /** Counts one capture with nothing cached, and compares its verdict with that of a whole walk. */
    private int callsToJudge(Window window, String expected) {
        phone.pass(500);
        phone.clearCache();
        window.calls = 0;
        host.watcher.refresh();
        phone.pass(0);
        int calls = window.calls;
        assertEquals(expected, host.last());
        Screen whole = new ScreenReader(host.guard.getBundle()).read(host, null);
        try (Guard fresh = new Guard(host.guard.getBundle())) {
            assertEquals(summary(fresh.observe(whole, host.watcher.now())), summary(host.verdict));
        }
        return calls;
    }

    private static Guard focus() throws IOException {
        return new Guard(PolicyBundle.load(Policyc.built("std.focus")));
    }

    private static String summary(Verdict verdict) {
        return verdict + " " + verdict.getFired() + " " + verdict.getScreens();
    }

    private TextView bar(String address, int top) {
        return chrome.id("url_bar", chrome.text(address, top));
    }

    @Test
    public void anAddressBarCostsTenCallsHoweverLongThePage() throws IOException {
        host.watch(focus());
        TextView bar = bar("m.youtube.com/shorts/abc", 0);
        Window window = phone.show(chrome, bar, App.at(100, 2300, chrome.page(500)));
        App system = new App("com.android.systemui");
        phone.add(TYPE_SYSTEM, system, new Rect(0, 0, 1080, 60), system.text("12:00", 0));
        assertEquals(10, callsToJudge(window, "no_feeds"));
        bar.setText("example.com/news");
        assertEquals(10, callsToJudge(window, "allow"));

        window.calls = 0;
        phone.clearCache();
        Screen whole = new ScreenReader(host.guard.getBundle()).read(host, null);
        assertTrue(whole.getNodeCount() > 2000 && window.calls > 500);
    }

    @Test
    public void aBarThatIsOutOfSightOrBeingTypedInIsLookedUpToo() throws IOException {
        host.watch(focus());
        assertEquals(10, callsToJudge(phone.show(chrome, bar("tiktok.com", -100), chrome.page(20)), "no_feeds"));
        View suggestions = chrome.id("omnibox_suggestions_dropdown", App.at(100, 900, chrome.page(5)));
        assertEquals(10, callsToJudge(phone.show(chrome, bar("tiktok.com", 0), suggestions), "allow"));
    }

    @Test
    public void aTagOfComposeIsFoundByWalking() throws IOException {
        host.watch(focus());
        App firefox = new App("org.mozilla.firefox");
        View toolbar = new Drawn(firefox, node -> {
            node.setViewIdResourceName("ADDRESSBAR_URL_BOX");
            node.setContentDescription("youtube.com/shorts/abc. Search or enter address");
        });
        callsToJudge(phone.show(firefox, toolbar), "no_feeds");
    }

    @Test
    public void aDeadlineCutsOffALongPageAndNotTheToolbarAfterIt() throws IOException {
        App firefox = new App("org.mozilla.firefox");
        View toolbar = firefox.group(firefox.group(new Drawn(firefox, node -> {
            node.setViewIdResourceName("ADDRESSBAR_URL_BOX");
            node.setContentDescription("tiktok.com. Search or enter address");
        })));
        Window window = phone.show(firefox, firefox.page(200), toolbar);
        window.delay = () -> ShadowSystemClock.advanceBy(Duration.ofMillis(20));
        window.calls = 0;
        host.watch(focus());
        phone.pass(100);
        assertEquals("no_feeds", host.heard.get(0));
        assertTrue(window.calls + " calls", window.calls >= Fetcher.DEADLINE_MILLIS / 20 && window.calls < 200);
    }

    @Test
    public void everyKindOfConditionGetsTheVerdictOfAWholeWalk() throws IOException {
        View tag = App.at(0, 100, new Drawn(app, node -> node.setViewIdResourceName("tag")));
        View card = app.id("card", App.at(100, 300, app.group(app.id("row", app.text("Sale", 0)), app.text("New", 100))));
        Window window = phone.show(app, tag, card, app.id("row", app.text("Old", 500)), app.text("Plain", 600));
        List<String> holding = List.of(
                "count (id is \"row\") == 2",
                "any (id is \"row\" and text is \"old\")",
                "any (id is \"row\" and inside (id is \"card\"))",
                "any (id is \"card\" and holds (text is \"new\"))",
                "any (id is \"absent\" or text is \"plain\")",
                "any (id is \"ca*\")",
                "any (not id is \"row\" and text is \"new\")",
                "any (id is \"tag\")",
                "any (id is \"tag\") and any (id is \"card\")",
                "not any (id is \"absent\")");
        List<String> failing = List.of("not any (id is \"tag\")", "any (id is \"row\" and text is \"plain\")");
        host.watch(guard(""));
        for (List<String> conditions : List.of(holding, failing)) {
            for (String condition : conditions) {
                host.guard.replace(guard("rule r on screen { when " + condition + ", block }").getBundle());
                callsToJudge(window, conditions == holding ? "r" : "allow");
            }
        }
    }

    @Test
    public void aTapIsCountedOnNodesThatTheCaptureLeftOut() throws IOException {
        host.watch(guard("counter deals = tap when target.label is \"deal\"\nrule r on screen { when deals > 0, block }"));
        View deal = app.button("Deal", 500);
        assertEquals(1, callsToJudge(phone.show(app, deal, app.page(3)), "allow"));
        deal.performClick();
        phone.pass(100);
        assertEquals("r", host.last());
    }

    @Test
    public void aSwipeCostsFewCallsAndCountsOneVideo() throws IOException {
        Guard focus = focus();
        focus.set("daily_videos", 2);
        host.watch(focus);
        App youtube = new App("com.google.android.youtube");
        ListView feed = youtube.id("reel_recycler", youtube.list(2400));
        Window window = phone.show(youtube, feed, App.at(3000, 100, youtube.group(youtube.page(500))));
        phone.pass(1000);
        window.calls = 0;
        phone.drag(feed::scrollListBy, 2400);
        phone.pass(1000);
        assertEquals(1, host.count("videos"));
        assertEquals("allow", host.last());
        assertTrue(window.calls + " calls", window.calls <= 12);
        phone.drag(feed::scrollListBy, 2400);
        phone.pass(1000);
        assertEquals("videos_spent", host.last());
    }
}
