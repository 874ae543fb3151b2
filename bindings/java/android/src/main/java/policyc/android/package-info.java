/**
 * Connects a guard to Android's accessibility framework. A {@link policyc.android.Watcher} follows what a person does;
 * a program that acts by itself uses a {@link policyc.android.ScreenReader}.
 */
@NullMarked
package policyc.android;

import org.jspecify.annotations.NullMarked;
