package policyc;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A compiled policy, as {@code policyc build} writes it. Immutable, and safe to share between threads.
 *
 * <p>Closing it frees native memory. Its getters and the guards made from it go on working.
 */
public abstract class PolicyBundle implements AutoCloseable {
    private final Object owner = new Object();
    private final Handle handle;
    private final String name;
    private final int formatVersion;
    private final long serial;
    private final @Nullable Instant expiry;
    private final Effect fallback;
    private final boolean signed;
    private final @Nullable List<String> apps;
    private final List<Attribute> attributes;
    private final List<String> locales;
    private final List<String> screens;
    private final List<String> exports;
    private final List<String> rules;
    private final List<Setting> settings;

    PolicyBundle(byte[] bytes, Packer trust) throws BundleException {
        Unpacker in = new Unpacker(Native.load(Objects.requireNonNull(bytes), trust.units, trust.length));
        BundleException.Reason refusal = in.optionalVariant(BundleException.Reason.values());
        if (refusal != null) {
            throw new BundleException(refusal, in.text());
        }
        handle = new Handle(owner, in.int64());
        name = in.text();
        formatVersion = in.unit();
        serial = in.int64();
        expiry = in.optional(time -> Instant.ofEpochMilli(time.int64()));
        fallback = in.variant(Effect.values());
        signed = in.flag();
        apps = in.optional(Unpacker::texts);
        attributes = in.list(attribute -> attribute.variant(Attribute.values()));
        locales = in.texts();
        screens = in.texts();
        exports = in.texts();
        rules = in.texts();
        settings = in.list(Setting::new);
    }

    /** Loads a bundle that is trusted as it is, such as an asset of the app. No signature is checked. */
    public static PolicyBundle load(byte[] bytes) throws BundleException {
        return Bundle.load(bytes);
    }

    /** Like {@link #load(byte[])}. Reads the stream to its end and closes it. */
    public static PolicyBundle load(InputStream stream) throws IOException {
        return Bundle.load(stream);
    }

    /**
     * Loads a bundle that one of {@code keys} has signed, whose serial is at least {@code minSerial} and which has not
     * expired at {@code now}. {@link BundleStore} does this and keeps the result.
     */
    public static PolicyBundle loadVerified(byte[] bytes, Collection<TrustedKey> keys, long minSerial, long now)
            throws BundleException {
        return Bundle.loadVerified(bytes, keys, minSerial, now);
    }

    /** The name on the policy's {@code policy} line. */
    public String getName() {
        return name;
    }

    /** The version of the bundle format. */
    public int getFormatVersion() {
        return formatVersion;
    }

    /** The number given to {@code --serial}, which is unsigned. */
    public long getSerial() {
        return serial;
    }

    /** When guards start to answer with the fallback; null for never. */
    public @Nullable Instant getExpiry() {
        return expiry;
    }

    /** The least that a guard answers when it cannot judge. */
    public Effect getFallback() {
        return fallback;
    }

    /** Whether it carries a signature. Only {@link #loadVerified} checks it. */
    public boolean isSigned() {
        return signed;
    }

    /** The package globs outside which no rule fires; null if rules may fire in any app. */
    public @Nullable List<String> getApps() {
        return apps;
    }

    /** Whether a host has to supply this attribute of its nodes. */
    public boolean reads(Attribute attribute) {
        return attributes.contains(attribute);
    }

    /** The locale packs that were built in. */
    public List<String> getLocales() {
        return locales;
    }

    /** The names of the screens that verdicts may report. */
    public List<String> getScreens() {
        return screens;
    }

    /** The names of the exported elements and values. */
    public List<String> getExports() {
        return exports;
    }

    /** The names of the rules. */
    public List<String> getRules() {
        return rules;
    }

    /** Each setting and input with its default, typed as in {@link Guard#values(long)}. */
    public Map<String, Object> getDefaults() {
        Map<String, Object> defaults = new LinkedHashMap<>();
        settings.forEach(setting -> defaults.put(setting.getName(), setting.getDefault()));
        return Collections.unmodifiableMap(defaults);
    }

    /** Each setting and input, with what a page needs to draw it. */
    public List<Setting> getSettings() {
        return settings;
    }

    /** Frees the native memory, unless a guard still uses it. Closing twice does nothing. */
    @Override
    public void close() {
        handle.close();
    }

    @Override
    public String toString() {
        return name + " #" + Long.toUnsignedString(serial);
    }

    /** Keeps the handle open while {@code use} runs. */
    <T> T withHandle(LongFunction<T> use) {
        synchronized (owner) {
            return use.apply(handle.number);
        }
    }
}
