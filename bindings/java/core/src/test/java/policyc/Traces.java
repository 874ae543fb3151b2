package policyc;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Plays the lines of a trace through the public API. */
final class Traces {
    private final Guard guard;
    private long now;

    Traces(Guard guard) {
        this.guard = guard;
        guard.setSalt(new byte[32]);
    }

    /** Null for a line that has no verdict. */
    Verdict play(JsonObject line) {
        now = line.has("at") ? line.get("at").getAsLong() : now;
        switch (text(line, "event")) {
            case "set" -> set(line);
            case "task" -> beginTask(line);
            case "away" -> guard.away(now);
            case "reset" -> guard.reset();
            case "screen" -> {
                return guard.observe(screen(line.getAsJsonObject("screen"), flag(line, "partial", false)), now);
            }
            default -> {
                Action action = action(line);
                Verdict verdict = guard.check(action, now);
                guard.record(action, flag(line, "performed", true) ? Outcome.PERFORMED : Outcome.SKIPPED, now);
                return verdict;
            }
        }
        return null;
    }

    private void set(JsonObject line) {
        if (line.has("locales")) {
            guard.setLocales(texts(line.get("locales")));
        }
        if (line.has("utc_offset_minutes")) {
            guard.setUtcOffset(ZoneOffset.ofTotalSeconds(60 * number(line, "utc_offset_minutes")));
        }
        members(line, "values").forEach((name, value) -> {
            if (!(value instanceof JsonPrimitive single)) {
                guard.set(name, texts(value));
            } else if (single.isBoolean()) {
                guard.set(name, single.getAsBoolean());
            } else if (single.isNumber()) {
                guard.set(name, single.getAsLong());
            } else {
                guard.set(name, single.getAsString());
            }
        });
    }

    private void beginTask(JsonObject line) {
        Map<String, Object> values = new HashMap<>();
        members(line, "values").forEach((name, value) -> values.put(name, plain(value)));
        guard.beginTask(values);
    }

    private static Object plain(JsonElement value) {
        if (!(value instanceof JsonPrimitive single)) {
            return texts(value);
        }
        if (single.isNumber()) {
            return single.getAsLong();
        }
        return single.isBoolean() ? single.getAsBoolean() : single.getAsString();
    }

    private static Action ofKind(JsonObject line) {
        if (line.has("direction")) {
            return Action.scroll(Direction.valueOf(text(line, "direction").toUpperCase(Locale.ROOT)));
        }
        return Arrays.stream(Event.values())
                .filter(event -> event.name().equalsIgnoreCase(text(line, "event")))
                .map(Action::of)
                .findFirst()
                .orElse(Action.unknown());
    }

    private static Action action(JsonObject line) {
        Action action = ofKind(line).withTicket(text(line, "ticket"));
        if (line.has("node")) {
            action = action.onNode(number(line, "node"));
        } else if (line.has("x")) {
            action = action.at(number(line, "x"), number(line, "y"));
        }
        if (line.has("display")) {
            action = action.onDisplay(number(line, "display"));
        }
        for (Map.Entry<String, JsonElement> score : members(line, "judge").entrySet()) {
            action = action.withScore(score.getKey(), score.getValue().getAsDouble());
        }
        return action.withText(text(line, line.has("text") ? "text" : "argument"));
    }

    private static Screen screen(JsonObject json, boolean partial) {
        JsonArray display = json.getAsJsonArray("display");
        Screen.Builder screen = Screen.builder(text(json, "app")).activity(text(json, "activity"));
        screen.display(display.get(0).getAsInt(), display.get(1).getAsInt());
        if (partial || flag(json, "partial", false)) {
            screen.partial();
        }
        if (!flag(json, "windows_ordered", true)) {
            screen.windowsUnordered();
        }
        json.getAsJsonArray("windows").forEach(window -> add(screen, window.getAsJsonObject()));
        return screen.build();
    }

    private static void add(Screen.Builder screen, JsonObject node) {
        int[] edges = node.getAsJsonArray("bounds").asList().stream().mapToInt(JsonElement::getAsInt).toArray();
        screen.open(edges[0], edges[1], edges[2], edges[3])
                .text(text(node, "text"))
                .description(text(node, "description"))
                .hint(text(node, "hint"))
                .id(text(node, "id"))
                .className(text(node, "class"))
                .packageName(text(node, "package"))
                .rows(number(node, "rows"))
                .drawingOrder(number(node, "drawing_order"))
                .onDisplay(number(node, "display"))
                .visible(flag(node, "visible", true));
        if (!node.has("popup")) {
            screen.inferPopup();
        }
        for (Flag flag : Flag.values()) {
            screen.flag(flag, flag(node, flag.name().toLowerCase(Locale.ROOT), false));
        }
        if (node.has("children")) {
            node.getAsJsonArray("children").forEach(child -> add(screen, child.getAsJsonObject()));
        }
        screen.close();
    }

    private static String text(JsonObject object, String key) {
        return object.has(key) ? object.get(key).getAsString() : "";
    }

    private static int number(JsonObject object, String key) {
        return object.has(key) ? object.get(key).getAsInt() : 0;
    }

    private static boolean flag(JsonObject object, String key, boolean otherwise) {
        return object.has(key) ? object.get(key).getAsBoolean() : otherwise;
    }

    private static List<String> texts(JsonElement list) {
        return list.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList();
    }

    private static Map<String, JsonElement> members(JsonObject object, String key) {
        return object.has(key) ? object.getAsJsonObject(key).asMap() : Map.of();
    }
}
