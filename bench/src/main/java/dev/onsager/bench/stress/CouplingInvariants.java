package dev.onsager.bench.stress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.onsager.engine.ArraySink;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Checks a coupling's arrays as their columns pass, keeping only each one's mean square and a few of its rows. */
final class CouplingInvariants implements ArraySink {
    private static final int KEPT_ROWS = 1000;

    /** The coupling treats a remainder below this share of its operand as nothing. */
    private static final double NEGLIGIBLE = 1e-12;

    private record Column(long length, double meanSquare, double[] kept) {}

    private final Map<Part, List<Column>> columns = new EnumMap<>(Part.class);

    @Override
    public boolean wants(Part part) {
        return part == Part.F || part == Part.Q || part == Part.R || part == Part.Z;
    }

    @Override
    public void accept(Array array, long column, MemorySegment entries) {
        long n = array.rows();
        double squares = 0;
        for (long i = 0; i < n; i++) {
            double entry = entries.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
            squares += entry * entry;
        }
        double[] kept = new double[(int) Math.min(n, KEPT_ROWS)];
        Arrays.setAll(kept, k -> entries.getAtIndex(JAVA_DOUBLE_UNALIGNED, k * (n - 1) / Math.max(1, kept.length - 1)));
        of(array.part()).add(new Column(n, squares / n, kept));
    }

    void report(Findings findings, int steps) {
        boolean complete = List.of(Part.F, Part.Q, Part.R, Part.Z).stream().allMatch(part -> of(part).size() == steps);
        findings.check(complete, "F, Q, R and Z have %d columns", steps);
        if (!complete) {
            return;
        }
        double n = (double) of(Part.Q).getFirst().length();
        // The plain sums above err by at most n·ε.
        double rounding = 30 * (NEGLIGIBLE + n * Math.ulp(1.0));
        double norm = 0;
        double residual = 0;
        double pythagoras = 0;
        double variance = 0;
        for (int t = 0; t < steps; t++) {
            double[] r = of(Part.R).get(t).kept();
            Column f = of(Part.F).get(t);
            for (int i = 0; i < f.kept().length; i++) {
                double entry = f.kept()[i];
                for (int s = 0; s <= t; s++) {
                    entry -= of(Part.Q).get(s).kept()[i] * r[s];
                }
                residual = Math.max(residual, Math.abs(entry));
            }
            norm = Math.max(norm, Math.abs(of(Part.Q).get(t).meanSquare() - 1));
            pythagoras = Math.max(
                    pythagoras, Math.abs(Arrays.stream(r).map(x -> x * x).sum() - f.meanSquare()));
            variance = Math.max(variance, Math.abs(of(Part.Z).get(t).meanSquare() - 1));
        }
        findings.near("largest |‖q‖²/n − 1|", norm, 0, rounding);
        findings.near("largest |QR − F| on evenly spaced rows", residual, 0, 30 * NEGLIGIBLE * steps);
        findings.near("largest |‖r‖² − ‖f‖²/n|, which is 0 for orthogonal Q", pythagoras, 0, rounding);
        findings.near("largest |‖z‖²/n − 1|", variance, 0, 6 * Math.sqrt(2 / n));
    }

    private List<Column> of(Part part) {
        return columns.computeIfAbsent(part, _ -> new ArrayList<>());
    }
}
