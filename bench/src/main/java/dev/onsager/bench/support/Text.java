package dev.onsager.bench.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cells of the tables. A missing value is a dash. */
public final class Text {
    private Text() {}

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    public static String format(String pattern, @Nullable Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    public static String time(@Nullable Double seconds) {
        if (seconds == null) {
            return "-";
        }
        if (seconds < 1e-3) {
            return seconds < 1e-6 ? digits(seconds * 1e9) + " ns" : digits(seconds * 1e6) + " us";
        }
        return seconds < 1 ? digits(seconds * 1e3) + " ms" : digits(seconds) + " s";
    }

    public static String ratio(@Nullable Double ratio) {
        return ratio == null ? "-" : digits(ratio) + "x";
    }

    public static String bytes(long bytes) {
        return bytes < 1 << 30 ? digits(bytes / 0x1p20) + " MiB" : digits(bytes / 0x1p30) + " GiB";
    }

    /** A parameter as one would type it. */
    public static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static String digits(double value) {
        return new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }
}
