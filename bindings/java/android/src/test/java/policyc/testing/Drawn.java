package policyc.testing;

import android.graphics.Rect;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import java.util.function.Consumer;

/** A view with one virtual child, which is how Compose and web pages show what they draw. */
public final class Drawn extends View {
    private static final int CHILD = 1;

    private final Consumer<AccessibilityNodeInfo> describe;

    /** With null, the child is named but cannot be fetched. */
    public Drawn(App app, Consumer<AccessibilityNodeInfo> describe) {
        super(app);
        this.describe = describe;
    }

    @Override
    @SuppressWarnings("deprecation")
    public AccessibilityNodeProvider getAccessibilityNodeProvider() {
        return new AccessibilityNodeProvider() {
            @Override
            public AccessibilityNodeInfo createAccessibilityNodeInfo(int id) {
                if (id == HOST_VIEW_ID) {
                    AccessibilityNodeInfo host = AccessibilityNodeInfo.obtain(Drawn.this);
                    onInitializeAccessibilityNodeInfo(host);
                    host.addChild(Drawn.this, CHILD);
                    return host;
                }
                if (describe == null) {
                    return null;
                }
                AccessibilityNodeInfo child = AccessibilityNodeInfo.obtain(Drawn.this, CHILD);
                child.setParent(Drawn.this);
                child.setBoundsInScreen(new Rect(0, 0, 1080, 100));
                child.setVisibleToUser(true);
                describe.accept(child);
                return child;
            }
        };
    }
}
