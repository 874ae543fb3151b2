package policyc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;

/** A {@link PolicyBundle} under its first name, which cannot be imported beside {@code android.os.Bundle}. */
public final class Bundle extends PolicyBundle {
    private Bundle(byte[] bytes, Packer trust) throws BundleException {
        super(bytes, trust);
    }

    /** See {@link PolicyBundle#load(byte[])}. */
    public static Bundle load(byte[] bytes) throws BundleException {
        return new Bundle(bytes, new Packer(0));
    }

    /** See {@link PolicyBundle#load(InputStream)}. */
    public static Bundle load(InputStream stream) throws IOException {
        return load(readAll(stream));
    }

    /** See {@link PolicyBundle#loadVerified}. */
    public static Bundle loadVerified(byte[] bytes, Collection<TrustedKey> keys, long minSerial, long now)
            throws BundleException {
        Packer trust = new Packer(128).int32(keys.size());
        keys.forEach(key -> key.pack(trust));
        return new Bundle(bytes, trust.int64(minSerial).int64(now));
    }

    /** Android has no {@code readAllBytes} before API 33. */
    static byte[] readAll(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[16 << 10];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteArray();
        }
    }
}
