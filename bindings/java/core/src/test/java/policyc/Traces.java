package policyc;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Plays the lines of a trace through the public API. */
final class Traces {
    private final Guard guard;
    private long now;

    Traces(Guard guard) {
        this.guard = guard;
    }

    /** Null for a line that has no verdict. */
    Verdict play(JsonObject line) {
        now = line.has("at") ? line.get("at").getAsLong() : now;
        switch (text(line, "event")) {
            case "set" -> set(line);
            case "away" -> guard.away(now);
            case "reset" -> guard.reset();
            case "screen" -> {
                return guard.observe(screen(line.getAsJsonObject("screen")), now);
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

    private static Action action(JsonObject line) {
        Action action = line.has("direction")
                ? Action.scroll(Direction.valueOf(text(line, "direction").toUpperCase(Locale.ROOT)))
                : Action.of(Event.valueOf(text(line, "event").toUpperCase(Locale.ROOT)));
        if (line.has("x")) {
            action = action.at(number(line, "x"), number(line, "y"));
        }
        for (Map.Entry<String, JsonElement> score : members(line, "judge").entrySet()) {
            action = action.withScore(score.getKey(), score.getValue().getAsDouble());
        }
        return action.withText(text(line, line.has("text") ? "text" : "argument"));
    }

    private static Screen screen(JsonObject json) {
        JsonArray display = json.getAsJsonArray("display");
        Screen.Builder screen = Screen.builder(text(json, "app")).activity(text(json, "activity"));
        screen.display(display.get(0).getAsInt(), display.get(1).getAsInt());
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
                .visible(flag(node, "visible", true));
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
