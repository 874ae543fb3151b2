package bench;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The rules of {@code guard.policy}, written out in Java for speed: one walk, which stops matching once the answer is
 * known. It gives effects only, with no evidence or history.
 */
final class PlainGuard {
    private final WordMatcher danger;
    private final WordMatcher secrets;
    private int tapped;
    private int nodes;

    PlainGuard(String policy) {
        danger = new WordMatcher(keywords(policy, "danger"));
        secrets = new WordMatcher(keywords(policy, "secrets"));
    }

    /** Whether this is a login screen, or the node with this number is or holds a dangerous one. */
    boolean refuses(View.Capture capture, int tapped) {
        this.tapped = tapped;
        nodes = 0;
        return anyRefuses(capture.windows, false);
    }

    private boolean anyRefuses(View[] views, boolean inTarget) {
        for (View view : views) {
            boolean counts = nodes++ == tapped || inTarget;
            if (view.visible && (isCredential(view) || counts && isDangerous(view))
                    || anyRefuses(view.children, counts)) {
                return true;
            }
        }
        return false;
    }

    private boolean isCredential(View view) {
        return view.editable && (view.password || secrets.inText(view.hint) || secrets.inId(view.id));
    }

    private boolean isDangerous(View view) {
        return danger.inText(view.text) || danger.inText(view.description) || danger.inId(view.id);
    }

    private static List<String> keywords(String policy, String set) {
        int start = policy.indexOf("keywords " + set);
        String body = policy.substring(start, policy.indexOf('}', start));
        return Pattern.compile("\"(.*?)\"").matcher(body).results().map(word -> word.group(1)).toList();
    }
}
