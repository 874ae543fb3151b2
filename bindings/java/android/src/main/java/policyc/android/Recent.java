package policyc.android;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that keeps only the entries which were last used. */
final class Recent<K, V> extends LinkedHashMap<K, V> {
    private static final long serialVersionUID = 1;
    private static final int MOST = 64;

    Recent() {
        super(MOST, 1, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > MOST;
    }
}
