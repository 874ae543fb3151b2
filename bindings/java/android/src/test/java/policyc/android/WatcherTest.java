package policyc.android;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.spy;

import android.content.Intent;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.Bundle;
import policyc.Guard;
import policyc.Verdict;
import policyc.testing.Node;
import policyc.testing.Phone;
import policyc.testing.Policyc;

class WatcherTest implements Watcher.Listener {
    private final Phone phone = new Phone();
    private final List<String> heard = new ArrayList<>();

    @AutoClose
    private Guard guard;

    private Watcher watcher;

    private static Bundle forApp(String glob) throws IOException {
        return Bundle.load(Policyc.compile("""
                policy games fallback allow
                apps games { "%s" }
                timer played = app is games
                counter deals = tap when app is games and target.label is "deal"
                counter downs = scroll when app is games and direction is down
                rule enough on screen { when app is games and played >= 12s, block }
                """.formatted(glob)));
    }

    @BeforeEach
    void start() throws IOException {
        guard = new Guard(forApp("com.game"));
        watcher = phone.watch(guard, this);
    }

    @Override
    public void onVerdict(Verdict verdict) {
        heard.add(verdict.toString());
    }

    @Override
    public void onAway() {
        heard.add("away");
    }

    private void send(int type, AccessibilityNodeInfo source, Consumer<AccessibilityEvent> details) {
        AccessibilityEvent event = spy(new AccessibilityEvent(type));
        doReturn(source).when(event).getSource();
        event.setPackageName("com.game");
        details.accept(event);
        phone.send(event);
    }

    @Test
    void onlyThePolicysAppsAreSubscribedToYetLeavingIsSeenAtOnce() {
        assertArrayEquals(new String[] {"com.game"}, phone.info.packageNames);
        phone.show(Node.app("com.game"));
        phone.pass(900);
        Node mail = Node.app("com.mail", Node.button("Private", 0));
        phone.show(mail);
        phone.pass(60_000);
        assertEquals(List.of("allow", "away"), heard);
        assertEquals(1000L, guard.status().getTimers().get("played"));
        assertArrayEquals(new String[] {"com.game"}, phone.info.packageNames);
        assertEquals(0, mail.fetches);
    }

    @Test
    void aBudgetRunsOutOnTimeWithNoEvent() {
        phone.show(Node.app("com.game"));
        phone.pass(11_999);
        assertEquals("allow", heard.get(heard.size() - 1));
        phone.pass(1);
        assertEquals("block by enough", heard.get(heard.size() - 1));
    }

    @Test
    void theDisplayGoingOffIsLeavingButABriefGapIsNot() {
        phone.show(Node.app("com.game"));
        phone.windows.clear();
        watcher.refresh();
        phone.show(Node.app("com.game"));
        phone.broadcast(Intent.ACTION_SCREEN_OFF);
        phone.pass(60_000);
        phone.broadcast(Intent.ACTION_SCREEN_ON);
        watcher.close();
        phone.pass(60_000);
        assertEquals(List.of("allow", "allow", "away", "allow", "away"), heard);
    }

    @Test
    void tapsAndScrollsAreRecordedAndShareOneCapture() {
        Node deal = Node.button("Deal", 500);
        phone.show(Node.app("com.game", deal));
        send(AccessibilityEvent.TYPE_VIEW_CLICKED, deal, event -> {});
        send(AccessibilityEvent.TYPE_VIEW_CLICKED, null, event -> {});
        for (int delta : new int[] {40, -40, 0}) {
            send(AccessibilityEvent.TYPE_VIEW_SCROLLED, deal, event -> {
                event.setScrollDeltaX(0);
                event.setScrollDeltaY(delta);
            });
        }
        send(AccessibilityEvent.TYPE_VIEW_SCROLLED, null, event -> {});
        phone.pass(100);
        assertEquals(Map.of("deals", 1L, "downs", 2L), guard.status().getCounters());
        assertEquals(2, heard.size());
    }

    @Test
    void anAppInTheOtherHalfOfASplitScreenIsWatched() {
        Node game = new Node(0, 0, 1080, 1200).of("com.game").holding(Node.button("Deal", 500));
        Node mail = new Node(0, 1200, 1080, 2400).of("com.mail").holding(Node.button("Inbox", 1500));
        phone.addWindow(AccessibilityWindowInfo.TYPE_APPLICATION, false, game);
        phone.addWindow(AccessibilityWindowInfo.TYPE_APPLICATION, true, mail);
        phone.pass(12_100);
        assertEquals("block by enough", heard.get(heard.size() - 1));
    }

    @Test
    void aTapIsRecordedOnItsDisplay() {
        Node deal = Node.button("Deal", 500);
        int window = phone.addToSecondDisplay(Node.app("com.game", deal));
        phone.show(Node.app("com.game", Node.button("Fold", 500)));
        send(AccessibilityEvent.TYPE_VIEW_CLICKED, deal, event -> event.setWindowId(window));
        assertEquals(1L, guard.status().getCounters().get("deals"));
    }

    @Test
    void aNewBundleChangesTheSubscriptionAndGlobsAreMatchedHere() throws IOException {
        guard.replace(forApp("org.play.*"));
        watcher.refresh();
        assertNull(phone.info.packageNames);
        phone.show(Node.app("com.game"));
        phone.show(Node.app("org.playground"));
        assertEquals(List.of(), heard);
        phone.show(Node.app("org.play.chess"));
        assertEquals(List.of("allow"), heard);
    }
}
