package dev.onsager.script;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers as users type and read them, in every locale. */
public final class Numbers {
    private Numbers() {}

    /**
     * {@return the exact value of a decimal number, such as 0.5, 1e6 or 1_000_000}
     *
     * @param text the number, with or without spaces around it
     * @throws NumberFormatException for anything else, also for NaN, 1d and 0x1p3
     */
    public static BigDecimal parse(String text) {
        return new BigDecimal(text.strip().replaceAll("(?<=\\d)_(?=\\d)", ""));
    }

    /**
     * {@return text that reads back as the same number} Whole numbers have no point.
     *
     * @param value any number
     */
    public static String text(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        return value == Math.rint(value) && Math.abs(value) < 0x1p53
                ? Long.toString((long) value)
                : BigDecimal.valueOf(value).stripTrailingZeros().toString().toLowerCase(Locale.ROOT);
    }

    /**
     * {@return for instance "n=1000, snr=1.5"}
     *
     * @param parameters names and values
     */
    public static String text(Map<String, Double> parameters) {
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + text(entry.getValue()))
                .collect(Collectors.joining(", "));
    }
}
