package policyc;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import policyc.BundleException.Reason;

/**
 * Keeps the newest good version of one policy in a folder. The app downloads; the store verifies and installs.
 *
 * <pre>{@code
 * BundleStore store = new BundleStore(folder, assets.open("focus.bundle"), Arrays.asList(key));
 * Guard guard = new Guard(store.load());
 * guard.replace(store.install(downloaded, System.currentTimeMillis()));
 * }</pre>
 *
 * <p>Several threads and processes may share a folder. Each bundle that is returned is the caller's to close.
 */
public final class BundleStore {
    /** An expired bundle stays in force, answering with its fallback: going back to an older one is a downgrade. */
    private static final long BEFORE_ANY_EXPIRY = Long.MIN_VALUE;
    /** A file lock excludes other processes only. */
    private static final Object INSTALLING = new Object();

    private final Path folder;
    private final Path installed;
    private final byte[] builtIn;
    private final List<TrustedKey> keys;
    private final String name;
    private final long builtInSerial;
    private volatile @Nullable BundleException damage;

    /**
     * Opens a store. Nothing is written before the first install.
     *
     * @param folder a folder for this store alone
     * @param builtIn the bundle that came with the app, signed or not; it names the policy and the lowest serial
     * @param keys the keys that may sign updates
     */
    public BundleStore(Path folder, byte[] builtIn, Collection<TrustedKey> keys) throws BundleException {
        this.folder = folder;
        this.installed = folder.resolve("installed.bundle");
        this.builtIn = builtIn.clone();
        this.keys = new ArrayList<>(keys);
        this.keys.forEach(Objects::requireNonNull);
        try (Bundle bundle = Bundle.load(this.builtIn)) {
            name = bundle.getName();
            builtInSerial = bundle.getSerial();
        }
    }

    /** Like the other constructor. Reads the stream to its end and closes it. */
    public BundleStore(Path folder, InputStream builtIn, Collection<TrustedKey> keys) throws IOException {
        this(folder, Bundle.readAll(builtIn), keys);
    }

    /** The installed bundle, verified again, or the built-in one if that is as new or the other is refused. */
    public Bundle load() throws IOException {
        return Bundle.load(present());
    }

    /** Why the installed bundle was passed over when it was last read; null if it was sound or there was none. */
    public @Nullable BundleException getDamage() {
        return damage;
    }

    /**
     * Verifies a download and makes it the present bundle, atomically. Installing the present one again does nothing.
     *
     * @return the new bundle, for {@link Guard#replace}
     * @throws BundleException if it is refused; the store is then unchanged
     * @throws IOException if it cannot be written; the store is then unchanged
     */
    public Bundle install(byte[] download, long now) throws IOException {
        byte[] bytes = download.clone();
        Bundle bundle = verify(bytes, now);
        try {
            Files.createDirectories(folder);
            synchronized (INSTALLING) {
                try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
                    lock.lock();
                    byte[] present = present();
                    if (!Arrays.equals(bytes, present)) {
                        requireNewer(bundle, present);
                        write(bytes);
                    }
                }
            }
            return bundle;
        } catch (IOException e) {
            bundle.close();
            throw e;
        }
    }

    private byte[] present() throws IOException {
        try {
            byte[] bytes = Files.readAllBytes(installed);
            try (Bundle bundle = verify(bytes, BEFORE_ANY_EXPIRY)) {
                damage = null;
                return Long.compareUnsigned(bundle.getSerial(), builtInSerial) > 0 ? bytes : builtIn;
            }
        } catch (NoSuchFileException e) {
            damage = null;
        } catch (BundleException e) {
            damage = e;
        }
        return builtIn;
    }

    private Bundle verify(byte[] bytes, long now) throws BundleException {
        Bundle bundle = Bundle.loadVerified(bytes, keys, 0, now);
        if (!bundle.getName().equals(name)) {
            bundle.close();
            throw new BundleException(
                    Reason.WRONG_POLICY, "the bundle is for `" + bundle.getName() + "`, not for `" + name + "`");
        }
        return bundle;
    }

    /** An equal serial is refused too, or two bundles could be swapped back and forth. */
    private static void requireNewer(Bundle bundle, byte[] presentBytes) throws BundleException {
        try (Bundle present = Bundle.load(presentBytes)) {
            if (Long.compareUnsigned(bundle.getSerial(), present.getSerial()) <= 0) {
                throw new BundleException(
                        Reason.OUTDATED, bundle + " is not newer than " + present + "; build with a higher --serial");
            }
        }
    }

    private void write(byte[] bytes) throws IOException {
        Path incoming = folder.resolve("incoming.tmp");
        try {
            try (FileOutputStream out = new FileOutputStream(incoming.toFile())) {
                out.write(bytes);
                out.getFD().sync();
            }
            Files.move(incoming, installed, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(incoming);
        }
        try (FileChannel entries = FileChannel.open(folder, READ)) {
            entries.force(true);
        } catch (IOException e) {
            // Windows cannot sync a folder. At worst, a power cut then brings back the old bundle.
        }
    }
}
