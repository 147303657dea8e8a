package dev.onsager.kernels;

/**
 * Solves a·s + b·g(s) = m entry by entry, for a non-decreasing g and a, b ≥ 0, by Newton's method inside a shrinking
 * bracket. The caller evaluates g and its derivative between steps.
 */
public final class MonotoneNewton {
    /** From this step on, every other one bisects, which bounds the work whatever g is. */
    private static final int PLAIN_STEPS = 6;

    private static final int MAX_STEPS = 300;

    private MonotoneNewton() {}

    /**
     * Takes one step. All columns must have room for {@code count} rounded up to a multiple of eight.
     *
     * @param a the weight of s
     * @param b the weight of g
     * @param tolerance a Newton step below this share of the solution's scale is the last
     * @param step how many steps came before
     * @param given the columns m, g(s) and g′(s)
     * @param state the columns s, lower bound and upper bound, all updated; and one that receives g at the new s
     * @param count the number of entries
     * @return whether all entries are solved; if 300 steps do not do it, s is set to NaN and this is true
     */
    public static boolean step(double a, double b, double tolerance, int step, Panel given, Panel state, int count) {
        if (step == MAX_STEPS) {
            state.column(0).fill(count, Double.NaN);
            state.column(3).fill(count, Double.NaN);
            return true;
        }
        double bisectAbove = step >= PLAIN_STEPS && step % 2 == 0 ? 0 : Double.POSITIVE_INFINITY;
        return NewtonLoops.step(a, b, tolerance, bisectAbove, given, state, count);
    }
}
