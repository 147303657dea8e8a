package dev.onsager.engine;

import java.lang.foreign.MemorySegment;

/**
 * Receives the arrays of trial 0, a column at a time, so that they need no memory of their own. Calls come from one
 * thread at a time, and each array's columns in order. A run that fails starts its arrays again for the steps before
 * the failure.
 */
public interface ArraySink {
    /** The arrays that a run offers. */
    enum Part {
        /** A tracked vector of the method, one column a step. */
        ITERATES(""),
        /** The same in the comparison process. */
        COMPARISON(".comparison"),
        /** A direction's operands in the comparison process. */
        F(".F"),
        /** Their orthogonal basis, with columns of mean square 1. */
        Q(".Q"),
        /** The triangular factor, with F = QR. */
        R(".R"),
        /** The standard Gaussian columns of the coupling. */
        Z(".Z"),
        /** The leading block of the independent copy A′ of a GOE matrix. */
        PRIME(".prime"),
        /** A stored matrix itself, up to 8192 rows and columns. */
        MATRIX("");

        private final String suffix;

        Part(String suffix) {
            this.suffix = suffix;
        }

        /** {@return what follows the owner's name in the array's name} */
        public String suffix() {
            return suffix;
        }
    }

    /**
     * An array's identity and shape.
     *
     * @param owner the track, or the matrix direction, that it belongs to
     * @param part which of the owner's arrays it is
     * @param rows the length of a column
     * @param columns the number of columns
     */
    record Array(String owner, Part part, long rows, long columns) {
        /** {@return a name such as {@code x.comparison} or {@code A.Z}} */
        public String name() {
            return owner + part.suffix();
        }
    }

    /**
     * {@return whether to compute and pass on such arrays}
     *
     * @param part the kind of array
     */
    default boolean wants(Part part) {
        return true;
    }

    /**
     * Takes one column.
     *
     * @param array the array
     * @param column its number, from 0
     * @param entries read-only doubles, valid during the call
     */
    void accept(Array array, long column, MemorySegment entries);
}
