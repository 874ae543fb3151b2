package policyc.testing;

import android.accessibilityservice.AccessibilityService;
import android.os.Looper;
import android.view.accessibility.AccessibilityEvent;
import java.util.ArrayList;
import java.util.List;
import org.junit.Assert;
import policyc.Guard;
import policyc.Verdict;
import policyc.android.Watcher;

/** A service that notes what it hears. */
public final class Host extends AccessibilityService implements Watcher.Listener {
    public final List<String> heard = new ArrayList<>();
    public final List<String> senders = new ArrayList<>();
    public Verdict verdict;
    public Guard guard;
    public Watcher watcher;

    public void watch(Guard watched) {
        guard = watched;
        watcher = new Watcher(this, guard, this);
    }

    public String last() {
        return heard.get(heard.size() - 1);
    }

    public long count(String counter) {
        return guard.status().getCounters().get(counter);
    }

    @Override
    public void onAccessibilityEvent(AccessibilityEvent event) {
        senders.add(String.valueOf(event.getPackageName()));
        if (watcher != null) {
            watcher.onEvent(event);
        }
    }

    @Override
    public void onVerdict(Verdict given) {
        Assert.assertTrue(Looper.getMainLooper().isCurrentThread());
        verdict = given;
        heard.add(given.getRule() == null ? "allow" : given.getRule());
    }

    @Override
    public void onAway() {
        heard.add("away");
    }

    @Override
    public void onInterrupt() {}

    @Override
    public void onDestroy() {
        if (watcher != null) {
            watcher.close();
            guard.close();
        }
    }
}
