package android.graphics;

/** Shadows the framework's class, which is native code that each window holds but the adapter never reads. */
public final class Region {}
