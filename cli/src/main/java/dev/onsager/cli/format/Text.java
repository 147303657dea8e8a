package dev.onsager.cli.format;

import dev.onsager.script.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Numbers and names for people to read. */
public final class Text {
    /** The width that tables and paragraphs keep to. */
    static final int WIDTH = 100;

    /** Stands in a table for a prediction that is withheld. */
    public static final String WITHHELD = "–";

    private static final int TYPED_DIGITS = 10;

    private Text() {}

    /** Six significant digits. */
    public static String value(double value) {
        return significant(value, "%.6g");
    }

    /** Up to six significant digits, the last of them where a tenth of the error begins. */
    public static String value(double value, double error) {
        if (value == 0 || !(error > 0 && Double.isFinite(error) && Double.isFinite(value))) {
            return value(value);
        }
        int last = (int) Math.floor(Math.log10(error)) - 1, first = (int) Math.floor(Math.log10(Math.abs(value)));
        return digits(value, Math.clamp(first - last + 1L, 1, 6));
    }

    /** So many significant digits; but up to a million, whole numbers are written out. */
    public static String digits(double value, int count) {
        boolean isLong = Math.abs(value) >= Math.pow(10, count) - 0.5 && Math.abs(value) < 999_999;
        return isLong
                ? new BigDecimal(value).round(new MathContext(count)).toPlainString()
                : significant(value, "%." + count + "g");
    }

    /** Two significant digits, as suits an error. */
    public static String error(double error) {
        return Math.abs(error) >= 1e-3 ? digits(error, 2) : significant(error, "%.1e");
    }

    /** For instance "1 trial" or "20 trials". */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Users' text without the control characters that a terminal would obey; line breaks and tabs stay. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "\uFFFD");
    }

    /** An enum constant as the command line and the files spell it. */
    public static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Breaks a paragraph at spaces, with later lines indented to match the label. */
    static String paragraph(String label, String text) {
        StringBuilder lines = new StringBuilder(label);
        int column = label.length();
        String gap = "";
        for (String word : printable(text).split(" ", -1)) {
            if (!gap.isEmpty() && column + 1 + word.length() > WIDTH) {
                gap = "\n" + " ".repeat(label.length());
                column = label.length() - 1;
            }
            lines.append(gap).append(word);
            column += word.length() + 1;
            gap = " ";
        }
        return lines.append('\n').toString();
    }

    /** An empty line and then each note, or nothing if there is none. */
    static String notes(List<String> notes) {
        return (notes.isEmpty() ? "" : "\n")
                + notes.stream().map(note -> paragraph("Note: ", note)).collect(Collectors.joining());
    }

    static boolean isWhole(double value) {
        return value == Math.rint(value) && Math.abs(value) < 0x1p53;
    }

    private static String significant(double value, String format) {
        if (value == 0) {
            return "0";
        }
        return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : "overflow";
    }

    /** A parameter's value as a label. Whole numbers and those short enough to have been typed stay, and others get six digits. */
    public static String label(double value) {
        return Numbers.text(shortened(value));
    }

    /** For instance "n=1000, snr=1.5". */
    public static String label(Map<String, Double> parameters) {
        Map<String, Double> shown = new LinkedHashMap<>(parameters);
        shown.replaceAll((_, value) -> shortened(value));
        return Numbers.text(shown);
    }

    private static double shortened(double value) {
        BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
        return isWhole(value) || exact.precision() <= TYPED_DIGITS
                ? value
                : exact.round(new MathContext(6)).doubleValue();
    }
}
