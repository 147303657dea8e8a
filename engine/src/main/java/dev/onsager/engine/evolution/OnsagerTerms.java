package dev.onsager.engine.evolution;

import dev.onsager.engine.span.Coordinates;
import dev.onsager.engine.span.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Finds b for debiased products, by least squares on the columns of Ω that the operand depends on. With the others left
 * in, a product that repeats one of those would trade sampling noise with it, and only one side of that trade would be
 * subtracted.
 */
final class OnsagerTerms {
    /** The weights of columns that are closer than this are mostly noise. */
    private static final double SINGULAR = 1e-4;

    /** A method with memory extends its last fit. This many serve as many methods that run side by side. */
    private static final int KEPT_FITS = 8;

    private record Fit(List<Integer> columns, LeastSquares solver) {}

    private final Deque<Fit> fits = new ArrayDeque<>();
    private boolean singular;

    /** Whether some fit had columns that were nearly dependent. */
    boolean wasSingular() {
        return singular;
    }

    /** The b for which Ω·b is nearest to {@code response}. Ω may only grow between calls. */
    double[] solve(List<double[]> omega, double[] response, IntPredicate dependsOn) {
        List<Integer> columns =
                IntStream.range(0, response.length).filter(dependsOn).boxed().toList();
        Fit fit = fits.stream()
                .filter(old -> !old.columns.isEmpty() && Collections.indexOfSubList(columns, old.columns) == 0)
                .findFirst()
                .orElseGet(() -> new Fit(new ArrayList<>(), new LeastSquares(Span.NEGLIGIBLE)));
        for (int s : columns.subList(fit.columns.size(), columns.size())) {
            fit.columns.add(s);
            singular |= fit.solver.add(omega.get(s)) < SINGULAR * Coordinates.norm(omega.get(s));
        }
        fits.remove(fit);
        fits.addFirst(fit);
        if (fits.size() > KEPT_FITS) {
            fits.removeLast();
        }
        double[] weights = fit.solver.solve(response), b = new double[response.length];
        for (int i = 0; i < weights.length; i++) {
            b[columns.get(i)] = weights[i];
        }
        return b;
    }
}
