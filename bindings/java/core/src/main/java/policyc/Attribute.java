package policyc;

/** Something about a node that a host may have to fetch. Later versions may add constants. */
public enum Attribute {
    /** Its text. */
    TEXT,
    /** Its content description. */
    DESCRIPTION,
    /** Its hint. */
    HINT,
    /** Its resource id. */
    ID,
    /** Its class name. */
    CLASS,
    /** Its package name. */
    PACKAGE,
    /** How many items a list says it has. */
    ROWS,
    /** The nodes that the user cannot see. */
    HIDDEN_NODES
}
