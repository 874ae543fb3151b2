package bench;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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

/**
 * Each operation judges a tap on the last control of the next screen.
 * {@code packing} is the part of {@code ours} before JNI.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class GuardBenchmark {
    private View.Capture[] captures;
    private int[] taps;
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
                .filter(capture -> controls(capture).findAny().isPresent())
                .toArray(View.Capture[]::new);
        taps = Arrays.stream(captures)
                .mapToInt(capture -> controls(capture).max().orElseThrow())
                .toArray();
        ours = new LibraryGuard(Bundle.load(Files.readAllBytes(Path.of("target/guard.bundle"))));
        peer = new PlainGuard(Files.readString(Path.of("guard.policy")));
    }

    @Benchmark
    public boolean ours() {
        return ours.refuses(next(), taps[turn]);
    }

    @Benchmark
    public boolean peer() {
        return peer.refuses(next(), taps[turn]);
    }

    @Benchmark
    public Screen packing() {
        return LibraryGuard.pack(next());
    }

    private View.Capture next() {
        turn = turn + 1 == captures.length ? 0 : turn + 1;
        return captures[turn];
    }

    private static IntStream controls(View.Capture capture) {
        View[] views = View.flatten(capture.windows).toArray(View[]::new);
        return IntStream.range(0, views.length).filter(node -> views[node].isControl());
    }

    private void requireAgreement() throws IOException {
        load();
        int refusals = 0;
        for (int i = 0; i < captures.length; i++) {
            for (int node : controls(captures[i]).toArray()) {
                boolean refused = ours.refuses(captures[i], node);
                if (refused != peer.refuses(captures[i], node)) {
                    throw new IllegalStateException("the guards differ on node " + node + " of " + captures[i].app);
                }
                refusals += refused ? 1 : 0;
            }
        }
        if (refusals == 0) {
            throw new IllegalStateException("no rule fires on these " + captures.length + " screens");
        }
        System.out.println("Both guards give the same " + refusals + " refusals on " + captures.length + " screens.");
    }
}
