package dev.onsager.study;

import dev.onsager.script.Numbers;

/**
 * Where to look for a threshold.
 *
 * @param name the parameter
 * @param low its least value
 * @param high its greatest value
 */
public record Interval(String name, double low, double high) {
    /** Checks the ends. */
    public Interval {
        if (!(low < high && Double.isFinite(high - low))) {
            throw new IllegalArgumentException("the interval for " + name
                    + " must be finite with its lower end first, not " + Numbers.text(low) + ":" + Numbers.text(high));
        }
    }

    /**
     * {@return the interval that a user typed}
     *
     * @param text such as {@code density=0.1:0.3}
     */
    public static Interval parse(String text) {
        String[] sides = text.split("=", -1);
        String[] ends = sides[sides.length - 1].split(":", -1);
        if (sides.length != 2 || sides[0].isBlank() || ends.length != 2) {
            throw new IllegalArgumentException("'" + text + "' is not NAME=lo:hi, as in density=0.1:0.3");
        }
        return new Interval(sides[0].strip(), Decimals.parse(ends[0], text), Decimals.parse(ends[1], text));
    }
}
