package policyc.testing;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityServiceInfo;
import android.accessibilityservice.IAccessibilityServiceConnection;
import android.os.Build;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import android.view.accessibility.IAccessibilityManager;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.Shadows;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** Stands in for the process between apps and a service: it lists windows, passes calls on, and filters events. */
@SuppressWarnings("deprecation")
public class SystemServer {
    static final int CONNECTION = 1;

    /** From bottom to top. */
    public final List<Window> windows = new CopyOnWriteArrayList<>();

    public final AccessibilityServiceInfo info = new AccessibilityServiceInfo();
    /** What the service has done: {@code back}, {@code home}, or {@code tap} and the y. */
    public final List<String> performed = new ArrayList<>();

    final Queue<AccessibilityEvent> events = new ConcurrentLinkedQueue<>();

    SystemServer() {
        AccessibilityManager manager = RuntimeEnvironment.getApplication().getSystemService(AccessibilityManager.class);
        Shadows.shadowOf(manager).setEnabled(true);
        ReflectionHelpers.setField(manager, "mRelevantEventTypes", AccessibilityEvent.TYPES_ALL_MASK);
        ReflectionHelpers.setField(manager, "mService", proxy(IAccessibilityManager.class, (self, method, arguments) -> {
            if (method.getName().equals("sendAccessibilityEvent")) {
                events.add(AccessibilityEvent.obtain((AccessibilityEvent) arguments[0]));
            }
            return ReflectionHelpers.defaultValueForType(method.getReturnType().getName());
        }));
        Class<IAccessibilityServiceConnection> type = IAccessibilityServiceConnection.class;
        IAccessibilityServiceConnection connection = proxy(type, (self, method, arguments) -> answer(method, arguments));
        if (isNewest()) {
            AccessibilityInteractionClient.addConnection(CONNECTION, connection, true);
        } else {
            callClient("addConnection", ClassParameter.from(int.class, CONNECTION), ClassParameter.from(type, connection));
        }
        clearCache();
    }

    void bind(AccessibilityService service) {
        ReflectionHelpers.setField(AccessibilityService.class, service, "mConnectionId", CONNECTION);
        Shadow.<Unshadowed.Service>extract(service).performed = performed;
    }

    public final void clearCache() {
        if (isNewest()) {
            AccessibilityInteractionClient.getInstance().clearCache(CONNECTION);
        } else {
            callClient("clearCache");
        }
    }

    /** The cache hears of every event, and the service of those that it has subscribed to. */
    void deliver(AccessibilityEvent event, AccessibilityService service) {
        event.setSealed(false);
        event.setConnectionId(CONNECTION);
        event.setSealed(true);
        if (isNewest()) {
            AccessibilityInteractionClient.getInstance().onAccessibilityEvent(event, CONNECTION);
        } else {
            callClient("onAccessibilityEvent", ClassParameter.from(AccessibilityEvent.class, event));
        }
        boolean fromWantedApp =
                info.packageNames == null || List.of(info.packageNames).contains(String.valueOf(event.getPackageName()));
        if (service != null && fromWantedApp && (info.eventTypes & event.getEventType()) != 0) {
            service.onAccessibilityEvent(event);
        }
        event.recycle();
    }

    private Object answer(Method method, Object[] given) throws ReflectiveOperationException {
        switch (method.getName()) {
            case "getServiceInfo":
                return info;
            case "getWindows":
                return isNewest() ? byDisplay() : listed(0);
            case "findAccessibilityNodeInfoByAccessibilityId":
                return ask(method, given[0], given[1], null, given[2], given[3], (int) given[4] | fetchFlags());
            case "findAccessibilityNodeInfosByViewId":
                return ask(method, given[0], given[1], given[2], null, given[3], given[4], fetchFlags());
            case "performGlobalAction":
                return performed.add((int) given[0] == AccessibilityService.GLOBAL_ACTION_BACK ? "back" : "home");
            default:
                return ReflectionHelpers.defaultValueForType(method.getReturnType().getName());
        }
    }

    private Object ask(Method method, Object windowId, Object... arguments) throws ReflectiveOperationException {
        boolean wantsActive = windowId.equals(AccessibilityWindowInfo.ACTIVE_WINDOW_ID);
        for (Window window : windows) {
            if ((wantsActive ? window.focused : windowId.equals(window.id)) && window.ask(method.getName(), arguments)) {
                return isNewest() ? new String[] {window.app.getPackageName()} : true;
            }
        }
        return isNewest() ? null : false;
    }

    private int fetchFlags() {
        boolean allViews = (info.flags & AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS) != 0;
        boolean ids = (info.flags & AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS) != 0;
        if (!isNewest()) {
            return (allViews ? nodeFlag("FLAG_INCLUDE_NOT_IMPORTANT_VIEWS") : 0) | (ids ? nodeFlag("FLAG_REPORT_VIEW_IDS") : 0);
        }
        return (allViews ? AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_INCLUDE_NOT_IMPORTANT_VIEWS : 0)
                | (ids ? AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_REPORT_VIEW_IDS : 0)
                | (info.isAccessibilityTool() ? AccessibilityNodeInfo.FLAG_SERVICE_IS_ACCESSIBILITY_TOOL : 0);
    }

    private Object byDisplay() {
        var displays = new AccessibilityWindowInfo.WindowListSparseArray();
        windows.forEach(window -> displays.put(window.display, listed(window.display)));
        return displays;
    }

    /** From top to bottom. */
    private List<AccessibilityWindowInfo> listed(int display) {
        List<AccessibilityWindowInfo> listed = new ArrayList<>();
        windows.stream().filter(it -> it.display == display).forEach(it -> listed.add(0, it.describe(listed.size())));
        return listed;
    }

    private static boolean isNewest() {
        return Build.VERSION.SDK_INT > Build.VERSION_CODES.O;
    }

    private static int nodeFlag(String name) {
        return ReflectionHelpers.<Integer>getStaticField(AccessibilityNodeInfo.class, name);
    }

    private static void callClient(String method, ClassParameter<?>... arguments) {
        ReflectionHelpers.callInstanceMethod(AccessibilityInteractionClient.getInstance(), method, arguments);
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
