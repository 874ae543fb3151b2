package policyc.testing;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.graphics.Rect;
import android.os.Handler;
import android.util.SparseArray;
import android.view.WindowInsets;
import android.view.WindowManager;
import android.view.WindowMetrics;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import policyc.Guard;
import policyc.android.Watcher;

/** Stands in for the system behind a service: its windows, its filter on events, the main thread and the clock. */
public final class Phone {
    public final AccessibilityService service = mock();
    public final AccessibilityServiceInfo info = new AccessibilityServiceInfo();
    /** From top to bottom, as Android lists them. */
    public final List<AccessibilityWindowInfo> windows = new ArrayList<>();

    /** Those of the display with the id 2. */
    public final List<AccessibilityWindowInfo> secondDisplay = new ArrayList<>();

    public long now = LocalDate.of(2030, 1, 1).atTime(9, 0).atZone(ZoneId.systemDefault()).toEpochSecond() * 1000;

    private record Task(long due, Runnable work) {}

    private final Handler handler = mock();
    private final List<Task> tasks = new ArrayList<>();
    private BroadcastReceiver receiver;
    private Watcher watcher;
    private String[] filter;

    public Phone() {
        WindowManager manager = mock();
        when(manager.getMaximumWindowMetrics())
                .thenReturn(new WindowMetrics(new Rect(0, 0, 1080, 2400), mock(WindowInsets.class)));
        when(service.getSystemService(Context.WINDOW_SERVICE)).thenReturn(manager);
        when(service.getWindows()).thenReturn(windows);
        SparseArray<List<AccessibilityWindowInfo>> displays = mock();
        when(displays.size()).thenReturn(2);
        when(displays.valueAt(0)).thenReturn(windows);
        when(displays.valueAt(1)).thenReturn(secondDisplay);
        when(service.getWindowsOnAllDisplays()).thenReturn(displays);
        when(service.getServiceInfo()).thenReturn(info);
        doAnswer(call -> filter = info.packageNames).when(service).setServiceInfo(info);
        when(service.registerReceiver(any(), any())).then(call -> {
            receiver = call.getArgument(0);
            return null;
        });
        when(handler.postDelayed(any(), anyLong()))
                .then(call -> tasks.add(new Task(now + call.<Long>getArgument(1), call.getArgument(0))));
        doAnswer(call -> tasks.removeIf(task -> task.work == call.getArgument(0))).when(handler).removeCallbacks(any());
    }

    public Watcher watch(Guard guard, Watcher.Listener listener) {
        tasks.clear();
        watcher = new Watcher(service, guard, listener, handler, () -> now);
        return watcher;
    }

    /** Puts a window above the others. */
    public void addWindow(int type, boolean focused, AccessibilityNodeInfo root) {
        add(windows, 0, type, focused, root);
    }

    /** Puts an app's window on the second display, and returns the window's id. */
    public int addToSecondDisplay(AccessibilityNodeInfo root) {
        return add(secondDisplay, 2, AccessibilityWindowInfo.TYPE_APPLICATION, false, root);
    }

    private int add(
            List<AccessibilityWindowInfo> stack, int display, int type, boolean focused, AccessibilityNodeInfo root) {
        AccessibilityWindowInfo window = spy(new AccessibilityWindowInfo());
        doReturn(root).when(window).getRoot();
        window.setType(type);
        window.setFocused(focused);
        window.setLayer(stack.size());
        window.setDisplayId(display);
        window.setId(windows.size() + secondDisplay.size());
        stack.add(0, window);
        return window.getId();
    }

    /** Brings an app's screen to the front, and lets its event take effect. */
    public void show(Node root) {
        windows.clear();
        addWindow(AccessibilityWindowInfo.TYPE_APPLICATION, true, root);
        AccessibilityEvent event = new AccessibilityEvent(AccessibilityEvent.TYPE_WINDOW_STATE_CHANGED);
        event.setPackageName(root.getPackageName());
        send(event);
        pass(100);
    }

    /** Delivers an event if the service has subscribed to it. */
    public void send(AccessibilityEvent event) {
        boolean fromWantedApp = filter == null || List.of(filter).contains(event.getPackageName().toString());
        if (watcher != null && fromWantedApp && (info.eventTypes & event.getEventType()) != 0) {
            watcher.onEvent(event);
        }
    }

    public void broadcast(String action) {
        receiver.onReceive(service, new Intent(action));
    }

    public void pass(long millis) {
        long end = now + millis;
        tasks.sort(Comparator.comparingLong(Task::due));
        while (!tasks.isEmpty() && tasks.get(0).due <= end) {
            Task task = tasks.remove(0);
            now = task.due;
            task.work.run();
            tasks.sort(Comparator.comparingLong(Task::due));
        }
        now = end;
    }
}
