package dev.onsager.engine.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program's state evolution. It is plain data, so it can be stored and used for trials elsewhere.
 *
 * @param particles the particles for each vector length, over all populations
 * @param tracks each scalar series
 * @param evolution each direction of each matrix, under names such as {@code A}, {@code X} and {@code X.T}
 * @param responses one for each saddle update
 * @param couplingNoise about how much the prediction's own error adds to ‖X − Y‖, in quadrature
 * @param mismatch the comparison process of {@code Options.comparison}, if one was given
 * @param unrolled null unless a program with saddle updates is coupled
 * @param statistics each correlation and distribution, under a title such as {@code correlation C}; null for none
 */
public record Prediction(
        long particles,
        Map<String, PredictedTrack> tracks,
        Map<String, Evolution> evolution,
        List<Response> responses,
        double couplingNoise,
        @Nullable Mismatch mismatch,
        @Nullable Unrolled unrolled,
        @Nullable Map<String, PredictedStatistic> statistics) {
    /**
     * The first-order steps that stand for the saddle updates in the comparison process.
     *
     * @param steps how many for each update
     * @param damping the share of each step that is taken
     * @param distance about how far they end from a solution, in the units of ‖X − Y‖, if that is not negligible; else 0
     * @param evolution the state evolution of the program with those steps
     * @param couplingNoise as for the program's own
     */
    public record Unrolled(
            int[] steps, double damping, double distance, Map<String, Evolution> evolution, double couplingNoise) {}

    /**
     * How a saddle update responds to its own products: Xv holds −τu, and Xᵀu holds σv.
     *
     * @param tau τ
     * @param sigma σ
     * @param tauSe the error of τ
     * @param sigmaSe the error of σ
     */
    public record Response(double tau, double sigma, double tauSe, double sigmaSe) {}

    /**
     * A comparison process of the user's choosing.
     *
     * @param imposed its covariances and memory coefficients
     * @param observed for each direction, the covariances and the coefficients B that its operands really have
     * @param driftMoments null if only Σ and b are imposed. Otherwise, for each step, the mean of the difference in drift
     *     times each earlier operand, and then times itself; no steps if the theorems do not apply
     */
    public record Mismatch(
            Map<String, Evolution> imposed, Map<String, Evolution> observed, double @Nullable [][] driftMoments) {}
}
