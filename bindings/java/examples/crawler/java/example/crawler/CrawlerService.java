package example.crawler;

import android.accessibilityservice.AccessibilityService;
import android.os.Handler;
import android.view.accessibility.AccessibilityEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import policyc.Bundle;
import policyc.Guard;
import policyc.Screen;
import policyc.android.ScreenReader;

/**
 * Crawls one app whenever it is in front. Its asset comes from
 * {@code policyc build std.crawler -o assets/crawler.bundle}.
 */
public final class CrawlerService extends AccessibilityService {
    /** The app to explore. */
    static final String APP = "com.example.app";

    private Guard guard;
    private Handler handler;
    private OverlayDevice device;
    private Crawler crawler;

    @Override
    protected void onServiceConnected() {
        stop();
        try (Bundle bundle = Bundle.load(getAssets().open("crawler.bundle"))) {
            guard = new Guard(bundle);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        guard.setLocales(List.of(Locale.getDefault().toLanguageTag()));
        device = new OverlayDevice(this);
        crawler = new Crawler(guard, device);
        handler = new Handler(getMainLooper());
        handler.postDelayed(this::step, Crawler.STEP_MILLIS);
    }

    /** The crawler captures at its own pace. The subscription only keeps the framework's cache of nodes fresh. */
    @Override
    public void onAccessibilityEvent(AccessibilityEvent event) {}

    @Override
    public void onInterrupt() {}

    @Override
    public void onDestroy() {
        stop();
        super.onDestroy();
    }

    private void step() {
        long now = System.currentTimeMillis();
        Screen screen = new ScreenReader(guard.getBundle()).read(this, null);
        if (screen != null && screen.getApp().equals(APP)) {
            crawler.step(screen, now).ifPresent(delay -> handler.postDelayed(this::step, delay));
        } else {
            guard.away(now);
            handler.postDelayed(this::step, Crawler.STEP_MILLIS);
        }
    }

    private void stop() {
        if (handler != null) {
            handler.removeCallbacksAndMessages(null);
            device.remove();
            guard.close();
            handler = null;
        }
    }
}
