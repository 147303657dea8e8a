package dev.onsager.engine.evolution;

import org.hipparchus.random.SobolSequenceGenerator;

/** Joe and Kuo's direction numbers for Sobol points, read back from Hipparchus's generator. */
final class Sobol {
    /** Hipparchus's table ends here. */
    static final int DIMENSIONS = 21201;

    /** Its generator counts points with an int. */
    static final int BITS = 30;

    private static long[][] directions = {};

    private Sobol() {}

    static synchronized long[] directions(int dimension) {
        if (dimension >= directions.length) {
            int count = Math.min(DIMENSIONS, Math.max(32, 4 * dimension));
            SobolSequenceGenerator generator = new SobolSequenceGenerator(count);
            directions = new long[count][BITS];
            for (int bit = 0; bit < BITS; bit++) {
                // In Gray code order, this point is the direction number itself.
                double[] point = generator.skipTo((2 << bit) - 1);
                for (int d = 0; d < count; d++) {
                    directions[d][bit] = (long) (point[d] * 0x1p52) << 12;
                }
            }
        }
        return directions[dimension];
    }
}
