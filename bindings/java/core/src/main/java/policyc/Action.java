package policyc;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Something that a host is about to do. Immutable. */
public final class Action {
    // The kinds of place in request.rs.
    private static final int UNSPECIFIED = 0;
    private static final int POINT = 1;
    private static final int NODE = 2;

    private static final int NO_DISPLAY = -1;

    private final @Nullable Event event;
    private final @Nullable Direction direction;
    private final int place;
    private final int x;
    private final int y;
    private final String text;
    private final Map<String, Double> scores;
    private final int display;
    private final String ticket;

    private Action(
            @Nullable Event event,
            @Nullable Direction direction,
            int place,
            int x,
            int y,
            String text,
            Map<String, Double> scores,
            int display,
            String ticket) {
        this.event = event;
        this.direction = direction;
        this.place = place;
        this.x = x;
        this.y = y;
        this.text = text;
        this.scores = scores;
        this.display = display;
        this.ticket = ticket;
    }

    /**
     * An action of this kind, such as {@code Action.of(Event.OPEN).withText(url)}.
     *
     * @throws IllegalArgumentException if the event is no action
     */
    public static Action of(Event event) {
        if (event.compareTo(Event.TAP) < 0) {
            throw new IllegalArgumentException(event + " is not an action");
        }
        return new Action(event, null, UNSPECIFIED, 0, 0, "", Collections.emptyMap(), NO_DISPLAY, "");
    }

    /** Something that the host cannot describe. It gets the policy's fallback. */
    public static Action unknown() {
        return new Action(null, null, UNSPECIFIED, 0, 0, "", Collections.emptyMap(), NO_DISPLAY, "");
    }

    /** A tap at a point. */
    public static Action tap(int x, int y) {
        return of(Event.TAP).at(x, y);
    }

    /** Typing into the focused field. */
    public static Action type(CharSequence text) {
        return of(Event.TYPE).withText(text);
    }

    /** A scroll of the largest scrollable node. */
    public static Action scroll(Direction direction) {
        Objects.requireNonNull(direction);
        return new Action(Event.SCROLL, direction, UNSPECIFIED, 0, 0, "", Collections.emptyMap(), NO_DISPLAY, "");
    }

    /** This action, landing on whatever is drawn at a point. */
    public Action at(int x, int y) {
        return new Action(event, direction, POINT, x, y, text, scores, display, ticket);
    }

    /** This action, landing on the node with this number, whatever covers it. */
    public Action onNode(int node) {
        if (node < 0) {
            throw new IllegalArgumentException("nodes count from 0, so there is no node " + node);
        }
        return new Action(event, direction, NODE, node, 0, text, scores, display, ticket);
    }

    /** This action with what is typed, or its argument: a key, app, URL, command, permission or what is said. */
    public Action withText(CharSequence text) {
        return new Action(event, direction, place, x, y, text.toString(), scores, display, ticket);
    }

    /** This action with a judge's answer to a {@link Review}. A score outside 0 to 1 is no answer. */
    public Action withScore(String rule, double score) {
        Map<String, Double> more = new HashMap<>(scores);
        more.put(Objects.requireNonNull(rule), score);
        return new Action(event, direction, place, x, y, text, more, display, ticket);
    }

    /**
     * This action, sent to the display with this id. Otherwise it goes to the screen's lowest, Android's default one.
     *
     * @throws IllegalArgumentException if the id is negative
     */
    public Action onDisplay(int display) {
        requireDisplay(display);
        return new Action(event, direction, place, x, y, text, scores, display, ticket);
    }

    /**
     * This action with a person's yes: the {@link Verdict#getTicket() ticket} of the question that they answered. It
     * lifts every {@code confirm}, once and within ten minutes, if the action and what was shown are unchanged.
     */
    public Action withTicket(String ticket) {
        return new Action(event, direction, place, x, y, text, scores, display, Objects.requireNonNull(ticket));
    }

    /** Its kind; null for an unknown action. */
    public @Nullable Event getEvent() {
        return event;
    }

    /** Leaves the text and the ticket out, since they are secrets. */
    @Override
    public String toString() {
        String where = place == POINT ? " at " + x + ", " + y : place == NODE ? " on node " + x : "";
        return (event == null ? "UNKNOWN" : event.name()) + where
                + (display == NO_DISPLAY ? "" : " on display " + display);
    }

    static void requireDisplay(int display) {
        if (display < 0) {
            throw new IllegalArgumentException("displays count from 0, so there is no display " + display);
        }
    }

    Packer pack(Packer out) {
        out.variant(event).variant(direction).unit(place).int32(x).int32(y).text(text).text(ticket).int32(display);
        scores.forEach((rule, score) -> out.text(rule).int64(Double.doubleToLongBits(score)));
        return out;
    }
}
