package policyc;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The number of a native object. One whose owner was dropped unclosed is freed when the next is made: Android has no
 * {@code Cleaner} before API 33. Nor has it {@code reachabilityFence} before API 28, so whoever uses the number holds the
 * owner's lock meanwhile.
 */
final class Handle extends PhantomReference<Object> {
    private static final ReferenceQueue<Object> DROPPED = new ReferenceQueue<>();
    private static final Set<Handle> OPEN = ConcurrentHashMap.newKeySet();

    final long number;

    Handle(Object owner, long number) {
        super(owner, DROPPED);
        this.number = number;
        OPEN.add(this);
        for (Reference<?> dropped = DROPPED.poll(); dropped != null; dropped = DROPPED.poll()) {
            ((Handle) dropped).close();
        }
    }

    void close() {
        if (OPEN.remove(this)) {
            Native.close(number);
        }
    }
}
