package dev.onsager.engine.evolution;

import dev.onsager.engine.evolution.Fluctuations.Probe;
import dev.onsager.engine.matrix.Direction;
import dev.onsager.engine.result.Evolution;
import dev.onsager.kernels.GrowingQr;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run a population.
 *
 * @param number picks its random numbers
 * @param ridge the share of each operand that is private to it
 * @param coarseness how many times its usual size the secants' least width is
 * @param strict whether a tracked scalar that is not finite is a failure
 * @param imposed a comparison process to follow instead of the program's own
 */
record Setting(
        Sizing sizing,
        int number,
        long particles,
        double ridge,
        double coarseness,
        Probe probe,
        boolean strict,
        @Nullable Map<String, Evolution> imposed) {
    private static final double PILOT_COARSENESS = 4;

    static Setting main(Sizing sizing, int index, double ridge) {
        return new Setting(sizing, index, sizing.each(), ridge, 1, Probe.NONE, false, null);
    }

    /** Without a ridge, what is made coarser is the rounding. */
    static Setting pilot(Sizing sizing, int index, double ridge, Probe probe) {
        double coarser = PILOT_COARSENESS * Math.max(ridge, GrowingQr.NEGLIGIBLE);
        return new Setting(
                sizing,
                sizing.populations() + index,
                sizing.eachPilot(),
                coarser,
                PILOT_COARSENESS,
                probe,
                false,
                null);
    }

    Setting strictly() {
        return new Setting(sizing, number, particles, ridge, coarseness, probe, true, imposed);
    }

    Setting following(Map<String, Evolution> other) {
        return new Setting(sizing, number, particles, ridge, coarseness, probe, strict, other);
    }

    /** Populations err to either side of an uncertain variance, by as much as puts its effect into their standard error. */
    double gain(Direction direction) {
        double error = direction.matrix().ensemble().varianceError() * Math.sqrt(sizing.populations() - 1);
        return direction.gain() * (number % 2 == 0 ? 1 + error : 1 - error);
    }

    boolean watches() {
        return number < Tails.WATCHING && sizing.populations() >= Tails.WATCHING && !sizing.linear();
    }
}
