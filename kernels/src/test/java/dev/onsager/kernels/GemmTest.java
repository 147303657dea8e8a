package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GemmTest extends KernelFixture {
    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void multipliesEverySize(boolean transposeA, boolean transposeB) {
        for (int rows : sizes(241, 247, 505)) {
            assertMultiplies(rows, rows % 11, rows % 7, transposeA, transposeB);
            assertMultiplies(rows, 70 - rows % 70, 37, transposeA, transposeB);
        }
        assertMultiplies(3, 130, 530, transposeA, transposeB);
        assertMultiplies(130, 101, 530, transposeA, transposeB);
    }

    @Test
    void refusesShapesThatDoNotFitAndAnOverlappingResult() {
        Matrix square = nans(4, 4);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gemm.multiply(workers, 1, nans(4, 3), false, square, false, 0, nans(4, 4)))
                .withMessage("b must be 3 × 4 but is 4 × 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gemm.multiply(workers, 1, square, false, nans(4, 4), false, 0, square))
                .withMessage("c overlaps a");
    }

    private void assertMultiplies(int rows, int columns, int depth, boolean transposeA, boolean transposeB) {
        Dense a = gaussian(rows, depth), b = gaussian(depth, columns), c = gaussian(rows, columns);
        Matrix left = view(transposeA ? a.transpose() : a), right = view(transposeB ? b.transpose() : b);
        for (double beta : new double[] {0, -0.7}) {
            Matrix out = beta == 0 ? nans(rows, columns) : view(c);
            Gemm.multiply(workers, 0.3, left, transposeA, right, transposeB, beta, out);
            assertResidual(
                    "AB", Dense.of(out), a.times(b).times(0.3).plus(c.times(beta)), a.norm() * b.norm() + c.norm());
            assertGapsUntouched(out);
        }
    }

    /** With a leading dimension of 1, a matrix and its transpose have the same strides. */
    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void multipliesMatricesOfOneRowThatHaveNoGaps(boolean transposeA, boolean transposeB) {
        int[] sides = {1, 4, 9, 70};
        for (int shape = 0; shape < 64; shape++) {
            Dense a = gaussian(sides[shape % 4], sides[shape / 16]),
                    b = gaussian(sides[shape / 16], sides[shape / 4 % 4]);
            Matrix out = Matrix.allocate(arena, a.rows(), b.columns());
            Gemm.multiply(
                    workers,
                    1,
                    tight(transposeA ? a.transpose() : a),
                    transposeA,
                    tight(transposeB ? b.transpose() : b),
                    transposeB,
                    0,
                    out);
            assertResidual("AB", Dense.of(out), a.times(b), a.norm() * b.norm());
        }
    }

    private Matrix tight(Dense a) {
        return Matrix.copyOf(arena, a.rows(), a.columns(), a.entries());
    }
}
