package policyc;

/** Where a piece of evidence was found. Later versions may add constants. */
public enum Source {
    /** In the node's text. */
    TEXT,
    /** In its content description. */
    DESCRIPTION,
    /** In its hint. */
    HINT,
    /** In its resource id. */
    ID,
    /** In a descendant. */
    CHILD,
    /** In another node of the popup that holds the target. */
    DIALOG,
    /** In its class name. */
    CLASS,
    /** In its package name. */
    PACKAGE,
    /** In the app's package name. */
    APP,
    /** In the activity's name. */
    ACTIVITY,
    /** In what was typed. */
    TYPED,
    /** In the action's argument. */
    ARGUMENT,
    /** In a setting or an input. */
    VALUE,
    /** The node is a tiered element. */
    ELEMENT
}
