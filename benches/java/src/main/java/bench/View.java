package bench;

import com.google.gson.annotations.SerializedName;
import java.util.Arrays;
import java.util.stream.Stream;

/** A node as a Java host holds it, and what both guards start from. Gson fills it from the native format. */
final class View {
    private static final View[] NONE = {};

    String text;
    String description;
    String hint;
    String id;
    int[] bounds;
    boolean visible = true;
    boolean clickable;

    @SerializedName("long_clickable")
    boolean longClickable;

    boolean editable;
    boolean password;
    View[] children = NONE;

    boolean isControl() {
        return visible && (clickable || longClickable || editable);
    }

    /** These views and all below them, in document order. */
    static Stream<View> flatten(View[] views) {
        return Arrays.stream(views).flatMap(view -> Stream.concat(Stream.of(view), flatten(view.children)));
    }

    /** A whole screen. */
    static final class Capture {
        String app;
        View[] windows;
    }
}
