package dev.onsager.engine.saddle;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.ColumnVariable;
import dev.onsager.engine.rows.Rows;

/** A loss with a fitted intercept c, which is a loss whose slopes u are held to a mean of 0. */
public final class CentredSide implements ConvexSide {
    final FormulaSide loss;
    private final Intercept[] intercepts = {new Intercept(), new Intercept(), new Intercept()};

    public CentredSide(FormulaSide loss) {
        this.loss = loss;
    }

    /** That of the solution. */
    public double intercept() {
        return ofSolution().value;
    }

    Intercept ofSolution() {
        return intercepts[0];
    }

    @Override
    public Rows rows() {
        return loss.rows();
    }

    @Override
    public Column resolve(Column m, double weight, int series) {
        return intercepts[series].solve(shift -> {
            try (var shifted = new ColumnVariable(rows().affine(shift, 1, m))) {
                return loss.resolve(shifted.get(), weight, series);
            }
        });
    }

    @Override
    public void requireConvex() {
        loss.requireConvex();
    }

    @Override
    public void restart() {
        loss.restart();
    }

    @Override
    public void close() {
        loss.close();
    }
}
