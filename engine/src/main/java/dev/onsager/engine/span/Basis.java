package dev.onsager.engine.span;

import dev.onsager.kernels.RaggedQr;
import java.util.stream.IntStream;

/** Gram–Schmidt on coordinates: the vectors added so far are {@link #members} times {@link #factor}. */
public final class Basis {
    /** Orthonormal; one for each vector that was a new direction. */
    public final CoordinateList members;
    /** Each vector's components along the members. */
    public final CoordinateList factor;

    private final Scratchpad pad;
    private final RaggedQr qr;

    public Basis(Scratchpad pad) {
        this.pad = pad;
        qr = new RaggedQr(pad.workspace.workers(), pad.workspace);
        members = new CoordinateList(pad, qr.q());
        factor = new CoordinateList(pad, qr.r());
    }

    /** The number of vectors added. */
    public int size() {
        return factor.size();
    }

    /** Tells whether the vector is a new direction, which it is if more than the share {@code negligible} of it is new. */
    public boolean add(Coordinates vector, double negligible) {
        NotFinite.check(vector.dot(vector));
        return qr.append(vector.entries(), negligible);
    }

    /** The length of a vector's new part. */
    public double pivot(int index) {
        Coordinates column = factor.get(index);
        return column.size() > (index == 0 ? 0 : factor.get(index - 1).size()) ? column.last() : 0;
    }

    /** The weights of the first vectors whose combination is nearest to a target; 0 for those that were not new. */
    public Coordinates leastSquares(Coordinates target, int count) {
        Coordinates weights = pad.blank(count);
        qr.solve(target.entries(), weights.entries());
        return weights;
    }

    public void truncate(int count) {
        qr.truncate(count);
    }

    /** The factor as a square triangle, by columns, with a row of zeros for each vector that was not new. */
    public double[][] triangle() {
        int[] places = IntStream.range(0, size()).filter(j -> pivot(j) > 0).toArray();
        double[][] columns = new double[size()][];
        for (int j = 0; j < columns.length; j++) {
            double[] components = factor.get(j).toArray();
            columns[j] = new double[j + 1];
            for (int i = 0; i < components.length; i++) {
                columns[j][places[i]] = components[i];
            }
        }
        return columns;
    }
}
