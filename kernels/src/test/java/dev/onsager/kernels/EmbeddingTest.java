package dev.onsager.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a caller meets first: arrays, mistakes in the arguments, and the JVM flag. */
class EmbeddingTest extends KernelFixture {
    @Test
    void takesArraysByCopying() {
        double[] a = {4, 2, Double.NaN, 10};
        assertThat(Symv.multiply(workers, a, Triangle.LOWER, new double[] {1, 2}))
                .containsExactly(8, 22);
        assertThat(Cholesky.factor(workers, a, 2, Triangle.LOWER))
                .containsExactly(new double[] {2, 1, 0, 3}, within(1e-15));
        assertThat(Cholesky.factor(workers, new double[] {4, 7, 2, 10}, 2, Triangle.UPPER))
                .containsExactly(new double[] {2, 0, 1, 3}, within(1e-15));
        assertThat(a).containsExactly(4, 2, Double.NaN, 10);
        double[] column = {3, 4};
        assertThat(Gemv.multiply(workers, column, 2, 1, false, new double[] {2}))
                .containsExactly(6, 8);
        assertThat(Gemv.multiply(workers, column, 2, 1, true, column)).containsExactly(25);
        assertThat(Pseudoinverse.compute(workers, column, 2, 1))
                .containsExactly(new double[] {0.12, 0.16}, within(1e-16));
    }

    @Test
    void viewsShareMemoryAndCheckTheirIndices() {
        Matrix a = Matrix.copyOfRows(arena, new double[][] {{1, 2, 3}, {4, 5, 6}});
        a.block(1, 1, 1, 2).set(0, 1, 9);
        assertThat(a.toArray()).containsExactly(1, 4, 2, 5, 3, 9);
        assertThat(a.block(0, 1, 2, 2).toRows()).isDeepEqualTo(new double[][] {{2, 3}, {5, 9}});
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> a.get(2, 0));
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> a.get(0, Long.MIN_VALUE));
        assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> a.block(1, 1, 2, 1));
    }

    @Test
    void wrongShapesAreNamed() {
        Matrix a = nans(3, 2);
        refuses("leading dimension 2 is below 3 rows", () -> Matrix.of(nans(9), 3, 2, 2));
        refuses("needs 7 doubles", () -> Matrix.of(nans(6), 3, 2, 4));
        refuses("cannot be -1 × 2", () -> Matrix.allocate(arena, -1, 2));
        refuses("3 entries do not fill 2 × 2", () -> Matrix.copyOf(arena, 2, 2, 1, 2, 3));
        refuses("row 1 has 1 entries", () -> Matrix.copyOfRows(arena, new double[][] {{1, 2}, {3}}));
        refuses("must be 3 × 3 but is 3 × 2", () -> SymmetricMatrix.full(a, Triangle.LOWER));
        refuses("must hold 6 doubles", () -> SymmetricMatrix.packed(nans(5), 3, Triangle.LOWER));
        refuses("x must hold 2 doubles", () -> Gemv.multiply(workers, 1, a, false, nans(3), nans(3)));
        refuses("y must hold 2 doubles", () -> Gemv.multiply(workers, 1, a, true, nans(3), nans(3)));
        refuses("r must be 2 × 2", () -> GramSchmidt.qr(workers, a, nans(3, 3)));
        refuses("cannot be orthonormal", () -> GramSchmidt.qr(workers, nans(2, 3), nans(3, 3)));
        refuses("must be 3 × 3", () -> Cholesky.factor(workers, a, Triangle.LOWER));
        refuses("tolerance", () -> Cholesky.factorSemidefinite(workers, nans(2, 2), Triangle.LOWER, Double.NaN));
        refuses("t must be 3 × 3", () -> Triangular.solve(workers, nans(2, 2), Triangle.LOWER, false, a));
        refuses("out must be 2 × 3", () -> Pseudoinverse.compute(workers, a, nans(3, 2)));
        refuses("cutoff", () -> Pseudoinverse.compute(workers, a, nans(2, 3), -1));
        refuses("ADD takes 2 arguments", () -> Entrywise.ADD.apply(nans(0), nans(0)));
        refuses("must hold 2 doubles", () -> Entrywise.EXP.apply(nans(2), nans(3)));
        refuses("heap segment", () -> Matrix.of(MemorySegment.ofArray(new double[1]), 1, 1, 1));
        refuses("heap segment", () -> Entrywise.EXP.apply(MemorySegment.ofArray(new double[1]), nans(1)));
    }

    @Test
    void overlappingOutputsAreNamed() {
        Matrix a = nans(3, 3);
        Symmetric symmetric = SymmetricMatrix.full(a, Triangle.LOWER);
        MemorySegment both = nans(5);
        MemorySegment head = both.asSlice(0, 24);
        MemorySegment tail = both.asSlice(16);
        refuses("y overlaps x", () -> Symv.multiply(workers, 1, symmetric, head, tail));
        refuses("y overlaps the matrix", () -> Gemv.multiply(workers, 1, a, false, head, a.column(2)));
        refuses("overlaps another result", () -> Symv.multiply(workers, 1, symmetric, nans(3), nans(3), head, tail));
        refuses(
                "overlaps another product's vector",
                () -> Gemv.multiply(workers, 1, a, true, nans(3), head, tail, nans(3)));
        refuses("r overlaps a", () -> GramSchmidt.qr(workers, a, a));
        refuses("b overlaps t", () -> Triangular.solve(workers, a, Triangle.LOWER, false, a));
        refuses("out overlaps a", () -> Pseudoinverse.compute(workers, a, a));
        refuses("out overlaps an argument", () -> Entrywise.EXP.apply(head, tail));
    }

    @Test
    void positionsOutsideASequenceAreRefused() {
        Strip out = strip(nans(2));
        assertThatExceptionOfType(IndexOutOfBoundsException.class)
                .isThrownBy(() -> new RandomStream(0, 0, 0).normals(scratch(), -1, out, 2));
        assertThatExceptionOfType(IndexOutOfBoundsException.class)
                .isThrownBy(() -> new SobolColumn(new long[3], random).uniforms(scratch(), 7, out, 2));
    }

    @Test
    void aMissingFlagIsNamedByEveryWayIn(@TempDir Path folder) throws Exception {
        assertThat(Jvm.run(folder, List.of(), WithoutTheFlag.class.getName())
                        .lines()
                        .filter(line -> line.startsWith("refused: ")))
                .hasSize(WithoutTheFlag.CALLS.size())
                .allMatch(line -> line.endsWith("--add-modules jdk.incubator.vector"));
    }

    @Test
    void theManualsExampleRuns(@TempDir Path folder) throws Exception {
        String manual = Files.readString(Path.of("../docs/kernels.md"));
        Path source = Files.writeString(folder.resolve("Example.java"), block(manual, "java"));
        assertThat(Jvm.run(folder, List.of("--add-modules=jdk.incubator.vector"), source.toString())
                        .lines())
                .containsSequence(block(manual, "text").lines().toList());
    }

    private static String block(String manual, String language) {
        int start = manual.indexOf('\n', manual.indexOf("```" + language)) + 1;
        return manual.substring(start, manual.indexOf("```", start));
    }

    private static void refuses(String cause, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(cause);
    }

    static final class WithoutTheFlag {
        static final List<Runnable> CALLS = List.of(
                () -> Workers.of(1).close(),
                () -> Matrix.allocate(Arena.global(), 1, 1).set(0, 0, 1),
                () -> new Panel().clear(),
                () -> new Strip().fill(0, 0),
                () -> new Scratch(Arena.global()).t0.fill(0, 0),
                () -> new SobolColumn(new long[1], new SplittableRandom(0)).uniforms(null, 0, null, 0),
                () -> HeapVectors.dot(new double[99], 0, new double[99], 0, 99),
                () -> Entrywise.ERF.at(1),
                () -> Entrywise.EXP.apply(MemorySegment.NULL, MemorySegment.NULL));

        public static void main(String[] args) {
            for (Runnable call : CALLS) {
                try {
                    call.run();
                } catch (IllegalStateException refusal) {
                    System.out.println("refused: " + refusal.getMessage());
                }
            }
        }

        private WithoutTheFlag() {}
    }
}
