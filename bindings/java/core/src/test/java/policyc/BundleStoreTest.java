package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import policyc.BundleException.Reason;
import policyc.testing.Policyc;

class BundleStoreTest {
    private static final long NOW = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    @TempDir
    private Path folder;

    private TrustedKey key;
    private BundleStore store;

    @BeforeEach
    void open() throws IOException {
        key = Policyc.keygen(folder.resolve("ours"));
        store = open(1, key);
    }

    private BundleStore open(int builtInSerial, TrustedKey... keys) throws IOException {
        return new BundleStore(folder.resolve("store"), unsigned("shop", builtInSerial, "2099-01-01"), List.of(keys));
    }

    /** Allows as many Back presses as its serial. */
    private static byte[] unsigned(String name, int serial, String expiry) throws IOException {
        String policy = "policy %s fallback block\ncounter backs = back\nrule r on back { when backs >= %d, stop }\n";
        return Policyc.compile(policy.formatted(name, serial), "--serial", "" + serial, "--expires", expiry);
    }

    private byte[] signed(String name, int serial, String expiry) throws IOException {
        return Policyc.sign(unsigned(name, serial, expiry), folder.resolve("ours"));
    }

    private byte[] update(int serial) throws IOException {
        return signed("shop", serial, "2099-01-01");
    }

    private void assertRefused(Reason reason, byte[] bytes) throws IOException {
        long before = store.load().getSerial();
        assertEquals(reason, assertThrows(BundleException.class, () -> store.install(bytes, NOW)).getReason());
        assertEquals(before, store.load().getSerial());
    }

    @Test
    void eachBadDownloadHasItsOwnErrorAndTheLastGoodOneStays() throws IOException {
        store.install(update(5), NOW);
        byte[] good = update(6);
        byte[] changed = good.clone();
        changed[good.length / 2] ^= 1;
        byte[] forged = good.clone();
        forged[good.length - 40] ^= 1;
        Policyc.keygen(folder.resolve("theirs"));

        assertRefused(Reason.NOT_A_BUNDLE, "<html>404 Not Found</html>".repeat(9).getBytes());
        assertRefused(Reason.CHECKSUM, changed);
        assertRefused(Reason.BAD_SIGNATURE, forged);
        assertRefused(Reason.TRUNCATED, Arrays.copyOf(good, good.length / 2));
        assertRefused(Reason.TRUNCATED, Arrays.copyOf(good, good.length - 1));
        assertRefused(Reason.UNSIGNED, unsigned("shop", 6, "2099-01-01"));
        assertRefused(Reason.UNTRUSTED_KEY, Policyc.sign(unsigned("shop", 6, "2099-01-01"), folder.resolve("theirs")));
        assertRefused(Reason.WRONG_POLICY, signed("other", 2, "2099-01-01"));
        assertRefused(Reason.OUTDATED, update(4));
        assertRefused(Reason.OUTDATED, signed("shop", 5, "2098-01-01"));
        assertRefused(Reason.EXPIRED, signed("shop", 6, "2029-01-01"));
        assertEquals(5, store.install(update(5), NOW).getSerial());
        assertEquals(6, store.install(good, NOW).getSerial());
    }

    @Test
    void aRunningGuardSwapsOverWithItsCounters() throws IOException {
        Action back = Action.of(Event.BACK);
        try (Guard guard = new Guard(store.load())) {
            guard.record(back, Outcome.PERFORMED, NOW);
            assertEquals(Effect.STOP, guard.check(back, NOW).getEffect());
            guard.replace(store.install(update(2), NOW));
            assertEquals(Effect.ALLOW, guard.check(back, NOW).getEffect());
            guard.record(back, Outcome.PERFORMED, NOW);
            assertEquals(Effect.STOP, guard.check(back, NOW).getEffect());
        }
    }

    @Test
    void aNewerAppOutranksTheInstalledBundle() throws IOException {
        store.install(update(5), NOW);
        assertEquals(5, open(4, key).load().getSerial());
        store = open(7, key);
        assertEquals(7, store.load().getSerial());
        assertRefused(Reason.OUTDATED, update(6));
    }

    @Test
    void anExpiredBundleStaysAndFallsBack() throws IOException {
        store.install(signed("shop", 5, "2001-01-01"), 0);
        try (Guard guard = new Guard(store.load())) {
            assertEquals(Fallback.EXPIRED_BUNDLE, guard.check(Action.of(Event.BACK), NOW).getFallback());
        }
        assertRefused(Reason.OUTDATED, update(4));
    }

    @Test
    void keysCanBeRotated() throws IOException {
        TrustedKey next = Policyc.keygen(folder.resolve("next"));
        store.install(update(5), NOW);
        assertEquals(5, open(1, next, key).load().getSerial());
        store = open(1, next);
        assertEquals(1, store.load().getSerial());
        assertEquals(Reason.UNTRUSTED_KEY, store.getDamage().getReason());
        store.install(Policyc.sign(unsigned("shop", 2, "2099-01-01"), folder.resolve("next")), NOW);
        assertEquals(2, store.load().getSerial());
        assertNull(store.getDamage());
    }

    @Test
    void aFailedWriteLeavesTheOldBundle() throws IOException {
        store.install(update(5), NOW);
        Files.createDirectory(folder.resolve("store/incoming.tmp"));
        byte[] next = update(6);
        assertFalse(assertThrows(IOException.class, () -> store.install(next, NOW)) instanceof BundleException);
        assertEquals(5, store.load().getSerial());
    }

    @Test
    void onlyAPublicKeyIsParsed() throws IOException {
        assertEquals(key, TrustedKey.parse("\uFEFF" + key.toString().toUpperCase() + "\r\n"));
        String secret = Files.readString(folder.resolve("ours.key"));
        String message = assertThrows(IllegalArgumentException.class, () -> TrustedKey.parse(secret)).getMessage();
        assertFalse(message.contains(secret.substring(30, 50)));
    }
}
