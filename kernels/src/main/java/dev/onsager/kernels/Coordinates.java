package dev.onsager.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.IntPredicate;

/**
 * A short off-heap vector that never changes, mostly a long one's coordinates in a {@link GrowingQr}. Two may differ in
 * size, since that basis grows: missing entries are 0. Results are made on the same {@link Scratchpad}, and reading one
 * after its scope has closed throws {@link IllegalStateException}. Sizes up to 2²⁷ work. NaN spreads as in plain
 * arithmetic.
 */
public final class Coordinates {
    private final Scratchpad pad;
    private final Scratchpad.Scope scope;
    private final MemorySegment entries;

    Coordinates(Scratchpad pad, Scratchpad.Scope scope, MemorySegment entries) {
        this.pad = pad;
        this.scope = scope;
        this.entries = entries;
    }

    /** {@return the number of entries} */
    public int size() {
        return (int) (entries.byteSize() / Double.BYTES);
    }

    /**
     * {@return an entry}
     *
     * @param index from 0
     */
    public double get(int index) {
        return index < size() ? entries().getAtIndex(ValueLayout.JAVA_DOUBLE, index) : 0;
    }

    /** {@return the last entry} */
    public double last() {
        return get(size() - 1);
    }

    /**
     * {@return the inner product}
     *
     * @param other another vector
     */
    public double dot(Coordinates other) {
        return Strip.dot(entries(), 0, other.entries(), 0, Math.min(size(), other.size()));
    }

    /** {@return the Euclidean length} It does not underflow, and is infinite from about 10¹⁵⁴. */
    public double norm() {
        double norm = Math.sqrt(dot(this));
        if (norm < 0x1p-400) {
            Coordinates scaled = times(0x1p600);
            return Math.sqrt(scaled.dot(scaled)) * 0x1p-600;
        }
        return norm;
    }

    /**
     * {@return a multiple}
     *
     * @param factor the factor
     */
    public Coordinates times(double factor) {
        return pad.zeros(size()).add(factor, this);
    }

    /**
     * {@return the sum}
     *
     * @param other another vector
     */
    public Coordinates plus(Coordinates other) {
        return plus(1, other);
    }

    /**
     * {@return the sum with a multiple of another vector}
     *
     * @param factor the factor
     * @param other the other vector
     */
    public Coordinates plus(double factor, Coordinates other) {
        return copy(0, Math.max(size(), other.size())).add(factor, other);
    }

    /**
     * {@return the difference}
     *
     * @param other another vector
     */
    public Coordinates minus(Coordinates other) {
        return plus(-1, other);
    }

    /**
     * {@return a view of some entries, as far as they exist}
     *
     * @param from the first
     * @param to one past the last
     */
    public Coordinates slice(int from, int to) {
        long start = Math.min(from, size()), end = Math.min(to, size());
        return new Coordinates(pad, scope, entries.asSlice(start * Double.BYTES, (end - start) * Double.BYTES));
    }

    /**
     * {@return a copy that starts with zeros}
     *
     * @param zeros how many
     */
    public Coordinates shifted(int zeros) {
        return copy(zeros, zeros + size());
    }

    /**
     * {@return a copy with one more entry}
     *
     * @param entry that entry
     */
    public Coordinates append(double entry) {
        return plus(pad.unit(size(), entry));
    }

    /**
     * {@return a copy that is 0 at some places}
     *
     * @param kept tells the other places
     */
    public Coordinates where(IntPredicate kept) {
        return pad.generate(size(), i -> kept.test(i) ? get(i) : 0);
    }

    /** {@return a copy on the heap} */
    public double[] toArray() {
        return entries().toArray(ValueLayout.JAVA_DOUBLE);
    }

    MemorySegment entries() {
        if (scope.closed) {
            throw new IllegalStateException("these coordinates have outlived their scope");
        }
        return entries;
    }

    Coordinates copy(int offset, int size) {
        Coordinates copy = size == size() ? pad.blank(size) : pad.zeros(size);
        MemorySegment.copy(entries(), 0, copy.entries, (long) offset * Double.BYTES, entries.byteSize());
        return copy;
    }

    /** Changes a vector that nobody has seen yet. */
    private Coordinates add(double factor, Coordinates other) {
        MemorySegment x = other.entries();
        int bytes = Lanes.wholeBytes(other.size());
        if (bytes > 0) {
            ArithmeticLoops.addMultiple(factor, x, entries, bytes);
        }
        for (int i = bytes / Double.BYTES; i < other.size(); i++) {
            entries.setAtIndex(ValueLayout.JAVA_DOUBLE, i, Lanes.fma(other.get(i), factor, get(i)));
        }
        return this;
    }
}
