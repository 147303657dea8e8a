package dev.onsager.engine.evolution;

import dev.onsager.kernels.CoordinateList;
import dev.onsager.kernels.CoordinateQr;
import dev.onsager.kernels.Coordinates;
import dev.onsager.kernels.GrowingQr;
import dev.onsager.kernels.Scratchpad;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Finds b for debiased products, by least squares on the columns of Ω that the operand depends on. By Lemma 2 the
 * others have b = 0. With those left in, a product that repeats one of the first would trade sampling noise with it,
 * and only one side of that trade would be subtracted.
 */
final class OnsagerTerms {
    /** The weights of columns that are closer than this are mostly noise. */
    private static final double SINGULAR = 1e-4;
    /** A method with memory extends its last fit. This many serve as many methods that run side by side. */
    private static final int KEPT_FITS = 8;

    private record Fit(BitSet columns, CoordinateQr basis) {
        void clear() {
            columns.clear();
            basis.truncate(0);
        }

        boolean isStartOf(IntPredicate wanted) {
            return IntStream.range(0, columns.length()).allMatch(s -> columns.get(s) == wanted.test(s));
        }
    }

    private final Scratchpad pad;
    private final CoordinateList omega;
    private final Deque<Fit> fits = new ArrayDeque<>();
    private boolean singular;

    OnsagerTerms(Scratchpad pad, CoordinateList omega) {
        this.pad = pad;
        this.omega = omega;
    }

    /** Drops the fits, after Ω has been emptied. */
    void restart() {
        fits.forEach(Fit::clear);
    }

    /** Whether some fit had columns that were nearly dependent. */
    boolean wasSingular() {
        return singular;
    }

    /** The weights b of the first columns for which Ω·b is nearest to {@code response}. */
    Coordinates solve(Coordinates response, int count, IntPredicate dependsOn) {
        Fit fit = fits.stream()
                .filter(old -> old.isStartOf(dependsOn))
                .findFirst()
                .orElseGet(this::emptyFit);
        fits.removeIf(other -> other.basis.equals(fit.basis));
        fits.addFirst(fit);
        for (int s = fit.columns.length(); s < count; s++) {
            if (dependsOn.test(s)) {
                fit.columns.set(s);
                var _ = fit.basis.append(omega.get(s), GrowingQr.NEGLIGIBLE);
                singular |= fit.basis.pivot(fit.basis.size() - 1)
                        < SINGULAR * omega.get(s).norm();
            }
        }
        Coordinates weights = fit.basis.leastSquares(response, fit.basis.size());
        int[] next = {0};
        return pad.generate(count, s -> fit.columns.get(s) ? weights.get(next[0]++) : 0);
    }

    private Fit emptyFit() {
        Fit fit = fits.size() < KEPT_FITS ? new Fit(new BitSet(), new CoordinateQr(pad)) : fits.getLast();
        fit.clear();
        return fit;
    }
}
