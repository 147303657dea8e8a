package dev.onsager.engine.statistic;

import dev.onsager.engine.result.Distribution.Atom;
import dev.onsager.engine.result.Distribution.Law;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the laws of a distribution from what {@link Quantiles} found, averaged over trials or populations. */
public final class Laws {
    private static final int LEVELS = Quantiles.LEVELS;

    /** The least mass of an atom whose place varies. */
    private static final double BROAD = 0.05;

    private Laws() {}

    public static List<Law> of(double[] numbers, double @Nullable [] se) {
        return IntStream.range(0, numbers.length / Quantiles.SIZE)
                .mapToObj(step -> law(numbers, se, step * Quantiles.SIZE))
                .toList();
    }

    /**
     * A level lies on an atom if it did so every time. Its quantile then has no error, unless the atom's place varies,
     * as a threshold's does. Equal quantiles can also be means of two neighbouring atoms, but only over a few levels.
     */
    private static Law law(double[] numbers, double @Nullable [] se, int at) {
        List<Atom> atoms = new ArrayList<>();
        for (int first = at, end; first < at + LEVELS; first = end) {
            end = first + 1;
            while (end < at + LEVELS && numbers[end] == numbers[first]) {
                end++;
            }
            int middle = (first + end) / 2;
            double mass = numbers[middle + LEVELS];
            boolean isBroad = mass >= BROAD && end - first > mass * LEVELS / 2;
            if (mass > 0 && (se == null || se[middle] == 0 || isBroad)) {
                atoms.add(new Atom(
                        numbers[middle], mass, se == null ? null : se[middle + LEVELS], numbers[middle + 2 * LEVELS]));
            }
        }
        return new Law(
                Arrays.copyOfRange(numbers, at, at + LEVELS),
                se == null ? null : Arrays.copyOfRange(se, at, at + LEVELS),
                atoms);
    }
}
