package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Coupling;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.RandomStream;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.hipparchus.util.MathArrays;

/**
 * What the bounds need of one coupled trial. A rectangular matrix is read as a corner of a GOE matrix, whose other
 * corner gives Gaussian columns that nothing else depends on; their inner products with the operands are drawn here.
 */
public final class Terms {
    /** The places of a trial's numbers. After them come Theorem 6's distances, if it applies. */
    static final int DELTA1 = 0, DELTA2 = 1, RESIDUAL = 2, LEAST_F = 3, LEAST_G = 4, LOWER = 5, WASSERSTEIN = 6;

    /** A distance below this share of a vector of entries of size 1 may be rounding, and shows no slope. */
    private static final double ROUNDING = 1e-9;

    private final Followed process;
    private final Scratchpad pad;
    private final FirstOrderForm form;
    private final Map<Direction, Coupling> couplings = new HashMap<>();
    private final CoordinateList drift;
    private final double variance;

    /** {@code drift} is empty unless the comparison process has one of its own. */
    public Terms(Followed process, List<Coupling> trial, CoordinateList drift) {
        this.process = process;
        this.drift = drift;
        pad = process.pad;
        form = process.form;
        variance = form.direction().matrix().variance();
        trial.forEach(coupling -> couplings.put(coupling.direction, coupling));
    }

    /**
     * The trial's numbers.
     *
     * @param distances between the processes, for the form's witnesses; NaN where they are unknown
     * @param offsets for each step, the mean square difference of the processes' expectations; may be empty
     */
    public double[] of(ToDoubleFunction<Node> distances, double[] offsets, IntFunction<RandomStream> corner) {
        double[] residuals = process.each(this::residual);
        double[] terms = new double[LOWER];
        terms[RESIDUAL] = Arrays.stream(residuals).sum();
        if (process.singularFrom == 0) {
            Map<Direction, CoordinateList> others = new HashMap<>();
            couplings.forEach((direction, coupling) -> others.put(
                    direction,
                    CoordinateList.of(
                            pad,
                            form.direction().matrix().symmetric() ? 0 : coupling.f.size(),
                            s -> pad.normals(
                                    corner.apply(2 * s + (direction.transposed() ? 1 : 0)), coupling.f.size()))));
            terms[DELTA1] = process.sum(t -> memoryError(t, others)) / process.omegaNorm;
            terms[DELTA2] = Theorems.factorOfDelta2(form)
                    * Math.sqrt(form.size())
                    * couplings.values().stream()
                            .mapToDouble(coupling ->
                                    process.covarianceError(coupling.direction, coupling.r, Math.sqrt(variance)))
                            .max()
                            .orElse(0);
        }
        leastConstants(distances, residuals, terms);
        double[][] response = form.linearResponse();
        return response == null || process.comparedResponse == null
                ? terms
                : DoubleStream.concat(
                                Arrays.stream(terms),
                                Arrays.stream(lowerBounds(response, process.comparedResponse, offsets)))
                        .toArray();
    }

    /** ‖yₜ − Afₜ − gₜ‖. */
    private double residual(int step) {
        Coupling own = coupling(step);
        int t = process.place(step);
        return own.z
                .times(process.omega(own.direction).get(t))
                .plus(driftLessMethods(step))
                .minus(own.products.times(own.r.get(t)))
                .norm();
    }

    /** ‖mₜ − gₜ − F·Bₙ‖ of (11a), with Bₙ = Ω⁻¹ZᵀF/n. */
    private double memoryError(int step, Map<Direction, CoordinateList> otherCorner) {
        Coupling own = coupling(step), opposite = couplings.get(own.direction.opposite());
        int t = process.place(step);
        Coordinates error = driftLessMethods(step);
        if (opposite != null && opposite.f.size() > 0) {
            error = error.minus(opposite.f.times(process.omega(opposite.direction)
                    .solve(opposite.z.dots(own.f.get(t)).times(variance))));
        }
        Coordinates inCorner = Objects.requireNonNull(otherCorner.get(own.direction))
                .dots(own.r.get(t))
                .times(variance);
        return Math.hypot(
                error.norm(),
                own.r.times(process.omega(own.direction).solve(inCorner)).norm());
    }

    /** mₜ − gₜ. */
    private Coordinates driftLessMethods(int step) {
        Coupling opposite = couplings.get(coupling(step).direction.opposite());
        Coordinates memory = opposite == null ? pad.zeros(0) : opposite.f.times(process.memory(step));
        return step < drift.size() ? memory.plus(drift.get(step)) : memory;
    }

    /** The least L_f and L_g that this trial allows, from xₜ − yₜ = A·Δfₜ + Δgₜ − residual. */
    private void leastConstants(ToDoubleFunction<Node> distances, double[] residuals, double[] terms) {
        double before = 0, rounding = ROUNDING * Math.sqrt(form.size()) * process.omegaNorm;
        for (int t = 0; t < residuals.length; t++) {
            double operand = distances.applyAsDouble(form.products().get(t).input(0)),
                    iterate = distances.applyAsDouble(form.iterates().get(t));
            if (before > rounding && !Double.isNaN(operand + iterate)) {
                terms[LEAST_F] = Math.max(terms[LEAST_F], (operand - rounding) / before);
                terms[LEAST_G] = Math.max(
                        terms[LEAST_G],
                        (iterate - residuals[t] - Theorems.matrixNorm(form) * operand - rounding) / before);
            }
            before = Math.hypot(before, iterate);
        }
    }

    /**
     * The root of Corollary 7's (1 − 1/n)(√2 − 1)² Σ αₜ², and then each step's distance of Theorem 6: the root of
     * (1 − 1/n)(√2 − 1)²α² + n((1 + (√2 − 1)/n)α − β)², where α² and β² are the variances of xₜ and yₜ given the operands.
     */
    private double[] lowerBounds(double[][] response, double[][] comparedResponse, double[] offsets) {
        Coupling own = coupling(0);
        double n = form.size(), excess = Math.sqrt(2) - 1;
        double[] alpha = process.each(t -> own.r.times(pad.of(response[t])).norm() / Math.sqrt(n));
        CoordinateList memory = CoordinateList.of(pad, alpha.length, process::memory);
        double[] distances = process.each(t -> {
            double beta = process.omega(own.direction)
                    .times(pad.of(comparedResponse[t]))
                    .norm();
            // Memory terms that an imposed process adds shift the mean of y.
            double shift = process.isMatched
                    ? 0
                    : own.r.times(memory.times(pad.of(response[t]))).norm();
            return Math.sqrt((1 - 1 / n) * Math.pow(excess * alpha[t], 2)
                    + n * Math.pow((1 + excess / n) * alpha[t] - beta, 2)
                    + (t < offsets.length ? n * offsets[t] : shift * shift));
        });
        return DoubleStream.concat(
                        DoubleStream.of(Math.sqrt(1 - 1 / n) * excess * MathArrays.safeNorm(alpha)),
                        Arrays.stream(distances))
                .toArray();
    }

    private Coupling coupling(int step) {
        return Objects.requireNonNull(couplings.get(process.direction(step)));
    }
}
