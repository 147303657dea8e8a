package dev.onsager.kernels;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/** Plain heap matrices: the independent arithmetic that the kernels are checked against. */
record Dense(int rows, int columns, double[] entries) {
    interface Entry {
        double at(int row, int column);
    }

    static Dense of(int rows, int columns, Entry entry) {
        double[] entries = new double[rows * columns];
        for (int k = 0; k < entries.length; k++) {
            entries[k] = entry.at(k % rows, k / rows);
        }
        return new Dense(rows, columns, entries);
    }

    static Dense of(Matrix matrix) {
        return new Dense((int) matrix.rows(), (int) matrix.columns(), matrix.toArray());
    }

    static Dense of(MemorySegment vector) {
        double[] entries = vector.toArray(JAVA_DOUBLE);
        return new Dense(entries.length, 1, entries);
    }

    static Dense identity(int size) {
        return of(size, size, (i, j) -> i == j ? 1 : 0);
    }

    double get(int row, int column) {
        return entries[row + column * rows];
    }

    Dense transpose() {
        return of(columns, rows, (i, j) -> get(j, i));
    }

    Dense times(double factor) {
        return of(rows, columns, (i, j) -> factor * get(i, j));
    }

    Dense times(Dense other) {
        double[] product = new double[rows * other.columns];
        for (int j = 0; j < other.columns; j++) {
            for (int k = 0; k < columns; k++) {
                double weight = other.get(k, j);
                for (int i = 0; i < rows; i++) {
                    product[i + j * rows] += entries[i + k * rows] * weight;
                }
            }
        }
        return new Dense(rows, other.columns, product);
    }

    Dense plus(Dense other) {
        return of(rows, columns, (i, j) -> get(i, j) + other.get(i, j));
    }

    /** This matrix within a triangle, and {@code filler} outside it. */
    Dense within(Triangle triangle, double filler) {
        return of(rows, columns, (i, j) -> (triangle == Triangle.UPPER ? i <= j : i >= j) ? get(i, j) : filler);
    }

    /** The largest column sum of magnitudes; NaN if an entry is. */
    double norm() {
        double largest = 0;
        for (int j = 0; j < columns; j++) {
            double sum = 0;
            for (int i = 0; i < rows; i++) {
                sum += Math.abs(get(i, j));
            }
            largest = Math.max(largest, sum);
        }
        return largest;
    }
}
