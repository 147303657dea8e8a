package dev.onsager.study;

import dev.onsager.script.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The values that one parameter takes in a sweep.
 *
 * @param name the parameter
 * @param values finite and distinct, in the order in which they are reported
 */
public record Axis(String name, List<Double> values) {
    /** Checks the values. */
    public Axis {
        requireCount(name, values.size());
        values = List.copyOf(values);
        Set<Double> seen = new HashSet<>();
        for (double value : values) {
            if (!Double.isFinite(value)) {
                throw new IllegalArgumentException(name + " must be finite, not " + value);
            }
            if (!seen.add(value)) {
                throw new IllegalArgumentException(name + " takes the value " + Numbers.text(value) + " twice");
            }
        }
    }

    /**
     * {@return an axis with listed values}
     *
     * @param name the parameter
     * @param values its values
     */
    public static Axis of(String name, double... values) {
        return new Axis(name, Arrays.stream(values).boxed().toList());
    }

    /**
     * {@return an axis with evenly spaced values} They are spaced in decimal, so 1 to 2 in 11 gives the 1.7 that one
     * would type, not 1.7000000000000002.
     *
     * @param name the parameter
     * @param first its first value
     * @param last its last value
     * @param count the number of values, at least 2
     */
    public static Axis even(String name, double first, double last, int count) {
        if (count < 2) {
            throw new IllegalArgumentException("a grid for " + name + " needs a count of 2 or more");
        }
        requireCount(name, count);
        BigDecimal start = BigDecimal.valueOf(first);
        BigDecimal span = BigDecimal.valueOf(last).subtract(start);
        List<Double> values = new ArrayList<>();
        for (int i = 0; i < count - 1; i++) {
            BigDecimal offset =
                    span.multiply(BigDecimal.valueOf(i)).divide(BigDecimal.valueOf(count - 1L), MathContext.DECIMAL128);
            values.add(start.add(offset).doubleValue());
        }
        values.add(last);
        return new Axis(name, values);
    }

    /**
     * {@return an axis whose values grow by a constant factor} They are rounded to 12 digits, so 10 to 1000 in 3 gives 100.
     *
     * @param name the parameter
     * @param first its first value
     * @param last its last value, of the same sign
     * @param count the number of values, at least 2
     */
    public static Axis geometric(String name, double first, double last, int count) {
        if (!(Math.signum(first) * Math.signum(last) > 0)) {
            throw new IllegalArgumentException(
                    "a geometric grid for " + name + " needs two ends of the same sign, and neither may be 0");
        }
        List<Double> values = new ArrayList<>();
        for (double exponent : even(name, Math.log10(Math.abs(first)), Math.log10(Math.abs(last)), count)
                .values()) {
            values.add(BigDecimal.valueOf(Math.copySign(Math.pow(10, exponent), first))
                    .round(new MathContext(12))
                    .doubleValue());
        }
        values.set(0, first);
        values.set(count - 1, last);
        return new Axis(name, values);
    }

    /**
     * {@return the axis that a user typed}
     *
     * @param text a list such as {@code n=1e3,1e4}, or {@code name=lo:hi:count}, with {@code :log} after it for a geometric grid
     */
    public static Axis parse(String text) {
        String[] sides = text.split("=", -1);
        String[] range = sides[sides.length - 1].split(":", -1);
        boolean geometric = range.length == 4 && range[3].strip().equals("log");
        if (sides.length != 2 || sides[0].isBlank() || (range.length != 1 && range.length != 3 && !geometric)) {
            throw new IllegalArgumentException(
                    "'" + text
                            + "' is neither a list, as in n=1e3,1e4, nor NAME=lo:hi:count, as in snr=1:2:11 or n=1e3:1e6:4:log");
        }
        String name = sides[0].strip();
        if (range.length > 1) {
            double count = Decimals.parse(range[2], text);
            if (count != Math.rint(count)) {
                throw new IllegalArgumentException(
                        "in '" + text + "', the last number counts the values, so it must be whole; it is not a step");
            }
            double first = Decimals.parse(range[0], text), last = Decimals.parse(range[1], text);
            return geometric ? geometric(name, first, last, (int) count) : even(name, first, last, (int) count);
        }
        List<Double> values = new ArrayList<>();
        for (String item : sides[1].split(",", -1)) {
            if (item.matches("0\\d\\d")) {
                throw new IllegalArgumentException(
                        "in '" + text + "', commas separate values; write a thousand as 1000 or 1e3");
            }
            values.add(Decimals.parse(item, text));
        }
        return new Axis(name, values);
    }

    private static void requireCount(String name, int count) {
        if (count < 1 || count > Sweep.MAX_POINTS) {
            throw new IllegalArgumentException(name + " must take between 1 and " + Sweep.MAX_POINTS + " values");
        }
    }
}
