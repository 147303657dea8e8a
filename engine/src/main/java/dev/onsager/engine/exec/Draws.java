package dev.onsager.engine.exec;

import dev.onsager.engine.graph.Law;
import dev.onsager.engine.graph.Operation;
import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;
import dev.onsager.kernels.Entrywise;
import dev.onsager.kernels.Source;

/** What the laws of draws are made of. */
public final class Draws {
    private Draws() {}

    /** A uniform or a Bernoulli draw, from uniform numbers. */
    public static Column fromUniforms(Operation.Draw draw, Rows rows, Source uniforms) {
        if (draw.law() == Law.UNIFORM) {
            return rows.generate(uniforms);
        }
        try (var uniform = new ColumnVariable(rows.generate(uniforms));
                var probability = new ColumnVariable(rows.constant(draw.probability()))) {
            return rows.apply(Entrywise.LESS, uniform.get(), probability.get());
        }
    }

    /** A vector with the draw's mean and variance, from one of mean 0 and variance 1. */
    public static Column withMoments(Operation.Draw draw, Column standard) {
        double p = draw.probability();
        return switch (draw.law()) {
            case NORMAL -> standard.retain();
            case UNIFORM -> standard.rows().affine(0.5, Math.sqrt(1.0 / 12), standard);
            case BERNOULLI -> standard.rows().affine(p, Math.sqrt(p * (1 - p)), standard);
        };
    }
}
