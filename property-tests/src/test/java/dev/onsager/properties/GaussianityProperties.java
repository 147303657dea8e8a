package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Run;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.CouplingError;
import dev.onsager.engine.result.Prediction;
import dev.onsager.engine.result.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/**
 * Z has independent N(0, 1) entries, also along Q. Each of about 2,000 statistics must lie within five standard errors;
 * allowing for the skew of the second moments, a correct engine fails about one seed in 200.
 */
class GaussianityProperties extends Generated {
    private static final int TRIALS = 300;

    @Property(tries = 9, seed = Runs.SEED)
    void zIsStandardNormalEvenAlongQ(
            @ForAll("any") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 40) int n,
            @ForAll long seed) {
        List<Saved> trials = trials(method.onGoe(n), storage, seed);
        assertIndependentNormals(
                "Z", trials.stream().map(saved -> saved.get("A.Z")).toList());
        assertNormalAlongQ(trials.stream()
                .map(saved -> along(saved.get("A.Q"), saved.get("A.Z")))
                .toList());
    }

    @Property(tries = 6, seed = Runs.SEED)
    void aRectangularZIsStandardNormalAlongTheOppositeQ(
            @ForAll("any") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 12, max = 30) int n,
            @ForAll boolean square,
            @ForAll long seed) {
        List<Saved> trials = trials(method.onGaussian(n, square ? n : 17), storage, seed);
        assertIndependentNormals(
                "Z", trials.stream().map(saved -> saved.get("X.Z")).toList());
        assertIndependentNormals(
                "Z′", trials.stream().map(saved -> saved.get("X.T.Z")).toList());
        // The basis vectors of Xᵀ depend on the z before them, so only their products with later z are normal.
        assertIndependentNormals(
                "Q′ᵀZ",
                trials.stream()
                        .map(saved ->
                                along(saved.get("X.T.Q").getColumnMatrix(0), withoutFirstColumn(saved.get("X.Z"))))
                        .toList());
        assertIndependentNormals(
                "QᵀZ′",
                trials.stream()
                        .map(saved -> along(saved.get("X.Q").getColumnMatrix(0), saved.get("X.T.Z")))
                        .toList());
    }

    /** With 20 rows the hidden ones run out. Without Pξ, each z would be orthogonal to all before it. */
    @Property(tries = 6, seed = Runs.SEED)
    void aHaarZIsStandardNormalAlongTheOppositeOperands(
            @ForAll("any") Method method, @ForAll boolean lazy, @ForAll("haarRows") int n, @ForAll long seed) {
        List<Saved> trials = trials(method.onHaar(n, 17), lazy ? Storage.LAZY : Storage.STORED, seed);
        for (String name : List.of("O.Z", "O.T.Z")) {
            assertIndependentNormals(
                    name, trials.stream().map(saved -> saved.get(name)).toList());
        }
        assertIndependentNormals(
                "later z along the first",
                trials.stream()
                        .map(saved -> alongFirst(saved.get("O.Z"), withoutFirstColumn(saved.get("O.Z"))))
                        .toList());
        if (method.shapes().getFirst() != Method.Shape.ZERO) {
            assertIndependentNormals(
                    "z′ along the first operand",
                    trials.stream()
                            .map(saved -> alongFirst(saved.get("O.F"), saved.get("O.T.Z")))
                            .toList());
        }
    }

    @Provide
    Arbitrary<Integer> haarRows() {
        return Arbitraries.of(17, 20, 50);
    }

    private static RealMatrix alongFirst(RealMatrix directions, RealMatrix z) {
        RealMatrix first = directions.getColumnMatrix(0);
        return first.transposeMultiply(z).scalarMultiply(1 / first.getFrobeniusNorm());
    }

    @Example
    void theCheckAlongQFailsWithoutTheCorrectionOrTheHalf() {
        Method method = new Method(Collections.nCopies(4, Method.Shape.TANH), 1);
        List<Saved> trials = trials(method.onGoe(30), Storage.STORED, 1);
        assertNormalAlongQ(rebuiltAlongQ(trials, 1, 0.5));
        for (List<RealMatrix> wrong : List.of(rebuiltAlongQ(trials, 0, 0), rebuiltAlongQ(trials, 1, 1))) {
            assertThatExceptionOfType(AssertionError.class)
                    .isThrownBy(() -> assertNormalAlongQ(wrong))
                    .withMessageContaining("variance on the diagonal");
        }
    }

    /** With a fixed first operand, x₁ − y₁ is a normal multiple of q₁, and its mean square is Σ₁₁ at any n. */
    @Property(tries = 6, seed = Runs.SEED)
    void theFirstErrorHasTheVarianceOfTheFirstProduct(
            @ForAll("storage") Storage storage, @ForAll @IntRange(min = 2, max = 60) int n, @ForAll long seed) {
        Program program =
                Program.of(p -> p.track("x", p.goe("A", n).times(p.rademacher(n).times(1.5))));
        CouplingError error = Runs.ENGINE
                .couple(program, Runs.options(storage, seed).withTrials(2000))
                .coupling()
                .get("x");
        assertThat(error.total()).isCloseTo(1.5, within(Runs.SIGMAS * error.totalSe()));
    }

    private static List<RealMatrix> rebuiltAlongQ(List<Saved> trials, double aboveDiagonal, double onDiagonal) {
        return trials.stream()
                .map(saved -> along(saved.get("A.Q"), CouplingProperties.rebuiltZ(saved, aboveDiagonal, onDiagonal)))
                .toList();
    }

    /** Only trial 0 offers its arrays, so each sample takes a seed of its own. */
    private static List<Saved> trials(Program program, Storage storage, long seed) {
        Prediction prediction = Runs.ENGINE.prediction(program, Runs.options(storage, seed));
        List<Saved> trials = new ArrayList<>();
        for (int k = 0; k < TRIALS; k++) {
            trials.add(new Saved());
            Runs.ENGINE.trials(
                    Run.COUPLE,
                    program,
                    prediction,
                    0,
                    Runs.options(storage, seed + k).withArrays(trials.getLast()));
        }
        return trials;
    }

    private static RealMatrix along(RealMatrix q, RealMatrix z) {
        return q.transposeMultiply(z).scalarMultiply(1 / Math.sqrt(q.getRowDimension()));
    }

    private static RealMatrix withoutFirstColumn(RealMatrix z) {
        return z.getSubMatrix(0, z.getRowDimension() - 1, 1, z.getColumnDimension() - 1);
    }

    /** Each q is built from the z before it, so QᵀZ/√n is standard normal only on and above its diagonal. */
    private static void assertNormalAlongQ(List<RealMatrix> samples) {
        int steps = samples.getFirst().getColumnDimension();
        assertCentred("QᵀZ: variance on the diagonal", samples, steps, (z, i) -> hermite2(z.getEntry(i, i)));
        assertIndependentNormals(
                "QᵀZ",
                samples.stream()
                        .map(z -> MatrixUtils.createColumnRealMatrix(IntStream.range(0, steps)
                                .boxed()
                                .flatMapToDouble(
                                        t -> DoubleStream.of(z.getColumn(t)).limit(t + 1L))
                                .toArray()))
                        .toList());
    }

    private static void assertIndependentNormals(String what, List<RealMatrix> samples) {
        int rows = samples.getFirst().getRowDimension();
        int columns = samples.getFirst().getColumnDimension();
        for (int column = 0; column < columns; column++) {
            int t = column;
            assertCentred(what + ": mean", samples, rows, (z, i) -> z.getEntry(i, t));
            assertCentred(what + ": variance", samples, rows, (z, i) -> hermite2(z.getEntry(i, t)));
            // E cos 2z = e⁻², with variance (1 − e⁻⁴)²/2: a bounded test of the shape.
            assertCentred(
                    what + ": shape",
                    samples,
                    rows,
                    (z, i) -> (Math.cos(2 * z.getEntry(i, t)) - Math.exp(-2)) * Math.sqrt(2) / (1 - Math.exp(-4)));
            assertCentred(
                    what + ": neighbouring rows", samples, rows - 1, (z, i) -> z.getEntry(i, t) * z.getEntry(i + 1, t));
            assertCentred(
                    what + ": mirror entries",
                    samples,
                    t < rows ? t : 0,
                    (z, i) -> z.getEntry(i, t) * z.getEntry(t, i));
            for (int earlier = 0; earlier < t; earlier++) {
                int s = earlier;
                assertCentred(what + ": two columns", samples, rows, (z, i) -> z.getEntry(i, s) * z.getEntry(i, t));
            }
        }
    }

    /** The terms must be uncorrelated, with mean 0 and variance 1. */
    private static void assertCentred(
            String what, List<RealMatrix> samples, int terms, BiFunction<RealMatrix, Integer, Double> term) {
        double sum = samples.stream()
                .flatMapToDouble(z -> IntStream.range(0, terms).mapToDouble(i -> term.apply(z, i)))
                .sum();
        assertThat(Math.abs(sum))
                .as(what)
                .isLessThanOrEqualTo(Runs.SIGMAS * Math.sqrt((double) terms * samples.size()));
    }

    private static double hermite2(double z) {
        return (z * z - 1) / Math.sqrt(2);
    }
}
