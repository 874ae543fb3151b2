package policyc.android;

import android.content.Context;
import android.os.SystemClock;
import android.provider.Settings;
import android.util.AtomicFile;
import android.util.Log;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;

/**
 * Unix time that the user cannot set. It starts from the device's date, and from then on counts the time since boot.
 * That count is lost in a reboot, so it keeps how far the user has moved the date, and takes that off afterwards.
 */
final class SteadyClock implements LongSupplier {
    private static final int SAVED_LONGS = 4;

    private final Context context;
    private final LongSupplier date;
    private final AtomicFile file;
    private volatile long bootedAt;

    SteadyClock(Context context, LongSupplier date) {
        this.context = context;
        this.date = date;
        // It can be read before the first unlock, and is not carried to another device.
        File folder = context.createDeviceProtectedStorageContext().getNoBackupFilesDir();
        file = new AtomicFile(new File(folder, "policyc-clock"));
        bootedAt = date.getAsLong() - SystemClock.elapsedRealtime();
        ByteBuffer saved = load();
        if (saved.remaining() == SAVED_LONGS * Long.BYTES) {
            long boot = saved.getLong();
            long savedBootedAt = saved.getLong();
            long savedAt = saved.getLong();
            long moved = saved.getLong();
            boolean isSameBoot = boot == bootCount() && savedBootedAt + SystemClock.elapsedRealtime() >= savedAt;
            bootedAt = isSameBoot ? savedBootedAt : Math.max(bootedAt - moved, savedAt);
        }
        save();
    }

    @Override
    public long getAsLong() {
        return bootedAt + SystemClock.elapsedRealtime();
    }

    /** While the time is automatic the user cannot set it, so such a change is the network's correction. */
    void onDateSet() {
        if (Settings.Global.getInt(context.getContentResolver(), Settings.Global.AUTO_TIME, 0) != 0) {
            bootedAt = date.getAsLong() - SystemClock.elapsedRealtime();
        }
        save();
    }

    private int bootCount() {
        return Settings.Global.getInt(context.getContentResolver(), Settings.Global.BOOT_COUNT, 0);
    }

    private ByteBuffer load() {
        try {
            return ByteBuffer.wrap(file.readFully());
        } catch (IOException firstStart) {
            return ByteBuffer.allocate(0);
        }
    }

    private void save() {
        long now = getAsLong();
        ByteBuffer bytes = ByteBuffer.allocate(SAVED_LONGS * Long.BYTES);
        bytes.putLong(bootCount()).putLong(bootedAt).putLong(now).putLong(date.getAsLong() - now);
        FileOutputStream out = null;
        try {
            out = file.startWrite();
            out.write(bytes.array());
            file.finishWrite(out);
        } catch (IOException e) {
            file.failWrite(out);
            Log.w("policyc", "cannot save the clock, so after a restart it will follow the device's date", e);
        }
    }
}
