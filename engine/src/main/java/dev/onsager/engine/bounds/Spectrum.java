package dev.onsager.engine.bounds;

import dev.onsager.engine.span.Coordinates;
import java.util.Arrays;
import java.util.List;
import org.hipparchus.linear.EigenDecompositionSymmetric;
import org.hipparchus.linear.MatrixUtils;

/** Operator norms of the small matrices in the bounds. */
final class Spectrum {
    private Spectrum() {}

    /** ‖MᵀM − shift·I‖ for M given by columns. */
    static double ofGram(List<double[]> columns, double shift) {
        int size = columns.size();
        double[][] gram = new double[size][size];
        double largest = 0;
        for (int j = 0; j < size; j++) {
            for (int i = 0; i <= j; i++) {
                gram[i][j] = Coordinates.dot(columns.get(i), columns.get(j)) - (i == j ? shift : 0);
                gram[j][i] = gram[i][j];
                largest = Math.max(largest, Math.abs(gram[i][j]));
            }
        }
        if (largest == 0 || !Double.isFinite(largest)) {
            return largest;
        }
        double[] eigenvalues = new EigenDecompositionSymmetric(
                        MatrixUtils.createRealMatrix(gram).scalarMultiply(1 / largest))
                .getEigenvalues();
        return largest * Arrays.stream(eigenvalues).map(Math::abs).max().orElse(0);
    }
}
