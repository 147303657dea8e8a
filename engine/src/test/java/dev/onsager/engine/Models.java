package dev.onsager.engine;

import static dev.onsager.engine.program.Functions.mean;
import static dev.onsager.engine.program.Functions.tanh;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;

/** Programs that several tests run. */
final class Models {
    private Models() {}

    /** The TAP iteration at β = 1.5 and h = 1. */
    static Program tap(long n, int steps) {
        return Program.of(p -> {
            Operator a = p.goe("A", n);
            Expr m = p.ones(n).times(0.5);
            for (int t = 0; t < steps; t++) {
                Expr x = a.debiased(m);
                m = tanh(x.times(1.5).plus(1));
                p.track("x", x);
                p.track("q", mean(m.pow(2)));
            }
        });
    }

    /** Gradient descent on a smooth regression loss. */
    static Program descent(long n, long d, int steps) {
        return Program.of(p -> {
            Operator x = p.gaussian("X", n, d);
            Expr theta = p.normal(d);
            Expr y = x.times(theta).plus(p.normal(n));
            Expr v = p.normal(d);
            for (int t = 0; t < steps; t++) {
                v = tanh(v.minus(x.transpose().times(tanh(x.times(v).minus(y))).times(0.3)));
                p.track("v", v);
                p.track("mse", mean(v.minus(theta).pow(2)));
            }
        });
    }
}
