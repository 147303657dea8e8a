package dev.onsager.script;

import java.util.Collection;
import java.util.Locale;
import java.util.TreeSet;

/** Finds the name that a misspelt one was meant to be. */
final class Spelling {
    private static final int LONGEST_NAME = 64;

    private Spelling() {}

    /** The end of a message: "; did you mean x?", or nothing if no name is close. */
    static String suggestion(String written, Collection<String> known) {
        String suggestion = "";
        int best = Math.min(2, written.length() / 3) + 1;
        for (String name : new TreeSet<>(known)) {
            if (name.length() <= LONGEST_NAME && Math.abs(name.length() - written.length()) < best) {
                int distance = distance(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
                if (distance < best) {
                    best = distance;
                    suggestion = "; did you mean " + name + "?";
                }
            }
        }
        return suggestion;
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
