package policyc.android;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_INPUT_METHOD;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.content.ComponentName;
import android.content.Intent;
import android.graphics.Rect;
import android.os.Handler;
import android.os.Looper;
import android.view.View;
import android.view.accessibility.AccessibilityEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.Test;
import org.robolectric.annotation.Config;
import org.robolectric.shadows.ShadowLooper;
import org.robolectric.shadows.ShadowSystemClock;
import policyc.Guard;
import policyc.testing.App;
import policyc.testing.Drawn;
import policyc.testing.Phone;
import policyc.testing.Window;

public class WatcherTest extends OnPhone {
    private final App mail = new App("com.mail");

    private static Guard forApp(String glob) throws IOException {
        return guard("""
                apps games { "%s" }
                timer played = app is games
                counter deals = tap when app is games and target.label is "deal"
                rule enough on screen { when app is games and played >= 12s, block }
                rule feed on screen { when app is games and any (text is "feed"), block }
                rule shop on screen { when app is games and activity is "com.app.Shop", block }
                rule unsure on screen { when app is games and partial, warn }
                """.formatted(glob));
    }

    private void watch() throws IOException {
        host.watch(forApp("com.app"));
        phone.pass(200);
    }

    @Test
    public void onlyThePolicysAppsAreSubscribedToYetLeavingIsSeenAtOnce() throws IOException {
        watch();
        assertArrayEquals(new String[] {"com.app"}, phone.info.packageNames);
        Window game = phone.show(app);
        phone.pass(1000);
        Window inbox = phone.show(mail, mail.button("Private", 0));
        assertEquals("away", host.last());
        phone.pass(60_000);
        assertEquals(1100, host.guard.status().getTimers().get("played"), 50);
        assertArrayEquals(new String[] {"com.app"}, phone.info.packageNames);
        assertTrue("only the root is read", inbox.calls <= 1);
        assertEquals(0, game.callsOnMainThread + inbox.callsOnMainThread);
    }

    @Test
    public void theServiceKeepsItsOwnSubscription() throws IOException {
        phone.info.packageNames = new String[] {"com.mail"};
        phone.info.eventTypes = AccessibilityEvent.TYPE_VIEW_FOCUSED;
        watch();
        assertEquals(Set.of("com.mail", "com.app"), Set.of(phone.info.packageNames));
        phone.show(app);
        phone.show(mail);
        assertEquals(Set.of("com.mail", "com.app"), Set.of(phone.info.packageNames));
        phone.info.packageNames = new String[] {"com.mail", "com.app", "com.maps"};
        phone.show(app);
        host.watcher.close();
        assertEquals(Set.of("com.mail", "com.app", "com.maps"), Set.of(phone.info.packageNames));
        assertEquals(AccessibilityEvent.TYPE_VIEW_FOCUSED, phone.info.eventTypes);
    }

    @Test
    public void aServiceThatListensToEveryAppGoesOnHearingThem() throws IOException {
        phone.info.eventTypes = AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED;
        watch();
        phone.show(mail);
        assertTrue(host.senders.contains("com.mail"));
        assertEquals(List.of(), host.heard);
    }

    @Test
    public void aNewBundleChangesTheSubscriptionAndGlobsAreMatchedHere() throws IOException {
        watch();
        host.guard.replace(forApp("org.play.*").getBundle());
        host.watcher.refresh();
        phone.show(app);
        phone.show(new App("org.playground"));
        assertNull(phone.info.packageNames);
        assertEquals(List.of(), host.heard);
        phone.show(new App("org.play.chess"));
        assertEquals("allow", host.last());
    }

    @Test
    public void aBudgetRunsOutOnTimeWithNoEvent() throws IOException {
        watch();
        phone.show(app);
        phone.pass(11_900);
        assertEquals("allow", host.last());
        phone.pass(200);
        assertEquals("enough", host.last());
    }

    @Test
    public void theDisplayGoingOffIsLeavingButABriefGapIsNot() throws IOException {
        watch();
        phone.show(app);
        phone.windows.clear();
        phone.send(Phone.event(AccessibilityEvent.TYPE_WINDOWS_CHANGED, null));
        phone.pass(200);
        phone.show(app);
        assertFalse(host.heard.contains("away"));
        phone.pass(500);
        host.heard.clear();
        phone.broadcast(Intent.ACTION_SCREEN_OFF);
        phone.pass(60_000);
        phone.broadcast(Intent.ACTION_SCREEN_ON);
        host.watcher.close();
        phone.pass(60_000);
        assertEquals(List.of("away", "allow", "away"), host.heard);
    }

    @Test
    public void anAppThatIsAnnouncedBeforeItsWindowIsListedIsCaught() throws IOException {
        watch();
        phone.show(mail);
        Window late = phone.create(app, Phone.DISPLAY, app.text("Feed", 0));
        phone.announce(late, "com.app.Main", true);
        phone.pass(900);
        late.focused = true;
        phone.windows.clear();
        phone.list(late);
        phone.pass(100);
        assertEquals(List.of("feed"), host.heard);
    }

    @Test
    public void otherWindowsDoNotOverwriteTheActivity() throws IOException {
        watch();
        Window shop = phone.show(app);
        phone.announce(shop, "com.app.Shop", true);
        App keyboard = new App("com.keyboard");
        phone.announce(phone.add(TYPE_INPUT_METHOD, keyboard, new Rect(0, 1600, 1080, 2400)), "com.keyboard.Keys", true);
        phone.announce(phone.add(TYPE_APPLICATION, app, Phone.DISPLAY), "android.app.Dialog", true);
        phone.announce(shop, "com.app.Drawer", false);
        phone.announce(phone.create(app, Phone.DISPLAY), "com.app.NotYetShown", true);
        phone.pass(200);
        assertEquals("shop", host.last());
        phone.show(app);
        assertEquals("allow", host.last());
    }

    @Test
    public void thePackageManagerTellsAnActivityFromAnAppsOwnDialog() throws IOException {
        shadowOf(host.getPackageManager()).addActivityIfNotPresent(new ComponentName("com.app", "com.app.Shop"));
        watch();
        phone.announce(phone.show(app), "com.app.Shop", false);
        phone.announce(phone.add(TYPE_APPLICATION, app, Phone.DISPLAY), "com.app.OfferDialog", true);
        phone.pass(200);
        assertEquals("shop", host.last());
    }

    @Test
    public void anAppInTheOtherHalfOfASplitScreenIsWatched() throws IOException {
        watch();
        phone.add(TYPE_APPLICATION, mail, new Rect(0, 1200, 1080, 2400), mail.button("Inbox", 0)).focused = true;
        phone.announce(phone.add(TYPE_APPLICATION, app, new Rect(0, 0, 1080, 1200), app.text("Feed", 0)), "Main", true);
        phone.pass(100);
        assertEquals("feed", host.last());
    }

    @Test
    public void aTapIsRecordedOnItsControl() throws IOException {
        watch();
        View deal = app.button("Deal", 500);
        View fold = app.button("Fold", 700);
        phone.show(app, deal, fold);
        deal.performClick();
        fold.performClick();
        phone.pass(100);
        assertEquals(1, host.count("deals"));
    }

    @Test
    @Config(sdk = 35)
    public void aTapIsRecordedOnItsDisplay() throws IOException {
        watch();
        View deal = app.button("Deal", 500);
        phone.show(app, app.button("Fold", 500));
        phone.add(TYPE_APPLICATION, app, Phone.DISPLAY, deal).display = 2;
        phone.pass(100);
        deal.performClick();
        phone.pass(100);
        assertEquals(1, host.count("deals"));
    }

    @Test
    public void backIsPressedOnceForEachBlockedScreen() throws IOException {
        List<String> blocked = new ArrayList<>();
        host.guard = forApp("com.app");
        host.watcher = new Watcher(host, host.guard, Watcher.Listener.whenBlocked(it -> blocked.add(it.getRule())));
        View like = app.button("Like", 100);
        phone.show(app, app.text("Feed", 0), like);
        for (int likes = 0; likes < 3; likes++) {
            like.setContentDescription(likes + " likes");
            phone.pass(2000);
        }
        assertEquals(List.of("feed"), blocked);
        like.performClick();
        phone.pass(100);
        phone.announce(phone.show(app), "com.app.Shop", true);
        phone.pass(1000);
        assertEquals(List.of("feed", "feed", "shop"), blocked);
    }

    @Test
    public void aCaptureThatLostNodesDoesNotLiftABlockAtOnce() throws IOException {
        watch();
        phone.show(app, app.text("Feed", 0));
        phone.show(app, new Drawn(app, null));
        phone.pass(200);
        assertEquals("feed", host.last());
        phone.pass(500);
        assertEquals("unsure", host.last());
    }

    @Test
    public void anAppThatHangsGivesAPartialScreenAtTheDeadline() throws IOException {
        watch();
        CompletableFuture<Void> wakes = new CompletableFuture<>();
        Window hung = phone.create(app, Phone.DISPLAY, app.text("Feed", 0));
        hung.answers = false;
        hung.delay = () -> {
            ShadowSystemClock.advanceBy(Duration.ofMillis(Fetcher.DEADLINE_MILLIS));
            wakes.join();
        };
        phone.list(hung);
        phone.announce(hung, "com.app.Main", true);
        phone.pass(100);
        assertEquals(List.of("unsure"), host.heard);
        wakes.complete(null);
    }

    @Test
    public void closingWaitsForNoAppAndLeavesTheGuardAlone() throws Exception {
        watch();
        Window window = phone.show(app);
        phone.pass(500);
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> wakes = new CompletableFuture<>();
        window.answers = false;
        window.delay = () -> {
            asked.complete(null);
            wakes.join();
        };
        Looper worker = ShadowLooper.getAllLoopers().stream()
                .filter(it -> it.getThread().getName().equals("policyc-watcher") && it.getThread().isAlive())
                .filter(it -> phone.loopers().contains(shadowOf(it)))
                .findFirst()
                .orElseThrow();
        List<Throwable> thrown = new ArrayList<>();
        worker.getThread().setUncaughtExceptionHandler((thread, e) -> thrown.add(e));
        shadowOf(worker).unPause();
        phone.clearCache();
        host.heard.clear();
        host.watcher.refresh();
        asked.join();
        host.onDestroy();
        wakes.complete(null);
        worker.getThread().join();
        phone.pass(1000);
        assertEquals(List.of("away"), host.heard);
        assertEquals(List.of(), thrown);
    }

    @Test
    public void givenAHandlerItWorksThereAndAtOnce() throws IOException {
        phone.show(app, app.text("Feed", 0));
        host.guard = forApp("com.app");
        host.watcher = new Watcher(host, host.guard, host, new Handler(Looper.getMainLooper()), () -> 7);
        host.watcher.refresh();
        assertEquals(List.of("feed"), host.heard);
        assertEquals(7, host.watcher.now());
    }
}
