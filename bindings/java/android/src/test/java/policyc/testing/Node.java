package policyc.testing;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The framework's own node, but for the calls that would go to another process. */
public final class Node extends AccessibilityNodeInfo {
    public final List<AccessibilityNodeInfo> children = new ArrayList<>();
    public AccessibilityNodeInfo labeledBy;
    public int fetches;

    public Node(int left, int top, int right, int bottom) {
        setBoundsInScreen(new Rect(left, top, right, bottom));
        setVisibleToUser(true);
        setEnabled(true);
    }

    /** A root that fills the display. */
    public static Node app(String name, AccessibilityNodeInfo... children) {
        return new Node(0, 0, 1080, 2400).of(name).holding(children);
    }

    /** A button 100 pixels high. */
    public static Node button(String text, int top) {
        return new Node(0, top, 1080, top + 100).with(node -> node.setText(text)).with(node -> node.setClickable(true));
    }

    /** A field 100 pixels high. */
    public static Node field(int inputType, int top) {
        return button(null, top).with(node -> node.setEditable(true)).with(node -> node.setInputType(inputType));
    }

    public Node of(String app) {
        setPackageName(app);
        return this;
    }

    public Node with(Consumer<Node> change) {
        change.accept(this);
        return this;
    }

    public Node holding(AccessibilityNodeInfo... more) {
        children.addAll(Arrays.asList(more));
        return this;
    }

    @Override
    public int getChildCount() {
        return children.size();
    }

    @Override
    public AccessibilityNodeInfo getChild(int index) {
        fetches++;
        return children.get(index);
    }

    @Override
    public AccessibilityNodeInfo getLabeledBy() {
        return labeledBy;
    }
}
