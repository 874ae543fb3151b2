package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import policyc.testing.Policyc;

/** Java gives the same verdicts as the command, in every field. */
class ConformanceTest {
    private static final Path TRACES = Policyc.ROOT.resolve("tests/conformance");
    private static final Path FROZEN = Policyc.ROOT.resolve("tests/frozen/format-1").normalize();

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(TRACES)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".jsonl"))
                    .map(name -> name.replace(".jsonl", ""))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void traceGetsItsVerdicts(String name) throws IOException {
        Path policy = TRACES.resolve(name + ".policy");
        try (Guard guard = Policyc.guard(Files.exists(policy) ? policy.toString() : "std." + name)) {
            replay(guard, TRACES.resolve(name));
        }
    }

    @Test
    void frozenBundleAndStateGetTheirVerdicts() throws IOException {
        List<TrustedKey> keys = List.of(TrustedKey.parse(Files.readString(FROZEN.resolve("signer.pub"))));
        try (Bundle bundle = Bundle.loadVerified(Files.readAllBytes(FROZEN.resolve("language.bundle")), keys, 7, 0);
                Guard guard = new Guard(bundle)) {
            guard.restore(Files.readAllBytes(FROZEN.resolve("language.state")));
            replay(guard, FROZEN.resolve("restored"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "language.bundle, fresh,",
        "everything/everything.bundle, everything/fresh,",
        "everything/everything.bundle, everything/restored, everything/everything.state",
        "shipped/assistant.bundle, shipped/assistant,",
        "shipped/crawler.bundle, shipped/crawler,",
        "shipped/focus.bundle, shipped/focus,",
        "../format-2/everything.bundle, ../format-2/fresh,",
        "../format-2/everything.bundle, ../format-2/restored, ../format-2/everything.state",
        "../format-2/small/small.bundle, ../format-2/small/small,",
        "../format-2/bare.bundle, ../format-2/bare,",
        "../format-2/task.bundle, ../format-2/task,"
    })
    void frozenTraceGetsItsVerdicts(String file, String trace, String state) throws IOException {
        try (Bundle bundle = Bundle.load(Files.readAllBytes(FROZEN.resolve(file)));
                Guard guard = new Guard(bundle)) {
            if (state != null) {
                guard.restore(Files.readAllBytes(FROZEN.resolve(state)));
            }
            replay(guard, FROZEN.resolve(trace).normalize());
        }
    }

    private static void replay(Guard guard, Path stem) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(stem + ".jsonl"));
        List<String> expected = Files.readAllLines(Path.of(stem + ".expected"));
        assertEquals(expected.size(), lines.size());
        Traces trace = new Traces(guard);
        for (int i = 0; i < lines.size(); i++) {
            Verdict verdict = trace.play(JsonParser.parseString(lines.get(i)).getAsJsonObject());
            if (verdict != null) {
                // Gson leaves out null fields when it copies a tree.
                JsonElement wanted = new Gson().toJsonTree(JsonParser.parseString(expected.get(i)));
                JsonObject given = json(verdict);
                if (stem.startsWith(FROZEN)) {
                    // Those verdicts are older than tickets.
                    given.remove("ticket");
                }
                assertEquals(wanted, given, stem + ".jsonl:" + (i + 1));
            }
        }
    }

    private static JsonObject json(Verdict verdict) {
        List<JsonObject> about = verdict.getAbout().stream().map(ConformanceTest::json).toList();
        return object(
                "effect", verdict.getEffect(),
                "rule", verdict.getRule(),
                "reason", verdict.getReason(),
                "fallback", verdict.getFallback(),
                "fired", verdict.getFired(),
                "excused", verdict.getExcused(),
                "tags", verdict.getTags(),
                "wait_ms", verdict.getWaitMillis(),
                "recheck_ms", verdict.getRecheckMillis(),
                "confidence", verdict.getConfidence(),
                "reviews", verdict.getReviews().stream().map(ConformanceTest::json).toList(),
                "target", verdict.getTarget() == null ? null : json(verdict.getTarget()),
                "screens", verdict.getScreens().stream().map(ConformanceTest::json).toList(),
                "evidence", verdict.getEvidence().stream().map(ConformanceTest::json).toList(),
                "about", about.isEmpty() ? null : about,
                "ticket", verdict.getTicket());
    }

    private static JsonObject json(Verdict.About about) {
        return object("name", about.getName(), "text", about.getText());
    }

    private static JsonObject json(Review review) {
        return object("rule", review.getRule(), "question", review.getQuestion(), "steps", review.getSteps());
    }

    private static JsonObject json(Target target) {
        Bounds bounds = target.getBounds();
        List<Integer> edges = List.of(bounds.getLeft(), bounds.getTop(), bounds.getRight(), bounds.getBottom());
        return object("node", target.getNode(), "label", target.getLabel(), "bounds", edges);
    }

    private static JsonObject json(ScreenMatch screen) {
        return object("name", screen.getName(), "kind", screen.getKind(), "score", screen.getScore());
    }

    private static JsonObject json(Evidence evidence) {
        return object(
                "set", evidence.getSet(),
                "tier", evidence.getTier(),
                "word", evidence.getWord(),
                "source", evidence.getSource(),
                "node", evidence.getNode(),
                "locale", evidence.getLocale(),
                "position", evidence.getPosition());
    }

    private static JsonObject object(Object... keysAndValues) {
        JsonObject object = new JsonObject();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            Object value = keysAndValues[i + 1];
            if (value != null) {
                Object plain = value instanceof Enum<?> named ? named.name().toLowerCase(Locale.ROOT) : value;
                object.add((String) keysAndValues[i], new Gson().toJsonTree(plain));
            }
        }
        return object;
    }
}
