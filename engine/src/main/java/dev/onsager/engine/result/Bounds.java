package dev.onsager.engine.result;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The quantities of the coupling theorems. One that does not apply has no value, and a reason instead.
 *
 * @param track the vector series that they speak of; null if the program is not of the theorems' form
 * @param values those that apply, in the order of {@link Quantity}
 * @param omitted why each other one does not
 * @param wasserstein Theorem 6's distance between the laws of xₜ and yₜ for each step; null unless
 *     {@link Quantity#LOWER} applies. Both are given the draws, which fix the operands, and then averaged in square
 * @param vacuous the upper bounds that exceed ‖X‖ + ‖Y‖, and so say nothing
 * @param derived whether the Lipschitz constants come from the program, or else from the user
 */
public record Bounds(
        @Nullable String track,
        Map<Quantity, Double> values,
        Map<Quantity, String> omitted,
        double @Nullable [] wasserstein,
        Set<Quantity> vacuous,
        boolean derived) {

    /** What the theorems give. Random ones are root mean squares over the trials. */
    public enum Quantity {
        /** Δ₁. */
        DELTA1("Δ₁, the error in the memory terms"),
        /** Δ₂. */
        DELTA2("Δ₂, the error in the covariance"),
        /** Theorem 4. */
        UPPER("Theorem 4's bound on ‖X − Y‖"),
        /** The probability with which {@link #UPPER} and {@link #LEMMA14} hold in one trial, at the least. */
        CONFIDENCE("its confidence"),
        /** Lemma 14, with ‖A‖ at its bound for that confidence. */
        LEMMA14("Lemma 14's bound on ‖X − Y‖"),
        /** ψ₁. */
        PSI1("ψ₁, the mismatch in the memory terms"),
        /** ψ₂. */
        PSI2("ψ₂, the mismatch in the covariance"),
        /** Theorem 5's L. */
        L("Theorem 5's L"),
        /** Theorem 5, divided by its unknown constant c. */
        THEOREM5_OVER_C("Theorem 5's bound, in units of its unknown c"),
        /** κ(Σ). */
        CONDITION("the condition number of Σ"),
        /** Corollary 7. */
        LOWER("Corollary 7's lower bound on E‖X − Y‖², given the draws"),
        /** How far Y is from obeying the method. */
        RESIDUAL("the residual ‖Y − AF − G‖₂,₁"),
        /** Δ₂ without its constant. */
        COVARIANCE_ERROR("√n‖Sₙ − I‖"),
        /** The largest over the steps. */
        LIPSCHITZ_F("the Lipschitz constant of f"),
        /** The largest over the steps. */
        LIPSCHITZ_G("the Lipschitz constant of g"),
        /** The largest over the steps. */
        LIPSCHITZ_M("the Lipschitz constant of m");

        private final String description;

        Quantity(String description) {
            this.description = description;
        }

        /** {@return a few words for a table} */
        public String description() {
            return description;
        }
    }
}
