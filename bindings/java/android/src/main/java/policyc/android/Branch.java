package policyc.android;

import android.view.accessibility.AccessibilityNodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;

/** A node with those of its descendants that were fetched. */
final class Branch {
    // The guard's limits. Fetching stops just past them, so even a tree with a cycle ends in the fallback.
    private static final int MAX_NODES = 50_000;
    private static final int MAX_DEPTH = 512;

    final AccessibilityNodeInfo node;
    final List<Branch> children = new ArrayList<>();

    private final int depth;
    /** How many nodes have to be fetched on the way to its children. */
    private final long cost;

    Branch(AccessibilityNodeInfo node) {
        this(node, 0, 0);
    }

    private Branch(AccessibilityNodeInfo node, int depth, long costSoFar) {
        this.node = node;
        this.depth = depth;
        cost = costSoFar + node.getChildCount();
    }

    /**
     * Fetches the wanted descendants, and says whether all came. The cheapest go first, so that a deadline cuts off the
     * depths of a long page, and not the toolbar or the window that follows it.
     */
    static boolean grow(Collection<Branch> roots, Fetcher fetcher, Predicate<AccessibilityNodeInfo> isWanted) {
        Queue<Branch> waiting = new PriorityQueue<>(Comparator.comparingLong((Branch branch) -> branch.cost));
        waiting.addAll(roots);
        int nodes = roots.size();
        boolean whole = true;
        for (Branch parent = waiting.poll(); parent != null; parent = waiting.poll()) {
            if (nodes > MAX_NODES || parent.depth >= MAX_DEPTH) {
                return false;
            }
            List<AccessibilityNodeInfo> fetched = fetcher.children(parent.node);
            whole &= fetched.size() == parent.node.getChildCount();
            for (AccessibilityNodeInfo child : fetched) {
                if (isWanted.test(child)) {
                    parent.children.add(new Branch(child, parent.depth + 1, parent.cost));
                }
            }
            nodes += parent.children.size();
            waiting.addAll(parent.children);
        }
        return whole;
    }
}
