package dev.onsager.engine.trial;

import dev.onsager.kernels.RandomStream;

/** The random streams of one trial, one for each purpose and pair of numbers. */
record Streams(long seed, int trial) {
    /** A new one must come last, since the order picks the streams. */
    enum Purpose {
        DRAW,
        ENTRIES,
        LAZY,
        INDEPENDENT_COPY,
        OTHER_CORNER
    }

    @SuppressWarnings("EnumOrdinal")
    RandomStream of(Purpose purpose, long owner, int index) {
        return new RandomStream(seed, trial, (long) purpose.ordinal() << 60 | owner << 32 | index);
    }
}
