package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.testing.Policyc;

class GuardTest {
    private static final String POLICY = """
            policy shop fallback confirm
            keywords paying: critical { "pay", "💸" }
            export element button { clickable }
            counter taps = tap
            setting pause = 5s
            setting opens = 08:00
            input due: time = never
            input names: texts = ["x"]
            export let known = names has "😀"
            export let late = now > due and clock >= opens
            export let gap = pause
            export let costly = risk(target) >= critical
            rule no_paying on tap { when costly, block "Not “{target.label}”" }
            """;
    private static byte[] bytes;

    @AutoClose
    private Bundle bundle;

    @AutoClose
    private Guard guard;

    @BeforeAll
    static void compile() throws IOException {
        bytes = Policyc.compile(POLICY, "--serial", "5000000000");
    }

    @BeforeEach
    void start() throws IOException {
        bundle = Bundle.load(bytes);
        guard = new Guard(bundle);
    }

    /** Buttons 100 pixels high, one under the other, numbered from 1. */
    private static Screen buttons(String... labels) {
        Screen.Builder screen = Screen.builder("com.shop").open(0, 0, 1000, 1000);
        for (int i = 0; i < labels.length; i++) {
            screen.open(0, 100 * i, 1000, 100 * i + 100).text(labels[i]).flag(Flag.CLICKABLE).flag(Flag.ENABLED);
            screen.close();
        }
        return screen.build();
    }

    @Test
    void bundleDescribesItself() {
        assertEquals("shop #5000000000", bundle.toString());
        assertEquals(Effect.CONFIRM, bundle.getFallback());
        assertEquals(List.of("no_paying"), bundle.getRules());
        assertEquals(List.of("button", "costly", "gap", "known", "late"), bundle.getExports());
        assertEquals(5000L, bundle.getDefaults().get("pause"));
        assertEquals(List.of("x"), bundle.getDefaults().get("names"));
        assertTrue(bundle.reads(Attribute.TEXT));
        assertFalse(bundle.isSigned());
        assertNull(bundle.getExpiry());
        assertNull(bundle.getApps());
    }

    @Test
    void emojiSurviveAndALoneSurrogateIsReplaced() {
        guard.observe(buttons("💸 now", "\uD83D pay\0 \uDCB8"), 0);
        assertEquals("Not “💸 now”", guard.check(Action.tap(5, 5), 0).getReason());
        assertEquals("Not “\uFFFD pay\0 \uFFFD”", guard.check(Action.tap(5, 105), 0).getReason());
        assertTrue(guard.check(Action.of(Event.SAY).withText("\uDC00"), 0).goesAhead());
    }

    @Test
    void scanAndStatusFollowWhatWasDone() {
        guard.observe(buttons("Pay", "Help"), 0);
        assertFalse(guard.scan(0).isExhausted());
        guard.record(Action.of(Event.TAP).onNode(1), Outcome.SKIPPED, 1);
        guard.record(Action.of(Event.TAP).onNode(2), Outcome.PERFORMED, 2);
        guard.observe(buttons("Pay", "Help"), 3);

        Scan scan = guard.scan(3);
        List<Scan.Control> controls = scan.getControls();
        assertEquals("[node 1: block by no_paying: Not “Pay”, node 2: allow]", controls.toString());
        assertEquals("[0, 100, 1000, 200]", controls.get(1).getBounds().toString());
        assertTrue(controls.get(1).isTried() && scan.isExhausted());
        assertEquals(Map.of("button", List.of(1, 2)), scan.getElements());

        Status status = guard.status();
        assertEquals(Map.of("no_paying", 1L), status.getRules());
        assertEquals(Map.of("taps", 1L), status.getCounters());
        assertEquals(1L, status.getSources().get(Source.TEXT));
        assertEquals(1, status.getSkippedCount());
        assertEquals("BLOCK TAP \"Pay\"", status.getLog().get(0).toString());
        assertEquals(Outcome.SKIPPED, status.getLog().get(0).getOutcome());
    }

    @Test
    void valuesOfEachTypeGoInAndComeOut() {
        guard.observe(buttons("Pay"), 0);
        guard.set("pause", Duration.ofMinutes(2));
        guard.set("due", Instant.ofEpochMilli(10));
        guard.set("opens", LocalTime.of(0, 1));
        guard.set("names", List.of("a", "😀"));
        assertEquals(
                Map.of("known", true, "late", true, "gap", 120_000L, "costly", true),
                guard.values(Action.tap(5, 5), 60_000));
        assertEquals(false, guard.values(59_999).get("late"));
        Exception unknown = assertThrows(IllegalArgumentException.class, () -> guard.set("paws", 1));
        assertTrue(unknown.getMessage().contains("`paws`"));
        assertThrows(IllegalArgumentException.class, () -> guard.set("pause", true));
    }

    @Test
    void stateSurvivesARestartAndDamagedStateIsRefused() {
        guard.record(Action.tap(1, 1), Outcome.PERFORMED, 0);
        byte[] state = guard.save();
        guard.reset();
        assertEquals(0L, guard.status().getCounters().get("taps"));
        guard.restore(state);
        state[state.length / 2] ^= 1;
        assertThrows(IllegalArgumentException.class, () -> guard.restore(state));
        assertEquals(1L, guard.status().getCounters().get("taps"));
    }

    @Test
    void whatCannotBeJudgedGetsTheFallback() {
        assertEquals(Fallback.UNKNOWN_ACTION, guard.check(Action.unknown(), 0).getFallback());
        Screen.Builder deep = Screen.builder("com.shop");
        IntStream.range(0, 513).forEach(level -> deep.open(0, 0, 10, 10));
        assertEquals(Fallback.SCREEN_TOO_LARGE, guard.observe(deep.build(), 0).getFallback());
        assertEquals(Fallback.SCREEN_TOO_LARGE, guard.observe(buttons("x".repeat(9 << 20)), 0).getFallback());
        assertEquals(Effect.CONFIRM, guard.check(Action.tap(5, 5), 0).getEffect());
    }

    @Test
    void builderRefusesCallsOutOfOrder() {
        assertThrows(IllegalStateException.class, () -> Screen.builder("a").text("no node"));
        assertThrows(IllegalStateException.class, () -> Screen.builder("a").close());
        Screen.Builder builder = Screen.builder("a").open(0, 0, 1, 1).open(0, 0, 1, 1).close();
        assertThrows(IllegalStateException.class, () -> builder.flag(Flag.CLICKABLE));
        builder.build();
        assertThrows(IllegalStateException.class, () -> builder.open(0, 0, 1, 1));
    }

    @Test
    void closedObjectsOnlyThrow() {
        Verdict earlier = guard.check(Action.tap(1, 1), 0);
        bundle.close();
        bundle.close();
        assertThrows(IllegalStateException.class, () -> new Guard(bundle));
        assertThrows(IllegalStateException.class, () -> guard.replace(bundle));
        assertEquals(Effect.ALLOW, guard.observe(buttons(), 0).getEffect());
        guard.close();
        guard.close();
        assertThrows(IllegalStateException.class, () -> guard.observe(buttons(), 0));
        assertThrows(IllegalStateException.class, guard::save);
        assertEquals(Fallback.NO_SCREEN, earlier.getFallback());
    }

    @Test
    void panicsAndBadArraysBecomeExceptions() {
        assertTrue(assertThrows(RuntimeException.class, Native::panic).getMessage().contains("panicked"));
        assertThrows(RuntimeException.class, () -> Native.observe(1, 0, null, 4));
        assertThrows(RuntimeException.class, () -> Native.observe(1, 0, new char[2], 4));
        assertThrows(IllegalStateException.class, () -> Native.save(-1));
        assertThrows(NullPointerException.class, () -> guard.restore(null));
        assertTrue(guard.observe(buttons(), 0).goesAhead());
    }

    @Test
    void threadsLoseNoCount() {
        IntStream.range(0, 4000).parallel().forEach(i -> {
            guard.observe(buttons("Pay", "Help"), i);
            guard.record(Action.tap(5, 105), Outcome.PERFORMED, i);
        });
        assertEquals(4000L, guard.status().getCounters().get("taps"));
    }

    @Test
    void closingUnderAnotherThreadEndsItsCallsWithAnException() throws InterruptedException {
        for (int round = 0; round < 50; round++) {
            Guard shared = new Guard(bundle);
            Thread closer = new Thread(shared::close);
            assertThrows(IllegalStateException.class, () -> {
                shared.observe(buttons("Pay"), 0);
                closer.start();
                while (true) {
                    shared.scan(0);
                }
            });
            closer.join();
        }
    }
}
