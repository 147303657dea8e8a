package dev.onsager.engine.bounds;

import dev.onsager.engine.graph.Node;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.plan.Plan;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Prediction;
import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The comparison process that a run is coupled to, as the theorems read it. Steps count the products of both directions. */
public final class Followed {
    final Scratchpad pad;
    final FirstOrderForm form;
    final Prediction prediction;
    final boolean isMatched;

    /** The first step at which Σ is singular, from 1; 0 if there is none. */
    final int singularFrom;

    /** ‖Ω‖₂,₁. */
    final double omegaNorm;

    /** The form of the program whose drift it has; null if that has none. */
    final @Nullable FirstOrderForm compared;

    /** The columns of (I − Γ)⁻¹; null unless its drift is linear. */
    final double @Nullable [][] comparedResponse;

    private final Map<Direction, CoordinateList> omegas = new HashMap<>();

    /** {@code compared} is the program whose drift the process has; null for the method's own. */
    public Followed(Scratchpad pad, FirstOrderForm form, Prediction prediction, @Nullable Plan compared) {
        this.pad = pad;
        this.form = form;
        this.prediction = prediction;
        this.compared = compared == null ? form : FirstOrderForm.of(compared);
        isMatched = prediction.mismatch() == null;
        comparedResponse = this.compared == null ? null : this.compared.linearResponse();
        int first = Integer.MAX_VALUE;
        for (Map.Entry<Direction, List<Node>> entry : form.plan().products().entrySet()) {
            Evolution followed = named(evolution(), entry.getKey());
            omegas.put(
                    entry.getKey(),
                    CoordinateList.of(
                            pad, followed.omegaColumns(), entry.getValue().size()));
            int singular = followed.singularFrom();
            if (singular > 0 && singular <= entry.getValue().size()) {
                first = Math.min(first, form.products().indexOf(entry.getValue().get(singular - 1)) + 1);
            }
        }
        singularFrom = first == Integer.MAX_VALUE ? 0 : first;
        omegaNorm = sum(step -> omega(direction(step)).get(place(step)).norm());
    }

    Map<String, Evolution> evolution() {
        Prediction.Mismatch mismatch = prediction.mismatch();
        return mismatch == null ? prediction.evolution() : mismatch.imposed();
    }

    boolean hasOwnDrift() {
        return prediction.mismatch() != null && prediction.mismatch().driftMoments() != null;
    }

    Direction direction(int step) {
        return Objects.requireNonNull(Plan.direction(form.products().get(step)));
    }

    int place(int step) {
        return form.plan().place(form.products().get(step));
    }

    CoordinateList omega(Direction direction) {
        return Objects.requireNonNull(omegas.get(direction));
    }

    /** The weights on the opposite direction's operands in mₜ − gₜ. A drift of its own includes its memory terms. */
    Coordinates memory(int step) {
        Direction direction = direction(step);
        int t = place(step);
        double[] own = named(prediction.evolution(), direction).bColumns()[t];
        IntPredicate removed = form.plan().removedTerms(direction, t);
        Coordinates subtracted = pad.of(own).where(removed);
        return hasOwnDrift()
                ? subtracted
                : subtracted.plus(pad.of(named(evolution(), direction).bColumns()[t])
                        .slice(0, own.length)
                        .where(removed.negate()));
    }

    /** ‖S − I‖ for S = Ω⁻ᵀRᵀRΩ⁻¹, with R given up to a scale. */
    double covarianceError(Direction direction, CoordinateList r, double scale) {
        return gramNorm(
                CoordinateList.of(
                        pad,
                        omega(direction).size(),
                        t -> r.times(inverseColumn(direction, t)).times(scale)),
                1);
    }

    /** κ(Σ), where Σ has a block for each direction. */
    double condition() {
        double largest = 0, largestOfInverse = 0;
        for (Direction direction : omegas.keySet()) {
            largest = Math.max(largest, gramNorm(omega(direction), 0));
            largestOfInverse = Math.max(
                    largestOfInverse,
                    gramNorm(CoordinateList.of(pad, omega(direction).size(), t -> inverseColumn(direction, t)), 0));
        }
        return largest * largestOfInverse;
    }

    double sum(IntToDoubleFunction term) {
        return Arrays.stream(each(term)).sum();
    }

    double[] each(IntToDoubleFunction term) {
        double[] terms = new double[form.products().size()];
        for (int step = 0; step < terms.length; step++) {
            try (var _ = pad.scope()) {
                terms[step] = term.applyAsDouble(step);
            }
        }
        return terms;
    }

    static Evolution named(Map<String, Evolution> all, Direction direction) {
        return Objects.requireNonNull(all.get(direction.name()));
    }

    private Coordinates inverseColumn(Direction direction, int t) {
        return omega(direction).solve(pad.unit(t, 1));
    }

    /** ‖MᵀM − shift·I‖. */
    private double gramNorm(CoordinateList m, double shift) {
        return CoordinateList.of(pad, m.size(), j -> m.dots(m.get(j), j + 1).minus(pad.unit(j, shift)))
                .symmetricNorm();
    }
}
