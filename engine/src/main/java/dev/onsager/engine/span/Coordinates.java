package dev.onsager.engine.span;

import dev.onsager.kernels.ShortVectors;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.IntPredicate;

/**
 * A short off-heap vector that never changes, mostly a long one's coordinates in a {@link Span}. Two may differ in size,
 * since the span grows: missing entries are 0.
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

    public int size() {
        return (int) (entries.byteSize() / Double.BYTES);
    }

    public double get(int index) {
        return index < size() ? entries().getAtIndex(ValueLayout.JAVA_DOUBLE, index) : 0;
    }

    public double last() {
        return get(size() - 1);
    }

    public double dot(Coordinates other) {
        return ShortVectors.dot(entries(), other.entries());
    }

    public double norm() {
        double norm = Math.sqrt(dot(this));
        if (norm < 0x1p-400) {
            // The squares have underflowed.
            Coordinates scaled = times(0x1p600);
            return Math.sqrt(scaled.dot(scaled)) * 0x1p-600;
        }
        return norm;
    }

    public Coordinates times(double factor) {
        return slice(0, 0).plus(factor, this);
    }

    public Coordinates plus(Coordinates other) {
        return plus(1, other);
    }

    public Coordinates minus(Coordinates other) {
        return plus(-1, other);
    }

    /** This plus a multiple of another. */
    public Coordinates plus(double factor, Coordinates other) {
        Coordinates sum = copy(0, Math.max(size(), other.size()));
        ShortVectors.addMultiple(factor, other.entries(), sum.entries);
        return sum;
    }

    /** The entries from {@code from} to before {@code to}, as far as they exist. */
    public Coordinates slice(int from, int to) {
        long start = Math.min(from, size()), end = Math.min(to, size());
        return new Coordinates(pad, scope, entries.asSlice(start * Double.BYTES, (end - start) * Double.BYTES));
    }

    /** These entries, after some zeros. */
    public Coordinates shifted(int zeros) {
        return zeros == 0 ? this : copy(zeros, zeros + size());
    }

    public Coordinates append(double entry) {
        return plus(pad.unit(size(), entry));
    }

    /** The entries at some places, and 0 at the others. */
    public Coordinates where(IntPredicate kept) {
        return pad.generate(size(), i -> kept.test(i) ? get(i) : 0);
    }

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
}
