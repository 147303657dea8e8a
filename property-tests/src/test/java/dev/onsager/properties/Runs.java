package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.engine.result.Storage;
import dev.onsager.engine.result.Track;
import java.util.SplittableRandom;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/** The engine that the properties share, so that its code is compiled once, and their common checks. */
final class Runs {
    /** Every run of the suite tries the same cases. Change this to try others. */
    static final String SEED = "1";

    /** A correct engine puts a statistic this many standard errors off less than once in a million. */
    static final double SIGMAS = 5;

    static final Onsager ENGINE = Onsager.open(2, 1L << 30);

    private Runs() {}

    /** With few particles, for properties that hold whatever the precision of the prediction. */
    static Options options(Storage storage, long seed) {
        return Options.DEFAULT.withStorage(storage).withSeed(seed).withParticles(4096);
    }

    static RealMatrix matrix(double[][] rows) {
        return MatrixUtils.createRealMatrix(rows);
    }

    static RealMatrix gaussian(SplittableRandom random, int rows, int columns) {
        return MatrixUtils.createRealMatrix(rows, columns).map(_ -> random.nextGaussian());
    }

    /** Asserts that the Frobenius distance is at most {@code tolerance} times the larger of 1 and the expected norm. */
    static void assertClose(String what, RealMatrix actual, RealMatrix expected, double tolerance) {
        assertThat(actual.subtract(expected).getFrobeniusNorm() / Math.max(1, expected.getFrobeniusNorm()))
                .as(what)
                .isLessThanOrEqualTo(tolerance);
    }

    static void assertMean(String what, Track track, double expected) {
        assertThat(track.simulated()[0]).as(what).isCloseTo(expected, within(SIGMAS * track.simulatedSe()[0]));
    }
}
