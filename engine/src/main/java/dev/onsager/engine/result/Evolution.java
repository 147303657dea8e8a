package dev.onsager.engine.result;

import dev.onsager.kernels.Cholesky;
import dev.onsager.kernels.HeapVectors;
import dev.onsager.kernels.Matrix;
import dev.onsager.kernels.Triangle;
import dev.onsager.kernels.Workers;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The comparison process for one direction of a matrix: product t becomes wₜ + Σₛ bₛₜ·fₛ, where the fₛ are the opposite
 * direction's operands and Cov(wₛ, wₜ) = Σₛₜ·I. Σ is held as its factor Ω, since forming it loses half the digits.
 *
 * @param omegaColumns for each product t, the t + 1 entries of column t of the upper triangular Ω, with Σ = ΩᵀΩ
 * @param bColumns for each product t, bₛₜ for each operand s that exists by then
 * @param bPlaces null if Σ is whole. Otherwise the state evolution forgot what it did not need: there are no columns of
 *     Ω, each column of b holds only the operands s that are listed here, and the other bₛₜ are 0
 */
public record Evolution(double[][] omegaColumns, double[][] bColumns, int @Nullable [][] bPlaces) {
    /** Σ counts as singular once an operand's new part is below this share of it: 100 times the ridge. */
    private static final double SINGULAR = 1e-4;

    /**
     * Creates a comparison process with all of Σ.
     *
     * @param omegaColumns as for the record
     * @param bColumns as for the record
     */
    public Evolution(double[][] omegaColumns, double[][] bColumns) {
        this(omegaColumns, bColumns, null);
    }

    /**
     * {@return a comparison process from explicit matrices}
     *
     * @param sigma a positive semidefinite T × T matrix
     * @param b {@code b[s][t]} weighs operand s in product t; 0 for operands that come later
     */
    public static Evolution of(double[][] sigma, double[][] b) {
        int steps = sigma.length;
        double[][] omega = new double[steps][];
        double[][] memory = new double[steps][b.length];
        try (Arena arena = Arena.ofConfined();
                Workers workers = Workers.of(1)) {
            Matrix factor = Matrix.allocate(arena, steps, steps);
            for (int t = 0; t < steps; t++) {
                for (int s = 0; s <= t; s++) {
                    factor.set(s, t, sigma[s][t]);
                }
            }
            Cholesky.factorSemidefinite(workers, factor, Triangle.UPPER, SINGULAR * SINGULAR);
            for (int t = 0; t < steps; t++) {
                omega[t] = factor.block(0, t, t + 1L, 1).toArray();
                for (int s = 0; s < b.length; s++) {
                    memory[t][s] = b[s][t];
                }
            }
        }
        return new Evolution(omega, memory);
    }

    /** {@return the number of products} */
    public int steps() {
        return bColumns.length;
    }

    /** {@return whether Σ is known} If not, the methods that need it throw {@link IllegalStateException}. */
    public boolean hasSigma() {
        return bPlaces == null;
    }

    /**
     * {@return bₛₜ}
     *
     * @param s the operand, from 0
     * @param t the product, from 0
     */
    public double b(int s, int t) {
        int place = bPlaces == null ? s : Arrays.binarySearch(bPlaces[t], s);
        return place >= 0 && place < bColumns[t].length ? bColumns[t][place] : 0;
    }

    /** {@return Σ} */
    public double[][] sigma() {
        requireSigma();
        double[][] sigma = new double[steps()][steps()];
        for (int t = 0; t < steps(); t++) {
            for (int s = 0; s <= t; s++) {
                sigma[s][t] = HeapVectors.dot(omegaColumns[s], 0, omegaColumns[t], 0, s + 1);
                sigma[t][s] = sigma[s][t];
            }
        }
        return sigma;
    }

    /** {@return Ω, indexed [s][t]} */
    public double[][] omega() {
        requireSigma();
        return byRows(steps(), (s, t) -> s <= t ? omegaColumns[t][s] : 0);
    }

    /**
     * {@return b, where {@code b[s][t]} weighs operand s in product t}
     *
     * @param operands the number of rows: the opposite direction's steps
     */
    public double[][] b(int operands) {
        return byRows(operands, this::b);
    }

    /** {@return the first step, from 1, at which Σ is numerically singular; 0 if it never is} */
    public int singularFrom() {
        requireSigma();
        for (int t = 0; t < steps(); t++) {
            double[] column = omegaColumns[t];
            if (!(column[t] > SINGULAR * Math.sqrt(HeapVectors.dot(column, 0, column, 0, t + 1)))) {
                return t + 1;
            }
        }
        return 0;
    }

    private void requireSigma() {
        if (!hasSigma()) {
            throw new IllegalStateException(
                    "this long run computed only the entries of Σ that it needed; ask for all with Options.withSigma(Sigma.WHOLE)");
        }
    }

    private double[][] byRows(int rows, ToDoubleBiFunction<Integer, Integer> entry) {
        double[][] matrix = new double[rows][steps()];
        for (int s = 0; s < rows; s++) {
            for (int t = 0; t < steps(); t++) {
                matrix[s][t] = entry.applyAsDouble(s, t);
            }
        }
        return matrix;
    }
}
