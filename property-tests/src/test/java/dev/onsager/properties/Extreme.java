package dev.onsager.properties;

import static dev.onsager.engine.program.Functions.abs;
import static dev.onsager.engine.program.Functions.exp;
import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.soft;
import static dev.onsager.engine.program.Functions.sqrt;
import static dev.onsager.engine.program.Functions.tanh;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.ProgramBuilder;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * A generated regression problem at the edge of what the particles and the solvers can do.
 *
 * @param unit the size of the signal; the tracks are divided by it
 * @param ratio rows for each column
 * @param density the share of the signal that is not 0
 * @param small the penalty's weight, or the distance between two runs
 */
record Extreme(Kind kind, double unit, double ratio, double density, double small) {
    enum Kind {
        RIDGE,
        LASSO,
        HUBER_RIDGE,
        THRESHOLDING,
        AMP,
        TWINS,
        DECAY,
        TAILS
    }

    static Arbitrary<Extreme> all() {
        return Combinators.combine(
                        Arbitraries.of(Kind.class),
                        Arbitraries.of(1e-30, 1e-9, 1e-3, 1.0, 1e4, 1e12),
                        Arbitraries.of(0.05, 0.3, 0.7, 1.5, 4.0, 20.0),
                        Arbitraries.of(1.0, 0.3, 0.05, 0.02),
                        Arbitraries.of(1e-12, 1e-8, 1e-4, 0.1, 3.0))
                .as(Extreme::new);
    }

    /** The program on a matrix of about {@code side}² entries. */
    Program at(int side) {
        long d = Math.round(side / Math.sqrt(ratio) / 20) * 20, n = Math.round(ratio * (double) d);
        return Program.of(p -> {
            Operator x = p.gaussian("X", n, d);
            Expr theta = p.bernoulli(d, density).times(p.normal(d)).times(unit / Math.sqrt(density));
            Expr y = x.times(theta).plus(p.normal(n).times(unit / 2));
            Expr v = estimate(p, x, y).over(unit);
            p.track("norm", mean(v.pow(2)));
            p.track("overlap", mean(v.times(theta)).over(unit));
            p.track("support", mean(abs(v).greaterThan(1e-3)));
        });
    }

    private Expr estimate(ProgramBuilder p, Operator x, Expr y) {
        Operator back = x.transpose();
        double step = 1 / Math.pow(1 + Math.sqrt(ratio), 2);
        Expr v = p.zeros(x.columns());
        return switch (kind) {
            case RIDGE ->
                x.argmin(fit -> fit.minus(y).pow(2), w -> w.minus(unit).pow(2).times(small));
            case LASSO -> x.argmin(fit -> fit.minus(y).pow(2), w -> abs(w).times(small * unit));
            case HUBER_RIDGE ->
                x.argmin(
                        fit -> sqrt(fit.minus(y).pow(2).plus(unit * unit)),
                        w -> w.pow(2).times(small / unit));
            case THRESHOLDING -> {
                for (int t = 0; t < 5; t++) {
                    v = soft(v.plus(back.times(y.minus(x.times(v))).times(step)), p.constant(step * small * unit));
                }
                yield v;
            }
            case AMP -> {
                for (int t = 0; t < 3; t++) {
                    Expr residual = y.minus(x.debiased(v));
                    v = soft(
                            back.debiased(residual).over(ratio),
                            sqrt(mean(residual.pow(2)).over(ratio)).times(1.5));
                }
                yield v;
            }
            case TWINS -> {
                Expr first = y, second = y.plus(p.normal(x.rows()).times(small * unit));
                for (int t = 0; t < 3; t++) {
                    first = x.times(tanh(back.times(first).over(unit))).times(unit * step);
                    second = x.times(tanh(back.times(second).over(unit))).times(unit * step);
                }
                yield back.times(second.minus(first)).over(small);
            }
            case DECAY -> back.times(x.times(back.times(abs(y).times(1e-120)))).times(1e120 * step);
            case TAILS ->
                exp(back.times(y).times(step * Math.min(small, 1) / unit)).times(unit);
        };
    }
}
