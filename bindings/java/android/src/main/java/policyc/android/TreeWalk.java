package policyc.android;

import android.graphics.Rect;
import android.text.InputType;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import policyc.Attribute;
import policyc.PolicyBundle;
import policyc.Flag;
import policyc.Screen;

/** Copies windows into one screen, each with its whole tree or with some of its nodes. */
final class TreeWalk {
    private final PolicyBundle bundle;
    private final Fetcher fetcher;
    private final Screen.Builder screen;
    private final boolean keepsHidden;
    private final Rect bounds = new Rect();

    /** Hidden nodes are left out with their descendants, unless they are wanted and the policy reads any. */
    TreeWalk(PolicyBundle bundle, Fetcher fetcher, Screen.Builder screen, boolean wantsHidden) {
        this.bundle = bundle;
        this.fetcher = fetcher;
        this.screen = screen;
        keepsHidden = wantsHidden && bundle.reads(Attribute.HIDDEN_NODES);
    }

    /** Starts a screen for these windows. */
    static Screen.Builder screenOf(Windows windows, Rect display, @Nullable String activity) {
        Screen.Builder screen = Screen.builder(windows.focusedApp());
        screen.activity(activity).display(display.width(), display.height());
        return windows.partial ? screen.partial() : screen;
    }

    /** A window that is in {@code found} is not walked, and gets those nodes as its root's children. */
    void addWindows(Windows windows, Map<Windows.Window, Set<AccessibilityNodeInfo>> found) {
        Map<Windows.Window, Branch> trees = new HashMap<>();
        List<Branch> toWalk = new ArrayList<>();
        for (Windows.Window window : windows.all) {
            if (window.root != null && isWanted(window.root)) {
                Branch root = new Branch(window.root);
                trees.put(window, root);
                if (found.containsKey(window)) {
                    found.get(window).stream()
                            .filter(node -> isWanted(node) && !node.equals(window.root))
                            .forEach(node -> root.children.add(new Branch(node)));
                } else {
                    toWalk.add(root);
                }
            }
        }
        if (!Branch.grow(toWalk, fetcher, this::isWanted)) {
            screen.partial();
        }
        windows.all.forEach(window -> addWindow(window, trees.get(window)));
    }

    private void addWindow(Windows.Window window, @Nullable Branch root) {
        if (root != null) {
            open(root.node);
            describe(window);
            root.children.forEach(child -> add(child, window.app));
            screen.close();
        } else if (window.root == null) {
            // It still tells the guard which app is there.
            screen.open(window.bounds.left, window.bounds.top, window.bounds.right, window.bounds.bottom);
            describe(window);
            screen.close();
        }
    }

    private void describe(Windows.Window window) {
        boolean keyboard = window.type == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
        screen.packageName(window.app).onDisplay(window.display).flag(Flag.KEYBOARD, keyboard);
    }

    private void add(Branch branch, String parentPackage) {
        open(branch.node);
        String ownPackage = Objects.toString(branch.node.getPackageName(), parentPackage);
        if (!ownPackage.equals(parentPackage)) {
            screen.packageName(ownPackage);
        }
        for (Branch child : branch.children) {
            add(child, ownPackage);
        }
        screen.close();
    }

    private boolean isWanted(AccessibilityNodeInfo node) {
        return keepsHidden || node.isVisibleToUser();
    }

    private void open(AccessibilityNodeInfo node) {
        node.getBoundsInScreen(bounds);
        screen.open(bounds.left, bounds.top, bounds.right, bounds.bottom).drawingOrder(node.getDrawingOrder());
        // Whatever the policy reads, the guard tells dialogs, keys and buttons by their ids and classes.
        screen.id(node.getViewIdResourceName()).className(node.getClassName());
        screen.visible(node.isVisibleToUser()).inferPopup();
        addFlags(node);
        addAttributes(node);
    }

    private void addFlags(AccessibilityNodeInfo node) {
        screen.flag(Flag.CLICKABLE, node.isClickable())
                .flag(Flag.LONG_CLICKABLE, node.isLongClickable())
                .flag(Flag.SCROLLABLE, node.isScrollable())
                .flag(Flag.EDITABLE, node.isEditable())
                .flag(Flag.PASSWORD, isPassword(node))
                .flag(Flag.NUMERIC, (node.getInputType() & InputType.TYPE_MASK_CLASS) == InputType.TYPE_CLASS_NUMBER)
                .flag(Flag.CHECKABLE, node.isCheckable())
                .flag(Flag.CHECKED, node.isChecked())
                .flag(Flag.SELECTED, node.isSelected())
                .flag(Flag.ENABLED, node.isEnabled())
                .flag(Flag.FOCUSED, node.isFocused());
    }

    private void addAttributes(AccessibilityNodeInfo node) {
        if (bundle.reads(Attribute.TEXT) && !node.isShowingHintText() && !isPassword(node)) {
            screen.text(node.getText());
        }
        if (bundle.reads(Attribute.DESCRIPTION)) {
            screen.description(node.getContentDescription());
        }
        if (bundle.reads(Attribute.HINT)) {
            screen.hint(hint(node));
        }
        if (bundle.reads(Attribute.ROWS) && node.getCollectionInfo() != null) {
            screen.rows(node.getCollectionInfo().getRowCount());
        }
    }

    /** A field with no hint of its own goes by the view that labels it. */
    private @Nullable CharSequence hint(AccessibilityNodeInfo node) {
        if (node.getHintText() != null) {
            return node.getHintText();
        }
        if (node.isShowingHintText()) {
            return node.getText();
        }
        AccessibilityNodeInfo label = node.isEditable() ? fetcher.label(node) : null;
        if (label == null && node.isEditable() && fetcher.isLate()) {
            screen.partial();
        }
        return label == null || label.isEditable() ? null : label.getText();
    }

    /** {@code isPassword} alone misses a field whose password is being shown. */
    private static boolean isPassword(AccessibilityNodeInfo node) {
        switch (node.getInputType() & (InputType.TYPE_MASK_CLASS | InputType.TYPE_MASK_VARIATION)) {
            case InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD:
            case InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_VISIBLE_PASSWORD:
            case InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_WEB_PASSWORD:
            case InputType.TYPE_CLASS_NUMBER | InputType.TYPE_NUMBER_VARIATION_PASSWORD:
                return true;
            default:
                return node.isPassword();
        }
    }
}
