package dev.onsager.engine;

import static dev.onsager.engine.program.Functions.abs;
import static dev.onsager.engine.program.Functions.apply;
import static dev.onsager.engine.program.Functions.derivative;
import static dev.onsager.engine.program.Functions.exp;
import static dev.onsager.engine.program.Functions.log;
import static dev.onsager.engine.program.Functions.maximum;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.sign;
import static dev.onsager.engine.program.Functions.softplus;
import static dev.onsager.engine.program.Functions.sqrt;
import static dev.onsager.engine.program.Functions.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.InvalidProgramException;
import dev.onsager.engine.program.Model;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.kernels.Entrywise;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CalculusTest {
    private static final double POINT = 0.7;

    /** Central differences with step 10⁻⁵ are off by about 10⁻¹⁰ times the third derivative, plus 10⁻¹¹ of rounding. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LESS", "LESS_EQUAL", "SIGN", "ROUND", "MODULO", "FLOOR_DIVIDE", "POISSON_QUANTILE", "ARCTANH"})
    void eachRuleMatchesCentralDifferences(Entrywise function) {
        double step = 1e-5;
        double expected =
                (function.at(arguments(function, POINT + step)) - function.at(arguments(function, POINT - step)))
                        / (2 * step);
        UnaryOperator<Expr> f =
                x -> apply(function, Arrays.copyOf(new Expr[] {x.times(2), x.times(x), x.plus(1)}, function.arity()));
        assertThat(slope(f)).isCloseTo(expected, within(1e-8));
    }

    /** The points above lie outside its domain. */
    @Test
    void arctanhUndoesTanhInItsSlopeToo() {
        assertThat(slope(x -> Functions.arctanh(Functions.tanh(x)))).isCloseTo(1, within(1e-14));
    }

    @Test
    void derivativesNest() {
        assertThat(slope(x -> derivative(y -> y.pow(3).times(x), x))).isCloseTo(9 * POINT * POINT, within(1e-14));
    }

    @Test
    void continuousFunctionsWrittenWithSwitchesAreAccepted() {
        assertThat(slope(x -> sign(x).times(maximum(abs(x).minus(0.2), x.constant(0)))))
                .isEqualTo(1);
        assertThat(slope(x -> x.greaterThan(0).times(x))).isEqualTo(1);
        assertThat(slope(x -> where(
                        abs(x).lessThan(0.5),
                        x.pow(2).over(2),
                        abs(x).minus(0.25).times(0.5))))
                .isEqualTo(0.5);
        assertThat(slope(x -> sign(x).times(sqrt(abs(x))))).isCloseTo(0.5 / Math.sqrt(POINT), within(1e-15));
    }

    @Test
    void jumpsAreRefused() {
        List<UnaryOperator<Expr>> jumping = List.of(
                x -> sign(x.minus(3)),
                x -> abs(x).greaterThan(1).times(x),
                x -> apply(Entrywise.ROUND, x),
                x -> where(x.lessThan(0), x, x.plus(1e-6)),
                x -> where(abs(x.minus(10)).lessThan(2), x.constant(0), x),
                x -> where(abs(x.minus(1e12)).lessThan(1e3), x.constant(0), x),
                x -> x.minus(7).pow(2).lessThan(1e-8),
                x -> Functions.sin(x).greaterThan(0.999),
                x -> sign(x).times(1e-30),
                x -> x.over(abs(x)),
                x -> sign(Functions.maximum(x, x.constant(0))),
                x -> apply(Entrywise.EQUAL, Functions.soft(x, x.constant(1)), x.constant(0)));
        for (UnaryOperator<Expr> function : jumping) {
            assertThatThrownBy(() -> slope(function))
                    .isInstanceOf(InvalidProgramException.class)
                    .hasMessageContaining("jumps");
        }
    }

    /** Each switches branch, or divides by 0, somewhere. */
    @Test
    void continuousFunctionsAreNotTakenForJumps() {
        List<UnaryOperator<Expr>> continuous = List.of(
                x -> where(Functions.sin(x).greaterThan(0), Functions.sin(x), x.constant(0)),
                x -> where(
                        Functions.exp(x).minus(1).greaterThan(0),
                        Functions.exp(x).minus(1),
                        x),
                x -> where(
                        apply(Entrywise.EQUAL, x, x.constant(0)),
                        x.constant(1),
                        Functions.sin(x).over(x)),
                x -> sign(x).times(Functions.maximum(abs(x).minus(1e-20), x.constant(0)))
                        .times(1e9),
                x -> x.constant(1).over(x.minus(100)));
        assertThat(continuous).allSatisfy(function -> assertThatNoException().isThrownBy(() -> slope(function)));
    }

    @Test
    void aMeanOfTheArgumentIsRefused() {
        assertThatThrownBy(() -> slope(x -> x.times(mean(x)))).hasMessageContaining("mean is not entrywise");
    }

    /** The naive form's slope is rounding noise far from 0, which must not pass for a lack of convexity. */
    @Test
    void twoFormsOfTheLogisticLossAgree() {
        double stable = logistic((p, y) -> softplus(p).minus(y.times(p)));
        assertThat(logistic((p, y) -> log(exp(p).plus(1)).minus(y.times(p)))).isCloseTo(stable, within(1e-8));
    }

    private static double logistic(BinaryOperator<Expr> loss) {
        return predict(p -> {
            Operator x = p.gaussian("X", 300, 100);
            Expr y = p.bernoulli(300, 0.5);
            p.track(
                    "value",
                    mean(x.argmin(fit -> loss.apply(fit, y), w -> w.pow(2)).pow(2)));
        });
    }

    private static double[] arguments(Entrywise function, double x) {
        return Arrays.copyOf(new double[] {2 * x, x * x, x + 1}, function.arity());
    }

    private static double slope(UnaryOperator<Expr> function) {
        return predict(p -> p.track("value", mean(derivative(function, p.ones(4).times(POINT)))));
    }

    private static double predict(Model model) {
        try (Onsager onsager = Onsager.open(1, 1L << 30)) {
            return onsager.predict(Program.of(model), Options.DEFAULT.withParticles(1024))
                    .track("value")
                    .predicted()
                    .values()[0];
        }
    }
}
