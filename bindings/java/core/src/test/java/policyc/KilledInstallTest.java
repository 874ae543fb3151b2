package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import policyc.testing.Policyc;

/** Kills a process that is installing one bundle after another. {@code -Dpolicyc.kills} says how many times. */
class KilledInstallTest {
    private static final int KILLS = Integer.getInteger("policyc.kills", 10);
    private static final int LAST_SERIAL = 8;

    @TempDir
    private Path folder;

    @Test
    void theStoreOpensWithTheOldOrTheNewBundle() throws IOException {
        Policyc.keygen(folder.resolve("signer"));
        for (int serial = 0; serial <= LAST_SERIAL; serial++) {
            byte[] bundle = Policyc.build("std.crawler", "--serial", "" + serial);
            Files.write(folder.resolve(serial + ".bundle"), Policyc.sign(bundle, folder.resolve("signer")));
        }
        Random random = new Random(1);
        int kills = 0;
        int whileWriting = 0;
        for (int round = 0; kills < KILLS; round++) {
            assertTrue(round < 20 * KILLS, "the installer keeps finishing before it is killed");
            String name = "store" + round;
            int finished = installUntilKilled(name, random);
            kills += finished < LAST_SERIAL ? 1 : 0;
            whileWriting += Files.exists(folder.resolve(name).resolve("incoming.tmp")) ? 1 : 0;

            BundleStore store = Installer.open(folder, name);
            try (Bundle bundle = store.load()) {
                assertNull(store.getDamage());
                assertTrue(bundle.getSerial() == finished || bundle.getSerial() == finished + 1, bundle.toString());
            }
            try (Bundle last = store.install(Installer.bundle(folder, LAST_SERIAL), 0)) {
                assertEquals(LAST_SERIAL, last.getSerial());
            }
        }
        System.out.println(kills + " installs killed, " + whileWriting + " of them before the new file's rename");
    }

    /** Returns the last serial whose install had returned. */
    private int installUntilKilled(String name, Random random) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classes = System.getProperty("java.class.path");
        List<String> command = List.of(
                java, "-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", classes,
                Installer.class.getName(), folder.toString(), name);
        Process installer = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader serials = installer.inputReader()) {
            assertEquals("1", serials.readLine());
            // The second install shows how long one takes on this machine.
            long start = System.nanoTime();
            assertEquals("2", serials.readLine());
            LockSupport.parkNanos((long) (2 * random.nextDouble() * (System.nanoTime() - start)));
            // Unlike the process's own method, this leaves its output readable.
            installer.toHandle().destroyForcibly();
            installer.onExit().join();
            return serials.lines().mapToInt(Integer::parseInt).max().orElse(2);
        }
    }

    static final class Installer {
        public static void main(String[] args) throws IOException {
            Path folder = Path.of(args[0]);
            BundleStore store = open(folder, args[1]);
            for (int serial = 1; serial <= LAST_SERIAL; serial++) {
                store.install(bundle(folder, serial), 0).close();
                System.out.println(serial);
            }
        }

        static BundleStore open(Path folder, String name) throws IOException {
            TrustedKey key = TrustedKey.parse(Files.readString(folder.resolve("signer.pub")));
            return new BundleStore(folder.resolve(name), bundle(folder, 0), List.of(key));
        }

        static byte[] bundle(Path folder, int serial) throws IOException {
            return Files.readAllBytes(folder.resolve(serial + ".bundle"));
        }
    }
}
