package dev.onsager.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Options;
import dev.onsager.engine.result.PredictedTrack;
import dev.onsager.engine.result.Result;
import dev.onsager.engine.result.Storage;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** A printed prediction is right within its stated error, however extreme the program. */
class StatedErrorProperties {
    private static final int SIDE = 240, TRIALS = 24;

    @Provide
    Arbitrary<Extreme> extreme() {
        return Extreme.all();
    }

    /**
     * Compares with stored matrices, which share no code with the state evolution's products. A simulation is biased by
     * O(1/n), so its bias is what it changes by from half the size, and twice that is allowed. Student's t with 23
     * degrees of freedom passes five with probability 5·10⁻⁵, so a correct engine fails one seed in 150 at most.
     */
    @Property(tries = 40, seed = Runs.SEED, shrinking = ShrinkingMode.OFF)
    void predictionsAgreeWithStoredSimulations(@ForAll("extreme") Extreme problem) {
        Options options =
                Options.DEFAULT.withStorage(Storage.STORED).withTrials(TRIALS).withParticles(1 << 16);
        Result large = Runs.ENGINE.simulate(problem.at(SIDE), options);
        Result small = Runs.ENGINE.simulate(problem.at(SIDE / 2), options);
        assertThat(large.tracks()).hasSize(3).allSatisfy((name, track) -> {
            PredictedTrack predicted = track.predicted();
            Statistics.label("withheld").collect(predicted.withheld() != null);
            if (predicted.withheld() == null) {
                double bias = Math.abs(track.simulated()[0] - small.track(name).simulated()[0]);
                // A share of the entries that is rarer than one in all the trials is simulated as 0 ± 0.
                double unseen = name.equals("support") ? Runs.SIGMAS / SIDE / TRIALS * Math.sqrt(problem.ratio()) : 0;
                assertThat(predicted.values()[0])
                        .as(name)
                        .isCloseTo(
                                track.simulated()[0],
                                within(Runs.SIGMAS * Math.hypot(predicted.se()[0], track.simulatedSe()[0])
                                        + 2 * bias
                                        + unseen));
            }
        });
        // Withholding everything would pass the comparison.
        Statistics.label("withheld").coverage(checker -> checker.check(false).percentage(share -> share > 90));
    }
}
