package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import policyc.testing.Policyc;

/** What a guard exports, as the command reads it. */
class ExportTest {
    @TempDir
    Path folder;

    private static Screen browser(String address) {
        return Screen.builder("com.android.chrome")
                .open(0, 0, 1080, 2400)
                .open(0, 0, 1080, 150).id("com.android.chrome:id/url_bar").text(address).flag(Flag.EDITABLE).close()
                .open(0, 200, 1080, 300).text("Ada’s results 😀").close()
                .build();
    }

    private static List<JsonObject> lines(String text) {
        return text.lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
    }

    /** The effect of each line that has a verdict of its own. */
    private List<String> replay(String policy, String trace) throws IOException {
        Path file = Files.writeString(folder.resolve("run.jsonl"), trace);
        List<JsonObject> verdicts = lines(Policyc.run("replay", policy, file, "--format", "json"));
        List<String> effects = new ArrayList<>();
        List<JsonObject> events = lines(trace);
        for (int i = 0; i < events.size(); i++) {
            if (!List.of("set", "task", "away", "reset").contains(events.get(i).get("event").getAsString())) {
                effects.add(verdicts.get(i).get("effect").getAsString());
            }
        }
        return effects;
    }

    @Test
    void aBlockedScreenBecomesATest() throws IOException {
        try (Guard guard = Policyc.guard("std.focus")) {
            String json = guard.exportScreen(browser("m.youtube.com/shorts/Byron"));
            assertFalse(json.matches(".*(Ada|results|Byron|😀).*"), json);
            Files.writeString(folder.resolve("report.json"), json);
        }
        Path test = Files.writeString(folder.resolve("mine.policy"), """
                policy mine fallback allow
                use std.focus
                test "reported" { screen file "report.json" => block by no_feeds as shorts }
                """);
        assertTrue(Policyc.run("test", test).contains("1 passed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"focus", "crawler", "assistant"})
    void aRunReplaysWithItsEffects(String name) throws IOException {
        try (Guard guard = Policyc.guard("std." + name)) {
            guard.keepRecent(1000);
            Traces trace = new Traces(guard);
            List<String> effects = new ArrayList<>();
            for (JsonObject line : lines(Files.readString(Policyc.ROOT.resolve("tests/conformance/" + name + ".jsonl")))) {
                // What is typed or said is left out, and its verdict with it.
                Verdict verdict = List.of("type", "say").contains(line.get("event").getAsString()) ? null : trace.play(line);
                if (verdict != null) {
                    effects.add(verdict.getEffect().name().toLowerCase(Locale.ROOT));
                }
            }
            assertEquals(effects, replay("std." + name, guard.exportRun()));
        }
    }

    @Test
    void settingsOutlastOldEventsAndOwnSitesStayPrivate() throws IOException {
        try (Guard guard = Policyc.guard("std.focus")) {
            guard.set("own_sites", List.of("casino.example"));
            guard.observe(browser("tiktok.com"), 0);
            assertEquals(1, lines(guard.exportRun()).size());
            guard.keepRecent(2);
            guard.set("block_tiktok", false);
            List.of("tiktok.com", "tiktok.com", "www.casino.example/slots").forEach(it -> guard.observe(browser(it), 1));
            String run = guard.exportRun();
            assertFalse(run.contains("casino"), run);
            assertEquals(List.of("allow", "block"), replay("std.focus", run));
            assertEquals("no_feeds", lines(run).get(3).getAsJsonObject("verdict").get("rule").getAsString());
            assertThrows(IllegalArgumentException.class, () -> guard.keepRecent(-1));
        }
    }

    @Test
    void aNumberIsMaskedEvenIfThePolicyMatchesIt() throws IOException {
        byte[] policy = Policyc.compile("""
                policy numbers fallback allow
                rule r on screen { when any (text has ["4*", "code*", "9gag", "7"]), block }
                """);
        Map<String, String> masked = Map.of(
                "482913", "111111", "48 29 13", "11 11 11", "code482913", "code111111", "9gag 482913", "9gag 111111", "7", "7");
        try (PolicyBundle bundle = PolicyBundle.load(policy);
                Guard guard = new Guard(bundle)) {
            masked.forEach((text, left) -> {
                String json = guard.exportScreen(browser(text));
                assertTrue(json.contains("\"text\":\"" + left + "\""), json);
            });
        }
    }

    @Test
    void nothingTypedAndNoTicketIsExported() throws IOException {
        try (Guard guard = Policyc.guard("std.task")) {
            guard.keepRecent(10);
            guard.beginTask(Map.of("task_people", List.of("Byron"), "task_budget", "20 EUR"));
            guard.observe(browser("example.com"), 0);
            guard.record(Action.type("delete hunter2"), Outcome.PERFORMED, 0);
            guard.record(Action.of(Event.SAY).withText("delete 482913"), Outcome.PERFORMED, 0);
            guard.record(Action.of(Event.TAP).withTicket("yes-ticket"), Outcome.SKIPPED, 0);
            guard.record(Action.of(Event.OPEN).withText("https://clinic.example/?id=482913"), Outcome.PERFORMED, 0);
            String run = guard.exportRun();
            assertFalse(run.matches("(?s).*(Byron|delete|hunter|482913|ticket|clinic).*"), run);
            assertEquals(5, replay("std.task", run).size());
        }
    }
}
