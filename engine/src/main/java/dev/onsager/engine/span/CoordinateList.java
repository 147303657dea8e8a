package dev.onsager.engine.span;

import dev.onsager.kernels.RaggedMatrix;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A matrix that grows by columns of {@link Coordinates}, and keeps them until the trial or population ends. */
public final class CoordinateList {
    private final Scratchpad pad;
    private final RaggedMatrix columns;

    public CoordinateList(Scratchpad pad) {
        this(pad, new RaggedMatrix(pad.workspace.workers(), pad.workspace));
    }

    CoordinateList(Scratchpad pad, RaggedMatrix columns) {
        this.pad = pad;
        this.columns = columns;
    }

    public static CoordinateList of(Scratchpad pad, int count, IntFunction<Coordinates> column) {
        CoordinateList list = new CoordinateList(pad);
        for (int j = 0; j < count; j++) {
            try (var _ = pad.scope()) {
                list.add(column.apply(j));
            }
        }
        return list;
    }

    /** A copy of the first columns of an array. */
    public static CoordinateList of(Scratchpad pad, double[][] columns, int count) {
        return of(pad, count, j -> pad.of(columns[j]));
    }

    public int size() {
        return columns.size();
    }

    /** A column, at least as long as the earlier ones. Valid until it is dropped. */
    public Coordinates get(int index) {
        return new Coordinates(pad, pad.outermost, columns.column(index));
    }

    /** The newest column; empty if there is none. */
    public Coordinates last() {
        return size() == 0 ? pad.zeros(0) : get(size() - 1);
    }

    public void add(Coordinates column) {
        columns.add(column.entries());
    }

    /** Replaces the newest column, if there is one. A list that is only ever set is a variable. */
    public void setLast(Coordinates column) {
        truncate(Math.max(0, size() - 1));
        add(column);
    }

    public void truncate(int count) {
        columns.truncate(count);
    }

    /** The inner product of each column with x. */
    public Coordinates dots(Coordinates x) {
        return dots(x, size());
    }

    /** The same for the first columns. */
    public Coordinates dots(Coordinates x, int count) {
        Coordinates dots = pad.blank(count);
        columns.transposedTimes(x.entries(), dots.entries());
        return dots;
    }

    /** The combination of the columns with these weights. */
    public Coordinates times(Coordinates weights) {
        Coordinates used = weights.slice(0, size()), sum = pad.zeros(columns.rows(used.size()));
        columns.addTimes(1, used.entries(), sum.entries());
        return sum;
    }

    /** T⁻¹x, where the columns make an upper triangular T with no 0 on its diagonal. */
    public Coordinates solve(Coordinates x) {
        Coordinates solution = x.copy(0, x.size());
        columns.solve(solution.entries());
        return solution;
    }

    public double[][] toArrays() {
        return IntStream.range(0, size()).mapToObj(j -> get(j).toArray()).toArray(double[][]::new);
    }

    /** The inner products of all pairs of columns. */
    public double[][] gram() {
        double[][] gram = new double[size()][size()];
        for (int j = 0; j < gram.length; j++) {
            try (var _ = pad.scope()) {
                Coordinates dots = dots(get(j), j + 1);
                for (int i = 0; i <= j; i++) {
                    gram[i][j] = dots.get(i);
                    gram[j][i] = gram[i][j];
                }
            }
        }
        return gram;
    }
}
