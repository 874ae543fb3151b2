package policyc.android;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_ACCESSIBILITY_OVERLAY;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_INPUT_METHOD;
import static android.view.accessibility.AccessibilityWindowInfo.TYPE_SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.Action;
import policyc.Bundle;
import policyc.Fallback;
import policyc.Guard;
import policyc.Screen;
import policyc.testing.Node;
import policyc.testing.Phone;
import policyc.testing.Policyc;

class ScreenReaderTest {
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

    private final Phone phone = new Phone();

    @AutoClose
    private Guard guard;

    @BeforeEach
    void start() throws IOException {
        guard = new Guard(Bundle.load(Policyc.compile(POLICY)));
    }

    private Screen read() {
        return new ScreenReader(guard.getBundle()).read(phone.service, null);
    }

    private Map<String, List<Integer>> elements() {
        guard.observe(read(), 0);
        return guard.scan(0).getElements();
    }

    @Test
    void inputTypesMarkPasswordsAndDigits() {
        Node root = Node.app("com.app");
        for (int type : new int[] {0x81, 0x91, 0xE1, 0x12, 0x80081, 0x02, 0x11, 0x21}) {
            root.holding(Node.field(type, 0));
        }
        phone.show(root.holding(Node.field(0, 0).with(node -> node.setPassword(true))));
        assertEquals(List.of(1, 2, 3, 4, 5, 9), elements().get("secret"));
        assertEquals(List.of(4, 6), elements().get("digits"));
    }

    @Test
    void aHintIsNotTextAndAPasswordIsNotRead() {
        phone.show(Node.app(
                "com.app",
                Node.field(1, 0).with(node -> node.setText("Code")).with(node -> node.setShowingHintText(true)),
                Node.field(1, 0).with(node -> node.setText("code 1")).with(node -> node.setHintText("Code")),
                Node.field(1, 0).with(node -> node.labeledBy = Node.button("Code", 0)),
                Node.field(0x91, 0).with(node -> node.setText("code"))));
        assertEquals(List.of(1, 2, 3), elements().get("hinted"));
        assertEquals(List.of(2), elements().get("filled"));
    }

    @Test
    void missingAndHiddenNodesAreLeftOut() {
        assertNull(read());
        Node hidden = Node.button("Hidden", 0).with(node -> node.setVisibleToUser(false)).holding(Node.button("", 0));
        phone.addWindow(TYPE_APPLICATION, true, null);
        when(phone.service.getRootInActiveWindow()).thenReturn(Node.app("com.app", null, hidden, Node.button(null, 0)));
        assertEquals(2, read().getNodeCount());
        assertEquals(0, hidden.fetches);
    }

    @Test
    void aLostChildOrWindowMakesTheCapturePartial() {
        Node root = Node.app("com.app", Node.button("", 0).with(node -> node.setVisibleToUser(false)));
        phone.show(root);
        phone.addWindow(TYPE_ACCESSIBILITY_OVERLAY, false, null);
        assertFalse(read().isPartial());
        phone.addWindow(TYPE_APPLICATION, false, null);
        assertTrue(read().isPartial());

        phone.show(Node.app("com.app", Node.button("", 0).holding(null, Node.button("", 0))));
        guard.observe(read(), 0);
        assertEquals(Fallback.PARTIAL_SCREEN, guard.check(Action.tap(5, 5), 0).getFallback());
    }

    @Test
    void withoutAFocusedWindowTheGuardSaysWhichAppIsInFront() {
        phone.addWindow(TYPE_APPLICATION, false, Node.app("com.chat", Node.button("Send", 1000)));
        phone.addWindow(TYPE_APPLICATION, false, new Node(500, 1800, 1050, 2100).of("com.video"));
        assertEquals("com.chat", read().getApp());
        assertEquals(List.of(), elements().get("floating"));
    }

    @Test
    void eachWindowKeepsItsAppAndDisplay() throws IOException {
        String policy = "policy bank fallback allow\nrule r on tap { when app is \"com.bank\", block }\n";
        guard.replace(Bundle.load(Policyc.compile(policy)));
        phone.show(Node.app("com.chat", Node.button("Send", 0)));
        phone.addToSecondDisplay(Node.app("com.bank", Node.button("Pay", 0)));
        guard.observe(read(), 0);
        assertNull(guard.check(Action.tap(5, 5), 0).getRule());
        assertEquals("r", guard.check(Action.tap(5, 5).onDisplay(2), 0).getRule());
    }

    @Test
    void windowsAreStackedAndOnlyDialogsAndSheetsArePopups() {
        Node sheet = Node.button("", 2000).with(node -> node.setViewIdResourceName("com.app:id/design_bottom_sheet"));
        Node keys = Node.button("", 1600).with(node -> node.setViewIdResourceName("android:id/parentPanel"));
        phone.show(Node.app("com.app", Node.button("Under", 1000), sheet));
        phone.addWindow(TYPE_APPLICATION, false, new Node(100, 900, 980, 1500).holding(Node.button("Over", 1000)));
        phone.addWindow(TYPE_INPUT_METHOD, false, keys.of("com.keyboard"));
        phone.addWindow(TYPE_SYSTEM, false, new Node(0, 2300, 1080, 2400).of("com.android.systemui"));
        phone.addWindow(TYPE_ACCESSIBILITY_OVERLAY, true, Node.app("com.blocker", Node.button("Overlay", 1000)));
        assertEquals("com.app", read().getApp());
        assertEquals(List.of(2, 3, 4), elements().get("floating"));
        assertEquals(List.of(5), elements().get("foreign"));
        assertEquals(List.of(5), elements().get("keys"));
        assertEquals("Over", guard.check(Action.tap(500, 1050), 0).getTarget().getLabel());
    }

    @Test
    void aTreeWithACycleGetsTheFallback() {
        Node root = Node.app("com.app");
        phone.show(root.holding(root, root));
        assertEquals(Fallback.SCREEN_TOO_LARGE, guard.observe(read(), 0).getFallback());
        assertTrue(read().isPartial());
    }

    @Test
    void hiddenNodesAreReadForAPolicyThatAsks() throws IOException {
        String policy = "policy bar fallback allow\nrule r on screen { when any (hidden_text is \"Hidden\"), block }\n";
        guard.replace(Bundle.load(Policyc.compile(policy)));
        phone.show(Node.app("com.app", Node.button("Hidden", 0).with(node -> node.setVisibleToUser(false))));
        assertEquals("r", guard.observe(read(), 0).getRule());
    }

    @Test
    void attributesThatThePolicyIgnoresAreNotRead() throws IOException {
        String policy = "policy ids fallback allow\nrule r on screen { when any (id is \"feed\"), block }\n";
        guard.replace(Bundle.load(Policyc.compile(policy)));
        Node feed = spy(Node.field(1, 0).with(node -> node.setViewIdResourceName("com.app:id/feed")));
        phone.show(Node.app("com.app", feed));
        assertEquals("r", guard.observe(read(), 0).getRule());
        verify(feed, never()).getText();
        verify(feed, never()).getContentDescription();
        verify(feed, never()).getLabeledBy();
    }
}
