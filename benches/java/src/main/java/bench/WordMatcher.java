package bench;

import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Finds whole words and phrases with an Aho-Corasick DFA: two table look-ups for each character, no allocation. */
final class WordMatcher {
    // Classes of characters. The letters of the keywords follow.
    private static final int IGNORED = 0;
    private static final int SPACE = 1;
    private static final int PUNCTUATION = 2;
    private static final int OTHER_LETTER = 3;
    /** Rows of the table are this wide, and a state is the start of its row. */
    private static final int CLASSES = 64;
    private static final int MATCH = Character.MAX_VALUE;

    private final byte[] classes = new byte[1 << 16];
    private final char[] table;
    private final int start;

    WordMatcher(List<String> phrases) {
        String letters = classify(phrases);
        List<int[]> trie = new ArrayList<>(List.of(new int[CLASSES]));
        for (String phrase : phrases) {
            int state = 0;
            for (char letter : (" " + phrase).toCharArray()) {
                int kind = letter == ' ' ? SPACE : OTHER_LETTER + 1 + letters.indexOf(fold(letter));
                if (trie.get(state)[kind] == 0 || trie.get(state)[kind] == MATCH) {
                    trie.get(state)[kind] = trie.size();
                    trie.add(new int[CLASSES]);
                }
                state = trie.get(state)[kind];
            }
            trie.get(state)[SPACE] = MATCH;
            trie.get(state)[PUNCTUATION] = MATCH;
        }
        start = trie.get(0)[SPACE] * CLASSES;
        table = complete(trie);
    }

    boolean inText(String text) {
        if (text == null) {
            return false;
        }
        int state = start;
        for (int i = 0; i < text.length(); i++) {
            state = table[state + classes[text.charAt(i)]];
            if (state == MATCH) {
                return true;
            }
        }
        return table[state + SPACE] == MATCH;
    }

    /** Looks at the part after {@code :id/}, with a word starting at each capital and each digit. */
    boolean inId(String id) {
        if (id == null) {
            return false;
        }
        int state = start;
        char last = ' ';
        for (int i = id.indexOf('/') + 1; i < id.length(); i++) {
            char next = id.charAt(i);
            boolean hump = next <= 'Z' && next >= 'A' && last >= 'a' || (next <= '9') != (last <= '9');
            if (hump && (state = table[state + SPACE]) == MATCH || (state = table[state + classes[next]]) == MATCH) {
                return true;
            }
            last = next;
        }
        return table[state + SPACE] == MATCH;
    }

    private String classify(List<String> phrases) {
        StringBuilder letters = new StringBuilder();
        String.join("", phrases).replace(" ", "").chars().map(WordMatcher::fold).distinct()
                .forEach(letters::appendCodePoint);
        for (int c = 0; c < classes.length; c++) {
            int type = Character.getType(c);
            if (type == Character.FORMAT || type == Character.NON_SPACING_MARK) {
                classes[c] = IGNORED;
            } else if (Character.isWhitespace(c) || Character.isSpaceChar(c) || "-_'’".indexOf(c) >= 0) {
                classes[c] = SPACE;
            } else if (Character.isLetterOrDigit(c) && !Character.isIdeographic(c)) {
                classes[c] = (byte) (OTHER_LETTER + 1 + letters.indexOf(Character.toString(fold(c))));
            } else {
                classes[c] = PUNCTUATION;
            }
        }
        return letters.toString();
    }

    private static int fold(int c) {
        boolean hangul = c >= 0xAC00 && c <= 0xD7A3;
        return hangul ? c : Character.toLowerCase(Normalizer.normalize("" + (char) c, Normalizer.Form.NFKD).charAt(0));
    }

    /** Fills the trie's gaps from the failure links, breadth first. */
    private char[] complete(List<int[]> trie) {
        char[] rows = new char[trie.size() * CLASSES];
        rows[PUNCTUATION] = (char) start;
        Queue<int[]> pending = new ArrayDeque<>(List.of(new int[] {0, 0, SPACE + 1}));
        while (!pending.isEmpty()) {
            int[] entry = pending.remove();
            int row = entry[0] * CLASSES;
            char[] fallback = Arrays.copyOfRange(rows, entry[1], entry[1] + CLASSES);
            for (int kind = 0; kind < CLASSES; kind++) {
                int child = trie.get(entry[0])[kind];
                if (child == MATCH || fallback[kind] == MATCH) {
                    rows[row + kind] = MATCH;
                } else if (child != 0) {
                    rows[row + kind] = (char) (child * CLASSES);
                    pending.add(new int[] {child, fallback[kind], kind});
                } else {
                    boolean stays = kind == IGNORED || kind == SPACE && entry[2] == SPACE;
                    rows[row + kind] = stays ? (char) row : fallback[kind];
                }
            }
        }
        return rows;
    }
}
