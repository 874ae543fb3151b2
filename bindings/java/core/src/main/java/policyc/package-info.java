/**
 * Runs a compiled policy: load a {@link policyc.Bundle}, make a {@link policyc.Guard}, show it each
 * {@link policyc.Screen} and ask it about each {@link policyc.Action}.
 *
 * <p>Times are Unix milliseconds, and the host supplies them all. Nothing is null unless it is marked so.
 */
@NullMarked
package policyc;

import org.jspecify.annotations.NullMarked;
