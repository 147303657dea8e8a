package dev.onsager.bench.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimingTest {
    @Test
    void medianOfOddAndEvenCounts() {
        assertThat(Timing.median(9, 1, 2)).isEqualTo(2);
        assertThat(Timing.median(9, 1, 2, 4)).isEqualTo(3);
    }

    @Test
    void pairedRatioIgnoresDriftAndOneDisturbedTurn() {
        double[] ours = {1, 2, 2, 1, 50};
        double[] theirs = {3, 6, 6, 3, 3};
        assertThat(Timing.pairedRatio(theirs, ours)).isEqualTo(3);
    }
}
