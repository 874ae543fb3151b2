package example.reels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;

import android.content.SharedPreferences;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.mockito.stubbing.Answer;
import policyc.testing.Node;
import policyc.testing.Phone;
import policyc.testing.Policyc;

class BlockerTest implements Blocker.Cover {
    private static final long MINUTE = 60_000;
    private static final String INSTAGRAM = "com.instagram.android";

    private final Phone phone = new Phone();
    private final Map<String, Object> stored = new HashMap<>();
    private Blocker blocker;
    private String cover;

    @Override
    public void show(String reason, boolean mayPause) {
        cover = reason + (mayPause ? " [Pause]" : "");
    }

    @Override
    public void hide() {
        cover = null;
    }

    /** Starts a new process, with no goodbye from the last. */
    private void start() throws IOException {
        Answer<Object> put = call -> {
            if (call.getArguments().length != 2) {
                return null;
            }
            stored.put(call.getArgument(0), call.getArgument(1));
            return call.getMock();
        };
        SharedPreferences.Editor editor = mock(SharedPreferences.Editor.class, put);
        SharedPreferences preferences = mock(SharedPreferences.class, call ->
                call.getArguments().length == 2 ? stored.getOrDefault(call.getArgument(0), call.getArgument(1)) : editor);
        var guard = Policyc.guard("std.focus");
        blocker = new Blocker(guard, preferences, preferences, this, () -> phone.now);
        phone.watch(guard, blocker);
    }

    private void openReels() {
        Node player = new Node(0, 0, 1080, 2200);
        player.setViewIdResourceName(INSTAGRAM + ":id/clips_viewer_view_pager");
        phone.show(Node.app(INSTAGRAM, player));
    }

    @Test
    void reelsAreCoveredUntilTheUserLeaves() throws IOException {
        stored.put("history", "damaged");
        start();
        assertTrue(List.of(phone.info.packageNames).contains(INSTAGRAM));
        phone.show(Node.app(INSTAGRAM, Node.button("Reels", 2200)));
        assertNull(cover);
        openReels();
        assertEquals("Short videos are blocked [Pause]", cover);
        phone.show(Node.app("com.launcher"));
        assertNull(cover);
    }

    @Test
    void aPauseEndsByItself() throws IOException {
        start();
        blocker.pause();
        openReels();
        phone.pass(4 * MINUTE);
        assertNull(cover);
        phone.pass(MINUTE);
        assertEquals("Short videos are blocked [Pause]", cover);
    }

    @Test
    void strictModeOffersNoPauseAndIgnoresOne() throws IOException {
        stored.put(Blocker.STRICT, true);
        start();
        blocker.pause();
        openReels();
        assertEquals("Short videos are blocked", cover);
    }

    @Test
    void theBudgetSurvivesARestartAndIsNewTheNextDay() throws IOException {
        stored.put(Blocker.BUDGET_MINUTES, 3);
        start();
        openReels();
        phone.pass(2 * MINUTE);
        phone.now += 30 * MINUTE;
        start();
        openReels();
        phone.pass(MINUTE - 1000);
        assertNull(cover);
        phone.pass(1000);
        assertEquals("Today’s time for short videos is used up [Pause]", cover);

        phone.show(Node.app("com.launcher"));
        phone.pass(24 * 60 * MINUTE);
        openReels();
        assertNull(cover);
    }
}
