package dev.onsager.study;

import dev.onsager.script.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;

/** The numbers in a study's arguments and messages. */
final class Decimals {
    private Decimals() {}

    /** Reads a finite number that is part of {@code whole}. */
    static double parse(String text, String whole) {
        double value;
        try {
            value = Numbers.parse(text).doubleValue();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("in '" + whole + "', '" + text.strip() + "' is not a number", e);
        }
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("in '" + whole + "', " + text.strip() + " is too large");
        }
        return value;
    }

    /** Five digits, for a message. */
    static String brief(double value) {
        return Numbers.text(new BigDecimal(value).round(new MathContext(5)).doubleValue());
    }
}
