package dev.onsager.study;

import dev.onsager.script.Numbers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test on the last predicted value of a scalar track.
 *
 * @param track the track's name
 * @param below whether the value must be below the level, or else above it
 * @param level the level
 */
public record Condition(String track, boolean below, double level) {
    private static final Pattern FORM = Pattern.compile("(.+)([<>])([^<>]+)");

    /** Checks the level. */
    public Condition {
        if (!Double.isFinite(level)) {
            throw new IllegalArgumentException("the level for " + track + " must be finite, not " + level);
        }
    }

    /**
     * {@return the condition that a user typed}
     *
     * @param text such as {@code mse<1e-6} or {@code overlap > 0.01}
     */
    public static Condition parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches() || form.group(3).startsWith("=")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not TRACK<LEVEL or TRACK>LEVEL, as in \"mse<1e-6\" (in quotes, for the shell)");
        }
        return new Condition(form.group(1).strip(), form.group(2).equals("<"), Decimals.parse(form.group(3), text));
    }

    boolean holds(double value) {
        return below ? value < level : value > level;
    }

    /** {@return the condition as {@link #parse} reads it} */
    @Override
    public String toString() {
        return track + (below ? "<" : ">") + Numbers.text(level);
    }
}
