package dev.onsager.kernels;

import java.util.Arrays;
import org.apache.commons.numbers.core.DD;

/**
 * The leading eigenpairs of a positive semidefinite matrix, by power iteration and deflation in double-double
 * arithmetic.
 */
final class ExactSpectrum {
    /** Enough for 25 digits where each eigenvalue is at most half of the one before. */
    private static final int STEPS = 90;

    private ExactSpectrum() {}

    static Dense pseudoinverse(Dense a, int rank) {
        int n = a.rows();
        DD[][] rest = new DD[n][n];
        for (int i = 0; i < n; i++) {
            int row = i;
            Arrays.setAll(rest[i], j -> DD.of(a.get(row, j)));
        }
        double[] inverse = new double[n * n];
        for (int k = 0; k < rank; k++) {
            DD[] v = rest[0].clone();
            DD value = DD.ZERO;
            for (int step = 0; step < STEPS; step++) {
                DD[] product = Arrays.stream(rest).map(row -> dot(row, v)).toArray(DD[]::new);
                value = dot(product, product).sqrt();
                for (int i = 0; i < n; i++) {
                    v[i] = product[i].divide(value);
                }
            }
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    rest[i][j] = rest[i][j].subtract(v[i].multiply(v[j]).multiply(value));
                    inverse[i + j * n] += v[i].hi() * v[j].hi() / value.hi();
                }
            }
        }
        return new Dense(n, n, inverse);
    }

    private static DD dot(DD[] x, DD[] y) {
        DD sum = DD.ZERO;
        for (int i = 0; i < x.length; i++) {
            sum = sum.add(x[i].multiply(y[i]));
        }
        return sum;
    }
}
