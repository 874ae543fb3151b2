package example.crawler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import android.view.accessibility.AccessibilityWindowInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import policyc.Guard;
import policyc.android.ScreenReader;
import policyc.testing.Node;
import policyc.testing.Phone;
import policyc.testing.Policyc;

class CrawlerTest implements Crawler.Device {
    private final Phone phone = new Phone();
    private final List<String> done = new ArrayList<>();
    private String banner;
    private String card;

    @AutoClose
    private Guard guard;

    @BeforeEach
    void start() throws IOException {
        guard = Policyc.guard("std.crawler");
    }

    @Override
    public void tap(int x, int y) {
        done.add("tap " + y);
    }

    @Override
    public void back() {
        done.add("back");
    }

    @Override
    public void show(String newBanner, String newCard) {
        banner = newBanner;
        card = newCard;
    }

    private boolean step() {
        phone.pass(Crawler.STEP_MILLIS);
        ScreenReader reader = new ScreenReader(guard.getBundle());
        return new Crawler(guard, this).step(reader.read(phone.service, null), phone.now).isPresent();
    }

    @Test
    void safeControlsAreTappedOnceAndDangerousOnesCounted() {
        phone.show(Node.app("com.app", Node.button("Delete", 100), Node.button("Help", 200), Node.button("About", 300)));
        assertTrue(step() && step() && step());
        assertEquals(List.of("tap 250", "tap 350", "back"), done);
        assertEquals("", banner);
        assertTrue(card.startsWith("Screens: 1\nSkipped: 1\nBy rule: do_not_click"), card);
    }

    @Test
    void aCoveredControlIsLeftAloneAndAPartlyCoveredOneIsTappedWhereItShows() {
        phone.show(Node.app("com.app", Node.button("Help", 0), Node.button("About", 100)));
        Node cover = new Node(0, 0, 1080, 160).holding(Node.button("Delete", 0), Node.button("Delete", 60));
        phone.addWindow(AccessibilityWindowInfo.TYPE_APPLICATION, false, cover);
        assertTrue(step() && step());
        assertTrue(done.toString().matches("\\[tap 1[6-9]\\d, back]"), done.toString());
    }

    @Test
    void aLoginEndsTheRunWithABannerThatNamesItsKind() {
        phone.show(Node.app("com.app", Node.field(0x12, 100).with(node -> node.setHintText("Enter PIN"))));
        assertFalse(step());
        assertEquals("Login required: pin", banner);
        assertEquals(List.of(), done);
    }
}
