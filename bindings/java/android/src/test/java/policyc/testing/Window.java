package policyc.testing;

import android.graphics.Rect;
import android.graphics.Region;
import android.os.Build;
import android.os.Looper;
import android.os.Message;
import android.os.Process;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityWindowInfo;
import android.widget.FrameLayout;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.robolectric.util.ReflectionHelpers;

/** An app's window. Android's own controller answers the calls to it, prefetching included. */
public final class Window {
    public final int id;
    public final App app;
    public final FrameLayout root;
    public int type = AccessibilityWindowInfo.TYPE_APPLICATION;
    public int display;
    public boolean focused;
    /** Runs before each answer, on the caller's thread. */
    public volatile Runnable delay = () -> {};

    public volatile boolean answers = true;
    public volatile int calls;
    public volatile int callsOnMainThread;

    private final Rect bounds;
    private final ViewRootImpl viewRoot;

    Window(int id, App app, Rect bounds, View... views) {
        this.id = id;
        this.app = app;
        this.bounds = bounds;
        root = new FrameLayout(app) {
            @Override
            protected void onMeasure(int width, int height) {
                super.onMeasure(
                        MeasureSpec.makeMeasureSpec(bounds.width(), MeasureSpec.EXACTLY),
                        MeasureSpec.makeMeasureSpec(bounds.height(), MeasureSpec.EXACTLY));
            }
        };
        Arrays.stream(views).forEach(root::addView);
        app.getSystemService(WindowManager.class).addView(root, new WindowManager.LayoutParams());
        viewRoot = (ViewRootImpl) root.getParent();
        viewRoot.dispatchAppVisibility(true);
        setAttached("mAccessibilityWindowId", id);
    }

    @SuppressWarnings("deprecation")
    AccessibilityWindowInfo describe(int layer) {
        AccessibilityWindowInfo info = AccessibilityWindowInfo.obtain();
        info.setConnectionId(SystemServer.CONNECTION);
        info.setId(id);
        info.setType(type);
        info.setLayer(layer);
        info.setFocused(focused);
        if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.R) {
            info.setDisplayId(display);
            info.setRegionInScreen(new Region(bounds));
        } else {
            ReflectionHelpers.<Rect>getField(info, "mBoundsInScreen").set(bounds);
        }
        return info;
    }

    /** Calls a {@code find…ClientThread} of the controller, whose last parameters differ from one Android to the next. */
    boolean ask(String name, Object... first) throws ReflectiveOperationException {
        calls++;
        callsOnMainThread += Looper.getMainLooper().isCurrentThread() ? 1 : 0;
        delay.run();
        if (!answers) {
            return false;
        }
        setAttached("mWindowLeft", bounds.left);
        setAttached("mWindowTop", bounds.top);
        Object controller = viewRoot.getAccessibilityInteractionController();
        Method find = Arrays.stream(controller.getClass().getMethods())
                .filter(method -> method.getName().equals(name + "ClientThread"))
                .findFirst()
                .orElseThrow();
        // Told that its own thread is asking, the controller leaves its work to be done here. The test's is waiting.
        long mainThread = Looper.getMainLooper().getThread().getId();
        List<Object> arguments = new ArrayList<>(Arrays.asList(first));
        arguments.addAll(List.of(Process.myPid(), mainThread));
        find.invoke(controller, Arrays.copyOf(arguments.toArray(), find.getParameterCount()));
        Message work = ReflectionHelpers.callInstanceMethod(
                AccessibilityInteractionClient.getInstanceForThread(mainThread), "getSameProcessMessageAndClear");
        work.getTarget().handleMessage(work);
        return true;
    }

    private void setAttached(String field, int value) {
        ReflectionHelpers.setField(ReflectionHelpers.<Object>getField(viewRoot, "mAttachInfo"), field, value);
    }
}
