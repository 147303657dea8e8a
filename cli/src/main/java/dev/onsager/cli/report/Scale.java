package dev.onsager.cli.report;

import dev.onsager.cli.format.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Places numbers on the unit interval, and chooses the ticks. The chart library sees only those positions, so neither
 * 10⁻³⁰⁰ nor a constant series can upset it.
 *
 * @param low the least value shown, or its decimal logarithm
 * @param high the greatest
 * @param log whether the scale is logarithmic
 * @param whole whether the values count something, so that ticks fall on whole numbers
 */
record Scale(double low, double high, boolean log, boolean whole) {
    /** A mark on an axis; a minor one has an empty label. */
    record Tick(double position, String label) {}

    /** Values that differ by this factor read better on a logarithmic scale. */
    private static final double WIDE = 100;

    /** Values that agree to this share of their size differ by rounding alone. */
    private static final double FLAT = 1e-9;

    /** A jump in size by this factor sets values apart from the rest. */
    private static final double FAR = 1000;

    private static final int LABELS = 7;

    /** Whether measured values span decades. Zeros do not count against it: exact convergence gives them. */
    static boolean spansDecades(double[] values) {
        DoubleSummaryStatistics positive = shown(values, true);
        return Arrays.stream(values).noneMatch(value -> value < 0) && positive.getMax() >= WIDE * positive.getMin();
    }

    /**
     * The size above which values are left off a scale. They are a few that lie far above both the rest and 1, as where a
     * method blows up, and would flatten all the rest.
     */
    static double ceiling(double[] values) {
        double[] sizes = Arrays.stream(values)
                .filter(Double::isFinite)
                .map(Math::abs)
                .sorted()
                .toArray();
        for (int kept = Math.max(2, sizes.length - Math.max(2, sizes.length / 4)); kept <= sizes.length; kept++) {
            double ceiling = FAR * Math.max(1, sizes[kept - 1]);
            if (kept == sizes.length || sizes[kept] > ceiling) {
                return ceiling;
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    /** What a caption must say of the values that lie beyond this scale, with a leading space. */
    String remarkOnBeyond(double[] values) {
        DoubleSummaryStatistics beyond = Arrays.stream(values)
                .filter(value -> shows(value) && Math.abs(share(log ? Math.log10(value) : value) - 0.5) > 0.501)
                .map(Math::abs)
                .summaryStatistics();
        return beyond.getCount() == 0
                ? ""
                : " Beyond the scale, and drawn at its end: " + Text.count(beyond.getCount(), "value")
                        + " of size up to " + Text.digits(beyond.getMax(), 2) + ".";
    }

    /** Whether a parameter's values, in rising order, lie more evenly on a logarithmic scale. */
    static boolean isGeometric(double[] values) {
        double first = values[0];
        double last = values[values.length - 1];
        return values.length > 2
                && first > 0
                && last >= 8 * first
                && values[values.length - 1] - values[values.length - 2] >= 2 * (values[1] - first);
    }

    /** The tightest scale that shows the values. */
    static Scale of(double[] values, boolean log) {
        DoubleSummaryStatistics range = shown(values, log);
        if (range.getCount() == 0) {
            return new Scale(0, 1, log, false);
        }
        double low = log ? Math.log10(range.getMin()) : range.getMin();
        double high = log ? Math.log10(range.getMax()) : range.getMax();
        double size = Math.max(Math.abs(low), Math.abs(high));
        if (high - low <= Math.max(FLAT * size, Double.MIN_NORMAL)) {
            double margin = log || size < Double.MIN_NORMAL ? 1 : size / 10;
            return new Scale(low - margin, Math.min(high + margin, Double.MAX_VALUE), log, false);
        }
        return new Scale(low, high, log, false);
    }

    /** For steps 1 to {@code count}. */
    static Scale steps(int count) {
        return new Scale(0.5, Math.max(1, count) + 0.5, false, true);
    }

    /** With room for the markers at both ends. */
    Scale padded() {
        double margin = high / 20 - low / 20;
        return new Scale(
                Math.max(low - margin, -Double.MAX_VALUE), Math.min(high + margin, Double.MAX_VALUE), log, whole);
    }

    boolean shows(double value) {
        return Double.isFinite(value) && (!log || value > 0);
    }

    /** The value's position, kept within the axis. */
    double position(double value) {
        return log && value <= 0 ? 0 : Math.clamp(share(log ? Math.log10(value) : value), 0, 1);
    }

    List<Tick> ticks() {
        return log && high - low >= 1 ? logTicks() : evenTicks();
    }

    private double share(double coordinate) {
        return (coordinate / 2 - low / 2) / (high / 2 - low / 2); // Halved, since the differences may overflow.
    }

    private List<Tick> evenTicks() {
        double from = log ? Math.pow(10, low) : low;
        double to = log ? Math.min(Math.pow(10, high), Double.MAX_VALUE) : high;
        BigDecimal unit = roundUp(Math.max(to / LABELS - from / LABELS, whole ? 1 : Double.MIN_VALUE));
        double size = Math.max(Math.abs(from), Math.abs(to));
        boolean plain = size >= 1e-3 && size < 1e5;
        List<Tick> ticks = new ArrayList<>();
        for (long k = (long) Math.ceil(from / unit.doubleValue()); k <= to / unit.doubleValue(); k++) {
            BigDecimal value = unit.multiply(BigDecimal.valueOf(k));
            String label = plain || k == 0 ? value.toPlainString() : scientific(value);
            ticks.add(new Tick(position(value.doubleValue()), (k == 0 && !plain ? "0" : label).replace('-', '−')));
        }
        return ticks;
    }

    private List<Tick> logTicks() {
        int stride = (int) Math.max(1, roundUp((high - low) / LABELS).doubleValue());
        boolean few = high - low < 2;
        List<Tick> ticks = new ArrayList<>();
        for (int power = (int) Math.floor(low); power <= high; power++) {
            for (int digit = 1; digit < (stride == 1 ? 10 : 2); digit++) {
                double position = share(power + Math.log10(digit));
                boolean labelled = digit == 1 ? power % stride == 0 : few && (digit == 2 || digit == 5);
                if (position >= 0 && position <= 1 && (labelled || stride <= 5)) {
                    BigDecimal value = BigDecimal.valueOf(digit).scaleByPowerOfTen(power);
                    String label = few && low > -4 && high < 5 ? value.toPlainString() : scientific(value);
                    ticks.add(new Tick(position, labelled ? label : ""));
                }
            }
        }
        return ticks;
    }

    /** The next of 1, 2 and 5 times a power of ten. */
    private static BigDecimal roundUp(double value) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(6));
        BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen(exponent(rounded));
        return IntStream.of(1, 2, 5, 10)
                .mapToObj(digit -> power.multiply(BigDecimal.valueOf(digit)).stripTrailingZeros())
                .filter(candidate -> candidate.compareTo(rounded) >= 0)
                .findFirst()
                .orElseThrow();
    }

    private static String scientific(BigDecimal value) {
        int exponent = exponent(value);
        String digits = value.movePointLeft(exponent).stripTrailingZeros().toPlainString();
        StringBuilder text = new StringBuilder(digits.equals("1") ? "10" : digits + "×10");
        Integer.toString(exponent).chars().forEach(c -> text.append(c == '-' ? '⁻' : "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(c - '0')));
        return text.toString();
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }

    private static DoubleSummaryStatistics shown(double[] values, boolean log) {
        return Arrays.stream(values)
                .filter(value -> Double.isFinite(value) && (!log || value > 0))
                .summaryStatistics();
    }
}
