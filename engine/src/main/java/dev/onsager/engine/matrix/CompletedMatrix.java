package dev.onsager.engine.matrix;

import dev.onsager.engine.rows.Column;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.Scratchpad;
import java.util.ArrayList;
import java.util.List;

/**
 * A stored matrix Q with orthonormal columns, completed to an orthogonal one for the coupling. The further columns are
 * found as they are needed: they span the parts of earlier vectors that Q's own columns leave out. Coordinates on the
 * short side come and go with their {@link HiddenRows}.
 */
public final class CompletedMatrix implements Multiplier {
    /** A smaller part of a unit vector would have more rounding error than length. */
    private static final double NEGLIGIBLE = 1e-8;

    private final DenseMatrix stored;
    private final HiddenRows hidden;
    private final CoordinateQr further;

    public CompletedMatrix(DenseMatrix stored, HiddenRows hidden, Scratchpad pad) {
        this.stored = stored;
        this.hidden = hidden;
        further = new CoordinateQr(pad);
    }

    @Override
    public Products times(Direction direction, List<Column> columns, List<Coordinates> coordinates) {
        Products products = stored.times(
                direction,
                columns,
                coordinates.stream()
                        .map(x -> hidden.visible(direction.opposite(), x))
                        .toList());
        List<Coordinates> results = new ArrayList<>(products.ofCoordinates());
        List<Coordinates> projections = direction.transposed() && !results.isEmpty()
                ? stored.times(direction.opposite(), List.of(), results).ofCoordinates()
                : List.of();
        for (int i = 0; i < results.size(); i++) {
            Coordinates x = coordinates.get(i);
            results.set(
                    i,
                    direction.transposed()
                            ? results.get(i).shifted(hidden.count()).plus(alongFurther(x.minus(projections.get(i))))
                            : results.get(i).plus(further.q().times(x.slice(0, hidden.count()))));
        }
        return new Products(products.ofColumns(), results);
    }

    @Override
    public Column times(Direction direction, Column operand) {
        return stored.times(direction, operand);
    }

    @Override
    public Ensemble.DenseEntries entries() {
        return stored.entries();
    }

    private Coordinates alongFurther(Coordinates rest) {
        if (rest.norm() > NEGLIGIBLE) {
            var _ = further.append(rest, NEGLIGIBLE / rest.norm());
        }
        return further.q().dots(rest);
    }
}
