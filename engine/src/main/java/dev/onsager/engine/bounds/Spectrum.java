package dev.onsager.engine.bounds;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.Scratchpad;
import java.util.Arrays;
import org.hipparchus.linear.EigenDecompositionSymmetric;
import org.hipparchus.linear.MatrixUtils;

/** Operator norms of the small matrices in the bounds. */
final class Spectrum {
    private Spectrum() {}

    /** ‖MᵀM − shift·I‖ for M given by columns. */
    static double ofGram(Scratchpad pad, CoordinateList columns, double shift) {
        double[][] upper = CoordinateList.of(
                        pad,
                        columns.size(),
                        j -> columns.dots(columns.get(j), j + 1).minus(pad.unit(j, shift)))
                .toArrays();
        double[][] gram = new double[upper.length][upper.length];
        for (int j = 0; j < gram.length; j++) {
            int column = j;
            Arrays.setAll(gram[j], i -> upper[Math.max(i, column)][Math.min(i, column)]);
        }
        double largest = Arrays.stream(upper)
                .flatMapToDouble(Arrays::stream)
                .map(Math::abs)
                .max()
                .orElse(0);
        if (largest == 0 || !Double.isFinite(largest)) {
            return largest;
        }
        double[] eigenvalues = new EigenDecompositionSymmetric(
                        MatrixUtils.createRealMatrix(gram).scalarMultiply(1 / largest))
                .getEigenvalues();
        return largest * Arrays.stream(eigenvalues).map(Math::abs).max().orElse(0);
    }
}
