package dev.onsager.properties;

import dev.onsager.engine.Lipschitz;
import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.engine.program.Program;
import dev.onsager.engine.program.ProgramBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/**
 * A generated full-memory method xₜ = A·fₜ + gₜ, with fₜ = shape(uₜ + Σₛ aₛₜxₛ) for a new normal vector uₜ, and gₜ = Σₛ
 * λₛₜxₛ.
 *
 * @param shapes one for each step
 * @param weights the seed of a and λ
 */
record Method(List<Shape> shapes, long weights) {
    /** The first five are 1-Lipschitz; the others make an operand that adds no direction. */
    enum Shape {
        LINEAR,
        TANH,
        SINE,
        SOFTPLUS,
        CENTRED_ABS,
        ZERO,
        MULTIPLE_OF_LAST,
        MIX_OF_EARLIER
    }

    static Arbitrary<Method> upTo(Shape last) {
        Arbitrary<Shape> shapes = Arbitraries.of(Shape.class).filter(shape -> shape.compareTo(last) <= 0);
        return Combinators.combine(shapes.list().ofMinSize(2).ofMaxSize(6), Arbitraries.longs())
                .as(Method::new);
    }

    int steps() {
        return shapes.size();
    }

    double a(int s, int t) {
        return new SplittableRandom(weights + 100L * s + t).nextDouble(-0.7, 0.7);
    }

    double lambda(int s, int t) {
        return a(t, s) / 2;
    }

    Lipschitz constants() {
        double f = 0;
        double g = 0;
        for (int step = 0; step < steps(); step++) {
            int t = step;
            f = Math.max(
                    f,
                    Math.sqrt(IntStream.range(0, t)
                            .mapToDouble(s -> a(s, t) * a(s, t))
                            .sum()));
            g = Math.max(
                    g,
                    Math.sqrt(IntStream.range(0, t)
                            .mapToDouble(s -> lambda(s, t) * lambda(s, t))
                            .sum()));
        }
        return new Lipschitz(f, g, null);
    }

    /** G(X). */
    RealMatrix drift(RealMatrix iterates) {
        RealMatrix lambda = MatrixUtils.createRealMatrix(steps(), steps());
        for (int t = 0; t < steps(); t++) {
            for (int s = 0; s < t; s++) {
                lambda.setEntry(s, t, lambda(s, t));
            }
        }
        return iterates.multiply(lambda);
    }

    /** Tracks the iterates as x, and their mean square. */
    Program onGoe(int n) {
        return Program.of(p -> define(p, p.goe("A", n), false, false));
    }

    /** Also tracks the operands as f, which takes the program out of the theorems' form. */
    Program withOperands(int n, boolean debiased) {
        return Program.of(p -> define(p, p.goe("A", n), debiased, true));
    }

    /** With Xᵀ·X in place of A. */
    Program onGaussian(int n, int d) {
        return Program.of(p -> {
            Operator x = p.gaussian("X", n, d);
            define(p, x.transpose().times(x), false, false);
        });
    }

    /** With Oᵀ·D·O in place of A, for a Haar matrix O. */
    Program onHaar(int n, int m) {
        return Program.of(p -> {
            Operator o = p.haar("O", n, m);
            define(p, o.transpose().times(Functions.diag(p.uniform(n))).times(o), false, false);
        });
    }

    private void define(ProgramBuilder p, Operator matrix, boolean debiased, boolean tracksOperands) {
        List<Expr> xs = new ArrayList<>();
        List<Expr> fs = new ArrayList<>();
        for (int t = 0; t < steps(); t++) {
            Expr field = p.normal(matrix.columns());
            for (int s = 0; s < t; s++) {
                field = field.plus(xs.get(s).times(a(s, t)));
            }
            Expr f = operand(t, field, fs);
            Expr x = debiased ? matrix.debiased(f) : matrix.times(f);
            for (int s = 0; s < t; s++) {
                x = x.plus(xs.get(s).times(lambda(s, t)));
            }
            xs.add(x);
            fs.add(f);
            p.track("x", x);
            p.track("square", Functions.mean(x.times(x)));
            if (tracksOperands) {
                p.track("f", f);
            }
        }
    }

    private Expr operand(int t, Expr field, List<Expr> earlier) {
        return switch (shapes.get(t)) {
            case LINEAR -> field;
            case TANH -> Functions.tanh(field);
            case SINE -> Functions.sin(field);
            case SOFTPLUS -> Functions.softplus(field);
            case CENTRED_ABS -> Functions.abs(field).minus(Functions.mean(Functions.abs(field)));
            case ZERO -> Functions.soft(field, field.constant(1e9));
            case MULTIPLE_OF_LAST -> t == 0 ? field : earlier.getLast().times(-1.5);
            case MIX_OF_EARLIER -> t == 0 ? field : earlier.getLast().times(0.3).minus(earlier.getFirst());
        };
    }
}
