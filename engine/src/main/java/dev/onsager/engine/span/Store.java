package dev.onsager.engine.span;

import dev.onsager.engine.rows.Column;
import dev.onsager.engine.rows.Dots;
import dev.onsager.engine.rows.Rows;
import dev.onsager.engine.rows.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The columns W behind a {@link Span}, and the triangular R with W = E·R for the span's orthonormal basis E.
 *
 * <p>E is never formed. A new vector first enters W as it is. The next sweep replaces it by its remainder, as a
 * by-product of whatever else that sweep combines, and measures the remainder against W. R is then corrected, which is
 * the second pass of Gram–Schmidt at no cost in memory traffic. W stays nearly orthogonal, so R is well conditioned.
 */
final class Store {
    private static final class Entry {
        @Nullable
        Column column;

        /** Set instead of the column when the entries are generated again for each sweep. */
        @Nullable
        Source source;

        /** Its inner products with the entries from {@link Store#settled} up to itself. */
        double[] recentDots = {};

        boolean awaitsRemainder;
        boolean awaitsMeasuring;
    }

    private final Rows rows;
    private final List<Entry> entries = new ArrayList<>();
    private final List<double[]> factor = new ArrayList<>();

    /** The columns of R before this one are exact. */
    private int settled;

    Store(Rows rows) {
        this.rows = rows;
    }

    int size() {
        return entries.size();
    }

    List<double[]> factor() {
        return factor;
    }

    /**
     * Adds a vector with these coordinates, of which the last is along a new direction.
     *
     * @param vector retained; null if {@code source} generates it for each sweep
     * @param nearlyOrthogonal whether it may stay as it is
     */
    void add(@Nullable Column vector, @Nullable Source source, boolean nearlyOrthogonal, double[] coordinates) {
        Entry entry = new Entry();
        entry.awaitsRemainder = !nearlyOrthogonal;
        entry.source = source;
        entry.column = vector == null ? null : vector.retain();
        factor.add(coordinates);
        entry.recentDots = Coordinates.dots(factor.subList(settled, factor.size()), coordinates);
        entries.add(entry);
    }

    void truncate(int size) {
        while (entries.size() > size) {
            factor.removeLast();
            Column column = entries.removeLast().column;
            if (column != null) {
                column.release();
            }
        }
        settled = Math.min(settled, size);
    }

    /** Queues the vectors with these coordinates, and with them the remainders that are due. */
    Column[] realise(double[]... coordinates) {
        List<double[]> weights = new ArrayList<>();
        for (double[] vector : coordinates) {
            weights.add(vector.clone());
        }
        for (int j = settled; j < size(); j++) {
            if (entries.get(j).awaitsRemainder) {
                weights.add(Coordinates.unit(j, 1));
            }
        }
        if (weights.isEmpty()) {
            return new Column[0];
        }
        Coordinates.solveAll(factor, weights);
        int used = Coordinates.longest(weights);
        double[] packed = new double[used * weights.size()];
        for (int i = 0; i < weights.size(); i++) {
            System.arraycopy(weights.get(i), 0, packed, i * used, weights.get(i).length);
        }
        Column[] terms = columns(used, new Column[0]);
        Column[] results = rows.combineAll(terms, packed, weights.size());
        release(terms, used);
        int next = coordinates.length;
        for (int j = settled; j < size(); j++) {
            Entry entry = entries.get(j);
            if (entry.awaitsRemainder) {
                if (entry.column != null) {
                    entry.column.release();
                }
                entry.column = results[next++];
                entry.source = null;
                entry.awaitsRemainder = false;
                entry.awaitsMeasuring = true;
                factor.set(j, Coordinates.unit(j, 1));
            }
        }
        return Arrays.copyOf(results, coordinates.length);
    }

    /**
     * Runs a sweep. Returns for each vector its coordinates along the basis, followed by its inner products with all the
     * vectors. Takes over one reference to each, so that a vector which nobody else holds never reaches memory.
     */
    double[][] measure(Column... vectors) {
        realise();
        Column[] left = columns(size(), vectors);
        List<Column> right = new ArrayList<>(List.of(vectors));
        for (int j = settled; j < size(); j++) {
            if (entries.get(j).awaitsMeasuring) {
                right.add(left[j]);
            }
        }
        Dots dots = rows.dots(left, right.toArray(new Column[0]));
        release(left, size());
        for (Column vector : vectors) {
            vector.release();
        }
        rows.flush();
        settle(dots, vectors.length);
        double[][] measured = new double[vectors.length][];
        Arrays.setAll(measured, dots::with);
        Coordinates.solveTransposed(factor, 0, size(), measured);
        return measured;
    }

    /** Continues the Cholesky factorisation of WᵀW through the recent columns. */
    private void settle(Dots dots, int first) {
        double[][] remainderDots = new double[size() - settled][];
        int next = first;
        for (int j = settled; j < size(); j++) {
            Entry entry = entries.get(j);
            double[] column = factor.get(j).clone();
            if (entry.awaitsMeasuring) {
                remainderDots[j - settled] = dots.with(next++);
                column = Arrays.copyOf(remainderDots[j - settled], j + 1);
            }
            for (int i = settled; !entry.awaitsMeasuring && i <= j; i++) {
                column[i] = remainderDots[i - settled] == null
                        ? entry.recentDots[i - settled]
                        : remainderDots[i - settled][j];
            }
            Coordinates.solveTransposed(factor, entry.awaitsMeasuring ? 0 : settled, j, column);
            double square = column[j];
            column[j] = 0;
            column[j] = NotFinite.check(Math.sqrt(square - Coordinates.dot(column, column)));
            factor.set(j, column);
            entry.awaitsMeasuring = false;
        }
        settled = size();
    }

    private Column[] columns(int count, Column[] more) {
        Column[] columns = new Column[count + more.length];
        for (int j = 0; j < count; j++) {
            Entry entry = entries.get(j);
            columns[j] =
                    entry.column != null ? entry.column.retain() : rows.generate(Objects.requireNonNull(entry.source));
        }
        System.arraycopy(more, 0, columns, count, more.length);
        return columns;
    }

    private static void release(Column[] columns, int count) {
        for (int j = 0; j < count; j++) {
            columns[j].release();
        }
    }
}
