package policyc.testing;

import android.accessibilityservice.AccessibilityService;
import android.accessibilityservice.AccessibilityService.GestureResultCallback;
import android.accessibilityservice.GestureDescription;
import android.os.Handler;
import android.view.accessibility.AccessibilityRecord;
import java.util.List;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowPath;
import org.robolectric.shadows.ShadowService;

/** Takes the place of Robolectric's stand-ins for these classes, so that Android's own code runs. */
public final class Unshadowed {
    private Unshadowed() {}

    @Implements(AccessibilityService.class)
    public static class Service extends ShadowService {
        List<String> performed;

        /** Android's own needs native graphics, to measure the path. */
        @Implementation
        @SuppressWarnings("deprecation")
        protected boolean dispatchGesture(GestureDescription gesture, GestureResultCallback callback, Handler handler) {
            ShadowPath path = Shadow.extract(gesture.getStroke(0).getPath());
            return performed.add("tap " + (int) path.getPoints().get(0).getY());
        }
    }

    @Implements(AccessibilityRecord.class)
    public static class Event {}
}
