package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.numbers.core.DD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntrywiseTest extends KernelFixture {
    /** Raise it with -Donsager.samples to measure the errors, which are then printed. */
    private static final int SAMPLES = Integer.getInteger("onsager.samples", 12_000);

    private static final double INFINITY = Double.POSITIVE_INFINITY;
    private static final double[] SPECIAL = DoubleStream.of(
                    0,
                    Double.MIN_VALUE,
                    1e-310,
                    Double.MIN_NORMAL,
                    1e-300,
                    1e-17,
                    0.1,
                    0.5,
                    Math.nextDown(1.0),
                    1,
                    1.5,
                    2,
                    2.5,
                    3,
                    27,
                    40,
                    709.7,
                    709.8,
                    720,
                    745,
                    746,
                    1e6,
                    1e7,
                    0x1p52 - 0.5,
                    0x1p52 + 1,
                    1e300,
                    1e301,
                    Double.MAX_VALUE,
                    INFINITY,
                    Double.NaN)
            .flatMap(x -> DoubleStream.of(x, -x))
            .toArray();

    /** A function's documented error, the range in which its reference neither overflows nor underflows, and that. */
    record Claim(Entrywise function, double ulps, double low, double high, DoubleFunction<DD> exact) {
        @Override
        public String toString() {
            return function.name();
        }
    }

    static List<Claim> claims() {
        return List.of(
                new Claim(Entrywise.EXP, 1.25, -650, 709, x -> Exact.exp(DD.of(x))),
                new Claim(Entrywise.LOG, 1, 1e-300, 1e300, x -> Exact.log(DD.of(x))),
                new Claim(Entrywise.LOG1P, 1.75, Math.nextUp(-1.0), 1e300, x -> Exact.log1p(DD.of(x))),
                new Claim(Entrywise.TANH, 3, -50, 50, Exact::tanh),
                new Claim(
                        Entrywise.SIGMOID,
                        2.75,
                        -650,
                        650,
                        x -> Exact.exp(DD.of(-x)).add(1).reciprocal()),
                new Claim(Entrywise.SOFTPLUS, 2.25, -650, 650, x -> Exact.log1p(Exact.exp(DD.of(x)))),
                new Claim(Entrywise.SIN, 2.75, -2e6, 2e6, x -> Exact.sin(x, 0)),
                new Claim(Entrywise.COS, 2.75, -2e6, 2e6, x -> Exact.sin(x, 1)),
                new Claim(Entrywise.EXPM1, 2.25, -650, 709, x -> Exact.expm1(DD.of(x))),
                new Claim(Entrywise.SINH, 2.75, -650, 650, Exact::sinh),
                new Claim(
                        Entrywise.COSH, 2, -650, 650, x -> Exact.coshLessOne(x).add(1)),
                new Claim(Entrywise.LOGCOSH, 6, -650, 650, x -> Exact.log1p(Exact.coshLessOne(x))),
                new Claim(Entrywise.ARCTAN, 2.5, -1e100, 1e100, Exact::arctan),
                new Claim(
                        Entrywise.ARCTANH,
                        2.5,
                        Math.nextUp(-1.0),
                        Math.nextDown(1.0),
                        x -> Exact.log1p(DD.of(x))
                                .subtract(Exact.log1p(DD.of(-x)))
                                .scalb(-1)),
                new Claim(Entrywise.ERF, 2.5, -7, 7, Exact::erf),
                new Claim(Entrywise.ERFCX, 5, -26, 1e100, Exact::erfcx));
    }

    @ParameterizedTest
    @MethodSource("claims")
    void staysWithinItsStatedError(Claim claim) {
        double[] x = DoubleStream.generate(() -> argument(claim))
                .filter(value -> value >= claim.low() && value <= claim.high())
                .limit(SAMPLES)
                .toArray();
        double[] y = apply(claim.function(), x);
        double worst = 0;
        double where = 0;
        for (int i = 0; i < x.length; i++) {
            double error = ulps(y[i], claim.exact().apply(x[i]));
            where = error > worst ? x[i] : where;
            worst = Math.max(worst, error);
        }
        if (System.getProperty("onsager.samples") != null) {
            System.out.printf("%s: %.3f ulp at %s%n", claim, worst, where);
        }
        assertThat(worst).as("ulps at %s", where).isLessThan(claim.ulps());
    }

    /** Everyday sizes, every scale, the whole range, and the places where digits cancel. */
    private double argument(Claim claim) {
        double sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(8)) {
            case 0, 1 -> random.nextDouble(-1.5, 1.5);
            case 2, 3 -> random.nextDouble(-8, 8);
            case 4 -> sign * Math.exp(random.nextDouble(-40, 15));
            case 5 -> random.nextDouble(claim.low(), claim.high());
            case 6 -> sign + random.nextGaussian() * Math.exp(random.nextDouble(-36, 0));
            default ->
                random.nextBoolean()
                        ? sign * Math.exp(random.nextDouble(-600, 600))
                        : sign * random.nextInt(700_000) * (Math.PI / 2);
        };
    }

    @Test
    void powerStaysWithinItsStatedError() {
        double[] x = random.doubles(SAMPLES, -1, 1)
                .map(u -> Math.exp(12 * u * u * u))
                .toArray();
        double[] y = random.doubles(SAMPLES, -1, 1).map(u -> 50 * u * u * u).toArray();
        double[] power = apply(Entrywise.POWER, x, y);
        double worst = 0;
        for (int i = 0; i < SAMPLES; i++) {
            DD exponent = Exact.log(DD.of(x[i])).multiply(y[i]);
            worst = Math.max(worst, ulps(power[i], Exact.exp(exponent)) / (2 + 3 * Math.abs(exponent.hi())));
        }
        assertThat(worst).as("share of the stated error").isLessThan(1);
    }

    /** The exact law is a sum of ratios of neighbouring probabilities, in double-double arithmetic. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-9, 0.3, 4, 31.9, 32.1, 200, 12_345.6, 3e6})
    void poissonQuantilesInvertTheExactLaw(double rate) {
        int first = (int) Math.max(0, rate - 12 * Math.sqrt(rate));
        DD[] sums = new DD[(int) (rate + 12 * Math.sqrt(rate)) + 30 - first];
        DD term = DD.ONE;
        for (int i = 0; i < sums.length; term = term.multiply(rate).divide(first + (double) ++i)) {
            sums[i] = i == 0 ? term : sums[i - 1].add(term);
        }
        double[] u = DoubleStream.concat(
                        random.doubles(SAMPLES), DoubleStream.of(0x1p-53, 1e-12, 1 - 1e-7, 1 - 0x1p-53))
                .toArray();
        double[] rates = DoubleStream.of(u).map(_ -> rate).toArray();
        double[] found = apply(Entrywise.POISSON_QUANTILE, u, rates);
        for (int i = 0; i < u.length; i++) {
            int place = (int) found[i] - first;
            DD level = sums[sums.length - 1].multiply(u[i]);
            assertThat(sums[place].subtract(level).hi()).as("at %s", u[i]).isNotNegative();
            assertThat(place == 0 ? -1 : sums[place - 1].subtract(level).hi())
                    .as("at %s", u[i])
                    .isNegative();
        }
    }

    /** Single numbers go through the JDK's own arithmetic and StrictMath, whose error adds to ours. */
    @ParameterizedTest
    @EnumSource
    void specialValuesAgreeWithTheScalarForm(Entrywise function) {
        int n = SPECIAL.length;
        double[][] arguments = new double[function.arity()][function.arity() == 1 ? n : n * n];
        for (int k = 0; k < arguments.length; k++) {
            int place = k;
            Arrays.setAll(arguments[k], i -> SPECIAL[(place == 0 ? i : i / n + 7 * place) % n]);
        }
        double[] results = apply(function, arguments);
        double ulps = claims().stream()
                .filter(claim -> claim.function() == function)
                .mapToDouble(claim -> claim.ulps() + 2)
                .sum();
        for (int i = 0; i < results.length; i++) {
            int row = i;
            double[] at =
                    Stream.of(arguments).mapToDouble(column -> column[row]).toArray();
            double expected = function.at(at);
            double allowed = function == Entrywise.POWER ? 3 + 3 * Math.abs(Math.log(Math.abs(expected))) : ulps;
            boolean agrees = (Double.isFinite(expected) && expected != 0)
                    ? Math.abs(results[i] - expected) <= allowed * Math.ulp(expected)
                    : results[i] == expected || (Double.isNaN(expected) && Double.isNaN(results[i]));
            assertThat(agrees)
                    .as("%s is %s, not %s", Arrays.toString(at), results[i], expected)
                    .isTrue();
        }
    }

    /** Expected values are NumPy's and SciPy's, except that a comparison with NaN is NaN. */
    @ParameterizedTest
    @CsvSource({
        "MODULO, 7 3, 1",
        "MODULO, -7 3, 2",
        "MODULO, 7 -3, -2",
        "MODULO, -6 3, 0",
        "MODULO, 1 0, NaN",
        "FLOOR_DIVIDE, -7 2, -4",
        "FLOOR_DIVIDE, 1 0.1, 9",
        "FLOOR_DIVIDE, 1 0, Infinity",
        "FLOOR_DIVIDE, -1 Infinity, -1",
        "ROUND, 2.5, 2",
        "ROUND, -3.5, -4",
        "SOFT, -3 1, -2",
        "SOFT, 0.5 1, 0",
        "SIGN, 0, 0",
        "POWER, -2 3, -8",
        "POWER, 0 0, 1",
        "POWER, -2 0.5, NaN",
        "POWER, 0 -1, Infinity",
        "LESS, NaN 1, NaN",
        "LESS_EQUAL, 1 1, 1",
        "WHERE, 0 NaN 5, 5",
        "WHERE, NaN 1 2, NaN",
        "MAXIMUM, NaN 1, NaN",
        "LOG, 0, -Infinity",
        "LOG, -1, NaN",
        "LOG1P, -1, -Infinity",
        "EXP, 0, 1",
        "SIGMOID, 0, 0.5",
        "SIGMOID, -Infinity, 0",
        "SOFTPLUS, 1e300, 1e300",
        "ERF, 0, 0",
        "ERF, 1e300, 1",
        "ERF, -Infinity, -1",
        "ERF, 30, 1",
        "ERFCX, Infinity, 0",
        "ERFCX, -27, Infinity",
        "ERFCX, -1e300, Infinity"
    })
    void followsNumPy(Entrywise function, String arguments, double expected) {
        double[] at =
                Stream.of(arguments.split(" ")).mapToDouble(Double::parseDouble).toArray();
        double[][] columns = DoubleStream.of(at).mapToObj(x -> new double[] {x}).toArray(double[][]::new);
        assertThat(new double[] {function.at(at) + 0.0, apply(function, columns)[0] + 0.0})
                .containsOnly(expected);
    }

    @ParameterizedTest
    @EnumSource
    void anEntryGivesTheSameBitsAtAnyLengthAndInPlace(Entrywise function) {
        Scratch scratch = scratch();
        int longest = 2 * Scratch.LENGTH + 11;
        double[][] arguments = new double[function.arity()][];
        Arrays.setAll(arguments, k -> gaussian(longest, 1).entries());
        double[] expected = apply(function, arguments);
        for (int count : sizes(Scratch.LENGTH + 1, longest)) {
            int from = longest - count;
            MemorySegment out = nans(count);
            Panel panel = new Panel();
            for (int k = 0; k < arguments.length; k++) {
                MemorySegment argument = vector(Arrays.copyOfRange(arguments[k], from, longest));
                panel.add(argument, 0);
                out = k == count % (arguments.length + 1) ? argument : out;
            }
            function.apply(scratch, panel, strip(out), count);
            assertSameBits(Dense.of(out), Dense.of(count, 1, (i, j) -> expected[from + i]));
        }
    }

    private double[] apply(Entrywise function, double[]... arguments) {
        MemorySegment out = nans(arguments[0].length);
        function.apply(out, Stream.of(arguments).map(this::vector).toArray(MemorySegment[]::new));
        return out.toArray(JAVA_DOUBLE);
    }

    private static double ulps(double actual, DD exact) {
        return Math.abs(exact.subtract(actual).doubleValue()) / Math.ulp(exact.doubleValue());
    }

    /** The expected values are products of longs. Base 0.5 and exponent 0.5 cover the powers that are not whole. */
    @Test
    void powersThatADoubleCanHoldAreExact() {
        for (long base = 1; base <= 30; base++) {
            long power = 1;
            for (int exponent = 0; power < 1L << 53 && exponent < 53; exponent++, power *= base) {
                MemorySegment out = nans(3);
                Entrywise.POWER.apply(
                        out,
                        vector((double) base, (double) (base * base), 0.5),
                        vector(exponent, exponent / 2.0, exponent));
                assertThat(Dense.of(out).entries())
                        .containsExactly((double) power, (double) power, Math.scalb(1.0, -exponent));
            }
        }
    }
}
