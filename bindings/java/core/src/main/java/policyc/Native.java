package policyc;

/** The native methods, which {@code entry.rs} defines. A handle that is closed or made up only throws. */
final class Native {
    // The kinds of a packed value.
    static final int BOOL = 0;
    static final int NUMBER = 1;
    static final int TEXT = 2;
    static final int TEXTS = 3;
    static final int SUM = 4;
    /** Coming out, a sum that is not known. Going in, a value that no type takes. */
    static final int UNKNOWN = 5;

    static {
        NativeLibrary.load();
    }

    private Native() {}

    /** The shape that the calls on a guard share. One with nothing to say returns null. */
    interface Call {
        char[] run(long guard, long number, char[] request, int length);
    }

    static native char[] observe(long guard, long now, char[] request, int length);

    static native char[] check(long guard, long now, char[] request, int length);

    static native char[] record(long guard, long now, char[] request, int length);

    static native char[] needs(long guard, long now, char[] request, int length);

    static native char[] scan(long guard, long now, char[] request, int length);

    static native char[] status(long guard, long unused, char[] request, int length);

    static native char[] values(long guard, long now, char[] request, int length);

    static native char[] set(long guard, long unused, char[] request, int length);

    static native char[] beginTask(long guard, long unused, char[] request, int length);

    static native char[] failTask(long guard, long unused, char[] request, int length);

    static native char[] setSalt(long guard, long unused, char[] request, int length);

    static native char[] setLocales(long guard, long unused, char[] request, int length);

    static native char[] setUtcOffset(long guard, long minutes, char[] request, int length);

    static native char[] away(long guard, long now, char[] request, int length);

    static native char[] reset(long guard, long unused, char[] request, int length);

    static native char[] replace(long guard, long bundle, char[] request, int length);

    static native char[] exportScreen(long guard, long unused, char[] request, int length);

    static native char[] exportRun(long guard, long unused, char[] request, int length);

    static native char[] load(byte[] bytes, char[] trust, int length);

    static native char[] foregroundApp(char[] screen, int length);

    static native long newGuard(long bundle);

    static native byte[] save(long guard);

    static native void restore(long guard, byte[] state);

    static native void close(long handle);

    static native void panic();
}
