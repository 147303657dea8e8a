package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/** The identities that hold in every single trial of a coupling. */
class CouplingProperties extends Generated {
    /** A lazy matrix drops parts of an operand below 10⁻¹² of it, and a few steps magnify that. */
    private static final double ROUNDING = 1e-10;

    @Property(tries = 60, seed = Runs.SEED)
    void operandsFactorAsQr(
            @ForAll("any") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 1500) int n,
            @ForAll boolean debiased,
            @ForAll long seed) {
        Saved saved = new Saved();
        Runs.ENGINE.couple(
                method.withOperands(n, debiased), Runs.options(storage, seed).withArrays(saved));
        Runs.assertClose("F", saved.get("A.F"), saved.get("f.comparison"), ROUNDING);
        assertFactors(saved, "A");
    }

    @Property(tries = 30, seed = Runs.SEED)
    void bothDirectionsOfARectangularMatrixFactorAsQr(
            @ForAll("any") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 12, max = 200) int n,
            @ForAll @IntRange(min = 12, max = 200) int d,
            @ForAll long seed) {
        Saved saved = new Saved();
        Runs.ENGINE.couple(method.onGaussian(n, d), Runs.options(storage, seed).withArrays(saved));
        assertFactors(saved, "X");
        assertFactors(saved, "X.T");
    }

    @Property(tries = 40, seed = Runs.SEED)
    void theComparisonProcessIsBuiltFromZ(
            @ForAll("any") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 300) int n,
            @ForAll boolean debiased,
            @ForAll long seed) {
        Saved saved = new Saved();
        Result result = Runs.ENGINE.couple(
                method.withOperands(n, debiased), Runs.options(storage, seed).withArrays(saved));
        Evolution evolution = result.prediction().evolution().get("A");
        RealMatrix y = saved.get("x.comparison");
        RealMatrix w = saved.get("A.Z").multiply(Runs.matrix(evolution.omega()));
        RealMatrix memory = saved.get("A.F").multiply(Runs.matrix(evolution.b(method.steps())));
        Runs.assertClose(
                "Y = ZΩ + Fb + G(Y)",
                y,
                w.add(memory.scalarMultiply(debiased ? 0 : 1)).add(method.drift(y)),
                ROUNDING);
        double distance = saved.get("x").subtract(y).getFrobeniusNorm();
        assertThat(result.coupling().get("x").total()).isCloseTo(distance, within(ROUNDING * y.getFrobeniusNorm()));
    }

    @Property(tries = 40, seed = Runs.SEED)
    void theMethodAndZComeFromTheSameMatrix(
            @ForAll("any") Method method, @ForAll @IntRange(min = 6, max = 300) int n, @ForAll long seed) {
        Saved saved = new Saved();
        Runs.ENGINE.couple(
                method.withOperands(n, false),
                Runs.options(Storage.STORED, seed).withArrays(saved));
        RealMatrix a = saved.get("A");
        RealMatrix x = saved.get("x");
        Runs.assertClose("X = AF(X) + G(X)", x, a.multiply(saved.get("f")).add(method.drift(x)), ROUNDING);
        Runs.assertClose("Definition 2", saved.get("A.Z"), rebuiltZ(saved, 1, 0.5), ROUNDING);
        assertIdentityTen(saved, saved.get("A.Z"));
    }

    /**
     * A lazy matrix is never whole, but the method's own products are known. The two broken couplings have a wrong
     * correction in their last column, on the diagonal and above it.
     */
    @Property(tries = 30, seed = Runs.SEED)
    void identityTenHoldsOnEveryStorageAndFailsForAnotherZ(
            @ForAll("lipschitz") Method method,
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 6, max = 300) int n,
            @ForAll long seed) {
        Saved saved = new Saved();
        Runs.ENGINE.couple(
                method.withOperands(n, false), Runs.options(storage, seed).withArrays(saved));
        RealMatrix q = saved.get("A.Q"), z = saved.get("A.Z"), x = saved.get("x");
        Consumer<RealMatrix> check = candidate ->
                assertIdentityTen(q, candidate, saved.get("A.prime"), saved.get("f"), x.subtract(method.drift(x)));
        check.accept(z);
        int last = method.steps() - 1;
        for (int along : new int[] {last, 0}) {
            RealMatrix broken = z.copy();
            broken.setColumnVector(
                    last, z.getColumnVector(last).add(q.getColumnVector(along).mapMultiply(1e-4)));
            assertThatExceptionOfType(AssertionError.class)
                    .isThrownBy(() -> check.accept(broken))
                    .withMessageContaining("identity (10)");
        }
    }

    @Property(tries = 10, seed = Runs.SEED)
    void identityTenFailsWithoutTheCorrectionOrTheHalf(@ForAll("lipschitz") Method method, @ForAll long seed) {
        Saved saved = new Saved();
        Runs.ENGINE.couple(method.onGoe(40), Runs.options(Storage.STORED, seed).withArrays(saved));
        for (RealMatrix wrong : List.of(rebuiltZ(saved, 0, 0), rebuiltZ(saved, 1, 1))) {
            assertThatExceptionOfType(AssertionError.class)
                    .isThrownBy(() -> assertIdentityTen(saved, wrong))
                    .withMessageContaining("identity (10)");
        }
    }

    /** Definition 2, whose correction has weight 1 above the diagonal and ½ on it. */
    static RealMatrix rebuiltZ(Saved saved, double aboveDiagonal, double onDiagonal) {
        RealMatrix q = saved.get("A.Q");
        RealMatrix aq = saved.get("A").multiply(q);
        RealMatrix correction =
                saved.get("A.prime").subtract(q.transposeMultiply(aq).scalarMultiply(1.0 / q.getRowDimension()));
        for (int t = 0; t < q.getColumnDimension(); t++) {
            for (int s = 0; s < q.getColumnDimension(); s++) {
                correction.multiplyEntry(s, t, s < t ? aboveDiagonal : s == t ? onDiagonal : 0);
            }
        }
        return aq.add(q.multiply(correction));
    }

    private static void assertIdentityTen(Saved saved, RealMatrix z) {
        Runs.assertClose(
                "identity (10)",
                impliedProducts(saved.get("A.Q"), z, saved.get("A.prime")),
                saved.get("A").multiply(saved.get("A.Q")),
                ROUNDING);
    }

    /** Without A itself: it is symmetric, so (AQ)ᵀF = Qᵀ(AF) for any operands F whose products are known. */
    static void assertIdentityTen(
            RealMatrix q, RealMatrix z, RealMatrix prime, RealMatrix operands, RealMatrix products) {
        Runs.assertClose(
                "identity (10)",
                impliedProducts(q, z, prime).transposeMultiply(operands),
                q.transposeMultiply(products),
                ROUNDING);
    }

    /** AQ according to Z = AQ − QZᵀQ/n + QA′. */
    private static RealMatrix impliedProducts(RealMatrix q, RealMatrix z, RealMatrix prime) {
        return z.add(q.multiply(
                z.transposeMultiply(q).scalarMultiply(1.0 / q.getRowDimension()).subtract(prime)));
    }

    private static void assertFactors(Saved saved, String direction) {
        RealMatrix q = saved.get(direction + ".Q");
        RealMatrix r = saved.get(direction + ".R");
        int steps = q.getColumnDimension();
        Runs.assertClose("QR = F", q.multiply(r), saved.get(direction + ".F"), ROUNDING);
        Runs.assertClose(
                "QᵀQ = nI",
                q.transposeMultiply(q),
                MatrixUtils.createRealIdentityMatrix(steps).scalarMultiply(q.getRowDimension()),
                ROUNDING);
        for (int t = 0; t < steps; t++) {
            assertThat(r.getEntry(t, t)).isNotNegative();
            assertThat(DoubleStream.of(r.getColumn(t)).skip(t + 1L)).allMatch(entry -> entry == 0);
        }
    }
}
