package dev.onsager.engine.span;

import java.util.ArrayList;
import java.util.List;

/** Orthonormal vectors in coordinates, built by Gram–Schmidt. A member may be zero, to keep places in step. */
public final class Basis {
    /**
     * A vector as its components along the members, plus a remainder.
     *
     * @param direction the remainder at unit length; empty if it is negligible
     * @param length the remainder's length; 0 if it is negligible
     */
    public record Split(double[] along, double[] direction, double length) {
        /** A column of the triangular factor. */
        public double[] column() {
            return Coordinates.append(along, length);
        }
    }

    private final List<double[]> members = new ArrayList<>();

    public List<double[]> members() {
        return members;
    }

    public void add(double[] direction) {
        members.add(direction);
    }

    /** Projects for as long as that halves the remainder. A remainder up to {@code negligible} times the vector's length counts as 0. */
    public Split split(double[] vector, double negligible) {
        double norm = Coordinates.norm(vector);
        double[] along = Coordinates.dots(members, vector);
        double[] rest = Coordinates.plus(vector, -1, members, along);
        double length = Coordinates.norm(rest);
        for (double before = norm; length < before / 2 && length > negligible * norm; length = Coordinates.norm(rest)) {
            before = length;
            double[] again = Coordinates.dots(members, rest);
            rest = Coordinates.plus(rest, -1, members, again);
            along = Coordinates.plus(along, 1, again);
        }
        return length > negligible * norm && length > Double.MIN_NORMAL / Span.NEGLIGIBLE
                ? new Split(along, Coordinates.times(1 / length, rest), length)
                : new Split(along, new double[0], 0);
    }
}
