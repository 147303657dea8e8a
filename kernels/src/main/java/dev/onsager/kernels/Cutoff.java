package dev.onsager.kernels;

/** Which singular values of a matrix count as zero, and the bounds that decide it without finding them. */
final class Cutoff {
    /** Values up to this share of the largest count as zero. */
    double share;

    /** The same, but no more than rounding explains. */
    double noiseShare;

    /** The square of the matrix's Frobenius norm, which is at least that of the largest value. */
    double squaredNorm;

    /** Whether all values are surely kept, given an upper bound on the inverse of the least. */
    boolean keepsAll(double inverseBound) {
        return inverseBound * share * Math.sqrt(squaredNorm) < 1;
    }

    /**
     * Whether a part of the matrix may be dropped, given its squared Frobenius norm and a lower bound on the largest
     * value.
     */
    boolean isNoise(double squaredPart, double largestBound) {
        return Math.sqrt(squaredPart) <= noiseShare * largestBound;
    }
}
