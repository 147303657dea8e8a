package dev.onsager.properties;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.ProgramBuilder;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A generated estimation problem: a planted signal, a loss, and a ridge with or without a lasso term. */
record Regression(Loss loss, double ratio, double ridge, double lasso) {
    static final double NOISE = 0.5;
    static final double HUBER_LEVEL = 0.7;

    enum Loss {
        SQUARE,
        HUBER,
        LOGISTIC
    }

    static Arbitrary<Regression> any() {
        return Combinators.combine(
                        Arbitraries.of(Loss.class),
                        Arbitraries.of(0.5, 1.0, 2.0),
                        Arbitraries.of(0.1, 0.5, 2.0),
                        Arbitraries.of(0.0, 0.2))
                .as(Regression::new);
    }

    /** The matrix, the signal and the responses. */
    record Data(Operator x, Expr signal, Expr y) {}

    Data draw(ProgramBuilder p, int d) {
        long n = Math.round(ratio * d);
        Operator x = p.gaussian("X", n, d);
        Expr signal = p.normal(d);
        Expr clean = x.times(signal);
        return new Data(
                x,
                signal,
                loss == Loss.LOGISTIC
                        ? p.uniform(n).lessThan(Functions.sigmoid(clean))
                        : clean.plus(p.normal(n).times(NOISE)));
    }

    /** Minimises the loss plus ridge·‖w − centre‖²/2 plus lasso·‖w‖₁. */
    Expr solve(Data data, Expr centre) {
        return data.x().argmin(fit -> loss(fit, data.y()), w -> {
            Expr smooth = w.minus(centre).pow(2).times(ridge / 2);
            return lasso == 0 ? smooth : smooth.plus(Functions.abs(w).times(lasso));
        });
    }

    /** ℓ′, worked out on paper. */
    double slope(double fit, double y) {
        return switch (loss) {
            case SQUARE -> fit - y;
            case HUBER -> Math.clamp(fit - y, -HUBER_LEVEL, HUBER_LEVEL);
            case LOGISTIC -> 1 / (1 + Math.exp(-fit)) - y;
        };
    }

    private Expr loss(Expr fit, Expr y) {
        Expr size = Functions.abs(fit.minus(y));
        return switch (loss) {
            case SQUARE -> fit.minus(y).pow(2).over(2);
            case HUBER ->
                Functions.where(
                        size.lessThan(HUBER_LEVEL),
                        fit.minus(y).pow(2).over(2),
                        size.minus(HUBER_LEVEL / 2).times(HUBER_LEVEL));
            case LOGISTIC -> Functions.softplus(fit).minus(y.times(fit));
        };
    }
}
