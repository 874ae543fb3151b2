package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.testing.Policyc;

class TicketTest {
    private static final String POLICY = """
            policy bank fallback block
            rule paying on tap {
              when target.label has "pay"
              about target.label
              confirm "Pay?"
            }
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

    private static Screen transfer(String payee) {
        return Screen.builder("com.bank")
                .open(0, 0, 1000, 1000)
                .open(0, 0, 1000, 100).text("Pay").flag(Flag.CLICKABLE).flag(Flag.ENABLED).close()
                .open(0, 500, 1000, 600).text(payee).close()
                .build();
    }

    private static String ask(Guard guard) {
        guard.observe(transfer("Front desk"), 0);
        return guard.check(TAP, 0).getTicket();
    }

    @Test
    void aQuestionSaysWhatItIsAboutAndShowsItsTicketNowhereElse() {
        String ticket = ask(guard);
        Verdict question = guard.check(TAP, 0);
        assertEquals("[target.label: Pay]", question.getAbout().toString());
        assertFalse((question + " " + TAP.withTicket(ticket) + question.getReason()).contains(ticket));
        assertNull(guard.check(Action.tap(5, 550), 0).getTicket());
    }

    @Test
    void aTicketHoldsOnceForTenMinutesAndOnlyOnWhatWasShown() {
        Action approved = TAP.withTicket(ask(guard));
        assertEquals(Effect.CONFIRM, guard.check(approved, 600_000).getEffect());
        guard.observe(transfer("Somebody else"), 1);
        assertEquals(Effect.CONFIRM, guard.check(approved, 1).getEffect());
        guard.observe(transfer("Front desk"), 2);
        assertEquals(Effect.ALLOW, guard.check(approved, 2).getEffect());
        guard.record(approved, Outcome.PERFORMED, 2);
        guard.observe(transfer("Front desk"), 3);
        assertEquals(Effect.CONFIRM, guard.check(approved, 3).getEffect());
    }

    @Test
    void anotherGuardHonoursATicketOnlyAfterRestoring() throws IOException {
        Action approved = TAP.withTicket(ask(guard));
        try (Guard later = new Guard(Bundle.load(bytes))) {
            ask(later);
            assertEquals(Effect.CONFIRM, later.check(approved, 0).getEffect());
            later.restore(guard.save());
            later.observe(transfer("Front desk"), 60_000);
            assertEquals(Effect.ALLOW, later.check(approved, 60_000).getEffect());
        }
    }

    @Test
    void theSaltIsRandomUnlessGiven() throws IOException {
        try (Guard other = new Guard(Bundle.load(bytes))) {
            assertNotEquals(ask(guard), ask(other));
            guard.setSalt(new byte[32]);
            other.setSalt(new byte[32]);
            assertEquals(ask(guard), ask(other));
        }
        assertThrows(IllegalArgumentException.class, () -> guard.setSalt(new byte[16]));
    }
}
