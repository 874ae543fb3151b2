package example.flow;

import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.util.List;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.shadows.ShadowLooper;
import policyc.testing.App;
import policyc.testing.Phone;

@RunWith(RobolectricTestRunner.class)
public class FocusServiceTest {
    private final Phone phone = new Phone();
    private final App instagram = new App("com.instagram.android");

    private void openReels() {
        phone.show(instagram, instagram.id("clips_viewer_view_pager", instagram.group()));
        phone.pass(20_000);
    }

    @Test
    public void goesHomeOnceForEachBlockedFeedUntilItIsUnbound() throws IOException {
        phone.addAsset("focus");
        FocusService service = phone.connect(FocusService.class);
        phone.pass(0);
        openReels();
        assertEquals(List.of("home"), phone.performed);

        phone.show(new App("com.launcher"));
        openReels();
        assertEquals(List.of("home", "home"), phone.performed);

        phone.show(new App("com.launcher"));
        service.onUnbind(null);
        ShadowLooper.idleMainLooper();
        openReels();
        assertEquals(List.of("home", "home"), phone.performed);
    }
}
