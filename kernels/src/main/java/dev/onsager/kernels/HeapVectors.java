package dev.onsager.kernels;

/** Inner products and updates on short arrays, for the coefficient algebra between passes over long vectors. */
public final class HeapVectors {
    /** Shorter runs are faster, and far faster before compilation, as plain loops. */
    private static final int SHORT = 16;

    private HeapVectors() {}

    /**
     * Computes an inner product.
     *
     * @param x the first array
     * @param xFrom where its run starts
     * @param y the second array
     * @param yFrom where its run starts
     * @param count the length of the runs
     * @return the sum of the products
     */
    public static double dot(double[] x, int xFrom, double[] y, int yFrom, int count) {
        if (count >= SHORT) {
            Checks.vectorApi();
            return HeapLoops.dot(x, xFrom, y, yFrom, count);
        }
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += x[xFrom + i] * y[yFrom + i];
        }
        return sum;
    }

    /**
     * Computes y += a·x.
     *
     * @param a the factor
     * @param x the array read
     * @param xFrom where its run starts
     * @param y the array added to
     * @param yFrom where its run starts
     * @param count the length of the runs
     */
    public static void addMultiple(double a, double[] x, int xFrom, double[] y, int yFrom, int count) {
        if (count >= SHORT) {
            Checks.vectorApi();
            HeapLoops.addMultiple(a, x, xFrom, y, yFrom, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            y[yFrom + i] += a * x[xFrom + i];
        }
    }

    /** Returns {@code array} if it holds {@code count} doubles, and otherwise a new one that does. */
    static double[] atLeast(double[] array, long count) {
        return array.length >= count
                ? array
                : new double[Math.toIntExact(Math.max(count, Math.min(array.length * 3L / 2, 1 << 24)))];
    }
}
