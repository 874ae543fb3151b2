package policyc.android;

import android.accessibilityservice.AccessibilityService;
import android.os.Build;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls to other apps for one capture. What has not come by the deadline is null, like a node that is gone.
 *
 * <p>Android waits five seconds for an app that hangs, and cannot be interrupted. So the calls run on other threads.
 */
final class Fetcher {
    static final long DEADLINE_MILLIS = 1_000;

    static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "policyc-fetch");
        thread.setDaemon(true);
        return thread;
    });

    private static final int NO_PREFETCH = 0;

    private final Executor executor;
    private final Object monitor;
    private final long deadline;

    /** The caller may hold {@code monitor}, which is free while an app is waited for. */
    Fetcher(Executor executor, Object monitor, long millis) {
        this.executor = executor;
        this.monitor = monitor;
        deadline = SystemClock.uptimeMillis() + millis;
    }

    @Nullable AccessibilityNodeInfo root(AccessibilityWindowInfo window) {
        return one(() -> rootAlone(window));
    }

    @NewerApi
    private static @Nullable AccessibilityNodeInfo rootAlone(AccessibilityWindowInfo window) {
        return choosesPrefetch() ? window.getRoot(NO_PREFETCH) : window.getRoot();
    }

    @Nullable AccessibilityNodeInfo activeRoot(AccessibilityService service) {
        return one(service::getRootInActiveWindow);
    }

    @Nullable AccessibilityNodeInfo source(AccessibilityEvent event) {
        return one(() -> sourceAlone(event));
    }

    @Nullable AccessibilityNodeInfo label(AccessibilityNodeInfo field) {
        return one(field::getLabeledBy);
    }

    /** Leaves out those that did not come. */
    List<AccessibilityNodeInfo> children(AccessibilityNodeInfo parent) {
        return each(parent.getChildCount(), index -> child(parent, index));
    }

    @Nullable List<AccessibilityNodeInfo> withId(AccessibilityNodeInfo root, String id) {
        return one(() -> root.findAccessibilityNodeInfosByViewId(id));
    }

    boolean isLate() {
        return millisLeft() <= 0;
    }

    private static boolean choosesPrefetch() {
        return Build.VERSION.SDK_INT >= Build.VERSION_CODES.TIRAMISU;
    }

    @NewerApi
    private static @Nullable AccessibilityNodeInfo sourceAlone(AccessibilityEvent event) {
        return choosesPrefetch() ? event.getSource(NO_PREFETCH) : event.getSource();
    }

    /** A batch that may be interrupted is cut short by the walk's own next call. Siblings need fetching only once. */
    @NewerApi
    private static @Nullable AccessibilityNodeInfo child(AccessibilityNodeInfo parent, int index) {
        int prefetch = AccessibilityNodeInfo.FLAG_PREFETCH_DESCENDANTS_DEPTH_FIRST
                | AccessibilityNodeInfo.FLAG_PREFETCH_UNINTERRUPTIBLE
                | (index == 0 ? AccessibilityNodeInfo.FLAG_PREFETCH_SIBLINGS : 0);
        return choosesPrefetch() ? parent.getChild(index, prefetch) : parent.getChild(index);
    }

    private <T> @Nullable T one(Supplier<@Nullable T> call) {
        List<T> results = each(1, unused -> call.get());
        return results.isEmpty() ? null : results.get(0);
    }

    private <T> List<T> each(int count, IntFunction<@Nullable T> call) {
        if (count == 0 || isLate()) {
            return Collections.emptyList();
        }
        List<T> results = Collections.synchronizedList(new ArrayList<>());
        AtomicBoolean done = new AtomicBoolean();
        executor.execute(() -> {
            for (int index = 0; index < count && !isLate(); index++) {
                T result = attempt(call, index);
                if (result != null) {
                    results.add(result);
                }
            }
            synchronized (monitor) {
                done.set(true);
                monitor.notifyAll();
            }
        });
        await(done);
        return new ArrayList<>(results);
    }

    /** What an app sends can fail to be read, which must not end the service. */
    private static <T> @Nullable T attempt(IntFunction<@Nullable T> call, int index) {
        try {
            return call.apply(index);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    private void await(AtomicBoolean done) {
        synchronized (monitor) {
            try {
                for (long left = millisLeft(); !done.get() && left > 0; left = millisLeft()) {
                    monitor.wait(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long millisLeft() {
        return deadline - SystemClock.uptimeMillis();
    }
}
