package policyc;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library from the desktop JAR, or else from the library path, as on Android. */
final class NativeLibrary {
    private static final String NAME = "policyc_jni";

    private NativeLibrary() {}

    static void load() {
        String file = System.mapLibraryName(NAME);
        try (InputStream packed = NativeLibrary.class.getResourceAsStream("native/" + platform() + "/" + file)) {
            if (packed == null) {
                System.loadLibrary(NAME);
            } else {
                loadCopy(packed, file);
            }
        } catch (IOException e) {
            throw new UnsatisfiedLinkError("cannot unpack " + file + " into java.io.tmpdir: " + e);
        }
    }

    /** Such as {@code linux-amd64}; the same words as the build's {@code os.name} and {@code os.arch}. */
    private static String platform() {
        String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT).split(" ")[0];
        return system + "-" + System.getProperty("os.arch");
    }

    private static void loadCopy(InputStream packed, String name) throws IOException {
        // A new folder is private to its owner, so nobody else can swap the file.
        Path folder = Files.createTempDirectory("policyc");
        File copy = folder.resolve(name).toFile();
        try {
            Files.copy(packed, copy.toPath());
            System.load(copy.getAbsolutePath());
        } finally {
            // Windows cannot delete a library that is in use.
            if (!(copy.delete() && folder.toFile().delete())) {
                folder.toFile().deleteOnExit();
                copy.deleteOnExit();
            }
        }
    }
}
