package dev.onsager.study;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers as users type and read them, in every locale. */
final class Numbers {
    private Numbers() {}

    /** Reads a finite decimal number that is part of {@code whole}. */
    static double parse(String text, String whole) {
        double value;
        try {
            // Double.parseDouble would also take NaN, 1d and 0x1p3.
            value = new BigDecimal(text.strip().replace("_", "")).doubleValue();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("in '" + whole + "', '" + text.strip() + "' is not a number", e);
        }
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("in '" + whole + "', " + text.strip() + " is too large");
        }
        return value;
    }

    /** Text that reads back as the same double; whole numbers have no point. */
    static String exact(double value) {
        return value == Math.rint(value) && Math.abs(value) < 1e15
                ? Long.toString((long) value)
                : Double.toString(value);
    }

    /** Five digits, for a message. */
    static String brief(double value) {
        return exact(new BigDecimal(value).round(new MathContext(5)).doubleValue());
    }

    /** For instance "n=1000, snr=1.5". */
    static String describe(Map<String, Double> parameters) {
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + exact(entry.getValue()))
                .collect(Collectors.joining(", "));
    }
}
