package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.testing.Policyc;

class WindowTest {
    private static final String POLICY = """
            policy windows fallback confirm
            export element floating { popup }
            rule no_paying on tap { when target.label is "pay", block }
            rule no_sending on submit { block }
            """;
    private static byte[] bytes;

    @AutoClose
    private Guard guard;

    @BeforeAll
    static void compile() throws IOException {
        bytes = Policyc.compile(POLICY);
    }

    @BeforeEach
    void start() throws IOException {
        guard = new Guard(Bundle.load(bytes));
    }

    private static Screen.Builder button(Screen.Builder screen, String label, int left, int top) {
        return screen.open(left, top, 1000, top + 100).text(label).flag(Flag.CLICKABLE).flag(Flag.ENABLED).close();
    }

    private static Screen.Builder shop() {
        return button(Screen.builder("com.shop").open(0, 0, 1000, 2000), "Pay", 0, 0).close();
    }

    @Test
    void aPartialScreenAddsTheFallbackToItsRules() {
        guard.observe(shop().open(0, 500, 10, 510).partial().text("Still open").build(), 0);
        assertEquals("confirm (PARTIAL_SCREEN)", guard.check(Action.tap(500, 900), 0).toString());
        assertEquals(Effect.BLOCK, guard.check(Action.tap(5, 5), 0).getEffect());
    }

    @Test
    void anActionLandsOnItsDisplay() {
        guard.observe(button(shop().open(0, 0, 1000, 500).onDisplay(2), "Help", 0, 0).build(), 0);
        assertEquals("Pay", guard.check(Action.tap(5, 5), 0).getTarget().getLabel());
        assertEquals("Help", guard.check(Action.of(Event.TAP).onDisplay(2).at(5, 5), 0).getTarget().getLabel());
        assertEquals(Fallback.OUTSIDE_WINDOWS, guard.check(Action.tap(5, 5).onDisplay(3), 0).getFallback());
        assertEquals(List.of(0, 2), guard.scan(0).getControls().stream().map(Scan.Control::getDisplay).toList());
        assertThrows(IllegalArgumentException.class, () -> Action.tap(5, 5).onDisplay(-1));
    }

    @Test
    void aKeyboardsActionKeySubmits() {
        for (boolean keyboard : new boolean[] {false, true}) {
            Screen.Builder screen = shop().open(0, 1500, 1000, 2000).flag(Flag.KEYBOARD, keyboard);
            guard.observe(button(screen, "Go", 800, 1900).build(), 0);
            assertEquals(keyboard ? "no_sending" : null, guard.check(Action.tap(900, 1950), 0).getRule());
        }
    }

    @Test
    void aPopupIsInferredOnlyOnRequest() {
        guard.observe(shop().open(100, 800, 900, 1200).build(), 0);
        assertEquals(List.of(), guard.scan(0).getElements().get("floating"));
        guard.observe(shop().open(100, 800, 900, 1200).inferPopup().build(), 0);
        assertEquals(List.of(2), guard.scan(0).getElements().get("floating"));
    }

    @Test
    void anEmptyAppIsWorkedOut() {
        Screen.Builder screen = button(Screen.builder("").open(0, 0, 1000, 2000).packageName("com.shop"), "Pay", 0, 0);
        screen.close().open(600, 1600, 950, 1800).packageName("com.video");
        assertEquals("com.shop", screen.build().getApp());
    }

    @Test
    void aScanGivesAPointThatHitsEachControlThatIsNotCovered() {
        Screen.Builder screen = button(shop().open(0, 500, 1000, 600), "Covered", 0, 500).close();
        button(screen.open(0, 500, 1000, 600), "Cover", 0, 500).close();
        button(screen.open(300, 0, 1000, 100), "Help", 300, 0);
        guard.observe(screen.build(), 0);
        List<Scan.Control> controls = guard.scan(0).getControls();
        Scan.Point point = controls.get(0).getPoint();
        assertEquals("Pay", guard.check(Action.tap(point.getX(), point.getY()), 0).getTarget().getLabel());
        assertEquals("Covered", controls.get(1).getVerdict().getTarget().getLabel());
        assertNull(controls.get(1).getPoint());
    }
}
