package example.reels;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import android.content.Context;
import android.content.SharedPreferences;
import android.graphics.Rect;
import android.view.View;
import android.widget.EditText;
import android.widget.NumberPicker;
import android.widget.Switch;
import java.io.IOException;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import policyc.testing.App;
import policyc.testing.Phone;

@RunWith(RobolectricTestRunner.class)
public class BlockerTest {
    private static final long MINUTE = 60_000;
    private static final String PAUSE = "Pause for 5 minutes";
    private static final List<String> BLOCKED = List.of("Short videos are blocked", "Leave", PAUSE);

    private final Phone phone = new Phone();
    private final App instagram = new App("com.instagram.android");
    private final App launcher = new App("com.launcher");
    private BlockerService service;

    @Before
    public void start() throws IOException {
        phone.addAsset("focus");
        preferences("state").edit().putString("history", "damaged").apply();
        service = phone.connect(BlockerService.class);
    }

    @After
    public void stop() {
        service.onDestroy();
    }

    private static SharedPreferences preferences(String file) {
        return RuntimeEnvironment.getApplication().getSharedPreferences(file, Context.MODE_PRIVATE);
    }

    private View reels() {
        return instagram.id("clips_viewer_view_pager", instagram.group());
    }

    @Test
    public void reelsAreCoveredUntilTheUserLeaves() {
        assertTrue(List.of(phone.info.packageNames).contains(instagram.getPackageName()));
        phone.show(instagram, instagram.button("Reels", 2200));
        assertEquals(List.of(), phone.overlayTexts());
        phone.show(instagram, reels());
        assertEquals(BLOCKED, phone.overlayTexts());
        phone.tapOverlay("Leave");
        assertEquals(List.of("back"), phone.performed);
        phone.show(launcher);
        assertEquals(List.of(), phone.overlayTexts());
    }

    @Test
    public void aSplitScreenIsCoveredAndLeftByGoingHome() {
        phone.add(TYPE_APPLICATION, new App("com.notes"), new Rect(0, 0, 1080, 1190)).focused = true;
        phone.announce(phone.add(TYPE_APPLICATION, instagram, new Rect(0, 1210, 1080, 2400), reels()), "Main", true);
        phone.pass(100);
        assertEquals(BLOCKED, phone.overlayTexts());
        phone.tapOverlay("Leave");
        assertEquals(List.of("home"), phone.performed);
    }

    @Test
    public void aPauseEndsByItself() {
        phone.show(instagram, reels());
        phone.tapOverlay(PAUSE);
        phone.pass(5 * MINUTE - 1000);
        assertEquals(List.of(), phone.overlayTexts());
        phone.pass(1000);
        assertEquals(BLOCKED, phone.overlayTexts());
    }

    @Test
    public void strictModeOffersNoPauseAndEndsOne() {
        phone.show(instagram, reels());
        phone.tapOverlay(PAUSE);
        preferences(Blocker.SETTINGS_FILE).edit().putBoolean(Blocker.STRICT, true).apply();
        phone.pass(50);
        assertEquals(BLOCKED.subList(0, 2), phone.overlayTexts());
    }

    @Test
    public void theSettingsPageComesFromTheBundle() {
        View page = Robolectric.buildActivity(SettingsActivity.class).create().get().findViewById(android.R.id.content);
        assertNull(page.findViewWithTag("paused_until"));
        assertEquals("120 min", page.<NumberPicker>findViewWithTag("daily_budget").getDisplayedValues()[120]);
        assertEquals("23:45", page.<NumberPicker>findViewWithTag("block_from").getDisplayedValues()[95]);

        phone.show(instagram, reels());
        assertEquals(BLOCKED, phone.overlayTexts());
        page.<Switch>findViewWithTag("block_instagram").setChecked(false);
        phone.pass(0);
        assertEquals(List.of(), phone.overlayTexts());

        EditText sites = page.findViewWithTag("own_sites");
        sites.setText("example.com, *.example.org");
        sites.setText("example.com, what?");
        assertNotNull(sites.getError());
        App chrome = new App("com.android.chrome");
        phone.show(chrome, chrome.id("url_bar", chrome.text("m.example.org", 0)));
        assertEquals(BLOCKED, phone.overlayTexts());
    }

    @Test
    public void theBudgetSurvivesARestartAndIsNewTheNextDay() {
        preferences(Blocker.SETTINGS_FILE).edit().putLong("daily_budget", 3 * MINUTE).apply();
        phone.show(instagram, reels());
        phone.pass(2 * MINUTE);
        // Android kills a process without notice, so what is saved on the way out does not count.
        String history = preferences("state").getString("history", null);
        service.onDestroy();
        preferences("state").edit().putString("history", history).apply();
        phone.pass(30 * MINUTE);
        service = phone.connect(BlockerService.class);
        phone.pass(MINUTE - 1000);
        assertEquals(List.of(), phone.overlayTexts());
        phone.pass(7000);
        assertEquals("Today’s time for short videos is used up", phone.overlayTexts().get(0));

        phone.show(launcher);
        phone.pass(24 * 60 * MINUTE);
        phone.show(instagram, reels());
        assertEquals(List.of(), phone.overlayTexts());
    }
}
