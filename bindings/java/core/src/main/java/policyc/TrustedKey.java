package policyc;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An Ed25519 public key whose signature on a bundle the app accepts. */
public final class TrustedKey {
    private static final int SIZE = 32;

    private final byte[] bytes;

    private TrustedKey(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * Takes the key's 32 bytes.
     *
     * @throws IllegalArgumentException if there are more or fewer
     */
    public static TrustedKey of(byte[] bytes) {
        if (bytes.length != SIZE) {
            throw new IllegalArgumentException("a public key has 32 bytes, not " + bytes.length);
        }
        return new TrustedKey(bytes.clone());
    }

    /**
     * Reads the text of a {@code .pub} file from {@code policyc keygen}: 64 hexadecimal digits.
     *
     * @throws IllegalArgumentException if it is anything else, such as the secret key
     */
    public static TrustedKey parse(String text) {
        String digits = text.replace("\uFEFF", "").trim();
        if (!digits.matches("\\p{XDigit}{64}")) {
            throw new IllegalArgumentException("not a public key: give the text of the .pub file from `policyc keygen`");
        }
        byte[] bytes = new byte[SIZE];
        for (int i = 0; i < SIZE; i++) {
            bytes[i] = (byte) Integer.parseInt(digits.substring(2 * i, 2 * i + 2), 16);
        }
        return new TrustedKey(bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TrustedKey && Arrays.equals(bytes, ((TrustedKey) other).bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return String.format("%064x", new BigInteger(1, bytes));
    }

    void pack(Packer out) {
        for (byte part : bytes) {
            out.unit(Byte.toUnsignedInt(part));
        }
    }
}
