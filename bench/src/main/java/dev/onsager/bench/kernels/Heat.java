package dev.onsager.bench.kernels;

import dev.onsager.bench.kernels.Contestant.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A contestant's best time for a call in a short trial, which decides only who goes on to the timed rounds. */
record Heat(Contestant contestant, double seconds) {
    /** A route further behind than this is not just unlucky. */
    private static final double MARGIN = 2;

    /** Our better route first, then the native routes that may be the fastest, the best JVM library and the probe. */
    static List<Heat> finalists(List<Heat> heats, int nativeRoutes) {
        List<Heat> finalists = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            List<Heat> ranked = heats.stream()
                    .filter(heat -> heat.contestant().kind() == kind)
                    .sorted(Comparator.comparingDouble(Heat::seconds))
                    .toList();
            ranked.stream()
                    .limit(kind == Kind.NATIVE ? nativeRoutes : 1)
                    .filter(heat -> heat.seconds() <= MARGIN * ranked.getFirst().seconds())
                    .forEach(finalists::add);
        }
        return finalists;
    }
}
