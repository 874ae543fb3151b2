package policyc;

/** A yes-or-no fact about a node. Later versions may add constants. */
public enum Flag {
    /** It takes a tap. */
    CLICKABLE,
    /** It takes a long press. */
    LONG_CLICKABLE,
    /** It scrolls. */
    SCROLLABLE,
    /** It takes typing, so its text is what the user typed. */
    EDITABLE,
    /** It holds a password. */
    PASSWORD,
    /** It takes digits. */
    NUMERIC,
    /** It is switched on. */
    CHECKED,
    /** It is selected, as a tab is. */
    SELECTED,
    /** It is not greyed out. */
    ENABLED,
    /** It has the input focus. */
    FOCUSED,
    /** It is in a dialog, sheet or menu. Descendants inherit this. */
    POPUP,
    /** It can be switched on and off. */
    CHECKABLE,
    /** It is part of the on-screen keyboard. Descendants inherit this. */
    KEYBOARD
}
