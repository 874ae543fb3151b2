package bench;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import policyc.Bundle;
import policyc.Screen;

/** Each operation takes the next screen in turn. {@code packing} is the part of {@code ours} before JNI. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class GuardBenchmark {
    private View.Capture[] captures;
    private LibraryGuard ours;
    private PlainGuard peer;
    private int turn;

    public static void main(String[] args) throws Exception {
        new GuardBenchmark().requireAgreement();
        Map<String, Double> times = new TreeMap<>();
        for (RunResult run : new Runner(new CommandLineOptions(args)).run()) {
            times.put(run.getPrimaryResult().getLabel(), run.getPrimaryResult().getScore());
        }
        System.out.println(Math.round(times.get("ours")) + " " + Math.round(times.get("peer")));
    }

    @Setup
    public void load() throws IOException {
        Gson gson = new Gson();
        captures = Files.readAllLines(Path.of("target/screens.jsonl")).stream()
                .map(line -> gson.fromJson(line, View.Capture.class))
                .toArray(View.Capture[]::new);
        ours = new LibraryGuard(Bundle.load(Files.readAllBytes(Path.of("target/guard.bundle"))));
        peer = new PlainGuard(Files.readString(Path.of("guard.policy")));
    }

    @Benchmark
    public BitSet ours() {
        return ours.judge(next());
    }

    @Benchmark
    public BitSet peer() {
        return peer.judge(next());
    }

    @Benchmark
    public Screen packing() {
        return LibraryGuard.pack(next());
    }

    private View.Capture next() {
        turn = turn + 1 == captures.length ? 0 : turn + 1;
        return captures[turn];
    }

    /** A scan also lists the other nodes on which a tap would be held, which the peer does not look for. */
    private static BitSet onControls(BitSet answer, View.Capture capture) {
        View[] views = View.flatten(capture.windows).toArray(View[]::new);
        for (int node = 0; node < views.length; node++) {
            if (!views[node].isControl()) {
                answer.clear(node + 1);
            }
        }
        return answer;
    }

    private void requireAgreement() throws IOException {
        load();
        int refusals = 0;
        for (int i = 0; i < captures.length; i++) {
            BitSet answer = onControls(ours.judge(captures[i]), captures[i]);
            BitSet other = peer.judge(captures[i]);
            if (!answer.equals(other)) {
                throw new IllegalStateException("line " + (i + 1) + " of screens.jsonl: " + answer + " but " + other);
            }
            refusals += answer.cardinality();
        }
        if (refusals == 0) {
            throw new IllegalStateException("no rule fires on these " + captures.length + " screens");
        }
        System.out.println("Both guards give the same " + refusals + " refusals on " + captures.length + " screens.");
    }
}
