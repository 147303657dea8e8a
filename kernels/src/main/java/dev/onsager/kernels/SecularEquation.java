package dev.onsager.kernels;

/**
 * The roots λ of f(λ) = 1 + Σ zⱼ²/(pⱼ − λ), one above each pole, and their vectors. For singular values the poles are
 * squares. A root is held as its offset from the nearer pole, so that its distance from any pole is accurate. All roots
 * are improved together, one in each lane. A step fits f with two poles, as in Ren-Cang Li's "Solving secular equations
 * stably and efficiently" (1993), and falls back on bisection.
 */
final class SecularEquation {
    /** Three or four are usual; bisection alone would take about 80. */
    private static final int MAX_STEPS = 300;

    /**
     * A step this small, as a share of the offset, is the last. Among clustered poles, steps converge too slowly to
     * stop sooner.
     */
    private static final double FINAL_STEP = 0x1p-50;

    private final SecularLoops.Poles poles = new SecularLoops.Poles();
    private final SecularLoops.Points roots = new SecularLoops.Points(), trials = new SecularLoops.Points();
    private final SecularLoops.Sums sums = new SecularLoops.Sums();

    /**
     * For each root: the place of the pole below it, and of the two that it is fitted with; and the unfinished roots.
     */
    private int[] places = {}, origins = {}, others = {}, active = {};

    /** For each root: the bracket of its offset, and f at the last step. */
    private double[] lows = {}, highs = {}, lastValues = {};

    /**
     * Whether the fit gives the origin its true weight, or that of all poles on its side. Slow progress changes this.
     */
    private boolean[] trueWeight = {};

    private int count;
    private boolean squared;

    void begin(int size, boolean singularValues) {
        count = size;
        squared = singularValues;
        if (places.length < size) {
            int room = Blocks.padded(2L * size);
            places = new int[room];
            origins = new int[room];
            others = new int[room];
            active = new int[room];
            lows = new double[room];
            highs = new double[room];
            lastValues = new double[room];
            trueWeight = new boolean[room];
            poles.allocate(room);
            roots.allocate(room);
            trials.allocate(room);
            sums.allocate(room);
        }
    }

    /** Sets the pole of a given rank, from the lowest. Its entry in each vector goes to row {@code place}. */
    void setPole(int rank, int place, double value, double z) {
        places[rank] = place;
        poles.values[place] = value;
        poles.cofactors[place] = squared ? value : 0.5;
        poles.z[place] = z;
    }

    void solve() {
        double total = 0;
        for (int j = 0; j < count; j++) {
            total += poles.z[j] * poles.z[j];
        }
        for (int i = 0; i < count; i++) {
            boolean last = i == count - 1;
            setOrigin(i, places[i], places[last ? Math.max(0, i - 1) : i + 1]);
            roots.offsets[i] = highs[i] = last ? total : gap(i) / 2;
            lows[i] = 0;
            trueWeight[i] = true;
            active[i] = i;
        }
        for (int step = 0, left = count > 1 ? count : 0; left > 0; step++) {
            if (step == MAX_STEPS) {
                throw new ArithmeticException("the secular equation did not converge");
            }
            left = improveAll(left, step == 0);
        }
        fitWeights();
    }

    double root(int i) {
        double origin = roots.values[i];
        return squared ? Math.sqrt(origin * origin + roots.offsets[i]) : origin + roots.offsets[i];
    }

    /**
     * Writes a unit vector for each root, with entries zⱼ/(pⱼ − λ). A left singular vector has dⱼ times those, and −1
     * at pole 0.
     */
    void writeVectors(boolean left, Tile out) {
        if (count == 1) {
            out.set(0, 0, left ? Math.copySign(1, poles.z[0]) : 1);
            return;
        }
        for (int j = 0; j < count; j++) {
            poles.numerators[j] = left ? poles.values[j] * poles.z[j] : poles.z[j];
        }
        for (int i = 0; i < count; i++) {
            double square = SecularLoops.writeVector(poles, count, roots, i, out);
            if (left) {
                out.set(places[0], i, -1);
            }
            Blocks.scale(1 / Math.sqrt(left ? square + 1 : square), out, i, out, i, Blocks.padded(count));
        }
    }

    /** Replaces z by the one of which the computed roots are the exact ones. That makes their vectors orthogonal. */
    private void fitWeights() {
        if (count < 2) {
            return;
        }
        for (int j = count; j < Blocks.padded(count); j++) {
            // Padding that is no pole and no root.
            poles.values[j] = poles.cofactors[j] = 0x1p100;
            poles.numerators[j] = 0;
        }
        SecularLoops.fitSquares(poles, places, count, roots, sums.left);
        for (int j = 0; j < count; j++) {
            poles.z[j] = Math.copySign(Math.sqrt(sums.left[j]), poles.z[j]);
        }
    }

    private int improveAll(int unfinished, boolean isFirst) {
        for (int k = 0; k < unfinished; k++) {
            trials.values[k] = roots.values[active[k]];
            trials.cofactors[k] = roots.cofactors[active[k]];
            trials.offsets[k] = roots.offsets[active[k]];
        }
        SecularLoops.evaluate(poles, count, trials, unfinished, sums);
        int left = 0;
        for (int k = 0; k < unfinished; k++) {
            int i = active[k];
            active[left] = i;
            left += improve(i, k, isFirst) ? 0 : 1;
        }
        return left;
    }

    /** Takes one step for root i, from the sums at place k, and tells whether it is final. */
    private boolean improve(int i, int k, boolean isFirst) {
        double f = 1 + sums.left[k] + sums.right[k];
        boolean last = i == count - 1;
        if (isFirst && !last && f < 0) {
            // The root is beyond the middle.
            setOrigin(i, others[i], origins[i]);
            roots.offsets[i] = lows[i] = -highs[i];
            highs[i] = 0;
        }
        double x = roots.offsets[i];
        if (Math.abs(f) <= 0x1p-52 * (1 + sums.right[k] - sums.left[k])) {
            return true;
        }
        (f > 0 ? highs : lows)[i] = x;
        trueWeight[i] ^= !isFirst && f * lastValues[i] > 0 && 10 * Math.abs(f) > Math.abs(lastValues[i]);
        lastValues[i] = f;

        // Fit c − near/x + far/(gap − x) to f, and after the first step to its slope too.
        double gap = gap(i), toFar = gap - x;
        double near = poles.z[origins[i]] * poles.z[origins[i]], far = poles.z[others[i]] * poles.z[others[i]];
        if (!isFirst) {
            double nearSlope = x > 0 ? sums.leftSlope[k] : sums.rightSlope[k];
            double farSlope = x > 0 ? sums.rightSlope[k] : sums.leftSlope[k];
            double moved = trueWeight[i] ? nearSlope - near / (x * x) : 0;
            near = trueWeight[i] ? near : x * x * nearSlope;
            far = toFar * toFar * (moved > 0 ? farSlope + moved : farSlope);
        }
        double c = f + near / x - far / toFar, a = c * gap + near + far, b = near * gap;
        double root = Math.sqrt(Math.abs(a * a - 4 * b * c)), sum = a + Math.copySign(root, a);
        double next = (a > 0) == last ? sum / (2 * c) : 2 * b / sum;
        if (!isFirst && Math.abs(next - x) <= FINAL_STEP * Math.abs(x)) {
            roots.offsets[i] = next;
            return true;
        }
        double low = lows[i], high = highs[i];
        if (!(next > low && next < high)) {
            next = low * high > 0 ? Math.copySign(Math.sqrt(low * high), x) : (low + high) * (isFirst ? 0.999 : 0.125);
        }
        roots.offsets[i] = next;
        return high - low <= 0x1p-51 * Math.abs(x);
    }

    private void setOrigin(int i, int origin, int other) {
        origins[i] = origin;
        others[i] = other;
        roots.values[i] = poles.values[origin];
        roots.cofactors[i] = poles.cofactors[origin];
    }

    /** From a root's origin to its other pole. */
    private double gap(int i) {
        return (poles.values[others[i]] - roots.values[i]) * (poles.cofactors[others[i]] + roots.cofactors[i]);
    }
}
