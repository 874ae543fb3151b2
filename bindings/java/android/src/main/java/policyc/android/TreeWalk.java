package policyc.android;

import android.graphics.Rect;
import android.text.InputType;
import android.view.accessibility.AccessibilityNodeInfo;
import org.jspecify.annotations.Nullable;
import policyc.Attribute;
import policyc.Bundle;
import policyc.Flag;
import policyc.Screen;

/** Copies trees of nodes into a screen. It leaves out what is not visible, unless the policy reads that. */
final class TreeWalk {
    // The guard's limits. The walk stops one node past them, so even a tree with a cycle ends in the fallback.
    private static final int MAX_NODES = 50_000;
    private static final int MAX_DEPTH = 512;

    private final Bundle bundle;
    private final Screen.Builder screen;
    private final Rect bounds = new Rect();
    private int nodes;
    private boolean pastLimit;

    TreeWalk(Bundle bundle, Screen.Builder screen) {
        this.bundle = bundle;
        this.screen = screen;
    }

    void addWindow(Windows.Window window) {
        if (isWanted(window.root)) {
            open(window.root, 0);
            screen.packageName(window.app()).onDisplay(window.display).flag(Flag.KEYBOARD, window.keyboard);
            addChildren(window.root, 1, window.app());
            screen.close();
        }
    }

    private void addChildren(AccessibilityNodeInfo parent, int depth, String parentPackage) {
        for (int i = 0; i < parent.getChildCount(); i++) {
            if (pastLimit) {
                screen.partial();
                return;
            }
            AccessibilityNodeInfo child = parent.getChild(i);
            if (child == null) {
                screen.partial();
            } else if (isWanted(child)) {
                addChild(child, depth, parentPackage);
            }
        }
    }

    private void addChild(AccessibilityNodeInfo node, int depth, String parentPackage) {
        open(node, depth);
        CharSequence name = node.getPackageName();
        String ownPackage = name == null ? parentPackage : name.toString();
        if (!ownPackage.equals(parentPackage)) {
            screen.packageName(ownPackage);
        }
        addChildren(node, depth + 1, ownPackage);
        screen.close();
    }

    private boolean isWanted(AccessibilityNodeInfo node) {
        return node.isVisibleToUser() || bundle.reads(Attribute.HIDDEN_NODES);
    }

    private void open(AccessibilityNodeInfo node, int depth) {
        pastLimit |= ++nodes > MAX_NODES || depth >= MAX_DEPTH;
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
    private static @Nullable CharSequence hint(AccessibilityNodeInfo node) {
        if (node.getHintText() != null) {
            return node.getHintText();
        }
        if (node.isShowingHintText()) {
            return node.getText();
        }
        AccessibilityNodeInfo label = node.isEditable() ? node.getLabeledBy() : null;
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
