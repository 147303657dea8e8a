package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** The vectors x and results y of the products that share a pass over a matrix. It is reused, so calls allocate nothing. */
final class Operands {
    MemorySegment[] x = {}, y = {};
    int count;

    Operands of(MemorySegment vector, MemorySegment result) {
        count = 0;
        return and(vector, result);
    }

    Operands of(List<MemorySegment> vectors, List<MemorySegment> results) {
        if (vectors.size() != results.size()) {
            throw new IllegalArgumentException(vectors.size() + " vectors cannot have " + results.size() + " results");
        }
        count = 0;
        for (int i = 0; i < vectors.size(); i++) {
            and(vectors.get(i), results.get(i));
        }
        return this;
    }

    Operands and(MemorySegment vector, MemorySegment result) {
        if (count == x.length) {
            x = Arrays.copyOf(x, 2 * count + 2);
            y = Arrays.copyOf(y, x.length);
        }
        x[count] = vector;
        y[count++] = result;
        return this;
    }

    void check(Entries a, long xLength, long yLength) {
        for (int i = 0; i < count; i++) {
            Checks.product(a, x[i], xLength, y[i], yLength);
        }
        Checks.disjoint(this);
    }

    boolean canShare(Workers workers) {
        boolean shared = true;
        for (int i = 0; i < count; i++) {
            shared &= workers.canShare(x[i]) && workers.canShare(y[i]);
        }
        return shared;
    }
}
