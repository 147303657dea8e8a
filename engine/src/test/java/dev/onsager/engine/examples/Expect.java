package dev.onsager.engine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Options;
import dev.onsager.engine.result.Track;

/** Comparisons that the examples share. */
final class Expect {
    /** Five standard errors from 30 trials raise a false alarm once in 40,000 comparisons. */
    static final Options TRIALS = Options.DEFAULT.withTrials(30);

    private Expect() {}

    /** Prediction and simulation both give the derived value, within five of their own errors and rounding. */
    static void both(Track track, int t, double expected) {
        assertThat(track.predicted().values()[t])
                .isCloseTo(expected, within(5 * track.predicted().se()[t] + 1e-9));
        assertThat(track.simulated()[t]).isCloseTo(expected, within(5 * track.simulatedSe()[t]));
    }
}
