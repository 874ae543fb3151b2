package example.reels;

import android.accessibilityservice.AccessibilityService;
import android.content.SharedPreferences;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityWindowInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import policyc.Guard;
import policyc.PolicyBundle;
import policyc.android.Watcher;

/** Blocks short-video feeds. Its asset comes from {@code policyc build std.focus -o assets/focus.bundle}. */
public final class BlockerService extends AccessibilityService
        implements SharedPreferences.OnSharedPreferenceChangeListener {
    private SharedPreferences settings;
    private Guard guard;
    private Blocker blocker;
    private Watcher watcher;

    @Override
    protected void onServiceConnected() {
        stop();
        try (PolicyBundle bundle = PolicyBundle.load(getAssets().open("focus.bundle"))) {
            guard = new Guard(bundle);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        settings = getSharedPreferences(Blocker.SETTINGS_FILE, MODE_PRIVATE);
        Overlay overlay = new Overlay(this, this::leave, this::pause);
        blocker = new Blocker(guard, settings, getSharedPreferences("state", MODE_PRIVATE), overlay, () -> watcher.now());
        watcher = new Watcher(this, guard, blocker);
        settings.registerOnSharedPreferenceChangeListener(this);
    }

    @Override
    public void onAccessibilityEvent(AccessibilityEvent event) {
        if (watcher != null) {
            watcher.onEvent(event);
        }
    }

    @Override
    public void onSharedPreferenceChanged(SharedPreferences changed, String key) {
        blocker.applySettings();
        watcher.refresh();
    }

    @Override
    public void onInterrupt() {}

    @Override
    public void onDestroy() {
        stop();
        super.onDestroy();
    }

    /** In a split screen, Back may go to the other app. */
    private void leave() {
        long apps = getWindows().stream()
                .filter(it -> it.getType() == AccessibilityWindowInfo.TYPE_APPLICATION && !it.isInPictureInPictureMode())
                .count();
        performGlobalAction(apps > 1 ? GLOBAL_ACTION_HOME : GLOBAL_ACTION_BACK);
    }

    private void pause() {
        blocker.pause();
        watcher.refresh();
    }

    private void stop() {
        if (watcher != null) {
            settings.unregisterOnSharedPreferenceChangeListener(this);
            watcher.close();
            guard.close();
            watcher = null;
        }
    }
}
