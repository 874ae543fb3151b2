package policyc.android;

import static org.junit.Assert.assertEquals;

import android.content.Intent;
import android.os.SystemClock;
import android.provider.Settings;
import java.io.IOException;
import org.junit.Test;

public class SteadyClockTest extends OnPhone {
    private static final long DAY = 86_400_000;

    /** What the device's date is ahead of the time since boot. */
    private long bootDate = System.currentTimeMillis();

    private SteadyClock start() {
        return new SteadyClock(host, this::date);
    }

    private long date() {
        return bootDate + SystemClock.elapsedRealtime();
    }

    private void setGlobal(String name, int value) {
        Settings.Global.putInt(host.getContentResolver(), name, value);
    }

    private void watch() throws IOException {
        setGlobal(Settings.Global.AUTO_TIME, 0);
        host.guard = guard("timer played = app is \"com.app\" per day\nrule spent on screen { when played >= 10s, block }");
        host.watcher = new Watcher(host, host.guard, host, null, start());
    }

    private void moveDate(long by) {
        bootDate += by;
        phone.broadcast(Intent.ACTION_TIME_CHANGED);
    }

    @Test
    public void settingTheDateGivesNoNewBudget() throws IOException {
        watch();
        phone.show(app);
        moveDate(-DAY);
        phone.pass(11_000);
        assertEquals("spent", host.last());
        moveDate(3 * DAY);
        phone.pass(6000);
        assertEquals("spent", host.last());
    }

    @Test
    public void norDoesARestartOrARebootAfterIt() throws IOException {
        watch();
        moveDate(DAY);
        assertEquals(date() - DAY, start().getAsLong());
        bootDate += DAY;
        assertEquals(date() - 2 * DAY, start().getAsLong());

        // Switched off for an hour, which does pass.
        setGlobal(Settings.Global.BOOT_COUNT, 2);
        bootDate += 3_600_000;
        assertEquals(date() - 2 * DAY, start().getAsLong());
    }

    @Test
    public void theNetworksCorrectionIsFollowed() throws IOException {
        watch();
        setGlobal(Settings.Global.AUTO_TIME, 1);
        moveDate(DAY);
        assertEquals(date(), host.watcher.now());
    }
}
