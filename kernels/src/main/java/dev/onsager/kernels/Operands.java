package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The vectors x and results y of the products that share a pass over a matrix. It is reused, so calls allocate nothing.
 */
final class Operands {
    Tile[] x = {new Tile()}, y = {new Tile()};
    int count;

    private long xLength, yLength;

    /** Starts a list of a caller's vectors, which must have these lengths. */
    Operands begin(long vectorLength, long resultLength) {
        xLength = vectorLength;
        yLength = resultLength;
        count = 0;
        return this;
    }

    Operands addAll(Entries a, List<MemorySegment> vectors, List<MemorySegment> results) {
        if (vectors.size() != results.size()) {
            throw new IllegalArgumentException(vectors.size() + " vectors cannot have " + results.size() + " results");
        }
        for (int i = 0; i < vectors.size(); i++) {
            add(a, vectors.get(i), results.get(i));
        }
        return this;
    }

    Operands add(Entries a, MemorySegment vector, MemorySegment result) {
        return add(a, vector, xLength, result, yLength);
    }

    /** Checks a product by itself and against the earlier ones, and adds it. */
    Operands add(Entries a, MemorySegment vector, long vectorLength, MemorySegment result, long resultLength) {
        Checks.product(a, vector, vectorLength, result, resultLength);
        for (int i = 0; i < count; i++) {
            Checks.disjoint("a result", result, "another result", y[i].segment);
            Checks.disjoint("a result", result, "another product's vector", x[i].segment);
            Checks.disjoint("a result", y[i].segment, "another product's vector", vector);
        }
        if (count == x.length) {
            x = Arrays.copyOf(x, count + 1);
            y = Arrays.copyOf(y, count + 1);
            x[count] = new Tile();
            y[count] = new Tile();
        }
        x[count].at(vector, 0, vectorLength);
        y[count++].at(result, 0, resultLength);
        return this;
    }

    /** One product on the first columns of two tiles, unchecked. */
    Operands of(Tile vector, Tile result) {
        x[0].at(vector, 0, 0);
        y[0].at(result, 0, 0);
        count = 1;
        return this;
    }

    boolean canShare(Workers workers) {
        boolean shared = true;
        for (int i = 0; i < count; i++) {
            shared &= workers.canShare(x[i].segment) && workers.canShare(y[i].segment);
        }
        return shared;
    }
}
