package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GemvTest extends KernelFixture {
    private static final int[][] LARGE = {
        {8191, 5}, {8192, 9}, {8203, 13}, {16_401, 6}, {3, 1031}, {131, 257}, {300, 517}, {8197, 130}
    };

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesTheProductAloneAndInAPair(boolean transposed) {
        for (int[] shape : shapes()) {
            Dense a = gaussian(shape[0], shape[1]);
            Dense applied = transposed ? a.transpose() : a;
            Dense x = gaussian(applied.columns(), 1);
            Dense other = gaussian(applied.columns(), 1);
            Matrix matrix = view(a);
            Dense y = product(matrix, transposed, x);
            assertResidual("Ax", y, applied.times(x).times(0.3), applied.norm() * x.norm());

            MemorySegment y1 = nans(applied.rows());
            MemorySegment y2 = nans(applied.rows());
            Gemv.multiply(workers, 0.3, matrix, transposed, vector(x.entries()), vector(other.entries()), y1, y2);
            assertSameBits(Dense.of(y1), y);
            assertSameBits(Dense.of(y2), product(matrix, transposed, other));
        }
    }

    @Test
    void goesThereAndBackAfterNanWasLeftInScratch() {
        thereAndBack(nans(300, 600), Dense.of(nans(600)), Dense.of(nans(300)));
        for (int[] shape : shapes()) {
            Dense a = gaussian(shape[0], shape[1]);
            Dense w = gaussian(a.columns(), 1);
            Dense x = gaussian(a.rows(), 1);
            Dense[] results = thereAndBack(view(a), w, x);
            assertResidual(
                    "Aᵀx",
                    results[0],
                    a.transpose().times(x).times(0.3),
                    a.transpose().norm() * x.norm());
            Dense weighted = Dense.of(a.columns(), 1, (i, j) -> w.get(i, 0) * results[0].get(i, 0));
            assertResidual("AWp", results[1], a.times(weighted).times(0.3), a.norm() * weighted.norm());
        }
    }

    @Test
    void aGeneratedMatrixGivesTheBitsOfItsStoredCopy() {
        for (int[] shape : shapes()) {
            RandomStream source = new RandomStream(4, shape[0], shape[1]);
            Rectangular generated = new GaussianMatrix(source, shape[0], shape[1]);
            Matrix stored = Matrix.allocate(arena, shape[0], shape[1]);
            source.normals(workers, stored.segment());
            Dense u = gaussian(shape[0], 1);
            Dense v = gaussian(shape[1], 1);
            assertSameBits(product(generated, false, v), product(stored, false, v));
            assertSameBits(product(generated, true, u), product(stored, true, u));
            assertSameBits(thereAndBack(generated, v, u)[1], thereAndBack(stored, v, u)[1]);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e300, 1e-300})
    void keepsItsDigitsAtExtremeScales(double scale) {
        Dense a = gaussian(37, 37).times(scale);
        Dense x = gaussian(37, 1);
        double size = a.norm() / scale * x.norm();
        assertResidual(
                "Ax", product(view(a), false, x).times(1 / scale), a.times(x).times(0.3 / scale), size);
        assertResidual(
                "Aᵀx",
                product(view(a), true, x).times(1 / scale),
                a.transpose().times(x).times(0.3 / scale),
                size);
    }

    private static List<int[]> shapes() {
        List<int[]> shapes = new ArrayList<>(List.of(LARGE));
        for (int n : sizes()) {
            shapes.addAll(List.of(new int[] {n, n}, new int[] {n, 70 - n}));
        }
        return shapes;
    }

    private Dense product(Rectangular a, boolean transposed, Dense x) {
        MemorySegment y = nans(transposed ? a.columns() : a.rows());
        Gemv.multiply(workers, 0.3, a, transposed, vector(x.entries()), y);
        return Dense.of(y);
    }

    private Dense[] thereAndBack(Rectangular a, Dense w, Dense x) {
        MemorySegment p = nans(a.columns());
        MemorySegment y = nans(a.rows());
        Gemv.multiplyThereAndBack(workers, 0.3, a, vector(w.entries()), vector(x.entries()), p, y);
        return new Dense[] {Dense.of(p), Dense.of(y)};
    }
}
