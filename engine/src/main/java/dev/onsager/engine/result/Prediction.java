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
 */
public record Prediction(
        long particles,
        Map<String, PredictedTrack> tracks,
        Map<String, Evolution> evolution,
        List<Response> responses,
        double couplingNoise,
        @Nullable Mismatch mismatch) {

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
     */
    public record Mismatch(Map<String, Evolution> imposed, Map<String, Evolution> observed) {}
}
