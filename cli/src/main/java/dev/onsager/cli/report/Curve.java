package dev.onsager.cli.report;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Points to draw. A y that is not finite leaves a gap.
 *
 * @param error half the height of each error bar; 0 for none
 */
record Curve(double[] x, double[] y, double[] error) {
    static Curve of(double[] x, double[] y) {
        return new Curve(x, y, new double[y.length]);
    }

    /** A series against its steps, which count from 1. */
    static Curve bySteps(double[] y, double @Nullable [] error) {
        double[] steps = IntStream.rangeClosed(1, y.length).asDoubleStream().toArray();
        return error == null ? of(steps, y) : new Curve(steps, y, error);
    }

    int size() {
        return y.length;
    }

    boolean isEmpty() {
        return Arrays.stream(y).noneMatch(Double::isFinite);
    }

    /** The values and both ends of their error bars. */
    DoubleStream extent() {
        return IntStream.range(0, size())
                .boxed()
                .flatMapToDouble(i -> DoubleStream.of(y[i] - error[i], y[i], y[i] + error[i]));
    }
}
