package dev.onsager.engine.trial;

import dev.onsager.kernels.RandomStream;

/** The random streams of one trial, one for each purpose and pair of numbers. */
record Streams(long seed, int trial) {
    enum Purpose {
        DRAW(0),
        ENTRIES(1),
        LAZY(2),
        INDEPENDENT_COPY(3);

        private final long code;

        Purpose(long code) {
            this.code = code;
        }
    }

    RandomStream of(Purpose purpose, long owner, int index) {
        return new RandomStream(seed, trial, purpose.code << 60 | owner << 32 | index);
    }
}
