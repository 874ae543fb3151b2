package policyc.android;

import java.io.IOException;
import org.junit.After;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import policyc.Bundle;
import policyc.Guard;
import policyc.testing.App;
import policyc.testing.Host;
import policyc.testing.Phone;
import policyc.testing.Policyc;

/** Runs on the oldest Android that is supported and on a new one. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = {26, 35})
public abstract class OnPhone {
    final Phone phone = new Phone();
    final Host host = phone.connect(Host.class);
    final App app = new App("com.app");

    static Guard guard(String declarations) throws IOException {
        return new Guard(Bundle.load(Policyc.compile("policy probe fallback allow\n" + declarations)));
    }

    @After
    public void stop() {
        host.onDestroy();
    }
}
