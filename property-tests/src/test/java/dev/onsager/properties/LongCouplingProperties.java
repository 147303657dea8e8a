package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.onsager.engine.Options;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.result.Evolution;
import dev.onsager.engine.result.Storage;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/**
 * The coupling's identities over 30 to 100 steps, for methods that converge and methods that do not. Their operands
 * come as close to the span of the earlier ones as doubles allow, and with few rows that span fills the whole space.
 */
class LongCouplingProperties extends Generated {
    /** As for short runs: what is dropped of an operand, 10⁻¹² of it, and a hundred steps of that. */
    private static final double ROUNDING = 1e-10;

    /** The arrays of one trial. {@code products} is A times the method's {@code operands}. */
    private record Columns(
            RealMatrix operands,
            RealMatrix products,
            RealMatrix y,
            RealMatrix f,
            RealMatrix q,
            RealMatrix r,
            RealMatrix z,
            RealMatrix prime,
            RealMatrix omega,
            RealMatrix memory) {
        Map<String, Runnable> identities() {
            RealMatrix scaledIdentity =
                    MatrixUtils.createRealIdentityMatrix(q.getColumnDimension()).scalarMultiply(q.getRowDimension());
            return Map.of(
                    "QR = F", () -> Runs.assertClose("QR = F", q.multiply(r), f, ROUNDING),
                    "QᵀQ = nI", () -> Runs.assertClose("QᵀQ = nI", q.transposeMultiply(q), scaledIdentity, ROUNDING),
                    "Y = ZΩ + Fb",
                            () -> Runs.assertClose(
                                    "Y = ZΩ + Fb", z.multiply(omega).add(f.multiply(memory)), y, ROUNDING),
                    "identity (10)", () -> CouplingProperties.assertIdentityTen(q, z, prime, operands, products));
        }

        /** With one entry moved in the last column but one, which is far into the converged steps. */
        Columns brokenIn(String identity) {
            UnaryOperator<RealMatrix> move = matrix -> {
                RealMatrix moved = matrix.copy();
                moved.addToEntry(0, moved.getColumnDimension() - 2, 1e-3);
                return moved;
            };
            return new Columns(
                    operands,
                    products,
                    identity.startsWith("Y") ? move.apply(y) : y,
                    f,
                    identity.startsWith("Qᵀ") ? move.apply(q) : q,
                    identity.startsWith("QR") ? move.apply(r) : r,
                    identity.startsWith("identity") ? move.apply(z) : z,
                    prime,
                    omega,
                    memory);
        }
    }

    @Property(tries = 24, seed = Runs.SEED, shrinking = ShrinkingMode.OFF)
    void everyIdentityHoldsAndFailsOnABrokenCoupling(
            @ForAll("storage") Storage storage,
            @ForAll @IntRange(min = 30, max = 100) int steps,
            @ForAll @IntRange(min = 101, max = 500) int n,
            @ForAll @IntRange(min = 1, max = 12) int fifthsOfGain,
            @ForAll boolean debiased,
            @ForAll long seed) {
        Saved saved = new Saved();
        Options options = Runs.options(storage, seed).withParticles(1 << 14).withArrays(saved);
        Evolution evolution = Runs.ENGINE
                .couple(tap(n, steps, fifthsOfGain / 5.0, debiased), options)
                .prediction()
                .evolution()
                .get("A");
        RealMatrix b = Runs.matrix(evolution.b(steps)), none = b.scalarMultiply(0), operands = saved.get("f");
        Columns arrays = new Columns(
                operands,
                saved.get("x").add(operands.multiply(debiased ? b : none)),
                saved.get("x.comparison"),
                saved.get("A.F"),
                saved.get("A.Q"),
                saved.get("A.R"),
                saved.get("A.Z"),
                saved.get("A.prime"),
                Runs.matrix(evolution.omega()),
                debiased ? none : b);
        assertThat(arrays.identities()).hasSize(4).allSatisfy((name, identity) -> {
            identity.run();
            assertThatExceptionOfType(AssertionError.class)
                    .isThrownBy(arrays.brokenIn(name).identities().get(name)::run)
                    .withMessageContaining(name);
        });
    }

    /** The last operand is a fresh draw, which has a part along every column of Z, however late. */
    private static Program tap(int n, int steps, double gain, boolean debiased) {
        return Program.of(p -> {
            Operator a = p.goe("A", n);
            Expr x = p.normal(n);
            for (int t = 1; t <= steps; t++) {
                Expr f = t == steps ? p.normal(n) : Functions.tanh(x.times(gain).plus(1));
                x = debiased ? a.debiased(f) : a.times(f);
                p.track("f", f);
                p.track("x", x);
            }
        });
    }
}
