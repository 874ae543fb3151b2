package example.crawler;

import android.accessibilityservice.AccessibilityService;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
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

    private static final Duration DEADLINE = Duration.ofSeconds(2);

    /** Time since boot, unlike the date, cannot be set. */
    private final long bootedAt = System.currentTimeMillis() - SystemClock.elapsedRealtime();

    private Guard guard;
    private HandlerThread capturing;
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
        guard.setLocales(Collections.singletonList(Locale.getDefault().toLanguageTag()));
        device = new OverlayDevice(this);
        crawler = new Crawler(guard, device);
        handler = new Handler(getMainLooper());
        capturing = new HandlerThread("crawler-capture");
        capturing.start();
        captureAfter(Crawler.STEP_MILLIS);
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

    /** Reading waits for the app, so it has a thread of its own. */
    private void captureAfter(long delay) {
        ScreenReader reader = new ScreenReader(guard.getBundle()).withDeadline(DEADLINE);
        Handler main = handler;
        Runnable capture = () -> {
            Screen screen = reader.read(this, null);
            main.post(() -> {
                if (main == handler) {
                    step(screen);
                }
            });
        };
        new Handler(capturing.getLooper()).postDelayed(capture, delay);
    }

    private void step(Screen screen) {
        long now = bootedAt + SystemClock.elapsedRealtime();
        if (screen != null && screen.getApp().equals(APP)) {
            crawler.step(screen, now).ifPresent(this::captureAfter);
        } else {
            guard.away(now);
            captureAfter(Crawler.STEP_MILLIS);
        }
    }

    private void stop() {
        if (handler != null) {
            capturing.quit();
            device.remove();
            guard.close();
            handler = null;
        }
    }
}
