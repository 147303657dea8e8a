package dev.onsager.engine.bounds;

import dev.onsager.engine.span.CoordinateList;
import java.util.Arrays;
import org.hipparchus.linear.EigenDecompositionSymmetric;
import org.hipparchus.linear.MatrixUtils;

/** Operator norms of the small matrices in the bounds. */
final class Spectrum {
    private Spectrum() {}

    /** ‖MᵀM − shift·I‖ for M given by columns. */
    static double ofGram(CoordinateList columns, double shift) {
        int size = columns.size();
        double[][] gram = columns.gram();
        double largest = 0;
        for (int j = 0; j < size; j++) {
            gram[j][j] -= shift;
            largest = Math.max(
                    largest, Arrays.stream(gram[j]).map(Math::abs).max().orElse(0));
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
