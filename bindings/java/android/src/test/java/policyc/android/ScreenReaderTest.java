package policyc.android;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_INPUT_METHOD;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_SYSTEM;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import android.graphics.Rect;
import android.view.View;
import android.widget.EditText;
import android.widget.TextView;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.Before;
import org.junit.Test;
import org.robolectric.annotation.Config;
import org.robolectric.shadows.ShadowSystemClock;
import policyc.Action;
import policyc.Bundle;
import policyc.Fallback;
import policyc.Guard;
import policyc.Screen;
import policyc.testing.App;
import policyc.testing.Drawn;
import policyc.testing.Phone;
import policyc.testing.Policyc;
import policyc.testing.Window;

public class ScreenReaderTest extends OnPhone {
    private static final String POLICY = """
            policy probe fallback block
            export element secret { password }
            export element digits { numeric }
            export element floating { popup }
            export element hinted { hint is "code" }
            export element filled { text has "code" }
            export element foreign { package is "com.keyboard" }
            export element keys { keyboard }
            """;

    private Guard guard;

    @Before
    public void start() throws IOException {
        guard = new Guard(Bundle.load(Policyc.compile(POLICY)));
        phone.info.flags = ScreenReader.SERVICE_FLAGS;
    }

    private Screen read() {
        phone.clearCache();
        return new ScreenReader(guard.getBundle()).read(host, null);
    }

    private Map<String, List<Integer>> elements() {
        guard.observe(read(), 0);
        return guard.scan(0).getElements();
    }

    @Test
    public void inputTypesMarkPasswordsAndDigits() {
        int[] types = {0x81, 0x91, 0xE1, 0x12, 0x80081, 0x02, 0x11, 0x21};
        phone.show(app, IntStream.range(0, 8).mapToObj(i -> app.field(types[i], "", 100 * i)).toArray(View[]::new));
        assertEquals(List.of(1, 2, 3, 4, 5), elements().get("secret"));
        assertEquals(List.of(4, 6), elements().get("digits"));
    }

    @Test
    public void aHintIsNotTextAndAPasswordIsNotRead() {
        EditText empty = app.field(1, "", 0);
        EditText filled = app.field(1, "code 1", 100);
        empty.setHint("Code");
        filled.setHint("Code");
        EditText labelled = app.id("entry", app.field(1, "", 200));
        TextView label = app.text("Code", 400);
        label.setLabelFor(labelled.getId());
        phone.show(app, empty, filled, labelled, app.field(0x91, "code", 300), label);
        assertEquals(List.of(1, 2, 3), elements().get("hinted"));
        assertEquals(List.of(2, 5), elements().get("filled"));
    }

    @Test
    public void hiddenNodesAreReadOnlyForAPolicyThatAsks() throws IOException {
        assertNull(read());
        phone.show(app, app.text("Shown", 0), App.at(3000, 100, app.group(app.text("Hidden", 0))));
        assertEquals(2, read().getNodeCount());
        guard = guard("rule r on screen { when any (hidden_text is \"Hidden\"), block }");
        assertEquals("r", guard.observe(read(), 0).getRule());
    }

    @Test
    public void aLostChildOrWindowMakesTheCapturePartial() {
        phone.show(app, app.button("Save", 0));
        phone.add(TYPE_ACCESSIBILITY_OVERLAY, app, Phone.DISPLAY).answers = false;
        assertFalse(read().isPartial());
        phone.add(TYPE_APPLICATION, app, Phone.DISPLAY).answers = false;
        assertTrue(read().isPartial());

        phone.show(app, new Drawn(app, null), app.button("Save", 0));
        guard.observe(read(), 0);
        assertEquals(Fallback.PARTIAL_SCREEN, guard.check(Action.tap(5, 5), 0).getFallback());
    }

    @Test
    @Config(sdk = 35)
    public void sensitiveViewsAreSeenOnlyByAnAccessibilityTool() {
        View pay = app.button("Pay", 100);
        pay.setAccessibilityDataSensitive(View.ACCESSIBILITY_DATA_SENSITIVE_YES);
        phone.show(app, app.text("Total", 0), pay);
        assertFalse(ScreenReader.seesSensitiveViews(host));
        assertEquals(2, read().getNodeCount());
        Window dialog = phone.add(TYPE_APPLICATION, app, new Rect(100, 900, 980, 1500), app.button("Yes", 0));
        dialog.root.setAccessibilityDataSensitive(View.ACCESSIBILITY_DATA_SENSITIVE_YES);
        assertTrue(read().isPartial());

        phone.info.setAccessibilityTool(true);
        assertTrue(ScreenReader.seesSensitiveViews(host));
        assertEquals(5, read().getNodeCount());
        assertFalse(read().isPartial());
    }

    @Test
    public void aDeadlineGivesWhatCameInTime() {
        Window window = phone.show(app, app.page(20), app.page(20), app.page(20));
        int whole = read().getNodeCount();
        phone.clearCache();
        window.delay = () -> ShadowSystemClock.advanceBy(Duration.ofMillis(100));
        Screen screen = new ScreenReader(guard.getBundle()).withDeadline(Duration.ofMillis(250)).read(host, null);
        assertTrue(screen.isPartial() && screen.getNodeCount() > 0 && screen.getNodeCount() < whole);
    }

    @Test
    public void withoutAFocusedWindowTheGuardSaysWhichAppIsInFront() {
        phone.add(TYPE_APPLICATION, app, Phone.DISPLAY, app.button("Send", 1000));
        phone.add(TYPE_APPLICATION, new App("com.video"), new Rect(500, 1800, 1050, 2100));
        assertEquals("com.app", read().getApp());
        assertEquals(List.of(), elements().get("floating"));
    }

    @Test
    @Config(sdk = 35)
    public void eachWindowKeepsItsAppAndDisplay() throws IOException {
        guard = guard("rule r on tap { when app is \"com.bank\", block }");
        App bank = new App("com.bank");
        phone.show(app, app.button("Send", 0));
        phone.add(TYPE_APPLICATION, bank, Phone.DISPLAY, bank.button("Pay", 0)).display = 2;
        guard.observe(read(), 0);
        assertNull(guard.check(Action.tap(5, 5), 0).getRule());
        assertEquals("r", guard.check(Action.tap(5, 5).onDisplay(2), 0).getRule());
    }

    @Test
    public void windowsAreStackedAndOnlyDialogsAndSheetsArePopups() {
        App keyboard = new App("com.keyboard");
        phone.show(app, app.button("Under", 1000), app.id("design_bottom_sheet", app.button("", 2000)));
        phone.add(TYPE_APPLICATION, app, new Rect(100, 900, 980, 1500), app.button("Over", 100));
        keyboard.id("android:id/parentPanel", phone.add(TYPE_INPUT_METHOD, keyboard, new Rect(0, 1600, 1080, 1700)).root);
        phone.add(TYPE_SYSTEM, new App("com.android.systemui"), new Rect(0, 2300, 1080, 2400));
        phone.add(TYPE_ACCESSIBILITY_OVERLAY, new App("com.blocker"), Phone.DISPLAY).focused = true;
        assertEquals("com.app", read().getApp());
        assertEquals(List.of(2, 3, 4), elements().get("floating"));
        assertEquals(List.of(5), elements().get("foreign"));
        assertEquals(List.of(5), elements().get("keys"));
        assertEquals("Over", guard.check(Action.tap(500, 1050), 0).getTarget().getLabel());
    }

    @Test
    @Config(sdk = 35)
    public void aTreeWithACycleGetsTheFallback() {
        View[] looping = new View[1];
        looping[0] = new Drawn(app, node -> node.addChild(looping[0]));
        phone.show(app, looping);
        assertEquals(Fallback.SCREEN_TOO_LARGE, guard.observe(read(), 0).getFallback());
        assertTrue(read().isPartial());
    }

    @Test
    public void attributesThatThePolicyIgnoresAreNotRead() throws IOException {
        guard = guard("rule r on screen { when any (id is \"feed\"), block }");
        phone.show(app, app.id("feed", app.field(1, "A private note", 0)));
        assertEquals("r", guard.observe(read(), 0).getRule());
        Screen screen = read();
        guard = guard("rule r on screen { when any (text has \"private\"), block }");
        assertNull(guard.observe(screen, 0).getRule());
        assertEquals("r", guard.observe(read(), 0).getRule());
    }
}
