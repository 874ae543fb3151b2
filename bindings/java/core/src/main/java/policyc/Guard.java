package policyc;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import policyc.Journal.Kind;

/**
 * A policy with the history of one run. Every {@code now} is in Unix milliseconds.
 *
 * <p>Any thread may call it; calls take turns. After {@link #close()} they throw {@link IllegalStateException}.
 */
public final class Guard implements AutoCloseable {
    private static final Packer NOTHING = new Packer(0);
    private static final int SALT_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Its lock makes calls take turns, and keeps the handle open. */
    private final Journal journal = new Journal();
    private final Handle handle;
    private volatile Bundle bundle;

    /** Starts a run, with a random salt for its tickets. */
    public Guard(PolicyBundle bundle) {
        this((Bundle) bundle);
    }

    /** Like the other constructor. */
    public Guard(Bundle bundle) {
        this.handle = new Handle(journal, bundle.withHandle(Native::newGuard));
        this.bundle = bundle;
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        setSalt(salt);
    }

    /** The bundle in force. */
    public Bundle getBundle() {
        return bundle;
    }

    /** Takes a capture, and returns the verdict of the {@code screen} and {@code visit} rules. */
    public Verdict observe(Screen screen, long now) {
        synchronized (journal) {
            Verdict verdict = new Verdict(ask(Native::observe, now, screen.packed));
            journal.observed(screen, now, verdict);
            return verdict;
        }
    }

    /** Asks whether an action may go ahead. Changes nothing. */
    public Verdict check(Action action, long now) {
        return new Verdict(ask(Native::check, now, action.pack(request())));
    }

    /** Says what became of an action, which feeds the counters, the status and the log. */
    public void record(Action action, Outcome outcome, long now) {
        change(Native::record, Kind.RECORD, "", now, action.pack(request().unit(outcome.ordinal())));
    }

    /**
     * Says what a capture still lacks, so that a host need not fetch a whole tree. Changes nothing.
     *
     * @param fetched the root of each window, and any other nodes, which may hang from their window's root
     * @param lookedUp the ids that the host has searched for
     * @param event {@link Event#SCREEN} before the capture is observed, or an action's before that is recorded on it
     */
    public Needs needs(Screen fetched, List<String> lookedUp, Event event, long now) {
        Packer request = request().unit(event.ordinal()).texts(lookedUp);
        int at = request.claim(fetched.packed.length);
        System.arraycopy(fetched.packed.units, 0, request.units, at, fetched.packed.length);
        return new Needs(ask(Native::needs, now, request));
    }

    /** Judges every control of the present screen. */
    public Scan scan(long now) {
        return new Scan(ask(Native::scan, now, NOTHING));
    }

    /** What this run has seen so far. */
    public Status status() {
        return new Status(ask(Native::status, 0, NOTHING));
    }

    /**
     * The policy's exported values for the present screen. Each is a {@code Boolean}, a {@code String}, a
     * {@code List<String>}, a {@link Sum} or a {@code Long}; durations and times are milliseconds.
     */
    public Map<String, Object> values(long now) {
        return ask(Native::values, now, NOTHING).map(Unpacker::text, Unpacker::value);
    }

    /** Like {@link #values(long)}, as they are for this action. */
    public Map<String, Object> values(Action action, long now) {
        return ask(Native::values, now, action.pack(request())).map(Unpacker::text, Unpacker::value);
    }

    /**
     * Changes a setting or an input.
     *
     * @throws IllegalArgumentException if the name is unknown, the type is wrong or a lock forbids the value
     */
    public void set(String name, boolean value) {
        change(Native::set, Kind.SET, name, 0, request().text(name).unit(Native.BOOL).unit(value ? 1 : 0));
    }

    /** Like {@link #set(String, boolean)}, for a number, or a duration or time in milliseconds. */
    public void set(String name, long value) {
        change(Native::set, Kind.SET, name, 0, request().text(name).unit(Native.NUMBER).int64(value));
    }

    /** Like {@link #set(String, boolean)}, for a text, or any value as a policy has it: {@code 5m}, {@code 20 EUR}. */
    public void set(String name, String value) {
        change(Native::set, Kind.SET, name, 0, request().text(name).unit(Native.TEXT).text(value));
    }

    /** Like {@link #set(String, boolean)}, for {@code texts}, {@code apps} or {@code sites}. */
    public void set(String name, List<String> value) {
        change(Native::set, Kind.SET, name, 0, request().text(name).unit(Native.TEXTS).texts(value));
    }

    /** Like {@link #set(String, boolean)}, for a {@code duration}. */
    public void set(String name, Duration value) {
        set(name, value.toMillis());
    }

    /** Like {@link #set(String, boolean)}, for a {@code time}. */
    public void set(String name, Instant value) {
        set(name, value.toEpochMilli());
    }

    /** Like {@link #set(String, boolean)}, for a time of day. */
    public void set(String name, LocalTime value) {
        set(name, Duration.ofNanos(value.toNanoOfDay()));
    }

    /**
     * Ends the present task and begins another with these inputs, each of a type that a {@code set} method takes. The
     * inputs that the last task gave go back to their earlier values, and what is {@code per task} is forgotten.
     *
     * <p>Whatever this throws, the last task has ended, and actions get at least the fallback until another begins.
     *
     * @throws IllegalArgumentException if a name is not an input's, or a value does not fit it
     */
    public void beginTask(Map<String, ?> values) {
        Packer request = null;
        try {
            request = TaskValues.pack(values);
        } finally {
            if (request == null) {
                call(Native::failTask, 0, NOTHING);
            }
        }
        change(Native::beginTask, Kind.TASK, "", 0, request);
    }

    /**
     * Replaces the random secret that tickets are keyed by. With zeros they are those of {@code policyc replay}, which
     * suits tests only: anybody can work them out.
     *
     * @throws IllegalArgumentException unless there are 32 bytes
     */
    public void setSalt(byte[] salt) {
        if (salt.length != SALT_BYTES) {
            throw new IllegalArgumentException("a salt has " + SALT_BYTES + " bytes, not " + salt.length);
        }
        Packer request = request();
        for (byte part : salt) {
            request.unit(Byte.toUnsignedInt(part));
        }
        call(Native::setSalt, 0, request);
    }

    /** Names the user's locales, the preferred first, as BCP 47 or Android tags. */
    public void setLocales(List<String> tags) {
        change(Native::setLocales, Kind.LOCALES, "", 0, request().texts(tags));
    }

    /** Gives the time zone for {@code clock}, {@code weekday} and {@code per day}. It starts as UTC. */
    public void setUtcOffset(ZoneOffset offset) {
        change(Native::setUtcOffset, Kind.UTC_OFFSET, "", offset.getTotalSeconds() / 60, NOTHING);
    }

    /** Says that the host has stopped watching: another app is in front, or the display is off. */
    public void away(long now) {
        change(Native::away, Kind.AWAY, "", now, NOTHING);
    }

    /** Starts a new run with the same values and locales. */
    public void reset() {
        change(Native::reset, Kind.RESET, "", 0, NOTHING);
    }

    /** Swaps the policy. Counters and timers whose name, kind and scope are unchanged keep their values. */
    public void replace(PolicyBundle next) {
        replace((Bundle) next);
    }

    /** Like {@link #replace(PolicyBundle)}. */
    public synchronized void replace(Bundle next) {
        next.withHandle(number -> call(Native::replace, number, NOTHING));
        bundle = next;
    }

    /** The history, to be kept across a restart. It holds no typed text, but does hold the salt of tickets. */
    public byte[] save() {
        synchronized (journal) {
            return Native.save(handle.number);
        }
    }

    /**
     * Takes back what {@link #save()} gave, even under another version of the policy. Its tickets still hold.
     *
     * <p>If it was saved during a task, actions get at least the fallback until {@code set} has given that task's
     * inputs again, or another task begins.
     *
     * @throws IllegalArgumentException if the state is damaged; the guard is then unchanged
     */
    public void restore(byte[] state) {
        synchronized (journal) {
            Native.restore(handle.number, Objects.requireNonNull(state));
        }
    }

    /**
     * The screen as the JSON that {@code policyc eval}, {@code scan} and tests read. Each word that this policy does not
     * need is replaced by an alias, and each digit by 1.
     */
    public String exportScreen(Screen screen) {
        return ask(Native::exportScreen, 0, screen.packed).text();
    }

    /**
     * From now on keeps so many of the latest captures and other events for {@link #exportRun()}, in at most 8 MiB. They
     * stay in memory, unmasked, until they make room. With 0, which is how a guard starts, none is kept.
     *
     * @throws IllegalArgumentException if the number is negative
     */
    public void keepRecent(int events) {
        if (events < 0) {
            throw new IllegalArgumentException("cannot keep " + events + " events; give 0 to keep none");
        }
        synchronized (journal) {
            journal.keep(events);
        }
    }

    /**
     * The settings and the {@linkplain #keepRecent recent events} as a trace for {@code policyc replay}, masked as by
     * {@link #exportScreen}. Other calls wait while it is written.
     */
    public String exportRun() {
        synchronized (journal) {
            return ask(Native::exportRun, 0, journal.pack()).text();
        }
    }

    /** Frees the native memory. Closing twice does nothing. */
    @Override
    public void close() {
        synchronized (journal) {
            handle.close();
            journal.keep(0);
        }
    }

    private static Packer request() {
        return new Packer(32);
    }

    private Unpacker ask(Native.Call call, long number, Packer request) {
        return new Unpacker(call(call, number, request));
    }

    /** Makes a call that a trace has a line for. */
    private void change(Native.Call call, Kind kind, String name, long number, Packer request) {
        synchronized (journal) {
            call(call, number, request);
            journal.changed(kind, name, number, request);
        }
    }

    private char[] call(Native.Call call, long number, Packer request) {
        synchronized (journal) {
            return call.run(handle.number, number, request.units, request.length);
        }
    }
}
