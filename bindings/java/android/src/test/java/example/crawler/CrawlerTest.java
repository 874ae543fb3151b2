package example.crawler;

import static android.view.accessibility.AccessibilityWindowInfo.TYPE_APPLICATION;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import android.graphics.Rect;
import android.widget.EditText;
import java.io.IOException;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import policyc.android.ScreenReader;
import policyc.testing.App;
import policyc.testing.Phone;
import policyc.testing.Window;

@RunWith(RobolectricTestRunner.class)
public class CrawlerTest {
    private final Phone phone = new Phone();
    private final App app = new App(CrawlerService.APP);
    private CrawlerService service;

    @Before
    public void start() throws IOException {
        phone.addAsset("crawler");
        phone.info.flags = ScreenReader.SERVICE_FLAGS;
        service = phone.connect(CrawlerService.class);
    }

    @After
    public void stop() {
        service.onDestroy();
    }

    @Test
    public void safeControlsAreTappedOnceAndDangerousOnesCounted() {
        Window window = phone.show(app, app.button("Delete", 100), app.button("Help", 200), app.button("About", 300));
        phone.pass(3 * Crawler.STEP_MILLIS);
        assertEquals(List.of("tap 250", "tap 350", "back"), phone.performed);
        String card = phone.overlayTexts().get(0);
        assertTrue(card, card.startsWith("Screens: 1\nSkipped: 1\nBy rule: do_not_click"));
        assertEquals(0, window.callsOnMainThread);
    }

    @Test
    public void aCoveredControlIsLeftAloneAndAPartlyCoveredOneIsTappedWhereItShows() {
        phone.show(app, app.button("Help", 0), app.button("About", 100));
        phone.add(TYPE_APPLICATION, app, new Rect(0, 0, 1080, 160), app.button("Delete", 0), app.button("Delete", 60));
        phone.pass(2 * Crawler.STEP_MILLIS);
        assertTrue(phone.performed.toString(), phone.performed.toString().matches("\\[tap 1[6-9]\\d, back]"));
    }

    @Test
    public void aLoginEndsTheRunWithABannerThatNamesItsKind() {
        EditText pin = app.field(0x12, "", 100);
        pin.setHint("Enter PIN");
        phone.show(app, pin);
        phone.pass(3 * Crawler.STEP_MILLIS);
        assertEquals("Login required: pin", phone.overlayTexts().get(0));
        assertEquals(List.of(), phone.performed);
    }
}
