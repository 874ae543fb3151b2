package policyc.android;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a method that calls the framework of a later Android than the oldest, behind a check of {@code SDK_INT}. */
@Target(ElementType.METHOD)
@interface NewerApi {}
