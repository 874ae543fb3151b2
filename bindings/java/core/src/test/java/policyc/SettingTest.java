package policyc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import policyc.testing.Policyc;

class SettingTest {
    @Test
    void aPageGetsTypesRangesAndDocs() throws IOException {
        byte[] bytes = Policyc.compile("""
                policy page fallback block
                /// Time allowed each day.
                setting budget = 5m offer 0s to 1h
                setting floor = medium
                setting careful = true
                input friends = ["Ada"]
                timer spent = app is "com.game"
                rule rest on screen { when spent > budget and not app is friends, block }
                rule ask on tap, long_press { when careful and risk(target) >= floor, confirm }
                lock ask
                """);
        try (PolicyBundle bundle = PolicyBundle.load(bytes);
                Guard guard = new Guard(bundle)) {
            guard.replace(bundle);
            assertEquals(
                    List.of(
                            "[budget, duration, Time allowed each day., 300000, 0, 3600000, [], false, false]",
                            "[floor, tier, , medium, none, medium, [none, low, medium], false, false]",
                            "[careful, bool, , true, true, true, [], true, false]",
                            "[friends, texts, , [Ada], null, null, [], false, true]"),
                    guard.getBundle().getSettings().stream().map(SettingTest::fields).toList());
        }
    }

    private static String fields(Setting it) {
        return Arrays.asList(
                        it.getName(), it.getType(), it.getDoc(), it.getDefault(), it.getMin(), it.getMax(),
                        it.getChoices(), it.isFixed(), it.isInput())
                .toString();
    }
}
