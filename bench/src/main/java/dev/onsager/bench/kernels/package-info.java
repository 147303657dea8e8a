/** The kernels against native BLAS and LAPACK, and against JVM libraries. */
@NullMarked
package dev.onsager.bench.kernels;

import org.jspecify.annotations.NullMarked;
