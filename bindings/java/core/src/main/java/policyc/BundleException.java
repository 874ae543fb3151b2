package policyc;

import java.io.IOException;

/** A bundle was refused. */
public final class BundleException extends IOException {
    private static final long serialVersionUID = 1;

    /** Why a bundle was refused. Later versions may add constants. */
    public enum Reason {
        /** The bytes are something else, such as an error page. */
        NOT_A_BUNDLE,
        /** It is cut short. */
        TRUNCATED,
        /** It was changed, and its checksum no longer fits. */
        CHECKSUM,
        /** It needs a newer version of this library. */
        NEWER_FORMAT,
        /** Its checksum fits, but its contents make no sense. */
        MALFORMED,
        /** It has no signature. */
        UNSIGNED,
        /** It was changed after it was signed. */
        BAD_SIGNATURE,
        /** It is signed by a key that is not trusted. */
        UNTRUSTED_KEY,
        /** Its serial is too low. */
        OUTDATED,
        /** Its expiry has passed. */
        EXPIRED,
        /** It is for another policy than the store's. */
        WRONG_POLICY
    }

    /** Why it was refused. */
    private final Reason reason;

    BundleException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Why it was refused. */
    public Reason getReason() {
        return reason;
    }
}
