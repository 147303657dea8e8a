package dev.onsager.study;

import static dev.onsager.study.Studies.LINEAR;
import static dev.onsager.study.Studies.OPTIONS;
import static dev.onsager.study.Studies.family;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.onsager.engine.Onsager;
import dev.onsager.engine.Options;
import dev.onsager.script.Examples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ThresholdTest {
    private static final Family THREE_STEPS = family(LINEAR).with(Map.of("T", 3.0));

    @AutoClose
    private final Onsager engine = Onsager.open(1, Studies.MEMORY);

    private static Threshold search(Family family, String over, String where) {
        return Threshold.of(family, Interval.parse(over), Condition.parse(where))
                .withOptions(OPTIONS);
    }

    @Test
    void linearAmpDiesOutBelowAGainOfOne() {
        List<Double> heard = new ArrayList<>();
        ThresholdResult found = search(family(LINEAR).with(Map.of("T", 10.0)), "gain=0.3:1.7", "norm<0.01")
                .withOptions(Options.DEFAULT.withProgress((_, fraction) -> heard.add(fraction)))
                .find(engine);

        // norm = gain^(2T)
        assertThat(Math.pow(0.01, 1.0 / 20))
                .isBetween(found.bracket().low(), found.bracket().high());
        assertThat(found.bracket().width()).isLessThanOrEqualTo(0.002 * found.threshold());
        assertThat(found.holdsBelow()).isTrue();
        assertThat(found.longer().steps()).isEqualTo(20);
        assertThat(Math.pow(0.01, 1.0 / 40))
                .isBetween(
                        found.longer().bracket().low(), found.longer().bracket().high());
        assertThat(found.threshold()).isCloseTo(1, within(found.error()));
        assertThat(found.notes()).singleElement().asString().contains("At T=20 the threshold moves to");
        assertThat(found.evaluations()).isLessThanOrEqualTo(22);
        assertThat(heard).isSorted().endsWith(1.0);
    }

    @Test
    void aThresholdThatTheHorizonDoesNotMoveHasASmallError() {
        ThresholdResult found = search(THREE_STEPS, "gain=0.3:1.8", "norm>1").find(engine);
        assertThat(found.holdsBelow()).isFalse();
        assertThat(found.threshold()).isCloseTo(1, within(found.error()));
        // Half a bracket, and three times the first stride of the longer search.
        assertThat(found.error()).isLessThanOrEqualTo(3.51 * 0.002);
        assertThat(found.notes()).isEmpty();
    }

    @Test
    void z2SynchronisationSetsInAtAnSnrOfOne() {
        ThresholdResult found = search(
                        Family.of(Examples.load("z2-sync")).with(Map.of("T", 20.0)), "snr=0.7:1.4", "overlap>0.01")
                .withOptions(OPTIONS.withParticles(8192))
                .find(engine);
        double atThisHorizon = found.error() - found.horizonError();
        assertThat(overlap(found.threshold() - atThisHorizon, 20)).isLessThan(0.01);
        assertThat(overlap(found.threshold() + atThisHorizon, 20)).isGreaterThan(0.01);
        assertThat(found.threshold()).isCloseTo(1, within(found.error()));
    }

    /** The scalar recursion m ← E tanh(γ + √γ·Z) with γ = snr²·m, by the trapezoid rule. */
    private static double overlap(double snr, int steps) {
        double m = 0.3 * 0.3;
        for (int t = 0; t < steps; t++) {
            double gamma = snr * snr * m;
            m = 0;
            for (int i = -100; i <= 100; i++) {
                double z = i / 10.0;
                m += Math.tanh(gamma + Math.sqrt(gamma) * z) * Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) / 10;
            }
        }
        return m;
    }

    @Test
    void theParticlesErrorCoversTheTrueQuantile() {
        // The sum of 12 normals is N(0, 12), so 15.87% of it lies above √12.
        Family tail = family("""
                cut = param(0)
                x = zeros(1000)
                for i in range(12):
                    x = x + normal(1000)
                track("tail", mean(x > cut))
                """);
        ThresholdResult found =
                search(tail, "cut=0:8", "tail<0.15865525").withTolerance(1e-4).find(engine);
        assertThat(found.particleError()).isGreaterThan(found.bracket().width()).isLessThan(2);
        assertThat(found.threshold()).isCloseTo(Math.sqrt(12), within(found.error()));
        assertThat(found.longer()).isNull();
        assertThat(found.notes()).singleElement().asString().contains("no parameter T");
    }

    @Test
    void theHorizonCanBeNamed() {
        Threshold search =
                search(family(LINEAR.replace("T", "rounds")).with(Map.of("rounds", 3.0)), "gain=0.3:1.9", "norm>1");
        assertThat(search.withHorizon("rounds").find(engine).longer().steps()).isEqualTo(6);
        assertThatThrownBy(() -> search.withHorizon("steps").find(engine))
                .hasMessageContainingAll("steps is not a parameter", "rounds");
    }

    @Test
    void saysWhenTheLongerHorizonLeavesTheInterval() {
        ThresholdResult found = search(THREE_STEPS, "gain=0.3:0.5", "norm<0.01").find(engine);
        assertThat(found.longer().bracket()).isNull();
        assertThat(found.notes()).singleElement().asString().contains("outside the interval");
    }

    @Test
    void anEndThatOverflowsCountsWithItsLastValue() {
        ThresholdResult found = search(family(LINEAR).with(Map.of("T", 10.0)), "gain=0.5:1e20", "norm>1e100")
                .withTolerance(0.1)
                .find(engine);
        assertThat(1e5).isBetween(found.bracket().low(), found.bracket().high());
        assertThat(found.notes()).anyMatch(note -> note.contains("stopped early"));
    }

    @Test
    void saysWhenTheEndsDoNotDiffer() {
        assertThatThrownBy(() -> search(THREE_STEPS, "gain=1:2", "norm<0.5").find(engine))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll("ends do not differ", "neither", "at 1 for gain=1", "at 64 for gain=2");
    }

    @Test
    void saysWhenTheLevelIsBelowTheFloor() {
        Family noiseless = Family.of(Examples.load("sparse-amp")).with(Map.of("noise", 0.0, "T", 40.0));
        assertThatThrownBy(() -> search(noiseless, "density=0.02:0.3", "mse<1e-40")
                        .withOptions(OPTIONS.withParticles(8192))
                        .find(engine))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("below the prediction's floor");
    }

    @Test
    void namesTheTracksThatExist() {
        assertThatThrownBy(() -> search(family(LINEAR), "gain=1:2", "mse<1").find(engine))
                .hasMessageContainingAll("no scalar track 'mse'", "[norm]");
    }

    @Test
    void anInterruptCancels() {
        Threshold search = search(family(LINEAR), "gain=0.3:1.9", "norm>1")
                .withOptions(
                        OPTIONS.withProgress((_, _) -> Thread.currentThread().interrupt()));
        assertThatThrownBy(() -> search.find(engine)).isInstanceOf(CancellationException.class);
        Thread.interrupted();
    }
}
