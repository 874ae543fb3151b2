package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import policyc.testing.Policyc;

class TaskTest {
    private static final String POLICY = """
            policy errands fallback block
            setting pause = 5s
            input budget: money = nothing
            input places: apps = []
            input pages: sites = []
            input quiet = false
            input most = 0
            input gap = 0s
            input due: time = never
            input opens = 08:00
            export let cost = amount(clickable)
            export let rest = pause
            export let given = quiet and most == 3 and gap == 2m and now > due and clock >= opens
            counter spent = tap sum cost per task
            rule over on tap { when spent + cost > budget, confirm }
            rule other_app on launch { when not argument is places, confirm }
            rule other_page on open { when not argument is pages, confirm }
            """;
    private static final Action TAP = Action.tap(5, 5);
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

    private Verdict tap(String label) {
        Screen.Builder screen = Screen.builder("com.pizza").open(0, 0, 1000, 1000);
        screen.open(0, 0, 1000, 100).text(label).flag(Flag.CLICKABLE).flag(Flag.ENABLED);
        guard.observe(screen.build(), 0);
        return guard.check(TAP, 0);
    }

    private Effect effect(Event event, String argument) {
        return guard.check(Action.of(event).withText(argument), 0).getEffect();
    }

    @Test
    void aBudgetLastsForItsTask() {
        guard.beginTask(Map.of("budget", "20 EUR"));
        assertEquals(Effect.ALLOW, tap("Pay €12.50").getEffect());
        guard.record(TAP, Outcome.PERFORMED, 0);
        assertEquals("{spent=12.50 EUR}", guard.status().getSums().toString());
        assertEquals(Effect.CONFIRM, tap("Pay €12.50").getEffect());
        guard.beginTask(Map.of("budget", guard.values(0).get("cost")));
        assertEquals(Effect.ALLOW, tap("Pay €12.50").getEffect());
        guard.beginTask(Map.of());
        assertEquals(Effect.CONFIRM, tap("Pay €12.50").getEffect());
    }

    @Test
    void sumsComeOutKnownOrUnknown() {
        assertEquals("nothing", guard.getBundle().getDefaults().get("budget"));
        tap("Pay $1,299.99");
        Sum cost = (Sum) guard.values(TAP, 0).get("cost");
        assertEquals(new BigDecimal("1299.99"), cost.getAmount());
        assertEquals("$", cost.getCurrency());
        assertEquals(cost, guard.scan(0).getValues().get("cost"));
        tap("Pay");
        assertEquals(Sum.UNKNOWN, guard.values(TAP, 0).get("cost"));
        assertTrue(cost.isKnown() && !Sum.UNKNOWN.isKnown());
    }

    @Test
    void inputsOfEachTypeGoIn() {
        guard.beginTask(Map.of(
                "places", Set.of("com.pizza.*"),
                "pages", List.of("example.com"),
                "quiet", true,
                "most", 3,
                "gap", Duration.ofMinutes(2),
                "due", Instant.ofEpochMilli(10),
                "opens", LocalTime.of(0, 1)));
        assertEquals(true, guard.values(60_000).get("given"));
        assertEquals(Effect.ALLOW, effect(Event.LAUNCH, "com.pizza.shop"));
        assertEquals(Effect.CONFIRM, effect(Event.LAUNCH, "com.bank"));
        assertEquals(Effect.ALLOW, effect(Event.OPEN, "https://example.com/menu"));
        assertEquals(Effect.CONFIRM, effect(Event.OPEN, "https://example.org/"));
    }

    static Stream<Map<String, ?>> badBudgets() {
        return Stream.of("lots", 20, 19.99, List.of(20), Sum.UNKNOWN, Duration.ofSeconds(Long.MAX_VALUE), null)
                .map(value -> Collections.singletonMap("budget", value));
    }

    @ParameterizedTest
    @MethodSource("badBudgets")
    void aBadValueIsNamedWithAValidForm(Map<String, ?> values) {
        String message = endsTheTask(IllegalArgumentException.class, values).getMessage();
        assertTrue(message.contains("`budget`") && message.contains("19.99 USD"), message);
    }

    @Test
    void otherMistakesEndTheTaskToo() {
        assertTrue(endsTheTask(IllegalArgumentException.class, Map.of("bugdet", 1)).getMessage().contains("`bugdet`"));
        Exception setting = endsTheTask(IllegalArgumentException.class, Map.of("pause", 1));
        assertTrue(setting.getMessage().contains("only inputs"));
        endsTheTask(NullPointerException.class, Collections.singletonMap(null, 1));
        endsTheTask(NullPointerException.class, null);
    }

    private Exception endsTheTask(Class<? extends Exception> expected, Map<String, ?> values) {
        guard.beginTask(Map.of("budget", "20 EUR"));
        assertEquals(Effect.ALLOW, tap("Pay €1").getEffect());
        Exception error = assertThrows(expected, () -> guard.beginTask(values));
        assertEquals(Fallback.UNKNOWN_TASK, tap("Pay €1").getFallback());
        assertEquals(List.of("over"), tap("Pay €1").getFired());
        return error;
    }

    @Test
    void aRestoredTaskWaitsForItsInputsAndKeepsWhatWasSpent() {
        guard.beginTask(Map.of("budget", "20 EUR"));
        tap("Pay €12.50");
        guard.record(TAP, Outcome.PERFORMED, 0);
        guard.restore(guard.save());
        assertEquals(Fallback.UNKNOWN_TASK, tap("Pay €1").getFallback());
        guard.set("budget", "20 EUR");
        assertEquals(Effect.ALLOW, tap("Pay €1").getEffect());
        assertEquals(Effect.CONFIRM, tap("Pay €12.50").getEffect());
    }
}
