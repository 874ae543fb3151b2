package bench;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The rules of {@code guard.policy}, written out in Java for speed: one walk, which stops matching once the answer is
 * known. It gives effects only, with no evidence or history.
 */
final class PlainGuard {
    private final WordMatcher danger;
    private final WordMatcher secrets;
    private BitSet answer;
    private int nodes;

    PlainGuard(String policy) {
        danger = new WordMatcher(keywords(policy, "danger"));
        secrets = new WordMatcher(keywords(policy, "secrets"));
    }

    /** Bit 0 is set on a login screen, and bit n + 1 if node n is a control that is blocked. */
    BitSet judge(View.Capture capture) {
        answer = new BitSet();
        nodes = 0;
        for (View window : capture.windows) {
            walk(window, false);
        }
        return answer;
    }

    /** Whether the view is or holds a dangerous one, where a control depends on that. */
    private boolean walk(View view, boolean needed) {
        int bit = ++nodes;
        boolean control = view.isControl();
        if (view.visible && view.editable && (view.password || secrets.inText(view.hint) || secrets.inId(view.id))) {
            answer.set(0);
        }
        needed |= control;
        boolean risky = needed
                && view.visible
                && (danger.inText(view.text) || danger.inText(view.description) || danger.inId(view.id));
        for (View child : view.children) {
            risky |= walk(child, needed && !risky);
        }
        if (control && risky) {
            answer.set(bit);
        }
        return risky;
    }

    private static List<String> keywords(String policy, String set) {
        int start = policy.indexOf("keywords " + set);
        String body = policy.substring(start, policy.indexOf('}', start));
        return Pattern.compile("\"(.*?)\"").matcher(body).results().map(word -> word.group(1)).toList();
    }
}
