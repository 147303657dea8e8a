package dev.onsager.bench.stress;

/**
 * How much of its full size a case runs at.
 *
 * @param factor multiplies lengths and counts; 1 is full size
 * @param steps T, for the single large runs
 */
record Scale(double factor, int steps) {
    /** Shorter vectors are too far from their limit for the checks. */
    private static final double SHORTEST = 500;

    double length(double full) {
        return Math.max(SHORTEST, Math.rint(full * factor));
    }

    int count(int full, int least) {
        return (int) Math.max(least, Math.round(full * factor));
    }
}
