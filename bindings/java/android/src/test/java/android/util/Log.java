package android.util;

/** Shadows the framework's class, which is native code that the accessibility classes call as they load. */
public final class Log {
    private Log() {}

    public static boolean isLoggable(String tag, int level) {
        return false;
    }
}
