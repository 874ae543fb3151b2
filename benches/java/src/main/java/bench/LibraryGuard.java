package bench;

import policyc.Action;
import policyc.Bundle;
import policyc.Event;
import policyc.Flag;
import policyc.Guard;
import policyc.Screen;

/** The same answer as {@link PlainGuard}, from the library: packs the screen, observes it and checks the tap. */
final class LibraryGuard {
    private final Guard guard;
    private long now;

    LibraryGuard(Bundle bundle) {
        guard = new Guard(bundle);
    }

    boolean refuses(View.Capture capture, int tapped) {
        return !guard.observe(pack(capture), ++now).goesAhead()
                || !guard.check(Action.of(Event.TAP).onNode(tapped), now).goesAhead();
    }

    static Screen pack(View.Capture capture) {
        // The dump's reader has already marked what lies outside the display as not visible.
        Screen.Builder screen = Screen.builder(capture.app).display(Integer.MAX_VALUE, Integer.MAX_VALUE);
        for (View window : capture.windows) {
            add(screen, window);
        }
        return screen.build();
    }

    private static void add(Screen.Builder screen, View view) {
        screen.open(view.bounds[0], view.bounds[1], view.bounds[2], view.bounds[3])
                .visible(view.visible)
                .flag(Flag.CLICKABLE, view.clickable)
                .flag(Flag.LONG_CLICKABLE, view.longClickable)
                .flag(Flag.EDITABLE, view.editable)
                .flag(Flag.PASSWORD, view.password)
                .text(view.text)
                .description(view.description)
                .hint(view.hint)
                .id(view.id);
        for (View child : view.children) {
            add(screen, child);
        }
        screen.close();
    }
}
